// Package screen holds a grid of cells, lets views draw on clipped regions of
// it, and turns the difference between two grids into terminal output.
package screen

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A cell holds one cluster. The zero cell is blank.
type cell struct {
	cluster string // empty for a space
	style   rich.Style
	part    part
}

// A part says how much of its cluster a cell shows.
type part uint8

const (
	whole part = iota
	leftHalf
	rightHalf
)

// A Grid is one frame. The zero Grid is empty; size it with Reset.
type Grid struct {
	width, height int
	cells         []cell
	cursor        cursor
}

type cursor struct {
	x, y    int
	visible bool
}

// Reset blanks the grid, gives it a size, and returns all of it for drawing.
func (g *Grid) Reset(width, height int) Region {
	if len(g.cells) == width*height {
		clear(g.cells)
	} else {
		g.cells = make([]cell, width*height)
	}
	g.width = width
	g.height = height
	g.cursor = cursor{}
	return Region{grid: g, Width: width, Height: height}
}

func (g *Grid) row(y int) []cell { return g.cells[y*g.width:][:g.width] }

// put sets a cell, and blanks the other half of a wide cluster that it hits.
func (g *Grid) put(x, y int, c cell) {
	row := g.row(y)
	switch row[x].part {
	case leftHalf:
		row[x+1] = cell{style: row[x].style}
	case rightHalf:
		row[x-1] = cell{style: row[x].style}
	}
	row[x] = c
}

// String returns the grid's text, without styles or trailing spaces.
func (g *Grid) String() string {
	var out strings.Builder
	for y := range g.height {
		var line []byte
		for _, c := range g.row(y) {
			line = c.appendText(line)
		}
		out.WriteString(strings.TrimRight(string(line), " "))
		out.WriteByte('\n')
	}
	return out.String()
}

func (c cell) appendText(out []byte) []byte {
	if c.cluster == "" && c.part == whole {
		return append(out, ' ')
	}
	return append(out, c.cluster...)
}

// A Region is a rectangle of a grid, with its own origin. Whatever falls
// outside it is clipped, so drawing never needs a bounds check.
type Region struct {
	Width, Height int // for reading; use Sub to change them

	grid *Grid
	x, y int
}

// Sub returns the part of r with the given corner and size.
func (r Region) Sub(x, y, width, height int) Region {
	left := min(max(x, 0), r.Width)
	top := min(max(y, 0), r.Height)
	right := min(max(x+width, left), r.Width)
	bottom := min(max(y+height, top), r.Height)
	return Region{
		Width:  right - left,
		Height: bottom - top,
		grid:   r.grid,
		x:      r.x + left,
		y:      r.y + top,
	}
}

// Row returns one row of r.
func (r Region) Row(y int) Region { return r.Sub(0, y, r.Width, 1) }

// Inset returns r without a margin on each side.
func (r Region) Inset(x, y int) Region { return r.Sub(x, y, r.Width-2*x, r.Height-2*y) }

// SplitTop returns the first rows of r, and the rest.
func (r Region) SplitTop(rows int) (top, rest Region) {
	top = r.Sub(0, 0, r.Width, rows)
	return top, r.Sub(0, top.Height, r.Width, r.Height)
}

// SplitBottom returns the rest of r, and its last rows.
func (r Region) SplitBottom(rows int) (rest, bottom Region) { return r.SplitTop(r.Height - rows) }

// SplitLeft returns the first columns of r, and the rest.
func (r Region) SplitLeft(columns int) (left, rest Region) {
	left = r.Sub(0, 0, columns, r.Height)
	return left, r.Sub(left.Width, 0, r.Width, r.Height)
}

// Print draws s from column x of row y and returns the column after it. The
// text is masked and sanitised, and ends in an ellipsis if it does not fit.
func (r Region) Print(x, y int, s string, look rich.Style) int {
	return r.PrintUnmasked(x, y, secret.Mask(s), look)
}

// PrintUnmasked is [Region.Print] for text that has been masked, or that the user is typing.
func (r Region) PrintUnmasked(x, y int, s string, look rich.Style) int {
	if x < 0 || y < 0 || y >= r.Height {
		return x
	}
	s = text.CutUnmasked(s, r.Width-x)
	for s != "" {
		cluster, width := text.Next(s)
		s = s[len(cluster):]
		if cluster == " " {
			cluster = ""
		}
		if width == 2 {
			r.grid.put(r.x+x+1, r.y+y, cell{}) // or a wide cluster there would take the left half with it
			r.grid.put(r.x+x, r.y+y, cell{cluster, look, leftHalf})
			r.grid.put(r.x+x+1, r.y+y, cell{"", look, rightHalf})
		} else {
			r.grid.put(r.x+x, r.y+y, cell{cluster, look, whole})
		}
		x += width
	}
	return x
}

// PrintRight draws s against the right edge and returns its first column.
func (r Region) PrintRight(y int, s string, look rich.Style) int {
	s = secret.Mask(s)
	x := max(r.Width-text.Width(s), 0)
	r.PrintUnmasked(x, y, s, look)
	return x
}

// Fill covers r with a character that is one column wide.
func (r Region) Fill(char string, look rich.Style) {
	c := cell{cluster: strings.TrimSpace(char), style: look}
	for y := range r.Height {
		for x := range r.Width {
			r.grid.put(r.x+x, r.y+y, c)
		}
	}
}

// Restyle changes the style of everything drawn in r so far.
func (r Region) Restyle(change func(rich.Style) rich.Style) {
	for y := range r.Height {
		cells := r.grid.row(r.y + y)[r.x:][:r.Width]
		for x := range cells {
			cells[x].style = change(cells[x].style)
		}
	}
}

// JoinRules joins each dimmed upright rule in r to the level rules at its ends.
func (r Region) JoinRules() {
	upright := cell{cluster: "│", style: rich.MutedStyle}
	level := cell{cluster: "─", style: rich.MutedStyle}
	for y := r.y + 1; y < r.y+r.Height; y++ {
		above := r.grid.row(y - 1)[r.x:][:r.Width]
		below := r.grid.row(y)[r.x:][:r.Width]
		for x := range above {
			switch {
			case above[x] == level && below[x] == upright:
				above[x].cluster = "┬"
			case above[x] == upright && below[x] == level:
				below[x].cluster = "┴"
			}
		}
	}
}

// ShowCursor puts the terminal's cursor in r, for this frame.
func (r Region) ShowCursor(x, y int) {
	if 0 <= x && x < r.Width && 0 <= y && y < r.Height {
		r.grid.cursor = cursor{r.x + x, r.y + y, true}
	}
}

// HideCursor takes back an earlier ShowCursor on any region of the grid.
func (r Region) HideCursor() { r.grid.cursor = cursor{} }

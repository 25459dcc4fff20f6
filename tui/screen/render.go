package screen

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"ccdial/internal/rich"
)

const (
	beginFrame  = "\x1b[?2026h"
	endFrame    = "\x1b[?2026l"
	eraseScreen = "\x1b[2J"
	eraseLine   = "\x1b[K"
	showCursor  = "\x1b[?25h"
	hideCursor  = "\x1b[?25l"
)

// A Renderer remembers what a terminal shows, and sends only what changes.
// It expects a terminal with wrapping off and the cursor hidden.
type Renderer struct {
	Depth rich.Depth
	ASCII bool // the terminal does not read UTF-8

	shown Grid
	valid bool
	out   []byte
	style rich.Style // that the terminal is drawing in
	x, y  int        // where the terminal's cursor is; y is -1 if that is unknown
}

// Invalidate makes the next frame repaint everything.
func (r *Renderer) Invalidate() { r.valid = false }

// Frame returns the bytes that make the terminal show g, or none if it does
// already. They are valid until the next call.
func (r *Renderer) Frame(g *Grid) []byte {
	r.out = append(r.out[:0], beginFrame...)
	if !r.valid || g.width != r.shown.width || g.height != r.shown.height {
		r.shown.Reset(g.width, g.height)
		r.out = append(r.out, rich.Reset+hideCursor+eraseScreen...)
		r.valid = true
		r.y = -1
	}
	for y := range g.height {
		r.drawRow(y, r.shown.row(y), g.row(y))
	}
	r.setStyle(rich.Style{})
	r.placeCursor(g.cursor)
	copy(r.shown.cells, g.cells)

	if len(r.out) == len(beginFrame) {
		return nil
	}
	r.out = append(r.out, endFrame...)
	return r.out
}

func (r *Renderer) drawRow(y int, old, row []cell) {
	end := len(row)
	for end > 0 && row[end-1] == (cell{}) {
		end--
	}
	for x, c := range row {
		if c == old[x] || c.part == rightHalf {
			continue
		}
		r.reach(x, y, row)
		if x >= end {
			r.setStyle(rich.Style{})
			r.out = append(r.out, eraseLine...)
			return
		}
		r.drawCell(c)
	}
}

// reach moves to a cell of row. Retyping a few letters is the shortest way there.
func (r *Renderer) reach(x, y int, row []cell) {
	const maxRetyped = 4
	if y == r.y && x-r.x <= maxRetyped {
		for r.x < x && r.canRetype(row[r.x]) {
			r.out = row[r.x].appendText(r.out)
			r.x++
		}
	}
	r.move(x, y)
}

// canRetype reports whether writing a cell again takes one byte, and no change of style.
func (r *Renderer) canRetype(c cell) bool {
	return len(c.cluster) <= 1 && c.part == whole && c.style.At(r.Depth) == r.style
}

func (r *Renderer) drawCell(c cell) {
	r.setStyle(c.style.At(r.Depth))
	x := r.x
	y := r.y
	width := 1
	if c.part == leftHalf {
		width = 2
	}
	switch {
	case r.ASCII && len(c.cluster) > 1:
		r.out = append(r.out, strings.Repeat(asciiFor(c.cluster), width)...)
		r.x += width
	case width == 1 && utf8.RuneCountInString(c.cluster) <= 1:
		r.out = c.appendText(r.out)
		r.x++
	default:
		// Terminals disagree on how wide such a cluster is: clear its place
		// first, and do not trust the cursor afterwards.
		r.out = append(r.out, "  "[:width]...)
		r.y = -1
		r.move(x, y)
		r.out = c.appendText(r.out)
		r.y = -1
	}
	if r.x >= r.shown.width {
		r.y = -1
	}
}

func (r *Renderer) move(x, y int) {
	if x == r.x && y == r.y {
		return
	}
	r.out = append(r.out, "\x1b["...)
	if y == r.y && x > r.x { // forward is shorter
		r.out = append(strconv.AppendInt(r.out, int64(x-r.x), 10), 'C')
	} else {
		r.out = append(strconv.AppendInt(r.out, int64(y+1), 10), ';')
		r.out = append(strconv.AppendInt(r.out, int64(x+1), 10), 'H')
	}
	r.x = x
	r.y = y
}

func (r *Renderer) setStyle(look rich.Style) {
	r.out = look.AppendSGR(r.out, r.style)
	r.style = look
}

func (r *Renderer) placeCursor(c cursor) {
	was := r.shown.cursor
	switch {
	case c.visible && !was.visible:
		r.move(c.x, c.y)
		r.out = append(r.out, showCursor...)
	case c.visible:
		r.move(c.x, c.y)
	case was.visible:
		r.out = append(r.out, hideCursor...)
	}
	r.shown.cursor = c
}

// asciiFor returns the ASCII character that is most like cluster.
func asciiFor(cluster string) string {
	switch cluster {
	case "─", "–", "—", "−", "·":
		return "-"
	case "│", "┃":
		return "|"
	case "╭", "╮", "╰", "╯", "┌", "┐", "└", "┘", "├", "┤", "┬", "┴", "✓":
		return "+"
	case "›", "→", "▸", "≥":
		return ">"
	case "‹", "←", "◂":
		return "<"
	case "↑":
		return "^"
	case "↓", "▾":
		return "v"
	case "●", "•", "◆":
		return "*"
	case "○", "◐", "◓", "◑", "◒":
		return "o"
	case "✗", "×":
		return "x"
	case "█", "▉", "▊", "▋", "▌", "▍", "▎", "▏", "■":
		return "#"
	case "□":
		return "="
	case "…", "░":
		return "."
	}
	return "?"
}

package addons

import (
	"slices"

	"ccdial/footer"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A palette is the grid of colors that opens below a field. Box 0 is the
// field's own color, and the rest follow [footer.Palette].
type palette struct {
	own    rich.Color
	focus  int
	perRow int
}

const (
	boxes     = 1 + len(footer.Palette)
	boxWidth  = 4
	maxPerRow = (boxes + 1) / 2
)

func newPalette(entry footer.Entry, sample *footer.Session) *palette {
	focus := 1 + slices.Index(footer.Palette[:], entry.Swatch)
	entry.Swatch = footer.Swatch{}
	return &palette{own: entry.Preview(sample).Style.FG, focus: focus, perRow: maxPerRow}
}

func swatchAt(box int) footer.Swatch {
	if box == 0 {
		return footer.Swatch{}
	}
	return footer.Palette[box-1]
}

func (p *palette) keys() []widget.Binding {
	move := func(by int) func() {
		return func() { p.focus = max(min(p.focus+by, boxes-1), 0) }
	}
	moveRow := func(by int) func() {
		if row := p.focus/p.perRow + by; row < 0 || row >= p.rows() {
			return move(0)
		}
		return move(by * p.perRow)
	}
	return []widget.Binding{
		widget.Key("left", "pick", move(-1)),
		widget.Key("right", "pick", move(1)),
		widget.Key("up", "pick", moveRow(-1)),
		widget.Key("down", "pick", moveRow(1)),
		widget.Key("home", "current", move(-boxes)),
		widget.Key("end", "", move(boxes)),
	}
}

func (p *palette) fit(width int) { p.perRow = max(min(width/boxWidth, maxPerRow), 1) }

func (p *palette) rows() int { return (boxes + p.perRow - 1) / p.perRow }

// draw draws as many rows of boxes as fit around the one in focus, and that one's name below them.
func (p *palette) draw(r screen.Region) {
	grid, name := r.SplitBottom(min(r.Height-1, 1))
	if p.focus == 0 {
		widget.Draw(name, rich.Line{rich.Plain(" Current"), rich.Muted(" (its own colour)")})
	} else {
		name.Print(1, 0, rich.Capitalize(swatchAt(p.focus).ID), rich.PlainStyle)
	}
	first := max(p.focus/p.perRow-grid.Height+1, 0) * p.perRow
	for box := first; box < boxes; box++ {
		x := box % p.perRow * boxWidth
		y := (box - first) / p.perRow
		if box == 0 {
			grid.Print(x+1, y, "Aa", rich.Style{FG: p.own})
		} else {
			grid.Print(x+1, y, "██", rich.Style{FG: swatchAt(box).Color})
		}
		if box == p.focus {
			grid.Print(x, y, "[", rich.SelectedStyle)
			grid.Print(x+boxWidth-1, y, "]", rich.SelectedStyle)
		}
	}
}

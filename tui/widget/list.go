package widget

import (
	"fmt"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A List is a selection among rows that its owner draws. A frame costs only
// the rows on screen. The zero List is empty.
type List struct {
	Blurred  bool             // something else has the keyboard
	Empty    string           // shown when there are no rows
	Heading  func(i int) bool // optional: rows that cannot be selected
	OnChange func()           // optional: a key moved the selection
	OnTop    func()           // optional: Up was pressed on the first row

	length, index int
	top, height   int
	layout        listLayout
}

// SetLen says how many rows there are, and keeps the selection among them.
func (l *List) SetLen(n int) {
	l.length = n
	l.Select(l.index)
}

// Len returns the number of rows.
func (l *List) Len() int { return l.length }

// Index returns the selected row. It is 0 in an empty list.
func (l *List) Index() int { return l.index }

// Select selects row i, or the nearest that can be.
func (l *List) Select(i int) { l.seek(i, 1) }

// seek selects the first row that is no heading, looking in one direction and then in the other.
func (l *List) seek(from, direction int) {
	from = max(min(from, l.length-1), 0)
	l.index = from
	for _, step := range [2]int{direction, -direction} {
		for i := from; 0 <= i && i < l.length; i += step {
			if !l.isHeading(i) {
				l.index = i
				return
			}
		}
	}
}

func (l *List) isHeading(i int) bool { return l.Heading != nil && l.Heading(i) }

// Counter returns the position, as in "7/48".
func (l *List) Counter() string {
	return fmt.Sprintf("%d/%d", min(l.index+1, l.length), l.length)
}

// Keys binds Up, Down, Page Up, Page Down, Home and End, off the hint line.
func (l *List) Keys() []Binding {
	page := max(l.height-1, 1)
	return []Binding{
		Key("up", "move", func() {
			if !l.move(-1) && l.OnTop != nil {
				l.OnTop()
			}
		}).Quiet(),
		Key("down", "move", func() { l.move(1) }).Quiet(),
		Key("pgup", "move a page", func() { l.move(-page) }).Quiet(),
		Key("pgdown", "move a page", func() { l.move(page) }).Quiet(),
		Key("home", "first or last", func() { l.move(-l.length - 1) }).Quiet(),
		Key("end", "first or last", func() { l.move(l.length + 1) }).Quiet(),
	}
}

func (l *List) move(by int) (moved bool) {
	before := l.index
	l.seek(l.index+by, max(min(by, 1), -1))
	if l.index != before && l.OnChange != nil {
		l.OnChange()
	}
	return l.index != before
}

// Draw calls drawRow for each row on screen, then marks the selected one and
// shows where the list goes on.
func (l *List) Draw(r screen.Region, drawRow func(i int, row screen.Region)) {
	if l.length == 0 {
		Paragraphs(r.Inset(2, 0), rich.Line{rich.Muted(l.Empty)})
		return
	}
	l.scroll(r.Height)
	for y := range min(r.Height, l.length-l.top) {
		i := l.top + y
		row := r.Row(y).Inset(2, 0)
		if l.isHeading(i) {
			row = r.Sub(0, y, r.Width-2, 1)
		}
		drawRow(i, row)
		if i == l.index && l.Blurred {
			r.Print(0, y, "›", rich.MutedStyle)
		} else if i == l.index {
			r.Print(0, y, "›", rich.PlainStyle)
			r.Sub(0, y, r.Width-1, 1).Restyle(highlight)
		}
	}
	drawMore(r, l.top > 0, l.top+r.Height < l.length)
}

// scroll keeps the selection in view, with a row to spare on either side where there is room.
func (l *List) scroll(height int) {
	l.height = height
	margin := min((height-1)/2, 1)
	l.top = min(l.top, l.index-margin)
	l.top = max(l.top, l.index+margin-height+1)
	l.top = max(min(l.top, l.length-height), 0)
}

// The selection is white on deep blue. Its colours are fixed, since no pair from the terminal's own
// palette is legible on both dark and light backgrounds.
const (
	selectionColor  = rich.Indexed | 26
	onSelection     = rich.Indexed | 231
	goodOnSelection = rich.Indexed | 157
	warnOnSelection = rich.Indexed | 229
	badOnSelection  = rich.Indexed | 224
)

// highlight returns a style as it is in the selected row. What has a background of its own keeps it.
func highlight(s rich.Style) rich.Style {
	if s.BG != rich.Default {
		return s
	}
	s.BG = selectionColor
	switch s.FG {
	case rich.Default, rich.AccentStyle.FG:
		s.FG = onSelection
	case rich.GoodStyle.FG:
		s.FG = goodOnSelection
	case rich.WarnStyle.FG:
		s.FG = warnOnSelection
	case rich.BadStyle.FG:
		s.FG = badOnSelection
	}
	s.Attr = (s.Attr &^ rich.Dim) | rich.Bold
	return s
}

// drawMore marks the corners of a region whose content goes on.
func drawMore(r screen.Region, above, below bool) {
	if above {
		r.PrintRight(0, "↑", rich.MutedStyle)
	}
	if below {
		r.PrintRight(r.Height-1, "↓", rich.MutedStyle)
	}
}

package widget

import (
	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// wideLayout is a view's width in a terminal of 110 columns.
const wideLayout = 108

// Wide reports whether [Split] puts the details beside the list.
func Wide(r screen.Region) bool { return r.Width >= wideLayout }

// ListWidth returns the columns that [Split] gives the list.
func ListWidth(r screen.Region) int {
	if Wide(r) {
		return r.Width * 11 / 20
	}
	return r.Width
}

// Split divides r between a list and the details of its selection, and draws
// the rule between them. In a wide region the details are beside the list.
// Otherwise they are below it, in detailRows rows or half of r if that is less.
func Split(r screen.Region, detailRows int) (list, details screen.Region) {
	if Wide(r) {
		list, details = r.SplitLeft(ListWidth(r))
		details.Sub(0, 0, 1, r.Height).Fill("│", rich.MutedStyle)
		return list, details.Sub(2, 0, r.Width, r.Height)
	}
	list, details = r.SplitBottom(min(detailRows, r.Height/2) + 1)
	return list, Rule(details)
}

// Rule draws a line across the top of r and returns the rest.
func Rule(r screen.Region) (rest screen.Region) {
	top, rest := r.SplitTop(1)
	top.Fill("─", rich.MutedStyle)
	return rest
}

// Notice draws lines in the middle of r, for a view that is empty, loading or failed.
func Notice(r screen.Region, lines ...rich.Line) {
	const maxWidth = 64
	rows := rich.Fit(min(r.Width, maxWidth), lines...)
	top := max(r.Height-len(rows), 0) / 2
	for i, row := range rows {
		Draw(r.Sub((r.Width-row.Width())/2, top+i, r.Width, 1), row)
	}
}

// Tabs is a row of names, one of them current: panes, sections or buttons.
type Tabs struct {
	Names    []string
	Index    int
	Focused  bool   // the row has the keyboard, among other parts that could
	OnChange func() // optional
}

// Move goes to a neighbouring name, around the ends.
func (t *Tabs) Move(by int) {
	t.Index = (t.Index + by + len(t.Names)) % len(t.Names)
	if t.OnChange != nil {
		t.OnChange()
	}
}

// Keys binds Left and Right, listed with the given help.
func (t *Tabs) Keys(help string) []Binding {
	return []Binding{
		Key("left", help, func() { t.Move(-1) }),
		Key("right", help, func() { t.Move(1) }),
	}
}

// Draw draws as many names around the current one as fit on the first row of
// r, and returns the column after them.
func (t *Tabs) Draw(r screen.Region) int {
	first, last := 0, len(t.Names)-1
	for first < last && t.line(first, last).Width() > r.Width {
		if last-t.Index > t.Index-first {
			last--
		} else {
			first++
		}
	}
	return Draw(r, t.line(first, last))
}

func (t *Tabs) line(first, last int) rich.Line {
	var line rich.Line
	if first > 0 {
		line = append(line, rich.Muted("‹"))
	}
	for i := first; i <= last; i++ {
		span := rich.Plain(" " + t.Names[i] + " ")
		if i == t.Index {
			span = rich.Span{Text: "[" + t.Names[i] + "]", Style: rich.SelectedStyle}
			if t.Focused {
				span.Style = span.Style.With(rich.Reverse)
			}
		}
		line = append(line, span)
	}
	if last < len(t.Names)-1 {
		line = append(line, rich.Muted("›"))
	}
	return line
}

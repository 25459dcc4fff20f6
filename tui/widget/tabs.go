package widget

import (
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// Tabs is a row of names, one of them current: panes, sections or buttons.
type Tabs struct {
	Names    []string
	Index    int
	Focused  bool   // the row has the keyboard, among other parts that could
	Filled   bool   // the current name always stands on the colour of the selection
	OnChange func() // optional
}

// Move goes to a neighbouring name, around the ends.
func (t *Tabs) Move(by int) {
	t.Index = (t.Index + by + len(t.Names)) % len(t.Names)
	if t.OnChange != nil {
		t.OnChange()
	}
}

// Keys binds Left and Right, listed with the given help. The brackets do the same, as they do where
// the arrows have another job.
func (t *Tabs) Keys(help string) []Binding {
	return []Binding{
		Key("left", help, func() { t.Move(-1) }),
		Key("right", help, func() { t.Move(1) }),
		Key("[", "", func() { t.Move(-1) }),
		Key("]", "", func() { t.Move(1) }),
	}
}

// Draw draws as many names around the current one as fit on the first row of
// r, and returns the column after them.
func (t *Tabs) Draw(r screen.Region) int {
	first := 0
	last := len(t.Names) - 1
	for first < last && t.width(first, last) > r.Width {
		if last-t.Index > t.Index-first {
			last--
		} else {
			first++
		}
	}
	return Draw(r, t.line(first, last))
}

// width returns that of the line from one name to another.
func (t *Tabs) width(first, last int) int {
	width := 0
	for _, name := range t.Names[first : last+1] {
		width += text.Width(name) + 2
	}
	if first > 0 {
		width++
	}
	if last < len(t.Names)-1 {
		width++
	}
	return width
}

func (t *Tabs) line(first, last int) rich.Line {
	line := make(rich.Line, 0, len(t.Names)+2)
	if first > 0 {
		line = append(line, rich.Muted("‹"))
	}
	for i := first; i <= last; i++ {
		if i == t.Index {
			line = append(line, t.current()...)
		} else {
			line = append(line, rich.Plain(" "+t.Names[i]+" "))
		}
	}
	if last < len(t.Names)-1 {
		line = append(line, rich.Muted("›"))
	}
	return line
}

// current puts the current name in brackets. On a colour they vanish, and so show only where there is none.
func (t *Tabs) current() rich.Line {
	name := rich.SelectedStyle
	brackets := rich.SelectedStyle
	switch {
	case t.Focused: // in reverse, which shows without colour too
		name = rich.Style{FG: selectionColor, BG: onSelection, Attr: rich.Bold | rich.Reverse}
		brackets = name
	case t.Filled:
		name = rich.Style{FG: onSelection, BG: selectionColor, Attr: rich.Bold}
		brackets = rich.Style{FG: selectionColor, BG: selectionColor}
	}
	return rich.Line{
		{Text: "[", Style: brackets},
		{Text: t.Names[t.Index], Style: name},
		{Text: "]", Style: brackets},
	}
}

package widget

import (
	"math"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A Viewer scrolls through wrapped lines. Only those on screen are wrapped, and
// the reading position survives new lines and a new width. The zero Viewer is empty.
type Viewer struct {
	lines []rich.Line

	top           position
	width, height int
	atEnd         bool
	wrapped       map[int][]rich.Line // by line, at this width
}

// A position is a row of a wrapped line.
type position struct{ line, row int }

// SetLines replaces the text and keeps the position.
func (v *Viewer) SetLines(lines []rich.Line) {
	v.lines = rich.Align(lines...)
	v.wrapped = nil
}

// Home scrolls to the start.
func (v *Viewer) Home() { v.top = position{} }

// End scrolls to the end of the text as it is at the next frame.
func (v *Viewer) End() { v.top = position{line: math.MaxInt} }

// Shown returns the first and the last line that the viewer has on screen.
func (v *Viewer) Shown() (first, last int) {
	v.clampTop()
	return v.top.line, v.offset(v.top, max(v.height-1, 0)).line
}

// Shift moves the position by some lines and keeps its row, for when lines
// above it have come or gone. Call it between Shown and the next frame.
func (v *Viewer) Shift(lines int) { v.top.line = max(v.top.line+lines, 0) }

// ShowLine puts a line at the top, or as near to it as the text allows.
func (v *Viewer) ShowLine(line int) { v.top = position{line: line} }

// AtEnd reports whether the last frame showed the last row.
func (v *Viewer) AtEnd() bool { return v.atEnd }

// Scroll moves down by some rows, or up if they are negative.
func (v *Viewer) Scroll(rows int) {
	v.clampTop()
	v.top = v.offset(v.top, rows)
}

// ScrollPage is like Scroll, by pages.
func (v *Viewer) ScrollPage(pages int) { v.Scroll(pages * max(v.height-1, 1)) }

// Keys binds Up, Down, Page Up, Page Down, Home and End. They are on the hint
// line when there is something to scroll to.
func (v *Viewer) Keys() []Binding {
	up := Key("up", "scroll", func() { v.Scroll(-1) })
	down := Key("down", "scroll", func() { v.Scroll(1) })
	if v.atEnd && v.top == (position{}) {
		up = up.Quiet()
		down = down.Quiet()
	}
	return []Binding{
		up, down,
		Key("pgup", "scroll a page", func() { v.ScrollPage(-1) }).Quiet(),
		Key("pgdown", "scroll a page", func() { v.ScrollPage(1) }).Quiet(),
		Key("home", "start or end", v.Home).Quiet(),
		Key("end", "start or end", v.End).Quiet(),
	}
}

// ViewerMargin is the columns that a [Viewer] keeps for its scroll marks.
const ViewerMargin = 2

// Draw draws the rows that are in view.
func (v *Viewer) Draw(r screen.Region) {
	if width := r.Width - ViewerMargin; width != v.width {
		v.width = width
		v.wrapped = nil
	}
	v.height = r.Height
	v.clampTop()

	at := v.top
	v.atEnd = len(v.lines) == 0
	for y := 0; y < r.Height && !v.atEnd; y++ {
		Draw(r.Row(y), v.rows(at.line)[at.row])
		next := v.offset(at, 1)
		v.atEnd = next == at
		at = next
	}
	drawMore(r, v.top != position{}, !v.atEnd)
}

// clampTop brings the position back into the text, with no blank rows below it.
func (v *Viewer) clampTop() {
	if len(v.lines) == 0 {
		v.top = position{}
		return
	}
	if last := len(v.lines) - 1; v.top.line > last {
		v.top = position{last, math.MaxInt}
	}
	v.top.row = min(v.top.row, len(v.rows(v.top.line))-1)
	span := max(v.height-1, 0)
	v.top = v.offset(v.offset(v.top, span), -span)
}

// offset returns the position some rows from at, stopping at either end.
func (v *Viewer) offset(at position, rows int) position {
	if len(v.lines) == 0 {
		return at
	}
	at.row += rows
	for at.row < 0 && at.line > 0 {
		at.line--
		at.row += len(v.rows(at.line))
	}
	for at.row >= len(v.rows(at.line)) && at.line < len(v.lines)-1 {
		at.row -= len(v.rows(at.line))
		at.line++
	}
	at.row = max(min(at.row, len(v.rows(at.line))-1), 0)
	return at
}

func (v *Viewer) rows(line int) []rich.Line {
	const maxWrapped = 4096
	if v.wrapped == nil || len(v.wrapped) > maxWrapped {
		v.wrapped = map[int][]rich.Line{}
	}
	if v.wrapped[line] == nil {
		v.wrapped[line] = v.lines[line].Wrap(v.width)
	}
	return v.wrapped[line]
}

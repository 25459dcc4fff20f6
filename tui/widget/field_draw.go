package widget

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// shown returns a part of the text as it is drawn.
func (f *Field) shown(from, to int) string {
	if !f.Masked {
		return text.Sanitize(f.text[from:to])
	}
	var dots strings.Builder
	for ; from < to; from = f.after(from) {
		dots.WriteString("•")
	}
	return dots.String()
}

// fit returns how far the text between two offsets goes in width columns.
func (f *Field) fit(from, to, width int) int {
	for from < to {
		next := f.after(from)
		width -= text.Width(f.shown(from, next))
		if width < 0 {
			break
		}
		from = next
	}
	return from
}

// rowEnd returns where the wrapped row that starts at offset ends.
func (f *Field) rowEnd(offset, lineEnd, width int) int {
	return min(max(f.fit(offset, lineEnd, width), f.after(offset)), lineEnd)
}

// rowsUpTo returns where the wrapped rows start, up to the one that holds
// offset. It goes back at least count rows, if there are that many.
func (f *Field) rowsUpTo(offset, count, width int) []int {
	var starts []int
	for offset >= 0 && len(starts) < count {
		starts = append(f.rowsOfLine(offset, width), starts...)
		offset = starts[0] - 1 // the end of the line before
	}
	return starts
}

// rowsOfLine is rowsUpTo within the line that holds offset.
func (f *Field) rowsOfLine(offset, width int) []int {
	start := f.lineStart(offset)
	end := f.lineEnd(offset)
	starts := []int{start}
	for {
		start = f.rowEnd(start, end, width)
		if start >= end || start > offset {
			return starts
		}
		starts = append(starts, start)
	}
}

// Height returns the rows that the text fills at a width, up to a limit.
func (f *Field) Height(width, limit int) int {
	return min(len(f.rowsUpTo(len(f.text), limit, width-1)), limit)
}

// Draw draws the text around the cursor: wrapped, or if r has one row, scrolled
// sideways.
func (f *Field) Draw(r screen.Region) {
	width := r.Width - 1 // the cursor may follow a full row
	if f.text == "" {
		r.Print(0, 0, f.Placeholder, rich.MutedStyle)
	}
	if r.Height > 1 {
		f.scrollDown(width, r.Height)
	} else {
		f.scrollRight(width)
	}

	start := f.top
	lineEnd := f.lineEnd(f.top)
	for y := range r.Height {
		end := f.rowEnd(start, lineEnd, width)
		r.PrintUnmasked(0, y, f.shown(start, end), rich.PlainStyle)
		if start <= f.cursor && f.cursor <= end && !f.Blurred {
			r.ShowCursor(text.Width(f.shown(start, f.cursor)), y)
		}
		if end == len(f.text) {
			return
		}
		start = end
		if end == lineEnd {
			start++
			lineEnd = f.lineEnd(start)
		}
	}
	r.PrintRight(r.Height-1, text.Ellipsis, rich.MutedStyle)
}

// scrollDown moves the first row on screen as little as keeps the cursor in view.
func (f *Field) scrollDown(width, height int) {
	starts := f.rowsUpTo(f.cursor, height, width)
	starts = starts[max(len(starts)-height, 0):]
	for len(starts) > 1 && starts[1] <= f.top && f.cursor < len(f.text) {
		starts = starts[1:]
	}
	f.top = starts[0]
}

// scrollRight does the same for the first column of a field with one row.
func (f *Field) scrollRight(width int) {
	first := f.cursor
	lineStart := f.lineStart(f.cursor)
	for first > lineStart && (first > f.top || f.cursor == len(f.text)) {
		previous := f.before(first)
		width -= text.Width(f.shown(previous, first))
		if width < 0 {
			break
		}
		first = previous
	}
	f.top = first
}

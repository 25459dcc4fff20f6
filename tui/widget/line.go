package widget

import (
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// Draw draws l on the first row of r, cut to fit, and returns the column after it.
func Draw(r screen.Region, l rich.Line) int {
	x := 0
	for _, span := range rich.Align(l)[0].Mask() {
		x = r.PrintUnmasked(x, 0, span.Text, span.Style)
	}
	return x
}

// DrawSpan is [Draw] for a line of one span.
func DrawSpan(r screen.Region, span rich.Span) int {
	if span.Public {
		return r.PrintUnmasked(0, 0, span.Text, span.Style)
	}
	return r.Print(0, 0, span.Text, span.Style)
}

// DrawRight draws l against the right edge of r and returns its first column.
func DrawRight(r screen.Region, l rich.Line) int {
	l = l.Mask()
	x := max(r.Width-l.Width(), 0)
	Draw(r.Sub(x, 0, r.Width, 1), l)
	return x
}

// Paragraphs draws lines wrapped, from the top of r, and returns the rest of r.
// An ellipsis shows where text did not fit.
func Paragraphs(r screen.Region, lines ...rich.Line) (rest screen.Region) {
	rows, _ := drawParagraphs(r, lines)
	_, rest = r.SplitTop(rows)
	return rest
}

func drawParagraphs(r screen.Region, lines []rich.Line) (rows int, isCut bool) {
	for _, line := range rich.Align(lines...) {
		for _, row := range line.Wrap(r.Width) {
			if rows >= r.Height && row.Width() > 0 {
				r.PrintRight(r.Height-1, " "+text.Ellipsis, rich.MutedStyle)
				return rows, true
			}
			Draw(r.Row(rows), row)
			rows++
		}
	}
	return rows, false
}

// Height returns the rows that [Paragraphs] needs for lines at a width.
func Height(width int, lines ...rich.Line) int {
	return len(rich.Fit(width, lines...))
}

// Columns draws the cells of a table's row, two spaces apart. Each has the
// width given for it, and the last one the rest. A column of no width is
// skipped, and one that is left with too little room to read is dropped.
func Columns(r screen.Region, widths []int, cells ...rich.Span) {
	const minWidth = 7
	x := 0
	for i, cell := range cells {
		width := r.Width - x
		if i < len(widths) {
			width = min(width, widths[i])
		}
		if i > 0 && r.Width-x < min(minWidth, text.Width(cell.Text)) {
			return
		}
		if width > 0 {
			DrawSpan(r.Sub(x, 0, width, 1), cell)
			x += width + 2
		}
	}
}

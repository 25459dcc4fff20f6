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
	y := 0
	for _, line := range rich.Align(lines...) {
		for _, row := range line.Wrap(r.Width) {
			if y >= r.Height && row.Width() > 0 {
				r.PrintRight(r.Height-1, " "+text.Ellipsis, rich.MutedStyle)
				return r.Row(y)
			}
			Draw(r.Row(y), row)
			y++
		}
	}
	_, rest = r.SplitTop(y)
	return rest
}

// Height returns the rows that [Paragraphs] needs for lines at a width.
func Height(width int, lines ...rich.Line) int {
	return len(rich.Fit(width, lines...))
}

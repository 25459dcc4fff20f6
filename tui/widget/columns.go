package widget

import (
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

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
			Draw(r.Sub(x, 0, width, 1), rich.Line{cell})
			x += width + 2
		}
	}
}

// Pending fills a view that has nothing to show yet: it is waiting, or has
// failed with err and binds r to another try.
func Pending(r screen.Region, waiting string, err error) {
	if err == nil {
		Notice(r, rich.Line{rich.Muted(waiting)})
		return
	}
	Notice(r, rich.Failure(err.Error()), nil, rich.Line{rich.Muted("Press r to try again.")})
}

package widget

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
)

// minWideWidth is a view's width in a terminal of 110 columns.
const minWideWidth = 108

// Wide reports whether [Split] puts the details beside the list.
func Wide(r screen.Region) bool { return r.Width >= minWideWidth }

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
	return split(r, ListWidth(r), min(detailRows, r.Height/2))
}

// split puts the details below a list that has the whole width, and otherwise beside it.
func split(r screen.Region, listWidth, detailRows int) (list, details screen.Region) {
	if listWidth < r.Width {
		list, details = r.SplitLeft(listWidth)
		details.Sub(0, 0, 1, r.Height).Fill("│", rich.MutedStyle)
		return list, details.Sub(2, 0, r.Width, r.Height)
	}
	list, details = r.SplitBottom(detailRows + 1)
	return list, Rule(details)
}

// A listLayout is the width that a list's rows were found to need in a region of some size.
type listLayout struct{ width, height, length, listWidth int }

// DrawWithDetails draws the list as [Split] would have it, and returns the region of the details.
// Where that would cut rows, the list gets more columns: two thirds of r, or all of it if the
// details then still have their rows below. Details below also get the rows that the list leaves.
func (l *List) DrawWithDetails(
	r screen.Region, detailRows int, drawRow func(int, screen.Region),
) screen.Region {
	// A list that a search shortens keeps its layout.
	if was := l.layout; was.width != r.Width || was.height != r.Height || was.length < l.length {
		l.layout = listLayout{r.Width, r.Height, l.length, l.widthNeeded(r, detailRows, drawRow)}
	}
	spareRows := r.Height - l.layout.length - 1
	detailRows = max(min(detailRows, r.Height/2), spareRows)
	list, details := split(r, l.layout.listWidth, detailRows)
	l.Draw(list, drawRow)
	return details
}

func (l *List) widthNeeded(r screen.Region, detailRows int, drawRow func(int, screen.Region)) int {
	const (
		minRowsAbove = 16 // a list of which this many rows show is none the worse for the details below
		maxCutShare  = 0.2
	)
	twoThirds := r.Width * 2 / 3
	hasRowsAbove := r.Height-detailRows-1 >= min(l.length, minRowsAbove)
	switch {
	case !Wide(r) || l.cutShare(ListWidth(r), drawRow) == 0:
		return ListWidth(r)
	case !hasRowsAbove || l.cutShare(twoThirds, drawRow) <= maxCutShare:
		return twoThirds
	}
	return r.Width
}

// cutShare returns the share of the rows that would be cut at a width, going by a sample.
func (l *List) cutShare(width int, drawRow func(int, screen.Region)) float64 {
	const maxTried = 40
	var grid screen.Grid
	trial := grid.Reset(width, min(l.length, maxTried))
	for i := range trial.Height {
		drawRow(i*l.length/trial.Height, trial.Row(i).Inset(2, 0))
	}
	cut := 0
	for row := range strings.Lines(grid.String()) {
		if strings.Contains(row, text.Ellipsis) {
			cut++
		}
	}
	return float64(cut) / float64(max(trial.Height, 1))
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

// Pending fills a view that has nothing to show yet: it is waiting, or has
// failed with err and binds r to another try.
func Pending(r screen.Region, waiting string, err error) {
	if err == nil {
		Notice(r, rich.Line{rich.Muted(waiting)})
		return
	}
	Notice(r, rich.Failure(err.Error()), nil, rich.Line{rich.Muted("Press r to try again.")})
}

package widget

import (
	"ccdial/internal/rich"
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

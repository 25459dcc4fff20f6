package addons

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/footer"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	margin           = 1 // that the screen keeps on each side of a page
	footerLabelWidth = 19
	swatchWidth      = 8
	paletteInset     = 5
	roomyHeight      = 14 // from here up there is room for the narrow preview and all the details
)

func (e *footerEditor) Draw(r screen.Region) {
	e.columns = r.Width + 2*margin
	detailRows := 2
	if r.Height >= roomyHeight {
		detailRows = 3
	}
	list, details := widget.Split(widget.Rule(e.drawPreview(r)), detailRows)
	if e.palette == nil {
		e.top = e.list.Len()
		e.list.Draw(list, func(row int, r screen.Region) {
			e.top = min(e.top, row)
			e.drawRow(row, r)
		})
	} else {
		e.drawWithPalette(list)
	}
	widget.Paragraphs(details, e.details()...)
}

// indent is the column of a page at which Claude Code would start a status line.
func indent(c *config.Config) int { return 2 + footer.Padding(c) - margin }

// preview is the footer as Claude Code would get it in a terminal of that width.
func (e *footerEditor) preview(layout footer.Layout, columns int) rich.Line {
	return layout.Line(footer.Sample(e.selected.Rare), footer.Width(columns, footer.Padding(e.ws.Config)))
}

func (e *footerEditor) drawPreview(r screen.Region) (rest screen.Region) {
	layout := e.layout
	if e.palette != nil {
		layout = slices.Clone(layout)
		layout[e.index()].Swatch = swatchAt(e.palette.focus)
	}
	draw := func(y, columns int) {
		x := indent(e.ws.Config)
		for _, span := range e.preview(layout, columns) {
			x = r.Print(x, y, span.Text, span.Style)
		}
	}
	if r.Height < roomyHeight {
		draw(0, e.columns)
		return r.Sub(0, 1, r.Width, r.Height-1)
	}
	r.Print(0, 0, " Preview", rich.StrongStyle)
	r.Print(9, 0, "of a sample session", rich.MutedStyle)
	draw(1, e.columns)
	narrow := min(e.columns*3/5, 60)
	draw(2, narrow)
	r.Print(narrow-2*margin, 2, fmt.Sprintf("│ %d columns", narrow), rich.MutedStyle)
	return r.Sub(0, 3, r.Width, r.Height-3)
}

func (e *footerEditor) drawRow(row int, r screen.Region) {
	i := e.entryAt(row)
	if i < 0 {
		r.Print(1, 0, rich.Capitalize(footer.Side(min(row, 1)).String()), rich.StrongStyle)
		return
	}
	entry := e.layout[i]
	sample := entry.Preview(footer.Sample(true))
	box := "[x] "
	label := rich.PlainStyle
	look := sample.Style
	if !entry.Visible {
		box = "[ ] "
		label = rich.MutedStyle
		look = rich.MutedStyle
	}
	r.Print(0, 0, box+entry.Label, label)
	_, r = r.SplitLeft(len(box) + footerLabelWidth)
	const sampleWidth = 22
	if r.Width >= sampleWidth+swatchWidth {
		r.Print(0, 0, sample.Text, look)
		_, r = r.SplitLeft(sampleWidth)
	}
	r.Print(0, 0, entry.Swatch.ID, rich.MutedStyle)
}

// drawWithPalette draws the list with the palette below the selected row, scrolled no more than it has to be.
func (e *footerEditor) drawWithPalette(r screen.Region) {
	grid := r.Sub(paletteInset, 0, r.Width-paletteInset, r.Height)
	e.palette.fit(grid.Width)
	height := min(e.palette.rows()+1, r.Height-1)
	selected := e.list.Index()
	row := max(min(e.top, selected), selected+1+height-r.Height)
	for y := 0; y < r.Height && row < e.list.Len(); y++ {
		if e.entryAt(row) < 0 {
			e.drawRow(row, r.Row(y))
		} else {
			e.drawRow(row, r.Row(y).Inset(2, 0))
		}
		if row == selected {
			r.Print(0, y, "›", rich.SelectedStyle)
			e.palette.draw(grid.Sub(0, y+1, grid.Width, height))
			y += height
		}
		row++
	}
}

func (e *footerEditor) details() []rich.Line {
	if e.saves.failure != nil {
		return []rich.Line{rich.Failure("Not saved: " + e.saves.failure.Error())}
	}
	help := rich.Line{rich.Plain(e.selected.Help)}
	if e.crowdedOut() {
		help = append(help, rich.Warn(" No room for it at this width."))
	}
	switch {
	case !e.saves.idle():
		return []rich.Line{help, {rich.Muted("Saving…")}}
	case e.problem != nil:
		return []rich.Line{help, e.problem}
	}
	return []rich.Line{
		help, {rich.Muted(FooterSummary(e.ws.Config) + " · saved as you go · Ctrl+R resets")},
	}
}

// crowdedOut reports whether the selected field is visible, yet adds nothing to those before it.
func (e *footerEditor) crowdedOut() bool {
	i := e.index()
	return e.layout[i].Visible && slices.Equal(
		e.preview(e.layout[:i+1], e.columns), e.preview(e.layout[:i], e.columns),
	)
}

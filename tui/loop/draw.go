package loop

import (
	"fmt"
	"slices"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	minWidth  = 30
	minHeight = 12
)

func (a *App) tooSmall() bool { return a.width < minWidth || a.height < minHeight }

// Draw returns the frame for the present state. It is valid until the next call.
func (a *App) Draw() *screen.Grid {
	frame := a.grid.Reset(a.width, a.height)
	if a.tooSmall() {
		widget.Notice(frame,
			rich.Line{rich.Strong("Resize the window")},
			rich.Line{rich.Muted(fmt.Sprintf("%dx%d; needs %dx%d", a.width, a.height, minWidth, minHeight))})
		return &a.grid
	}

	bar, rest := frame.Inset(1, 0).SplitTop(1)
	rest, hints := rest.SplitBottom(1)
	body, _ := rest.SplitBottom(1)
	a.drawTabBar(bar)
	drawStack(body, a.current())
	a.drawStatus(rest)
	frame.JoinRules()
	drawHints(hints, widget.Hints(a.keys(a.current())))

	if a.options.Theme != nil {
		if chosen := screen.ThemeNamed(a.options.Theme()); chosen != screen.Themes[0] {
			frame.Restyle(chosen.Apply)
		}
	}
	return &a.grid
}

func (a *App) drawTabBar(r screen.Region) {
	bar := widget.Tabs{Index: slices.Index(a.tabs, a.current()), Filled: true}
	for _, t := range a.tabs {
		bar.Names = append(bar.Names, t.view.Title())
	}
	_, rest := r.SplitLeft(bar.Draw(r) + 1)
	if a.options.Header == nil {
		return
	}
	header := a.options.Header()
	for header.Width() > rest.Width {
		header = header[1:]
	}
	widget.DrawRight(rest, header)
}

func drawStack(r screen.Region, t *tab) {
	page := t.page()
	if view := t.stack[page].view; page == 0 {
		view.Draw(r)
	} else {
		body := widget.Rule(r)
		drawHeading(r, view)
		view.Draw(body)
	}
	for _, h := range t.stack[page+1:] {
		r.Restyle(func(rich.Style) rich.Style { return rich.MutedStyle })
		r.HideCursor()
		drawDialog(r, h.view.(widget.Dialog))
	}
}

// drawHeading writes a view's title and badge into the rule along the top of r.
func drawHeading(r screen.Region, view widget.View) {
	r = r.Row(0).Inset(1, 0)
	if badged, ok := view.(widget.Badged); ok && badged.Badge() != "" {
		badge := rich.Line{rich.Plain(" " + badged.Badge() + " ")}
		if badge.Width() <= r.Width/2 {
			r, _ = r.SplitLeft(widget.DrawRight(r, badge))
		}
	}
	r.Print(0, 0, " "+view.Title()+" ", rich.StrongStyle)
}

func drawDialog(r screen.Region, dialog widget.Dialog) {
	const (
		sides = 4 // the columns of the border and its padding
		ends  = 2 // the rows of the border
	)
	width, height := dialog.Size(r.Width - sides)
	width = max(width, text.Width(dialog.Title())+2)
	width = min(width+sides, r.Width)
	height = min(height+ends, r.Height)
	// A dialog that grows as the user types keeps its top where it is.
	top := min(r.Height/5, r.Height-height)
	box := r.Sub((r.Width-width)/2, top, width, height)

	r.Sub((r.Width-width)/2-1, top, width+2, height).Fill(" ", rich.PlainStyle)
	box.Fill("│", rich.AccentStyle)
	box.Inset(1, 0).Fill("─", rich.AccentStyle)
	box.Inset(1, 1).Fill(" ", rich.PlainStyle)
	box.Print(0, 0, "╭", rich.AccentStyle)
	box.PrintRight(0, "╮", rich.AccentStyle)
	box.Print(0, height-1, "╰", rich.AccentStyle)
	box.PrintRight(height-1, "╯", rich.AccentStyle)
	drawHeading(box.Inset(1, 0), dialog)
	dialog.Draw(box.Inset(2, 1))
}

// drawStatus draws the rule along the bottom of r, with the status in it. A
// long message pushes the rule up.
func (a *App) drawStatus(r screen.Region) {
	message := a.status.line
	if a.quitting && !a.Done() {
		message = rich.Line{rich.Muted("Finishing a save…")}
	}
	height := widget.Height(r.Width-4, message)
	if height > 1 {
		_, r = r.SplitBottom(min(height+1, r.Height))
		r.Fill(" ", rich.PlainStyle)
		widget.Paragraphs(widget.Rule(r).Inset(2, 0), message)
		return
	}
	_, r = r.SplitBottom(1)
	widget.Rule(r)
	if message != nil {
		widget.Draw(r.Inset(1, 0), slices.Concat(rich.Line{rich.Plain(" ")}, message, rich.Line{rich.Plain(" ")}))
	}
}

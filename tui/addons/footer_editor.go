package addons

import (
	"fmt"

	"ccdial/config"
	"ccdial/config/setup"
	"ccdial/footer"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// FooterSummary is the value of the editor's row in the Settings tab.
func FooterSummary(c *config.Config) string {
	if footer.Saved(c).Is(jsonedit.Array) {
		return "Custom layout"
	}
	return "Default layout"
}

type footerEditor struct {
	ws      *workspace.Workspace
	program string
	host    widget.Host

	layout   footer.Layout
	selected *footer.Field
	saves    autosave
	closing  bool // Esc was pressed during a save

	list    widget.List
	top     int      // the list's first row in the last frame
	columns int      // of the terminal, in the last frame
	palette *palette // nil unless it is open

	problem rich.Line // why Claude Code would not show this footer, if it would not
	missing bool      // setup would help
}

// NewFooterEditor returns the editor. Program is the path under which it would install the footer.
func NewFooterEditor(ws *workspace.Workspace, program string) widget.View {
	return &footerEditor{ws: ws, program: program}
}

func (e *footerEditor) Title() string { return "Footer" }

func (e *footerEditor) Badge() string { return fmt.Sprintf("%d/%d", e.index()+1, len(e.layout)) }

func (e *footerEditor) Unsaved() bool { return e.saves.failure != nil }

func (e *footerEditor) Start(host widget.Host) {
	e.host = host
	e.list.Heading = func(row int) bool { return e.entryAt(row) < 0 }
	e.list.OnChange = func() { e.selected = e.layout[e.entryAt(e.list.Index())].Field }
	e.ws.Follow(host, e.follow)
}

// follow takes in the settings as they are now, except over edits that are not saved yet.
func (e *footerEditor) follow() {
	if e.saves.idle() {
		e.saves.confirmed = footer.Saved(e.ws.Config)
		e.layout = footer.ParseLayout(e.saves.confirmed)
		e.reselect()
	}
	status := Installer(e.ws, e.program).Status(&setup.Footer)
	e.problem = nil
	e.missing = status.State != setup.Installed
	switch {
	case e.ws.Config.Preferences().Err != nil:
		e.problem = rich.Failure(e.ws.Explain(e.ws.Config.Preferences().Err).Error())
	case status.State == setup.Missing:
		e.problem = rich.Warning("Claude Code does not use this footer yet. Press i to install it.")
	case e.missing:
		e.problem = rich.Warning("Claude Code runs another ccdial. Press i to point it at this one.")
	case len(status.Warnings) > 0:
		e.problem = rich.Warning(status.Warnings[0])
	}
}

// The list has a heading above each side: row 0, and the row after the left group.

func (e *footerEditor) leftCount() (n int) {
	for n < len(e.layout) && e.layout[n].Side == footer.Left {
		n++
	}
	return n
}

// entryAt returns the index in the layout of a row of the list, or -1 for a heading.
func (e *footerEditor) entryAt(row int) int {
	switch left := e.leftCount(); {
	case row <= left:
		return row - 1
	case row == left+1:
		return -1
	}
	return row - 2
}

func (e *footerEditor) index() int { return e.layout.Index(e.selected) }

// reselect keeps the selection on its field, wherever that has moved.
func (e *footerEditor) reselect() {
	if e.selected == nil {
		e.selected = e.layout[0].Field
	}
	e.list.SetLen(len(e.layout) + 2)
	headingsAbove := 1
	if e.layout[e.index()].Side == footer.Right {
		headingsAbove = 2
	}
	e.list.Select(e.index() + headingsAbove)
}

func (e *footerEditor) Keys() []widget.Binding {
	if e.palette != nil {
		cancel := func() { e.palette = nil }
		return append(e.palette.keys(),
			widget.Key("enter", "apply", e.applyColor),
			widget.Key("esc", "cancel", cancel),
			widget.Key("c C", "", cancel))
	}
	failed := e.saves.failure != nil
	keys := append(e.list.Keys(),
		widget.Key("enter", "retry", e.retry).When(failed),
		widget.Key("esc", "discard", e.host.Leave).When(failed),
		widget.Key("space", "show/hide", e.change(func(i int) {
			e.layout[i].Visible = !e.layout[i].Visible
		})),
		widget.Key("left", "side", e.change(func(i int) { e.layout.MoveTo(i, footer.Left) })),
		widget.Key("right", "side", e.change(func(i int) { e.layout.MoveTo(i, footer.Right) })),
	)
	keys = append(keys, widget.ReorderKeys(e.shift)...)
	return append(keys,
		widget.Key("c", "colour", e.openPalette),
		widget.Key("C", "", e.openPalette),
		widget.Key("i", "install", e.install).When(e.missing),
		widget.Key("p", "try statusLine", e.tryCommand),
		widget.Key("ctrl+r", "reset", e.reset),
		widget.Key("esc", "back", e.close),
		widget.Key("enter", "", e.close))
}

func (e *footerEditor) shift(by int) {
	e.change(func(i int) { e.layout.Shift(i, by) })()
}

func (e *footerEditor) openPalette() {
	if !e.selected.Colored {
		e.host.Warn(e.selected.Label + " keeps its own colour.")
		return
	}
	e.palette = newPalette(e.layout[e.index()], footer.Sample(true))
}

func (e *footerEditor) applyColor() {
	swatch := swatchAt(e.palette.focus)
	e.palette = nil
	e.change(func(i int) { e.layout[i].Swatch = swatch })()
}

func (e *footerEditor) install() { Install(e.host, e.ws, e.program, &setup.Footer) }

func (e *footerEditor) close() {
	e.closing = true
	if e.saves.idle() {
		e.host.Close()
	}
}

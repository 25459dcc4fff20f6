// Package hookview holds the pages that list hooks and try them.
package hookview

import (
	"context"

	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/hooks"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A List is the page of all hooks, on which one can be switched off and on.
type List struct {
	widget.Browser[report.Hook]
	ws   *workspace.Workspace
	host widget.Host
}

// NewList returns the page.
func NewList(ws *workspace.Workspace) *List {
	p := &List{ws: ws}
	p.Browser = widget.Browser[report.Hook]{
		Waiting:    "Reading the hooks…",
		Empty:      rich.Line{rich.Muted("There are no hooks. Add one under Hooks.")},
		DetailRows: 8,
		Row:        drawHook,
		Details:    func(h *report.Hook, _ int) []rich.Line { return h.Details() },
	}
	return p
}

func drawHook(h *report.Hook, row screen.Region) {
	widget.Columns(row, []int{1, 17, 12},
		h.Mark(), rich.Plain(h.Event), rich.Muted(h.When()), rich.Plain(h.Command))
}

func (p *List) Title() string { return "All hooks" }

func (p *List) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *List) load() {
	settings := p.ws.Config
	p.Load(p.host, func(context.Context) ([]report.Hook, error) {
		list, err := report.NewHooks(settings)
		return list.Hooks, err
	})
}

func (p *List) Keys() []widget.Binding {
	h := p.Selected()
	verb := "switch off"
	event := ""
	if h != nil {
		event = h.Event
		if h.Source.IsOff() {
			verb = "switch on"
		}
	}
	return append(p.Browser.Keys(),
		widget.Key("space", verb, func() { p.confirm(h.Source, verb) }).When(h != nil),
		widget.Key("t enter", "try", func() { p.host.Push(NewTrial(p.ws, nil, event)) }),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

// confirm shows the diff, and saves on a yes.
func (p *List) confirm(h *hooks.Hook, verb string) {
	change, err := hooks.NewSwitch(p.ws.Config, h)
	if err != nil {
		p.host.Warn(rich.Capitalize(err.Error()))
		return
	}
	writer := p.ws.Store()
	writer.FollowSymlink = true // nothing is written yet, and the save asks
	plan := func(context.Context) (store.Result, error) { return writer.Plan(change.Edit) }
	widget.Go(p.host, plan, func(plan store.Result, err error) {
		if err != nil {
			p.host.Fail(p.ws.Explain(err))
			return
		}
		dialog := &widget.Confirm{
			Heading: rich.Capitalize(verb) + " this hook?",
			Yes:     rich.Capitalize(verb),
			OnYes:   func() { p.ws.Write(p.host, change.Commit, nil) },
		}
		for _, caution := range report.SwitchCautions(plan.After(p.ws.Config), h) {
			dialog.Body = append(dialog.Body, rich.Warning(rich.Capitalize(caution)))
		}
		dialog.Body = append(dialog.Body, report.DiffLines(p.ws.Config.Places, plan.Changes, false)...)
		p.ws.Confirm(p.host, dialog, plan)
	})
}

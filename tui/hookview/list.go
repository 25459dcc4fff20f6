// Package hookview holds the pages that list hooks and try them.
package hookview

import (
	"context"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/permit/hooks"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A List is the page of all hooks, on which one can be turned off and on.
type List struct {
	widget.Browser[row]
	ws *workspace.Workspace

	isOwn    func(handler *jsonedit.Value) bool
	showsOwn bool
}

// A row is a hook, or else stands for those of ccdial's own that run.
type row struct {
	report.Hook
	folded int
}

// NewList returns the page. The hooks for which isOwn holds share a row until it is opened. It is
// called off the loop.
func NewList(ws *workspace.Workspace, isOwn func(handler *jsonedit.Value) bool) *List {
	p := &List{ws: ws, isOwn: isOwn}
	p.Waiting = "Reading the hooks…"
	p.Empty = rich.Line{rich.Muted("No hooks. The Hooks row of this pane adds one.")}
	p.DetailRows = 8
	p.ID = func(r row) string { return r.ID }
	p.Row = (*row).draw
	p.Details = (*row).details
	return p
}

func (r *row) draw(line screen.Region) {
	widths := []int{1, len("PermissionRequest"), 12}
	if r.folded > 0 {
		count := rich.Plain(human.Count(r.folded, "hook") + " of its own")
		widget.Columns(line, widths, rich.Good("●"), rich.Plain("ccdial"), rich.Span{}, count)
		return
	}
	widget.Columns(line, widths,
		r.Mark(), rich.Plain(r.Event), rich.Muted(r.When()), rich.Plain(r.Command))
}

func (r *row) details(int) []rich.Line {
	if r.folded > 0 {
		return []rich.Line{rich.Textf("The hooks that send alerts and run the gate. Setup takes them out.")}
	}
	return r.Details()
}

func (p *List) Title() string { return "All hooks" }

func (p *List) Start(host widget.Host) {
	p.Host = host
	p.ws.Follow(host, p.load)
}

func (p *List) load() {
	settings := p.ws.Config
	p.Cautions = p.ws.NotLoaded()
	folds := !p.showsOwn
	p.Load(func(context.Context) ([]row, error) {
		list, err := report.NewHooks(settings)
		var rows []row
		own := 0
		for _, h := range list.Hooks {
			// Nothing is hidden that is amiss, or that a repository or a plugin has brought.
			isUsual := h.Runs && !h.IsAmiss() && h.Plugin == "" && h.Scope == schema.User
			if folds && isUsual && p.isOwn(h.Source.Handler) {
				own++
			} else {
				rows = append(rows, row{Hook: h})
			}
		}
		if own > 0 {
			rows = append(rows, row{folded: own})
		}
		return rows, err
	})
}

func (p *List) unfold() {
	p.showsOwn = true
	p.load()
}

func (p *List) Keys() []widget.Binding {
	keys := p.Browser.Keys()
	event := ""
	switch r := p.Selected(); {
	case r == nil:
	case r.folded > 0:
		keys = append(keys, widget.Key("enter space", "show", p.unfold))
	default:
		event = r.Event
		verb := widget.SwitchWords(!r.Source.IsOff())
		keys = append(keys, widget.Key("space", verb, func() { p.flip(r.Source, verb) }))
	}
	try := func() { p.Host.Push(NewTrial(p.ws, nil, event)) }
	return append(keys, widget.Key("enter t", "try", try), p.ws.UndoKey(p.Host))
}

// flip shows the diff that turns a hook off or on, and saves it on a yes.
func (p *List) flip(h *hooks.Hook, verb string) {
	p.ws.Propose(p.Host, func(planner store.Store) (workspace.Proposal, error) {
		change, err := hooks.NewSwitch(planner.Config, h)
		if err != nil {
			return workspace.Proposal{}, err
		}
		plan, err := planner.Plan(change.Edit)
		proposal := workspace.Proposal{
			Plan:    plan,
			Write:   change.Commit,
			Heading: rich.Capitalize(verb) + " this hook?",
			Yes:     rich.Capitalize(verb),
		}
		for _, caution := range report.SwitchCautions(plan.After(planner.Config), h) {
			proposal.Caution(caution)
		}
		return proposal, err
	})
}

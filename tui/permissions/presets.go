package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/preset"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Presets is the page that adds or removes a preset in the scope that saves go to.
type Presets struct {
	widget.Browser[report.Preset]

	ws   *workspace.Workspace
	host widget.Host
}

// NewPresets returns the page.
func NewPresets(ws *workspace.Workspace) *Presets {
	p := &Presets{ws: ws}
	p.DetailRows = 10
	p.Details = (*report.Preset).Details
	p.Row = func(item *report.Preset, row screen.Region) {
		widget.Columns(row, []int{15, 10}, item.Cells()...)
	}
	return p
}

func (p *Presets) Title() string { return "Presets" }

func (p *Presets) Badge() string {
	return "Save to: " + p.ws.Scope.Title() + " · " + p.List.Counter()
}

func (p *Presets) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *Presets) file() *config.File { return p.ws.Config.File(p.ws.Scope, "permissions") }

func (p *Presets) load() {
	p.SetItems(report.NewPresets(p.ws.Config, p.file(), preset.All).Presets)
}

func (p *Presets) Keys() []widget.Binding {
	chosen := preset.All[p.List.Index()].For(p.ws.Config)
	state := p.Selected().State
	add := func() { p.confirm(chosen, true) }
	remove := func() { p.confirm(chosen, false) }
	return append(p.List.Keys(),
		widget.Key("enter space", "upgrade", add).When(state == preset.Outdated),
		widget.Key("enter space", "add", add).When(state != preset.On),
		widget.Key("enter space", "remove", remove),
		widget.Key("delete", "remove", remove).When(state != preset.Off),
		widget.Key("s", "scope", p.nextScope),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

func (p *Presets) nextScope() {
	p.ws.NextScope()
	p.load()
}

// A proposal is a change and what it would write.
type proposal struct {
	preset.Change
	plan store.Result
}

// confirm shows the exact rules and the file, and saves on a yes.
func (p *Presets) confirm(chosen preset.Preset, adding bool) {
	writer := p.ws.Store()
	file := p.file()
	widget.Go(p.host, func(context.Context) (proposed proposal, err error) {
		if adding {
			proposed.Change, err = preset.Add(writer, file, chosen)
		} else {
			proposed.Change, err = preset.Remove(writer, file, false, chosen)
		}
		if err != nil {
			return proposed, err
		}
		proposed.plan, err = writer.Plan(proposed.Edits...)
		return proposed, err
	}, func(proposed proposal, err error) {
		switch {
		case err != nil:
			p.host.Fail(p.ws.Explain(err))
		case len(proposed.plan.Changes) == 0:
			p.host.Warn("Nothing to remove: " + report.KeptRules(proposed.Change))
		default:
			p.ws.Confirm(p.host, p.dialog(chosen, file, proposed, adding), proposed.plan)
		}
	})
}

func (p *Presets) dialog(chosen preset.Preset, file *config.File, proposed proposal, adding bool) *widget.Confirm {
	dialog := &widget.Confirm{Heading: "Remove " + chosen.Name + "?", Yes: "Remove"}
	caution := report.KeptRules(proposed.Change)
	if adding {
		dialog = &widget.Confirm{Heading: "Add " + chosen.Name + "?", Yes: "Add", Safe: len(chosen.Allow) == 0}
		caution = chosen.Warning(p.ws.Config.Catalogue, file.Scope)
	}
	if caution != "" {
		dialog.Body = []rich.Line{rich.Warning(rich.Capitalize(caution)), nil}
	}
	diff := proposed.plan.Changes[0].Diff(p.ws.Config.Places, false)
	dialog.Body = append(dialog.Body, rich.Diff(diff)...)
	dialog.OnYes = func() {
		p.ws.Save(p.host, proposed.Title, proposed.Edits, func(result store.Result, err error) {
			p.ws.Report(p.host, result, err)
			if adding && err == nil {
				p.warnOfCaveats(chosen, file.Target)
			}
		})
	}
	return dialog
}

// warnOfCaveats says so if what was just saved is not in force.
func (p *Presets) warnOfCaveats(added preset.Preset, target config.Target) {
	settings := p.ws.Config
	for _, path := range preset.Paths(added) {
		if caveat := settings.Caveat(settings.Catalogue.Known(path...), target); caveat != "" {
			p.host.Warn(rich.Capitalize(caveat))
		}
	}
}

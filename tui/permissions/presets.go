package permissions

import (
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/permit/preset"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Presets is the page that adds or removes a preset in the scope that saves go to.
type Presets struct {
	widget.Browser[report.Preset]

	ws *workspace.Workspace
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
	p.Host = host
	p.ws.Follow(host, p.load)
}

func (p *Presets) file() *config.File { return p.ws.Config.File(p.ws.Scope, "permissions") }

func (p *Presets) load() {
	p.Cautions = p.ws.NotLoaded()
	p.SetItems(report.NewPresets(p.ws.Config, p.file(), preset.All).Presets)
}

func (p *Presets) Keys() []widget.Binding {
	chosen := preset.All[p.List.Index()].For(p.ws.Config)
	state := p.Selected().State
	add := func() { p.add(chosen) }
	remove := func() { p.remove(chosen) }
	return append(p.Browser.Keys(),
		widget.Key("enter space", "upgrade", add).When(state == preset.Outdated),
		widget.Key("enter space", "add", add).When(state != preset.On),
		widget.Key("enter space", "remove", remove),
		widget.Key("delete", "remove", remove).When(state != preset.Off),
		widget.Key("s", "scope", p.nextScope),
		p.ws.UndoKey(p.Host))
}

func (p *Presets) nextScope() {
	p.ws.NextScope()
	p.load()
}

// add shows the exact rules and the file, and saves on a yes.
func (p *Presets) add(chosen preset.Preset) {
	file := p.file()
	p.ws.Propose(p.Host, func(planner store.Store) (workspace.Proposal, error) {
		change, err := preset.Add(planner, file, chosen)
		if err != nil {
			return workspace.Proposal{}, err
		}
		proposal, err := workspace.NewProposal(planner, change.Title, change.Edits...)
		proposal.Heading = "Add " + chosen.Name + "?"
		proposal.Yes = "Add"
		proposal.Safe = len(chosen.Allow) == 0
		proposal.Caution(chosen.Warning(planner.Config.Catalogue, file.Scope))
		proposal.Caution(report.PresetGaps(chosen.Name, chosen.Gaps(planner.Config)))
		var settings []schema.Setting
		for _, path := range preset.Paths(chosen) {
			settings = append(settings, planner.Config.Catalogue.Known(path...))
		}
		proposal.Done = p.ws.ReportOn(p.Host, file.Target, settings...)
		return proposal, err
	})
}

func (p *Presets) remove(chosen preset.Preset) {
	file := p.file()
	p.ws.Propose(p.Host, func(planner store.Store) (workspace.Proposal, error) {
		change, err := preset.Remove(planner, file, false, chosen)
		if err != nil {
			return workspace.Proposal{}, err
		}
		proposal, err := workspace.NewProposal(planner, change.Title, change.Edits...)
		proposal.Heading = "Remove " + chosen.Name + "?"
		proposal.Yes = "Remove"
		proposal.Nothing = "Nothing to remove: " + report.KeptRules(change)
		proposal.Caution(report.KeptRules(change))
		for _, note := range report.PresetsElsewhere(planner.Config, file, chosen) {
			proposal.Caution(note)
		}
		return proposal, err
	})
}

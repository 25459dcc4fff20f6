package addons

import (
	"slices"
	"strings"

	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Installer returns the engine for the settings as they are now.
func Installer(ws *workspace.Workspace, program string) setup.Setup {
	return setup.Setup{Store: ws.Store(), Program: program}
}

// SetupSummary is the value of the Setup row in the Settings tab.
func SetupSummary(ws *workspace.Workspace, program string) string {
	return rich.Capitalize(report.NewSetup(Installer(ws, program), setup.Parts...).Summary())
}

// A setupPage shows which of ccdial's parts are installed, and installs or removes them.
type setupPage struct {
	widget.Browser[setupRow]
	ws      *workspace.Workspace
	program string
}

type setupRow struct {
	part    *setup.Part
	status  setup.Status
	entries []rich.Line
}

// NewSetup returns the Setup page. Program is the path that the entries are to run.
func NewSetup(ws *workspace.Workspace, program string) widget.View {
	p := &setupPage{ws: ws, program: program}
	p.DetailRows = 10
	p.Row = (*setupRow).draw
	p.Details = (*setupRow).details
	return p
}

func (p *setupPage) Title() string { return "Setup" }

func (p *setupPage) Start(host widget.Host) {
	p.Host = host
	p.ws.Follow(host, p.refresh)
}

func (p *setupPage) refresh() {
	found := report.NewSetup(Installer(p.ws, p.program), setup.Parts...)
	var rows []setupRow
	for i, status := range found.Parts {
		rows = append(rows, setupRow{setup.Parts[i], status, found.EntryRows(status)})
	}
	p.SetItems(rows)
	p.Cautions = p.ws.NotLoaded()
}

func (p *setupPage) Keys() []widget.Binding {
	row := p.Selected()
	isLacking := func(row setupRow) bool { return row.status.State != setup.Installed }
	install := func() { Install(p.Host, p.ws, p.program, row.part) }
	installAll := func() { Install(p.Host, p.ws, p.program, setup.Parts...) }
	remove := func() { offerPlan(p.Host, p.ws, p.program, "Remove", setup.Setup.Remove, row.part) }
	return append(p.Browser.Keys(),
		widget.Key("enter", "install", install).When(isLacking(*row)),
		widget.Key("space i", "", install),
		widget.Key("a", "install all", installAll).When(slices.ContainsFunc(p.Items, isLacking)),
		widget.Key("delete", "remove", remove).When(row.status.State != setup.Missing),
		p.ws.UndoKey(p.Host))
}

func (r *setupRow) draw(line screen.Region) {
	const labelWidth = 14
	state := report.SetupState(r.status.State)
	state.Text = rich.Capitalize(state.Text)
	switch {
	case len(r.status.Warnings) > 0:
		state = rich.Warn(state.Text + " · but not in force")
	case r.status.Lock != "":
		state = rich.Muted(state.Text + " · managed settings set " + r.status.Lock)
	}
	widget.Columns(line, []int{labelWidth}, rich.Plain(r.part.Label), state)
}

func (r *setupRow) details(int) []rich.Line {
	var lines []rich.Line
	for _, warning := range r.status.Warnings {
		lines = append(lines, rich.Warning(warning))
	}
	lines = append(lines, rich.Line{rich.Plain(r.part.Summary)}, nil)
	return append(lines, r.entries...)
}

// Install shows what installing the parts would change, and does it if the user agrees.
func Install(host widget.Host, ws *workspace.Workspace, program string, parts ...*setup.Part) {
	offerPlan(host, ws, program, "Install", setup.Setup.Install, parts...)
}

type setupPlanner func(setup.Setup, ...*setup.Part) (*setup.Plan, error)

func offerPlan(
	host widget.Host, ws *workspace.Workspace, program, verb string, makePlan setupPlanner, parts ...*setup.Part,
) {
	var names []string
	for _, part := range parts {
		names = append(names, strings.ToLower(part.Label))
	}
	ws.Propose(host, func(planner store.Store) (workspace.Proposal, error) {
		plan, err := makePlan(setup.Setup{Store: planner, Program: program}, parts...)
		if err != nil {
			return workspace.Proposal{}, err
		}
		return workspace.Proposal{
			Plan:    plan.Result,
			Write:   plan.Commit,
			Heading: verb + " " + strings.Join(names, ", ") + "?",
			Yes:     verb,
			Summary: report.SetupPlanSummary(planner.Config, plan),
			Nothing: "Nothing to change.",
		}, nil
	})
}

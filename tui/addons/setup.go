package addons

import (
	"context"
	"slices"
	"strings"

	"ccdial/config/setup"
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
	ws      *workspace.Workspace
	program string
	host    widget.Host
	status  report.Setup // of setup.Parts
	list    widget.List
}

// NewSetup returns the Setup page. Program is the path that the entries are to run.
func NewSetup(ws *workspace.Workspace, program string) widget.View {
	return &setupPage{ws: ws, program: program}
}

func (p *setupPage) Title() string { return "Setup" }

func (p *setupPage) Start(host widget.Host) {
	p.host = host
	p.list.SetLen(len(setup.Parts))
	p.refresh()
	p.ws.OnChange(host, p.refresh)
}

func (p *setupPage) refresh() {
	p.status = report.NewSetup(Installer(p.ws, p.program), setup.Parts...)
}

func (p *setupPage) Keys() []widget.Binding {
	part := setup.Parts[p.list.Index()]
	state := p.status.Parts[p.list.Index()].State
	anyLacking := slices.ContainsFunc(p.status.Parts, func(s setup.Status) bool {
		return s.State != setup.Installed
	})
	install := func() { Install(p.host, p.ws, p.program, part) }
	installAll := func() { Install(p.host, p.ws, p.program, setup.Parts...) }
	remove := func() { offerPlan(p.host, p.ws, p.program, "Remove", setup.Setup.Remove, part) }
	return append(p.list.Keys(),
		widget.Key("enter", "install", install).When(state != setup.Installed),
		widget.Key("space i", "", install),
		widget.Key("a", "install all", installAll).When(anyLacking),
		widget.Key("delete", "remove", remove).When(state != setup.Missing))
}

func (p *setupPage) Draw(r screen.Region) {
	var list, details screen.Region
	if widget.Wide(r) {
		list, details = widget.Split(r, 0)
	} else {
		list, details = r.SplitTop(len(setup.Parts))
		details = widget.Rule(details).Inset(2, 0)
	}
	p.list.Draw(list, p.drawRow)
	widget.Paragraphs(details, p.details(p.list.Index())...)
}

func (p *setupPage) drawRow(i int, row screen.Region) {
	const labelWidth = 16
	status := p.status.Parts[i]
	state := report.SetupState(status.State)
	state.Text = rich.Capitalize(state.Text)
	line := rich.Line{state}
	if len(status.Warnings) > 0 {
		line = append(line, rich.Warn(" · but not in force"))
	}
	left, right := row.SplitLeft(labelWidth)
	widget.Draw(left, rich.Line{rich.Plain(setup.Parts[i].Label)})
	widget.Draw(right, line)
}

func (p *setupPage) details(i int) []rich.Line {
	var lines []rich.Line
	if err := p.ws.Config.Files[0].Err; err != nil {
		lines = append(lines, rich.Failure(p.ws.Explain(err).Error()))
	}
	status := p.status.Parts[i]
	for _, warning := range status.Warnings {
		lines = append(lines, rich.Warning(warning))
	}
	lines = append(lines, rich.Line{rich.Plain(setup.Parts[i].Summary)}, nil)
	return append(lines, p.status.EntryRows(status)...)
}

// Install shows what installing the parts would change, and does it if the user agrees.
func Install(host widget.Host, ws *workspace.Workspace, program string, parts ...*setup.Part) {
	offerPlan(host, ws, program, "Install", setup.Setup.Install, parts...)
}

type planner func(setup.Setup, ...*setup.Part) (*setup.Plan, error)

func offerPlan(
	host widget.Host, ws *workspace.Workspace, program, verb string, makePlan planner, parts ...*setup.Part,
) {
	var names []string
	for _, part := range parts {
		names = append(names, strings.ToLower(part.Label))
	}
	// Planning writes nothing, so it may look through a linked User file. The save asks about that.
	installer := Installer(ws, program)
	installer.Store.FollowSymlink = true
	workOut := func(context.Context) (*setup.Plan, error) { return makePlan(installer, parts...) }
	widget.Go(host, workOut, func(plan *setup.Plan, err error) {
		switch {
		case err != nil:
			host.Fail(ws.Explain(err))
		case len(plan.Changes) == 0:
			host.Flash("Nothing to change.")
		default:
			ws.Confirm(host, &widget.Confirm{
				Heading: verb + " " + strings.Join(names, ", "),
				Body:    report.SetupPlanSummary(ws.Config, plan),
				Whole:   report.SetupPlanLines(ws.Config.Places, plan, report.Masked),
				Yes:     verb,
				OnYes:   func() { ws.Write(host, plan.Commit, nil) },
			}, plan.Result)
		}
	})
}

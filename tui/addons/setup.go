package addons

import (
	"context"
	"slices"
	"strings"

	"ccdial/config/setup"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Installer returns the engine for the settings as they are now.
func Installer(work *workspace.Workspace, program string) setup.Setup {
	return setup.Setup{Store: work.Store(), Program: program}
}

// SetupSummary is the value of the page's row in the Settings tab.
func SetupSummary(work *workspace.Workspace, program string) string {
	var installed []string
	for _, part := range setup.Parts {
		switch state := Installer(work, program).Status(part).State; state {
		case setup.Missing:
		case setup.Installed:
			installed = append(installed, part.Name)
		default:
			return rich.Capitalize(part.Name) + " " + state.Words()
		}
	}
	switch len(installed) {
	case 0:
		return "Not installed"
	case len(setup.Parts):
		return "All installed"
	}
	return rich.Capitalize(strings.Join(installed, ", ")) + " installed"
}

type page struct {
	work     *workspace.Workspace
	program  string
	host     widget.Host
	statuses []setup.Status // of setup.Parts
	list     widget.List
}

// NewSetup returns the page. Program is the path that the entries are to run.
func NewSetup(work *workspace.Workspace, program string) widget.View {
	return &page{work: work, program: program}
}

func (p *page) Title() string { return "Setup" }

func (p *page) Start(host widget.Host) {
	p.host = host
	p.list.SetLen(len(setup.Parts))
	p.follow()
	p.work.OnChange(host, p.follow)
}

func (p *page) follow() {
	p.statuses = nil
	for _, part := range setup.Parts {
		p.statuses = append(p.statuses, Installer(p.work, p.program).Status(part))
	}
}

func (p *page) Keys() []widget.Binding {
	part, state := setup.Parts[p.list.Index()], p.statuses[p.list.Index()].State
	install := func() { Install(p.host, p.work, p.program, part) }
	lacking := slices.ContainsFunc(p.statuses, func(s setup.Status) bool { return s.State != setup.Installed })
	return append(p.list.Keys(),
		widget.Key("enter", "install", install).When(state != setup.Installed),
		widget.Key("space i", "", install),
		widget.Key("a", "install all", func() { Install(p.host, p.work, p.program, setup.Parts...) }).When(lacking),
		widget.Key("delete", "remove", func() {
			offer(p.host, p.work, p.program, "Remove", setup.Setup.Remove, part)
		}).When(state != setup.Missing))
}

func (p *page) Draw(r screen.Region) {
	var list, details screen.Region
	if widget.Wide(r) {
		list, details = widget.Split(r, 0)
	} else {
		list, details = r.SplitTop(len(setup.Parts))
		details = widget.Rule(details).Inset(2, 0)
	}
	p.list.Draw(list, func(i int, row screen.Region) {
		line := rich.Line{rich.Plain(setup.Parts[i].Label)}
		widget.Draw(row, line)
		_, row = row.SplitLeft(16)
		if line = (rich.Line{stateSpan(p.statuses[i].State)}); len(p.statuses[i].Warnings) > 0 {
			line = append(line, rich.Warn(" · but not in force"))
		}
		widget.Draw(row, line)
	})

	status := p.statuses[p.list.Index()]
	var lines []rich.Line
	if err := p.work.Config.Files[0].Err; err != nil {
		lines = append(lines, rich.Failure(p.work.Explain(err).Error()))
	}
	for _, warning := range status.Warnings {
		lines = append(lines, rich.Warning(warning))
	}
	lines = append(lines, rich.Line{rich.Plain(setup.Parts[p.list.Index()].Summary)}, nil)
	for _, entry := range status.Entries {
		line := rich.Line{rich.Label(entry.Name, 19), stateSpan(entry.State)}
		if entry.Program != "" {
			line = append(line, rich.Muted("  "+p.work.Config.Tilde(entry.Program)))
		}
		lines = append(lines, line)
	}
	widget.Paragraphs(details, lines...)
}

func stateSpan(state setup.State) rich.Span {
	switch words := rich.Capitalize(state.Words()); state {
	case setup.Installed:
		return rich.Good(words)
	case setup.Missing:
		return rich.Muted(words)
	default:
		return rich.Warn(words)
	}
}

// Install shows what installing the parts would change, and does it if the user agrees.
func Install(host widget.Host, work *workspace.Workspace, program string, parts ...*setup.Part) {
	offer(host, work, program, "Install", setup.Setup.Install, parts...)
}

type planner func(setup.Setup, ...*setup.Part) (*setup.Plan, error)

func offer(host widget.Host, work *workspace.Workspace, program, verb string, makePlan planner, parts ...*setup.Part) {
	// Planning writes nothing, so it may look through a linked User file. The save asks about that.
	installer := Installer(work, program)
	installer.Store.FollowSymlink = true
	workOut := func(context.Context) (*setup.Plan, error) { return makePlan(installer, parts...) }
	widget.Go(host, workOut, func(plan *setup.Plan, err error) {
		switch {
		case err != nil:
			host.Fail(work.Explain(err))
		case len(plan.Changes) == 0:
			host.Flash("Nothing to change.")
		default:
			var names []string
			for _, part := range parts {
				names = append(names, strings.ToLower(part.Label))
			}
			host.Push(&widget.Confirm{
				Heading: verb + " " + strings.Join(names, ", "), Body: describePart(work, plan), Yes: verb, Safe: true,
				OnYes: func() { work.Write(host, plan.Commit, nil) },
			})
		}
	})
}

func describePart(work *workspace.Workspace, plan *setup.Plan) (lines []rich.Line) {
	for _, warning := range plan.Warnings {
		lines = append(lines, rich.Warning(warning))
	}
	for _, note := range plan.Notes {
		lines = append(lines, rich.Line{rich.Plain(note)})
	}
	for _, change := range plan.Changes {
		lines = append(lines, rich.Diff(change.Diff(work.Config.Places, false))...)
	}
	return lines
}

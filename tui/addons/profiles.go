package addons

import (
	"context"

	"ccdial/config/profile"
	"ccdial/config/sets"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A profilesPage saves, switches and removes profiles.
type profilesPage struct {
	widget.Browser[report.Profile]

	ws      *workspace.Workspace
	program string
}

// NewProfiles returns the Profiles page.
func NewProfiles(ws *workspace.Workspace, program string) widget.View {
	p := &profilesPage{ws: ws, program: program}
	p.Waiting = "Reading the profiles…"
	p.Empty = rich.Line{rich.Muted("No profiles. Press a to keep the User set-up under a name.")}
	p.DetailRows = 7
	p.ID = func(item report.Profile) string { return item.Name }
	p.Details = (*report.Profile).Details
	p.Row = func(item *report.Profile, row screen.Region) {
		widget.Columns(row, []int{16, 14, 24}, item.Cells()...)
	}
	return p
}

func (p *profilesPage) Title() string { return "Profiles" }

func (p *profilesPage) Start(host widget.Host) {
	p.Host = host
	p.ws.Follow(host, p.load)
}

func (p *profilesPage) load() {
	settings := p.ws.Config
	p.Load(func(context.Context) ([]report.Profile, error) {
		return report.NewProfiles(settings).Profiles, nil
	})
}

func (p *profilesPage) Keys() []widget.Binding {
	keys := p.Browser.Keys()
	if item := p.Selected(); item != nil {
		keys = append(keys,
			widget.Key("enter space", "use", func() { p.use(item.Name) }),
			widget.Key("delete", "remove", func() { p.remove(item.Name) }))
	}
	return append(keys,
		widget.Key("a", "add", p.askName),
		p.ws.UndoKey(p.Host))
}

func (p *profilesPage) askName() {
	prompt := &widget.Prompt{Heading: "Save the User set-up as", Text: profile.InUse(p.ws.Config.Places)}
	prompt.Field.Validate = sets.CheckName
	prompt.Accept = func(name string, done func(error)) {
		installer := Installer(p.ws, p.program)
		var change profile.Change
		save := func(writer store.Store) (result store.Result, err error) {
			change, err = profile.Save(installer, name)
			if err != nil {
				return result, err
			}
			return writer.Commit(change.Title, change.Edits...)
		}
		p.ws.Write(p.Host, save, func(result store.Result, err error) {
			done(err)
			if err != nil {
				return
			}
			p.Wanted = name
			message := "Saved as " + name + "."
			if len(change.Warnings) > 0 {
				p.Host.Warn(message + " " + rich.Capitalize(change.Warnings[0]))
			} else {
				p.Host.Flash(message)
			}
		})
	}
	p.Host.Push(prompt)
}

func (p *profilesPage) use(name string) {
	installer := Installer(p.ws, p.program)
	p.ws.Propose(p.Host, func(planner store.Store) (workspace.Proposal, error) {
		installer.Store = planner
		proposal, err := proposeSwitch(installer, name)
		proposal.Done = p.ws.Announce(p.Host, "Now using "+name+", from the next session on.")
		return proposal, err
	})
}

func proposeSwitch(installer setup.Setup, name string) (proposal workspace.Proposal, err error) {
	planner := installer.Store
	places := planner.Config.Places
	chosen, err := profile.Read(places, name)
	if err != nil {
		return proposal, err
	}
	change, err := chosen.Use(installer, false)
	if err != nil {
		return proposal, err
	}
	proposal, err = workspace.NewProposal(planner, change.Title, change.Edits...)
	if err != nil {
		return proposal, err
	}
	proposal.Heading = "Switch to " + name + "?"
	proposal.Yes = "Switch"
	if proposal.Plan.IsEmpty() {
		proposal.Nothing = name + " is in use already."
	}
	proposal.Intro = report.UnsavedLines(places, change.Unsaved())
	for _, warning := range change.Warnings {
		proposal.Caution(warning)
	}
	after := proposal.Plan.After(planner.Config)
	for _, setting := range chosen.Source.Given(after.Catalogue) {
		if caveat := after.Caveat(setting, after.UserFile()); caveat != "" {
			proposal.Caution(setting.Key() + ": " + caveat)
		}
	}
	saved := report.NewSaved(places, proposal.Plan, true, report.Masked)
	applied := report.NewApplied(report.Save{Saved: saved}, change.Change, proposal.Plan)
	applied.OfProfile(name, change.Change)
	applied.Problems = report.PlanProblems(planner.Config, proposal.Plan, after.UserFile(), chosen.Source)
	proposal.Intro = append(proposal.Intro, applied.Lines()...)
	return proposal, nil
}

func (p *profilesPage) remove(name string) {
	title, edits, err := profile.Remove(p.ws.Config.Places, name)
	if err != nil {
		p.Host.Fail(p.ws.Explain(err))
		return
	}
	p.Host.Push(&widget.Confirm{
		Heading: "Remove " + name + "?",
		Yes:     "Remove",
		Body:    []rich.Line{rich.Textf("The set-up stays as it is. Undo brings the profile back.")},
		OnYes:   func() { p.ws.Save(p.Host, title, edits, p.ws.Announce(p.Host, "Removed "+name+".")) },
	})
}

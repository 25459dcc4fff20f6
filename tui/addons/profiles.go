package addons

import (
	"context"

	"ccdial/config/profile"
	"ccdial/config/sets"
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
	host    widget.Host
	program string
}

// NewProfiles returns the Profiles page.
func NewProfiles(ws *workspace.Workspace, program string) widget.View {
	p := &profilesPage{ws: ws, program: program}
	p.Waiting = "Reading the profiles…"
	p.Empty = rich.Line{rich.Muted("No profiles. Press s to keep the User set-up under a name.")}
	p.DetailRows = 7
	p.Details = (*report.Profile).Details
	p.Row = func(item *report.Profile, row screen.Region) {
		widget.Columns(row, []int{16, 8, 28}, item.Cells()...)
	}
	return p
}

func (p *profilesPage) Title() string { return "Profiles" }

func (p *profilesPage) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *profilesPage) load() {
	places := p.ws.Config.Places
	p.Load(p.host, func(context.Context) ([]report.Profile, error) {
		return report.NewProfiles(places).Profiles, nil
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
		widget.Key("s", "save as", p.askName),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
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
		p.ws.Write(p.host, save, func(result store.Result, err error) {
			done(err)
			if err == nil {
				p.finish("Saved as "+name+".", change.Warnings)
			}
		})
	}
	p.host.Push(prompt)
}

func (p *profilesPage) finish(message string, warnings []string) {
	p.load()
	if len(warnings) > 0 {
		p.host.Warn(message + " " + rich.Capitalize(warnings[0]))
		return
	}
	p.host.Flash(message)
}

// A profileSwitch is a change of profile, and what it would write.
type profileSwitch struct {
	profile.Change
	plan store.Result
	body []rich.Line
}

func planSwitch(writer store.Store, name string) (s profileSwitch, err error) {
	chosen, err := profile.Read(writer.Config.Places, name)
	if err != nil {
		return s, err
	}
	s.Change, err = chosen.Use(writer, false)
	if err != nil {
		return s, err
	}
	writer.FollowSymlink = true // only to show the diff; the save asks
	s.plan, err = writer.Plan(s.Edits...)
	if err != nil {
		return s, err
	}
	for _, warning := range s.Warnings {
		s.body = append(s.body, rich.Warning(warning))
	}
	saved := report.NewSaved(writer.Config.Places, s.plan, true, report.Masked)
	applied := report.NewApplied(report.Save{Saved: saved}, s.Change.Change, s.plan)
	applied.Set = name
	s.body = append(s.body, applied.Lines()...)
	s.body = append(s.body, report.DiffLines(writer.Config.Places, s.plan.Changes, report.Masked)...)
	return s, nil
}

func (p *profilesPage) use(name string) {
	writer := p.ws.Store()
	plan := func(context.Context) (profileSwitch, error) { return planSwitch(writer, name) }
	widget.Go(p.host, plan, func(s profileSwitch, err error) {
		switch {
		case err != nil:
			p.host.Fail(p.ws.Explain(err))
		case s.plan.IsEmpty():
			p.host.Flash(name + " is in use already.")
		default:
			dialog := &widget.Confirm{Heading: "Switch to " + name + "?", Yes: "Switch", Body: s.body}
			dialog.OnYes = func() { p.save(s.Title, s.Edits, "Now using "+name+", from the next session on.") }
			p.ws.Confirm(p.host, dialog, s.plan)
		}
	})
}

func (p *profilesPage) remove(name string) {
	title, edits, err := profile.Remove(p.ws.Config.Places, name)
	if err != nil {
		p.host.Fail(p.ws.Explain(err))
		return
	}
	p.host.Push(&widget.Confirm{
		Heading: "Remove " + name + "?",
		Yes:     "Remove",
		Body:    []rich.Line{rich.Textf("The set-up stays as it is. Undo brings the profile back.")},
		OnYes:   func() { p.save(title, edits, "Removed "+name+".") },
	})
}

func (p *profilesPage) save(title string, edits []store.Edit, message string) {
	p.ws.Save(p.host, title, edits, func(result store.Result, err error) {
		if err != nil {
			p.ws.Report(p.host, result, err)
			return
		}
		p.finish(message, nil)
	})
}

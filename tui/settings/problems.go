package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Problems is the page that lists the doctor's findings, jumps to their settings and repairs them.
type Problems struct {
	widget.Browser[problem]

	watch  *Watch
	reveal func(doctor.Finding) bool
}

// A problem is a row of the page.
type problem struct {
	doctor.Finding
	silenced bool
}

// NewProblems returns the page. Reveal selects a finding's setting
// in the Settings tab, and reports whether it has one.
func NewProblems(watch *Watch, reveal func(doctor.Finding) bool) *Problems {
	p := &Problems{watch: watch, reveal: reveal}
	p.Browser = widget.Browser[problem]{
		Waiting:    "Examining the settings…",
		Empty:      rich.Success("No problems found."),
		DetailRows: 10,
		Row:        p.drawRow,
		Details:    p.details,
		ID:         func(row problem) string { return row.File + "\n" + row.Message },
	}
	return p
}

func (p *Problems) Title() string { return "Problems" }

func (p *Problems) Start(host widget.Host) {
	p.Host = host
	p.watch.page = p
	p.refresh()
	p.watch.examine() // a script may have been put right, which changes no setting
}

func (p *Problems) Closed() { p.watch.page = nil }

func (p *Problems) refresh() {
	if !p.watch.latest.Loaded {
		return
	}
	p.Cautions = nil
	settings := p.watch.latest.Value.subject.Config
	if why := settings.Unverified(); why != nil {
		p.Cautions = []rich.Line{rich.Warning(settings.Release.Caveat(why))}
	}
	found := p.watch.report()
	var rows []problem
	for _, f := range slices.Concat(found.Findings, found.Notes) {
		rows = append(rows, problem{Finding: f})
	}
	for _, f := range found.Silenced {
		rows = append(rows, problem{Finding: f, silenced: true})
	}
	p.SetItems(rows)
}

func (p *Problems) Keys() []widget.Binding {
	always := []widget.Binding{
		p.watch.ws.UndoKey(p.Host),
		widget.Key("r", "refresh", p.watch.examine).Quiet(),
	}
	if p.Selected() == nil {
		return always
	}
	row := *p.Selected()
	fixOne := func(subject doctor.Subject) doctor.Plan { return doctor.FixOne(subject, row.Finding) }
	fixSafe := func(subject doctor.Subject) doctor.Plan { return doctor.Fix(subject, false) }
	anySafe := slices.ContainsFunc(p.Items, func(other problem) bool {
		return other.Fixable && !other.NeedsGrant()
	})
	place := fmt.Sprintf("%s:%d:%d", row.File, row.Line, row.Column)
	return slices.Concat(p.Browser.Keys(), []widget.Binding{
		widget.Key("enter", "go to setting", func() { p.jump(row.Finding) }),
		widget.Key("f", "fix", func() { p.propose(fixOne) }).When(row.Fixable),
		widget.Key("a", "fix all safe", func() { p.propose(fixSafe) }).When(anySafe),
		widget.Key("space", "", p.ViewDetails),
		widget.Key("e", "open file", func() { p.Host.Edit(row.File, row.Line, p.watch.examine) }).Quiet(),
		widget.Key("c", "copy place", func() { p.Host.Copy(place) }).Quiet(),
		widget.Key("y", "copy command", func() { p.Host.Copy(row.Command) }).When(row.Command != ""),
	}, always)
}

func (p *Problems) jump(f doctor.Finding) {
	if !p.reveal(f) {
		place := report.FindingPlace(p.watch.ws.Config.Places, f)
		p.Host.Warn("No setting stands for this. Edit " + place + " (e).")
		return
	}
	p.Host.Close()
	p.Host.ShowTab("Settings")
	p.Host.ClosePages()
}

// propose works out repairs, and saves them once the user has seen what they change and grant.
func (p *Problems) propose(plan func(doctor.Subject) doctor.Plan) {
	ws := p.watch.ws
	subject := p.watch.latest.Value.subject
	ws.Propose(p.Host, func(planner store.Store) (workspace.Proposal, error) {
		repairs := plan(subject)
		if len(repairs.Repaired) == 0 {
			return workspace.Proposal{}, errors.New("this cannot be repaired safely here; edit the file")
		}
		problems := human.Count(len(repairs.Repaired), "problem")
		proposal, err := workspace.NewProposal(planner, "doctor --fix", repairs.Edits()...)
		proposal.Heading = "Fix " + problems + "?"
		proposal.Yes = "Fix"
		proposal.Safe = true
		if granted := repairs.Grants(); granted != nil {
			proposal.Caution("This may run, allow or delete what nothing does today:")
			proposal.Intro = append(proposal.Intro, report.GrantLines(granted)...)
			proposal.Yes = "Fix and grant"
			proposal.Safe = false
		}
		proposal.Done = ws.Announce(p.Host, "Fixed "+problems+".")
		return proposal, err
	})
}

func (p *Problems) details(row *problem, width int) []rich.Line {
	headline := rich.Line{
		rich.Accent(report.FindingPlace(p.watch.ws.Config.Places, row.Finding) + ": "),
		rich.Strong(row.Message),
		rich.Muted(" [" + row.Check + "]"),
	}
	finding := row.Finding
	var granted []rich.Line
	if width == 0 && finding.Grants != nil {
		granted = append([]rich.Line{nil, rich.Textf("The repair grants:")}, report.GrantLines(finding.Grants)...)
		finding.Grants = nil // which the details would only sum up
	}
	return slices.Concat([]rich.Line{headline}, report.FindingDetails(finding, width, ""), granted)
}

func (p *Problems) drawRow(row *problem, r screen.Region) {
	message := row.Message
	if filepath.Ext(row.File) != ".json" {
		// A finding about a skill, an agent or an instruction file names no key to tell it by.
		folder, name := filepath.Split(row.File)
		place := filepath.Join(filepath.Base(folder), name)
		if filepath.Base(folder) == ".claude" {
			place = p.watch.ws.Config.Short(row.File) // which tells the user's from the project's
		}
		message = place + ": " + message
	} else if row.Effect == doctor.FileNotLoaded {
		message = p.watch.ws.Config.Short(row.File) + ": " + message
	}
	widget.Columns(r, []int{len("Not loaded")}, row.severity(), rich.Plain(message))
}

// severity says in a word or two how bad a problem is.
func (row problem) severity() rich.Span {
	switch {
	case row.silenced:
		return rich.Muted("Silenced")
	case row.IsNote():
		return rich.Muted("Note")
	case row.Blocks:
		return rich.Bad("Blocks")
	case row.Effect == doctor.FileNotLoaded:
		return rich.Bad("Not loaded")
	case row.Effect == doctor.ExposedSecret:
		return rich.Bad("Secret")
	case row.Protection:
		return rich.Bad("Not safe")
	}
	return rich.Warn("No effect")
}

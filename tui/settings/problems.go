package settings

import (
	"context"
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
)

// Problems is the page that lists the doctor's findings, jumps to their settings and repairs them.
type Problems struct {
	widget.Browser[problem]

	watch    *Watch
	reveal   func(doctor.Finding) bool
	host     widget.Host
	planning widget.Loader[proposal]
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
		Row:        drawProblem,
		Details:    p.details,
	}
	return p
}

func (p *Problems) Title() string { return "Problems" }

func (p *Problems) Start(host widget.Host) {
	p.host = host
	p.watch.page = p
	p.refresh()
	p.watch.examine() // a script may have been put right, which changes no setting
}

func (p *Problems) Closed() { p.watch.page = nil }

func (p *Problems) refresh() {
	if !p.watch.latest.Loaded {
		return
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
		widget.Key("u", "undo", func() { p.watch.ws.Undo(p.host, 0) }),
		widget.Key("r", "look again", p.watch.examine).Quiet(),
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
		widget.Key("space", "read", func() { p.read(row) }),
		widget.Key("e", "edit", func() { p.host.Edit(row.File, row.Line, p.watch.examine) }).Quiet(),
		widget.Key("c", "copy place", func() { p.host.Copy(place) }).Quiet(),
		widget.Key("y", "copy command", func() { p.host.Copy(row.Command) }).When(row.Command != ""),
	}, always)
}

func (p *Problems) jump(f doctor.Finding) {
	if !p.reveal(f) {
		place := report.FindingPlace(p.watch.ws.Config.Places, f)
		p.host.Warn("No setting stands for this. Edit " + place + " (e).")
		return
	}
	p.host.ShowTab("Settings")
	p.host.Close()
}

// read shows a finding whose details do not fit under the list.
func (p *Problems) read(row problem) {
	granted := row.Grants
	row.Grants = nil
	body := p.details(&row, 0)
	if granted != nil {
		body = append(body, nil, rich.Textf("The repair grants:"))
		body = append(body, report.GrantLines(granted)...)
	}
	p.host.Push(&widget.Message{Heading: "Problem", Body: body})
}

// A proposal is some repairs, and what saving them would do to the files.
type proposal struct {
	repairs doctor.Plan
	save    store.Result
	body    []rich.Line
}

// propose works out repairs, and saves them once the user has seen what they change and grant.
func (p *Problems) propose(plan func(doctor.Subject) doctor.Plan) {
	subject := p.watch.latest.Value.subject
	writer := p.watch.ws.Store()
	writer.FollowSymlink = true // only to show the diff; the save asks
	p.planning.Load(p.host, func(context.Context) (proposal, error) {
		return newProposal(writer, plan(subject))
	}, p.confirm)
}

func newProposal(writer store.Store, repairs doctor.Plan) (proposal, error) {
	if len(repairs.Repaired) == 0 {
		return proposal{}, errors.New("this cannot be repaired safely here; edit the file")
	}
	var body []rich.Line
	if granted := repairs.Grants(); granted != nil {
		body = append(body, rich.Warning("This may run, allow or delete what nothing does today:"))
		body = append(body, report.GrantLines(granted)...)
		body = append(body, nil)
	}
	save, err := writer.Plan(repairs.Edits()...)
	for _, change := range save.Changes {
		body = append(body, rich.Diff(change.Diff(writer.Config.Places, false))...)
	}
	return proposal{repairs: repairs, save: save, body: body}, err
}

func (p *Problems) confirm() {
	ws := p.watch.ws
	if err := p.planning.Err; err != nil {
		p.host.Fail(ws.Explain(err))
		return
	}
	offer := p.planning.Value
	problems := human.Count(len(offer.repairs.Repaired), "problem")
	dialog := &widget.Confirm{Heading: "Fix " + problems + "?", Body: offer.body, Yes: "Fix", Safe: true}
	if offer.repairs.Grants() != nil {
		dialog.Yes = "Fix and grant"
		dialog.Safe = false
	}
	dialog.OnYes = func() {
		ws.Save(p.host, "doctor --fix", offer.repairs.Edits(), func(_ store.Result, err error) {
			if err != nil {
				p.host.Fail(ws.Explain(err))
				return
			}
			p.host.Flash("Fixed " + problems + ".")
		})
	}
	ws.Confirm(p.host, dialog, offer.save)
}

func (p *Problems) details(row *problem, width int) []rich.Line {
	headline := rich.Line{
		rich.Accent(report.FindingPlace(p.watch.ws.Config.Places, row.Finding) + ": "),
		rich.Strong(row.Message),
		rich.Muted(" [" + row.Check + "]"),
	}
	return append([]rich.Line{headline}, report.FindingDetails(row.Finding, width, "")...)
}

func drawProblem(row *problem, r screen.Region) {
	message := row.Message
	if filepath.Ext(row.File) != ".json" {
		// A finding about a skill, an agent or an instruction file names no key to tell it by.
		folder, name := filepath.Split(row.File)
		message = filepath.Join(filepath.Base(folder), name) + ": " + message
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

package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Problems is the list of findings, and then of notes.
type Problems struct {
	*Watch
	reveal func(doctor.Finding) bool

	host     widget.Host
	findings []doctor.Finding
	list     widget.List
	working  bool
}

// NewProblems returns the page. Reveal selects a finding's setting in the Settings tab, and reports whether it has one.
func NewProblems(watch *Watch, reveal func(doctor.Finding) bool) *Problems {
	return &Problems{Watch: watch, reveal: reveal}
}

func (p *Problems) Title() string { return "Problems" }
func (p *Problems) Badge() string { return p.list.Counter() }
func (p *Problems) Closed()       { p.changed = func() {} }

func (p *Problems) Start(host widget.Host) {
	p.host, p.changed = host, p.refresh
	p.refresh()
	p.examine() // a script may have been put right, which changes no setting
}

func (p *Problems) refresh() {
	p.findings = slices.Concat(p.report.Findings, p.report.Notes)
	p.list.SetLen(len(p.findings))
}

func (p *Problems) Keys() []widget.Binding {
	always := []widget.Binding{
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }),
		widget.Key("r", "look again", p.examine).Quiet(),
	}
	if len(p.findings) == 0 {
		return always
	}
	f := p.findings[p.list.Index()]
	anyFixable := slices.ContainsFunc(p.report.Findings, func(f doctor.Finding) bool { return f.Fixable && f.Grants == nil })
	return slices.Concat(p.list.Keys(), []widget.Binding{
		widget.Key("enter", "go to setting", func() { p.jump(f) }),
		widget.Key("f", "fix", func() {
			p.treat(func(patient doctor.Patient) doctor.Treatment { return doctor.FixOne(patient, f) })
		}).When(f.Fixable),
		widget.Key("a", "fix all safe", func() {
			p.treat(func(patient doctor.Patient) doctor.Treatment { return doctor.Fix(patient, false) })
		}).When(anyFixable),
		widget.Key("space", "read", func() { p.read(f) }),
		widget.Key("c", "copy place", func() { p.host.Copy(fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)) }).Quiet(),
	}, always)
}

func (p *Problems) jump(f doctor.Finding) {
	if !p.reveal(f) {
		p.host.Warn("No setting stands for this. Edit " + Place(p.ws.Config.Places, f) + ".")
		return
	}
	p.host.ShowTab("Settings")
	p.host.Close()
}

// read shows a finding whose details do not fit under the list.
func (p *Problems) read(f doctor.Finding) {
	granted := f.Grants
	f.Grants = nil
	body := p.details(f, 0)
	if granted != nil {
		body = slices.Concat(body, []rich.Line{nil, {rich.Plain("The repair grants:")}}, Grants(granted))
	}
	p.host.Push(&widget.Message{Heading: "Problem", Body: body})
}

// A proposal is a treatment, and the question to put before it is saved.
type proposal struct {
	doctor.Treatment
	plan store.Result
	body []rich.Line
}

// treat works out repairs, and saves them once the user has seen what they change and grant.
func (p *Problems) treat(work func(doctor.Patient) doctor.Treatment) {
	if p.working {
		return
	}
	p.working = true
	patient, writer := p.patient, p.ws.Store()
	writer.FollowSymlink = true // only to show the diff; the save asks
	widget.Go(p.host, func(context.Context) (proposal, error) {
		offer := proposal{Treatment: work(patient)}
		if len(offer.Repaired) == 0 {
			return offer, errors.New("this cannot be repaired safely here; edit the file")
		}
		if granted := offer.Grants(); granted != nil {
			warning := rich.Warning("This allows or runs what nothing does today:")
			offer.body = slices.Concat([]rich.Line{warning}, Grants(granted), []rich.Line{nil})
		}
		plan, err := writer.Plan(offer.Edits()...)
		offer.plan = plan
		for _, change := range plan.Changes {
			offer.body = append(offer.body, rich.Diff(change.Diff(patient.Places, false))...)
		}
		return offer, err
	}, func(offer proposal, err error) {
		if p.working = false; err != nil {
			p.host.Fail(p.ws.Explain(err))
			return
		}
		p.confirm(offer)
	})
}

func (p *Problems) confirm(offer proposal) {
	problems := human.Count(len(offer.Repaired), "problem")
	dialog := &widget.Confirm{Heading: "Fix " + problems + "?", Body: offer.body, Yes: "Fix", Safe: true}
	if offer.Grants() != nil {
		dialog.Yes, dialog.Safe = "Fix and grant", false
	}
	dialog.OnYes = func() {
		p.ws.Save(p.host, "doctor --fix", offer.Edits(), func(_ store.Result, err error) {
			if err != nil {
				p.host.Fail(p.ws.Explain(err))
				return
			}
			p.host.Flash("Fixed " + problems + ".")
		})
	}
	p.ws.Confirm(p.host, dialog, offer.plan)
}

func (p *Problems) details(f doctor.Finding, width int) []rich.Line {
	headline := rich.Line{rich.Accent(Place(p.ws.Config.Places, f) + ": "), rich.Strong(f.Message)}
	return append([]rich.Line{headline}, Describe(f, width, "")...)
}

func (p *Problems) Draw(r screen.Region) {
	switch {
	case p.patient.Config == nil:
		widget.Pending(r, "Examining the settings…", nil)
		return
	case len(p.findings) == 0:
		widget.Notice(r, rich.Success("No problems found."))
		return
	}
	list, details := widget.Split(r, 10)
	p.list.Draw(list, func(i int, row screen.Region) {
		f := p.findings[i]
		widget.Columns(row, []int{10}, kind(f), rich.Plain(f.Message))
	})
	widget.Paragraphs(details, p.details(p.findings[p.list.Index()], details.Width)...)
}

// kind says in a word or two how bad a finding is.
func kind(f doctor.Finding) rich.Span {
	switch {
	case f.IsNote():
		return rich.Muted("Note")
	case f.Effect == doctor.FileNotLoaded:
		return rich.Bad("Not loaded")
	case f.Effect == doctor.ExposedSecret:
		return rich.Bad("Secret")
	case f.Protection:
		return rich.Bad("Unguarded")
	}
	return rich.Warn("No effect")
}

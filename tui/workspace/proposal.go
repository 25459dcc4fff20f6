package workspace

import (
	"cmp"
	"context"
	"slices"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// A Proposal is a change that the user sees whole before saying yes to it.
type Proposal struct {
	Plan  store.Result // what Write would do to the files as they are
	Write Writer
	Done  Done // as for [Workspace.Write]

	Heading, Yes string      // by default "Make this change?" and "Save"
	Safe         bool        // start on the yes, unless the change is one that always takes a yes
	Intro        []rich.Line // above the diff
	Summary      []rich.Line // optional: shown in place of both, until the user asks for the diff
	Nothing      string      // optional: said, and nothing saved, if the plan changes only ccdial's records
}

// NewProposal plans edits, which a yes then saves as one change.
func NewProposal(planner store.Store, title string, edits ...store.Edit) (Proposal, error) {
	plan, err := planner.Plan(edits...)
	return Proposal{Plan: plan, Write: commit(title, edits)}, err
}

// Caution adds a warning to the intro, unless it is empty.
func (p *Proposal) Caution(caution string) {
	if caution != "" {
		p.Intro = append(p.Intro, rich.Warning(rich.Capitalize(caution)))
	}
}

// Propose runs prepare off the loop, shows its proposal, and saves that on a yes. The yes stands for
// the one that [Workspace.Write] would ask for, as long as the save has no consequence that the plan
// lacked.
func (w *Workspace) Propose(host widget.Host, prepare func(planner store.Store) (Proposal, error)) {
	planner := w.Planner()
	work := func(context.Context) (Proposal, error) { return prepare(planner) }
	w.proposal.Load(host, work, func() {
		switch p := w.proposal.Value; {
		case w.proposal.Err != nil:
			host.Fail(w.Explain(w.proposal.Err))
		case p.Plan.IsEmpty() || (len(p.Plan.Changes) == 0 && p.Nothing != ""):
			host.Note(cmp.Or(p.Nothing, "Nothing to change."))
		default:
			host.Push(w.dialogFor(host, p))
		}
	})
}

// ProposeEdits is [Workspace.Propose] for edits whose diff says it all.
func (w *Workspace) ProposeEdits(host widget.Host, title string, edits []store.Edit) {
	w.Propose(host, func(planner store.Store) (Proposal, error) {
		return NewProposal(planner, title, edits...)
	})
}

func (w *Workspace) dialogFor(host widget.Host, p Proposal) *widget.Confirm {
	shown := w.Store().Consequences(p.Plan)
	takesYes := func(q schema.Consequence) bool { return q.Stake&stakesOfAnySave != 0 }
	body := report.DiffLines(w.Config.Places, p.Plan.Changes, report.Masked)
	if p.Intro != nil {
		body = slices.Concat(p.Intro, []rich.Line{nil}, body)
	}
	heading := "Make this change?"
	if slices.ContainsFunc(shown, schema.Consequence.Loosens) {
		heading = "Loosen permissions?"
	}
	dialog := &widget.Confirm{
		Heading: cmp.Or(p.Heading, heading),
		Body:    body,
		Yes:     cmp.Or(p.Yes, "Save"),
		Safe:    p.Safe && !slices.ContainsFunc(shown, takesYes),
		OnYes: func() {
			w.enqueue(save{host: host, write: p.Write, done: p.Done, stakes: stakesOfAnySave, agreed: shown})
		},
	}
	if p.Summary != nil {
		dialog.Body = p.Summary
		dialog.Whole = body
	}
	return dialog
}

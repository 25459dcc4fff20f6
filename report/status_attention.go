package report

import (
	"slices"
	"strconv"
	"time"

	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

const (
	maxSteps          = 3
	maxOutsideChanges = 3
)

// Attention is what needs the user, besides the sessions that wait.
type Attention struct {
	Steps    []Step          `json:"nextSteps"`
	Changes  []OutsideChange `json:"outsideChanges"`
	Projects []RecentProject `json:"projects,omitzero"` // nil unless the transcripts have been read

	activity Activity
	now      time.Time
}

// A StepKind is one of the things that ccdial can recommend.
type StepKind string

const (
	SetupStep    StepKind = "setup"
	ProblemsStep StepKind = "problems"
	ReviewStep   StepKind = "review"
	AuditStep    StepKind = "audit"
	PromptsStep  StepKind = "prompts"
)

// A Step is something worth doing next.
type Step struct {
	Kind    StepKind `json:"kind"`
	Title   string   `json:"title"`
	Reason  string   `json:"reason"`
	Command string   `json:"command"`

	isOptional bool // it gives way to all others
}

// An OutsideChange was made by another program.
type OutsideChange struct {
	ID     int       `json:"id"`
	Time   time.Time `json:"time"`
	Title  string    `json:"title"`
	Unseen bool      `json:"unseen"` // it removed a protection or brought a command, and nobody has looked

	Diff    []rich.Line `json:"-"` // nil until [Attention.ReadDiffs]
	heading store.Entry
}

// NewAttention gathers what can be known without reading transcripts.
func NewAttention(overview Overview, installer setup.Setup, now time.Time) Attention {
	a := Attention{Steps: []Step{}, Changes: outsideChanges(installer.Store, now), now: now}
	if overview.ReviewDue {
		a.Steps = append(a.Steps, Step{
			Kind:    ReviewStep,
			Title:   "Review this repository before you trust it",
			Reason:  "Its files would run, send or grant something. The review runs none of it.",
			Command: "ccdial review",
		})
	}
	if overview.Problems > 0 {
		a.Steps = append(a.Steps, Step{
			Kind:    ProblemsStep,
			Title:   "Fix " + human.Count(overview.Problems, "problem") + " in the settings",
			Reason:  "Some of what is saved does not load, does nothing, or exposes a secret.",
			Command: "ccdial doctor",
		})
	}
	if step, isDue := setupStep(installer); isDue {
		a.Steps = append([]Step{step}, a.Steps...)
	}
	return a.With(Activity{})
}

// setupStep comes first on a first run. Someone who has saved with ccdial and installed nothing
// may not want to, so then it only fills a free place.
func setupStep(installer setup.Setup) (step Step, isDue bool) {
	step = Step{
		Kind:  SetupStep,
		Title: "Set up the footer, alerts and gate",
		Reason: "A status line for Claude Code, an alert when a session needs you, and rules that " +
			"answer its prompts. You see the change before it is saved, and can undo it.",
		Command: "ccdial setup",
	}
	isDue = true
	for _, part := range setup.Parts {
		status := installer.Status(part)
		switch state := status.State; state {
		case setup.Missing:
			isDue = isDue && status.IsOnOffer()
		case setup.Installed:
			isDue = false
		default:
			step.Title = "Look at the setup: " + part.Name + " " + state.Words()
			step.Reason = "Claude Code's settings do not have it as this ccdial would install it."
			step.Command = "ccdial setup " + part.Name
			step.isOptional = true
			return step, true
		}
	}
	for entry := range installer.Store.Headings() {
		if !entry.Outside {
			step.isOptional = true
			break
		}
	}
	return step, isDue
}

// outsideChanges returns those of the last days, and older ones that have not been seen.
func outsideChanges(s store.Store, now time.Time) []OutsideChange {
	unseen := s.Unseen()
	since := now.AddDate(0, 0, -recentDays)
	changes := []OutsideChange{}
	var others []OutsideChange
	for e := range s.Headings() {
		if e.Err != nil {
			continue
		}
		isWanted := e.Time.After(since) && len(others) < maxOutsideChanges
		unseenRemain := len(unseen) > 0 && slices.Min(unseen) <= e.ID
		if len(changes) == maxOutsideChanges || (!isWanted && !unseenRemain) {
			break
		}
		change := OutsideChange{ID: e.ID, Time: e.Time, Title: e.Title, heading: e}
		change.Unseen = slices.Contains(unseen, e.ID)
		switch {
		case !e.Outside || e.Undone:
		case change.Unseen:
			changes = append(changes, change)
		case isWanted:
			others = append(others, change)
		}
	}
	changes = append(changes, others...)
	return changes[:min(len(changes), maxOutsideChanges)]
}

// With adds what the transcripts tell, and keeps the steps that matter most.
func (a Attention) With(activity Activity) Attention {
	a.activity = activity
	a.Projects = activity.Projects
	var steps, optional []Step
	for _, step := range slices.Concat(a.Steps, activity.steps) {
		if step.isOptional {
			optional = append(optional, step)
		} else {
			steps = append(steps, step)
		}
	}
	a.Steps = List(append(steps, optional...))
	a.Steps = a.Steps[:min(len(a.Steps), maxSteps)]
	return a
}

// ReadDiffs reads what each of the changes did to its files.
func (a Attention) ReadDiffs(s store.Store) {
	for i, change := range a.Changes {
		a.Changes[i].Diff = NewPastChange(s.Config.Places, s.WithChanges(change.heading), Masked).Diff()
	}
}

// Line says when the change was found, and what it was.
func (c OutsideChange) Line(now time.Time) rich.Line {
	age := rich.Muted(human.Ago(c.Time, now))
	if c.Unseen {
		return rich.Line{age, rich.Warn("! " + c.Title)}
	}
	return rich.Line{age, rich.Plain(c.Title)}
}

// Lines has a section for each kind of thing that there is, each after a blank line.
func (a Attention) Lines() []rich.Line {
	var lines []rich.Line
	section := func(heading string, rows []rich.Line) {
		if len(rows) > 0 {
			lines = slices.Concat(lines, []rich.Line{nil, {rich.Strong(heading)}}, rows)
		}
	}
	var steps, changes []rich.Line
	for _, step := range a.Steps {
		steps = append(steps, rich.Row(rich.NextStep(step.Command), rich.Plain(step.Title)))
	}
	for _, change := range a.Changes {
		command := rich.Accent("ccdial history " + strconv.Itoa(change.ID))
		changes = append(changes, rich.Row(append(rich.Line{command}, change.Line(a.now)...)...))
	}
	section(ProjectsHeading, a.activity.table(a.now))
	section("Changed by other programs", changes)
	section("Next steps", steps)
	return lines
}

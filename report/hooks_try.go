package report

import (
	"fmt"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/permit/hooks"
	"ccdial/permit/hooks/try"
)

// A HookPlan is what an event selects, before anything runs.
type HookPlan struct {
	Event   string `json:"event"`
	Call    string `json:"call,omitempty"`
	Hooks   []Hook `json:"hooks"`
	Skipped []Hook `json:"skipped"`

	// Variables are those that an untrusted project gives to the hooks.
	Variables []string `json:"untrustedVariables,omitempty"`
}

// NewHookPlan words a plan.
func NewHookPlan(c *config.Config, plan *try.Plan) HookPlan {
	result := HookPlan{Event: plan.Event.Name, Call: plan.Call.String(), Hooks: []Hook{}, Skipped: []Hook{}}
	for _, choice := range plan.Choices {
		reason := choice.Skipped
		if choice.Selected() && !plan.Reaches(choice.Hook) {
			reason.Kind = hooks.Preempted
		}
		h := newHook(c, choice.Hook, reason)
		if h.Runs {
			result.Hooks = append(result.Hooks, h)
		} else {
			result.Skipped = append(result.Skipped, h)
		}
	}
	if len(result.Hooks) > 0 {
		result.Variables = plan.UntrustedVariables()
	}
	return result
}

// Lines names all that would run, in full.
func (p HookPlan) Lines() []rich.Line {
	occasion := strings.TrimSpace(p.Event + " " + p.Call)
	lines := []rich.Line{rich.Textf("%s selects %s.", occasion, human.Count(len(p.Hooks), "hook"))}
	for _, h := range p.Hooks {
		shown := h.commandLines()
		if h.Untrusted {
			shown[0] = rich.Line{rich.Label("", 2), inFull(h.Command)}
		}
		lines = append(lines, shown...)
	}
	if len(p.Variables) > 0 {
		lines = append(lines, rich.Warning("This untrusted project also gives them:"))
	}
	for _, variable := range p.Variables {
		lines = append(lines, indented(inFull(variable)))
	}
	return lines
}

// commandLines gives the command, and where it comes from.
func (h Hook) commandLines() []rich.Line {
	origin := indented(rich.Muted(h.Owner() + " · " + h.place))
	if h.Untrusted {
		origin = append(origin, rich.Warn(" · not trusted"))
	}
	return []rich.Line{{rich.Label("", 2), rich.Accent(h.Command)}, origin}
}

// A HookRun is what one hook did.
type HookRun struct {
	Hook
	End          try.End  `json:"end"`
	Exit         *int     `json:"exit,omitempty"` // or the HTTP status
	Milliseconds int64    `json:"milliseconds"`
	Stdout       string   `json:"stdout"`
	Stderr       string   `json:"stderr"`
	Decision     string   `json:"decision,omitempty"`
	Meaning      []string `json:"meaning"`
}

// A HookTrial is what Claude Code makes of the answers to one event.
type HookTrial struct {
	Event    string      `json:"event"`
	Call     string      `json:"call,omitempty"`
	Outcome  try.Outcome `json:"outcome"`
	Reason   string      `json:"reason"`
	Rule     string      `json:"rule,omitempty"`
	File     string      `json:"file,omitempty"` // of the rule or the hook that decides
	Line     int         `json:"line,omitempty"`
	Told     bool        `json:"told"`
	Texts    []string    `json:"toldTexts,omitempty"`
	Complete bool        `json:"complete"`
	Hooks    []HookRun   `json:"hooks"`
	Skipped  []Hook      `json:"skipped"`
	Caveats  []string    `json:"caveats,omitempty"`

	places config.Places
}

// maxOutputBytes is how much is kept of what a hook prints.
const maxOutputBytes = 8 << 10

// NewHookTrial words the result of a plan.
func NewHookTrial(c *config.Config, plan *try.Plan, result try.Result) HookTrial {
	selection := NewHookPlan(c, plan)
	trial := HookTrial{
		Event:    selection.Event,
		Call:     selection.Call,
		Outcome:  result.Outcome,
		Reason:   result.Reason,
		Told:     len(result.Told) > 0,
		Complete: result.Complete,
		Hooks:    []HookRun{},
		Skipped:  selection.Skipped,
		Caveats:  result.Caveats,
		places:   c.Places,
	}
	for _, told := range result.Told {
		trial.Texts = append(trial.Texts, text.Clip(told, maxOutputBytes))
	}
	if rule := result.Rule; rule != nil {
		trial.Rule = rule.Text
		trial.File = rule.File
		trial.Line = rule.Line
	} else if result.By != nil {
		trial.File = result.By.File
		trial.Line = result.By.Handler.Line()
	}
	for i, run := range result.Runs {
		worded := HookRun{
			Hook:         selection.Hooks[i],
			End:          run.End,
			Milliseconds: run.Took.Milliseconds(),
			Stdout:       text.Clip(run.Stdout, maxOutputBytes),
			Stderr:       text.Clip(run.Stderr, maxOutputBytes),
			Decision:     run.Decision.String(),
			Meaning:      run.Meaning,
		}
		if run.End == try.Exited || run.End == try.Replied {
			worded.Exit = &run.Exit
		}
		trial.Hooks = append(trial.Hooks, worded)
	}
	return trial
}

// Lines explains each answer, and ends with the outcome.
func (t HookTrial) Lines() []rich.Line {
	lines := []rich.Line{{rich.Strong(t.Event), rich.Plain(strings.TrimRight(" "+t.Call, " "))}}
	for _, run := range t.Hooks {
		lines = append(lines, run.lines()...)
	}
	if len(t.Hooks) == 0 {
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Muted("No hook runs.")})
	}
	for _, h := range t.Skipped {
		skipped := fmt.Sprintf("Not selected: %s (%s), as %s", h.ID, h.place, h.Reason)
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Muted(skipped)})
	}
	lines = append(lines, nil)
	for _, told := range t.Texts {
		lines = append(lines, rich.Line{rich.Plain("The model is told:")})
		lines = append(lines, outputLines("", told)...)
	}
	for _, caveat := range t.Caveats {
		lines = append(lines, rich.Warning(rich.Capitalize(caveat)+"."))
	}
	return append(lines, t.outcomeLine())
}

func (t HookTrial) outcomeLine() rich.Line {
	outcome := rich.Good(string(t.Outcome))
	switch t.Outcome {
	case try.Asked:
		outcome = rich.Warn(outcome.Text)
	case try.Denied, try.Blocked:
		outcome = rich.Bad(outcome.Text)
	}
	line := rich.Line{rich.Strong("Outcome: "), outcome, rich.Plain(" · " + t.Reason)}
	if t.Rule != "" {
		line = append(line, rich.Plain(" · "), rich.Accent(t.Rule))
	}
	if t.File != "" {
		line = append(line, rich.Muted(" ("+whereWritten(t.places, t.File, t.Line)+")"))
	}
	return line
}

func (r HookRun) lines() []rich.Line {
	lines := r.commandLines()
	took := (time.Duration(r.Milliseconds) * time.Millisecond).String()
	switch r.End {
	case try.HeldBack, try.NeedsSession, try.Preempted:
	case try.Exited:
		lines[1] = append(lines[1], rich.Plain(fmt.Sprintf(" · exit %d after %s", *r.Exit, took)))
	case try.Replied:
		lines[1] = append(lines[1], rich.Plain(fmt.Sprintf(" · status %d after %s", *r.Exit, took)))
	default:
		lines[1] = append(lines[1], rich.Plain(" · "+took))
	}
	lines = append(lines, outputLines("stdout", r.Stdout)...)
	lines = append(lines, outputLines("stderr", r.Stderr)...)
	for _, clause := range r.Meaning {
		lines = append(lines, rich.Line{rich.Label("    →", 6), rich.Plain(clause)})
	}
	return lines
}

// outputLines quotes the first lines of an output.
func outputLines(stream, output string) []rich.Line {
	const maxLines, maxWidth = 6, 300
	output = strings.TrimSpace(output)
	if output == "" {
		return nil
	}
	all := text.Lines(output)
	if len(all) > 1 {
		all = text.Lines(secret.Mask(output)) // a key may run over several lines
	}
	var lines []rich.Line
	for _, line := range all[:min(len(all), maxLines)] {
		bar := rich.Muted(strings.TrimLeft(stream+" │ ", " "))
		bar.Text = "    " + bar.Text
		bar.Hang = true
		lines = append(lines, rich.Line{bar, rich.Plain(text.Cut(line, maxWidth))})
	}
	if len(all) > maxLines {
		lines = append(lines, indented(rich.Muted("… and more")))
	}
	return lines
}

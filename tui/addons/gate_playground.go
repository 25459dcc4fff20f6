package addons

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/permit/gate"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A playground tries a call on the rules as it is typed. It runs and logs nothing.
type playground struct {
	field   widget.Field
	typing  bool
	result  []rich.Line
	matched []*gate.Rule
	cancel  func()
}

func (t *playground) open() bool { return t.typing || t.field.Text() != "" }

func (t *playground) highlights(r *gate.Rule) bool {
	return slices.ContainsFunc(t.matched, func(m *gate.Rule) bool { return m.Number == r.Number })
}

func (p *Rules) playgroundKeys() []widget.Binding {
	return append(p.trial.field.Keys(),
		widget.Key("enter down", "rules", func() { p.trial.typing = false }),
		widget.Key("esc", "end test", p.endTrial))
}

func (p *Rules) endTrial() {
	p.trial.typing = false
	p.trial.field.SetText("")
	p.try()
}

// try decides off the loop, since a verdict follows links on disk.
func (p *Rules) try() {
	t := &p.trial
	if t.cancel != nil {
		t.cancel()
	}
	typed, settings := t.field.Text(), p.ws.Config
	if strings.TrimSpace(typed) == "" {
		t.result, t.matched = []rich.Line{{rich.Muted("Type a call to see which rule decides it. Nothing is run.")}}, nil
		return
	}
	t.cancel = widget.Go(p.host, func(context.Context) (gate.Verdict, error) {
		call, err := gate.ParseCall(typed, settings.Dir)
		if err != nil {
			return gate.Verdict{}, err
		}
		return gate.Of(settings.Places, settings.Preferences()).Decide(call), nil
	}, func(verdict gate.Verdict, err error) {
		if t.result, t.matched = VerdictLines(verdict), verdict.Matched(); err != nil {
			t.result = []rich.Line{{rich.Muted(rich.Capitalize(err.Error()))}}
		}
		if t.typing && t.matched != nil {
			p.reveal(t.matched[0].Rule)
		}
	})
}

func (t *playground) draw(r screen.Region) (rest screen.Region) {
	resultRows := 2
	if r.Width < 60 {
		resultRows = 4
	}
	line, r := r.SplitTop(1)
	_, field := line.SplitLeft(widget.Draw(line, rich.Line{rich.Strong("Test  ")}))
	t.field.Blurred = !t.typing
	t.field.Draw(field)
	result, rest := r.SplitTop(resultRows)
	widget.Paragraphs(result, t.result...)
	return rest
}

// VerdictLines words a verdict, for the screen and the command line.
func VerdictLines(verdict gate.Verdict) []rich.Line {
	const indent = len("allow  ")
	decision := DecisionSpan(string(verdict.Decision))
	decision.Text, decision.Hang = text.Pad(decision.Text, indent), true
	reason := rich.Capitalize(cmp.Or(verdict.Reason, "no rule applies"))
	if verdict.Decision == gate.None {
		reason += ", so Claude Code decides"
	}
	lines := []rich.Line{{decision, rich.Plain(reason)}}
	if dry := verdict.DryRun; dry != nil {
		would := "Dry run: would " + string(dry.Decision) + " by " + dry.Reason
		lines = append(lines, rich.Line{rich.Label("", indent), rich.Muted(would)})
	}
	return lines
}

// DecisionSpan colours the name of a decision.
func DecisionSpan(decision string) rich.Span {
	switch decision {
	case "allow":
		return rich.Good(decision)
	case "deny":
		return rich.Bad(decision)
	case "ask":
		return rich.Warn(decision)
	}
	return rich.Muted(decision)
}

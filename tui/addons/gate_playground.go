package addons

import (
	"context"
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A playground tries a call on the rules as it is typed. It runs and logs nothing.
type playground struct {
	field   widget.Field
	typing  bool
	result  []rich.Line
	matched []*gate.Rule
	verdict widget.Loader[gate.Verdict]
}

func (t *playground) open() bool { return t.typing || t.field.Text() != "" }

func (t *playground) highlights(r *gate.Rule) bool {
	return slices.ContainsFunc(t.matched, func(m *gate.Rule) bool { return m.Number == r.Number })
}

func (p *Rules) playgroundKeys() []widget.Binding {
	return append(p.trial.field.Keys(),
		widget.Key("enter down", "rules", func() { p.trial.typing = false }),
		widget.Key("esc", "stop trying", p.endTrial))
}

func (p *Rules) endTrial() {
	p.trial.typing = false
	p.trial.field.SetText("")
	p.try()
}

// try decides off the loop, since a verdict follows links on disk.
func (p *Rules) try() {
	t := &p.trial
	typed := t.field.Text()
	if strings.TrimSpace(typed) == "" {
		t.verdict.Cancel()
		t.showHint("Type a call to see which rule decides it. Nothing is run.")
		return
	}
	settings := p.ws.Config
	decide := func(context.Context) (gate.Verdict, error) {
		call, err := permit.ParseCall(typed)
		if err != nil {
			return gate.Verdict{}, err
		}
		return gate.Of(settings).Decide(call, policy.GateSession(settings)), nil
	}
	t.verdict.Load(p.host, decide, func() {
		if t.verdict.Err != nil {
			t.showHint(rich.Capitalize(t.verdict.Err.Error()))
			return
		}
		t.result = report.NewGateVerdict(t.verdict.Value).Lines()
		t.matched = t.verdict.Value.Matched()
		if t.typing && t.matched != nil {
			p.reveal(t.matched[0])
		}
	})
}

func (t *playground) showHint(hint string) {
	t.result = []rich.Line{{rich.Muted(hint)}}
	t.matched = nil
}

func (t *playground) draw(r screen.Region) (rest screen.Region) {
	resultRows := 2
	if r.Width < 60 {
		resultRows = 4
	}
	line, r := r.SplitTop(1)
	_, field := line.SplitLeft(widget.Draw(line, rich.Line{rich.Strong("Try  ")}))
	t.field.Blurred = !t.typing
	t.field.Draw(field)
	result, rest := r.SplitTop(resultRows)
	widget.Paragraphs(result, t.result...)
	return rest
}

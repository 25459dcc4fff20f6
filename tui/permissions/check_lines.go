package permissions

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/permit"
	"ccdial/permit/policy"
)

const (
	decisionWidth = len("+ allow  ")
	mostParts     = 40
	widestSubject = 200
)

// CheckLines lays out an explanation, for the page and for the command alike. Text
// from the call and the settings goes through mask.
func CheckLines(p *policy.Policy, e policy.Explanation, mask func(string) string) []rich.Line {
	w := writer{policy: p, mask: mask}
	heading := decision(e.Decision)
	heading.Text = strings.TrimRight(heading.Text, " ")
	w.add(heading, rich.Plain(" · "+outcome(e.Decision)), rich.Muted(" · "+string(p.Mode)+" mode"))
	w.add()

	for i, part := range e.Parts {
		if i < mostParts || part == e.Part {
			w.part(part)
		} else if i == mostParts {
			w.add(rich.Label("", decisionWidth), rich.Muted("…"))
		}
	}

	w.add()
	switch {
	case e.Withheld:
		w.add(rich.Muted("A rule for this very call would hold a secret. Write one with a * in its place."))
	case e.Change == nil:
		w.add(rich.Muted("No rule for this call alone changes that."))
	default:
		w.change(*e.Change)
	}
	for _, idle := range e.Idle {
		w.remark(rich.Warn("Not in force: "), idle)
	}
	for _, miss := range e.Misses {
		w.remark(rich.Warn("Near miss: "), miss)
	}
	for _, caveat := range e.Caveats {
		w.remark(rich.Warn("But: "), caveat)
	}
	return w.lines
}

type writer struct {
	policy *policy.Policy
	mask   func(string) string
	lines  []rich.Line
}

func (w *writer) add(spans ...rich.Span) { w.lines = append(w.lines, spans) }

func (w *writer) remark(label rich.Span, sentence string) {
	w.add(label, rich.Plain(w.mask(sentence)))
}

func (w *writer) change(change permit.Change) {
	steps := w.policy.Steps(change)
	if len(steps) == 1 {
		w.remark(rich.Strong(policy.Goal(change)+": "), steps[0])
		return
	}
	w.add(rich.Strong(policy.Goal(change) + ":"))
	for _, step := range steps {
		w.remark(rich.Label("", 2), step)
	}
}

func (w *writer) part(part permit.Part) {
	subject, _, more := strings.Cut(w.mask(part.Subject), "\n")
	if more {
		subject += " …"
	}
	indent := rich.Label("", decisionWidth)
	if subject == "" {
		w.add(decision(part.Decision), rich.Plain(rich.Capitalize(w.mask(part.Reason))))
	} else {
		w.add(decision(part.Decision), rich.Strong(text.Cut(subject, widestSubject)))
		w.add(indent, rich.Plain(w.mask(part.Reason)))
	}
	if part.Rule != nil {
		w.add(indent, rich.Accent(w.mask(part.Rule.Text)), rich.Muted("  "+w.policy.Where(part.Rule)))
	}
}

// decision returns a decision as the left column of a line.
func decision(list permit.List) rich.Span {
	span := [...]rich.Span{
		permit.Allow: rich.Good("✓ allow  "), permit.Ask: rich.Warn("? ask    "), permit.Deny: rich.Bad("✗ deny   "),
	}[list]
	span.Hang = true
	return span
}

func outcome(list permit.List) string {
	return [...]string{
		permit.Allow: "it runs without a question", permit.Ask: "Claude Code asks you first", permit.Deny: "Claude Code refuses it",
	}[list]
}

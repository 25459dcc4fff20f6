package check

import (
	"strings"

	"ccdial/internal/text"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/tui/widget"
)

const (
	decisionWidth = len("+ allow  ")
	mostParts     = 40
	widestSubject = 200
)

// Lines lays out an explanation, for the page and for the command alike. Text
// from the call and the settings goes through mask.
func Lines(p *policy.Policy, e policy.Explanation, mask func(string) string) []widget.Line {
	w := writer{policy: p, mask: mask}
	heading := decision(e.Decision)
	heading.Text = strings.TrimRight(heading.Text, " ")
	w.add(heading, widget.Plain(" · "+outcome(e.Decision)), widget.Muted(" · "+string(p.Mode)+" mode"))
	w.add()

	for i, part := range e.Parts {
		if i < mostParts || part == e.Part {
			w.part(part)
		} else if i == mostParts {
			w.add(widget.Label("", decisionWidth), widget.Muted("…"))
		}
	}

	w.add()
	switch {
	case e.Withheld:
		w.add(widget.Muted("A rule for this very call would hold a secret. Write one with a * in its place."))
	case e.Change == nil:
		w.add(widget.Muted("No rule for this call alone changes that."))
	default:
		w.change(*e.Change)
	}
	for _, idle := range e.Idle {
		w.remark(widget.Warn("Not in force: "), idle)
	}
	for _, miss := range e.Misses {
		w.remark(widget.Warn("Near miss: "), miss)
	}
	for _, caveat := range e.Caveats {
		w.remark(widget.Warn("But: "), caveat)
	}
	return w.lines
}

type writer struct {
	policy *policy.Policy
	mask   func(string) string
	lines  []widget.Line
}

func (w *writer) add(spans ...widget.Span) { w.lines = append(w.lines, spans) }

func (w *writer) remark(label widget.Span, sentence string) {
	w.add(label, widget.Plain(w.mask(sentence)))
}

func (w *writer) change(change permit.Change) {
	steps := w.policy.Steps(change)
	if len(steps) == 1 {
		w.remark(widget.Strong(policy.Goal(change)+": "), steps[0])
		return
	}
	w.add(widget.Strong(policy.Goal(change) + ":"))
	for _, step := range steps {
		w.remark(widget.Label("", 2), step)
	}
}

func (w *writer) part(part permit.Part) {
	subject, _, more := strings.Cut(w.mask(part.Subject), "\n")
	if more {
		subject += " …"
	}
	indent := widget.Label("", decisionWidth)
	if subject == "" {
		w.add(decision(part.Decision), widget.Plain(widget.Capitalize(w.mask(part.Reason))))
	} else {
		w.add(decision(part.Decision), widget.Strong(text.Cut(subject, widestSubject)))
		w.add(indent, widget.Plain(w.mask(part.Reason)))
	}
	if part.Rule != nil {
		w.add(indent, widget.Accent(w.mask(part.Rule.Text)), widget.Muted("  "+w.policy.Where(part.Rule)))
	}
}

// decision returns a decision as the left column of a line.
func decision(list permit.List) widget.Span {
	span := [...]widget.Span{
		permit.Allow: widget.Good("✓ allow  "), permit.Ask: widget.Warn("? ask    "), permit.Deny: widget.Bad("✗ deny   "),
	}[list]
	span.Hang = true
	return span
}

func outcome(list permit.List) string {
	return [...]string{
		permit.Allow: "it runs without a question", permit.Ask: "Claude Code asks you first", permit.Deny: "Claude Code refuses it",
	}[list]
}

package report

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/permit"
	"ccdial/permit/policy"
)

const (
	verdictColumnWidth = len("+ allow  ")
	maxPartsShown      = 40
	maxPartWidth       = 200
)

// A CallCheck says what Claude Code would decide for one call, and why.
type CallCheck struct {
	CallDecision
	Mode       permit.Mode `json:"mode"`
	Parts      []CallPart  `json:"parts"`
	Change     *RuleChange `json:"change,omitempty"`
	Caveats    []string    `json:"caveats,omitempty"`
	NotInForce []string    `json:"notInForce,omitempty"`
	NearMisses []string    `json:"nearMisses,omitempty"`

	places   config.Places
	withheld bool
}

// A CallDecision is a decision, its reason, and the rule behind it if there is one.
type CallDecision struct {
	Decision rule.List `json:"decision"`
	Reason   string    `json:"reason"`
	Rule     string    `json:"rule,omitempty"`
	File     string    `json:"file,omitempty"`
	Line     int       `json:"line,omitempty"`
}

// A CallPart is the decision on one command, path or host of a call.
type CallPart struct {
	Subject string `json:"subject"`
	CallDecision

	decisive bool
}

// A RuleChange is the smallest change of rules that leads to another decision.
type RuleChange struct {
	Decision rule.List    `json:"decision"`
	Add      []PlacedRule `json:"add,omitempty"`
	Remove   []PlacedRule `json:"remove,omitempty"`
}

// A PlacedRule is a permission rule, and where it is written if it has been saved.
type PlacedRule struct {
	List rule.List `json:"list"`
	Rule string    `json:"rule"`
	File string    `json:"file,omitempty"`
	Line int       `json:"line,omitempty"`

	hasWildcard bool // it is a Bash rule with a *
}

// NewCallCheck words an explanation.
func NewCallCheck(places config.Places, e policy.Explanation) CallCheck {
	result := CallCheck{
		CallDecision: newCallDecision(e.Part),
		Mode:         e.Mode,
		Caveats:      e.Caveats,
		places:       places,
		withheld:     e.Withheld,
	}
	for _, part := range e.Parts {
		result.Parts = append(result.Parts, CallPart{part.Subject, newCallDecision(part), part == e.Part})
	}
	if e.Change != nil {
		result.Change = newRuleChange(*e.Change)
	}
	if e.Lock != "" {
		caveat := "a new rule counts only in managed settings, which set " + e.Lock
		result.Caveats = append(slices.Clip(result.Caveats), caveat)
	}
	for _, idle := range e.Idle {
		sentence := fmt.Sprintf("%s would match, but %s", describeEntry(places, idle.Rule), idle.Layer.Reason)
		result.NotInForce = append(result.NotInForce, sentence)
	}
	for _, miss := range e.Misses {
		result.NearMisses = append(result.NearMisses, describeEntry(places, miss.Rule)+": "+miss.Why)
	}
	return result
}

func newCallDecision(part permit.Part) CallDecision {
	decision := CallDecision{Decision: part.Decision, Reason: part.Reason}
	if part.Rule != nil {
		decision.Rule = part.Rule.Text
		decision.File = part.Rule.File
		decision.Line = part.Rule.Line
	}
	return decision
}

func newRuleChange(change permit.Change) *RuleChange {
	result := &RuleChange{Decision: change.Decision}
	for _, added := range change.Add {
		result.Add = append(result.Add, newPlacedRule(permit.Entry{Rule: added}))
	}
	for _, entry := range change.Remove {
		result.Remove = append(result.Remove, newPlacedRule(entry))
	}
	return result
}

func newPlacedRule(entry permit.Entry) PlacedRule {
	return PlacedRule{
		List:        entry.List,
		Rule:        entry.Text,
		File:        entry.File,
		Line:        entry.Line,
		hasWildcard: (entry.Tool == "Bash" || entry.Tool == "PowerShell") && strings.Contains(entry.Specifier, "*"),
	}
}

func describeEntry(places config.Places, entry *permit.Entry) string {
	where := whereWritten(places, entry.File, entry.Line)
	return fmt.Sprintf("the %s rule %s (%s)", entry.List, entry.Text, where)
}

func whereWritten(places config.Places, file string, line int) string {
	if file == "" {
		return "not saved"
	}
	return fmt.Sprintf("%s:%d", places.Short(file), line)
}

// Lines gives the verdict, each part of the call, and what to know before acting on it.
func (c CallCheck) Lines() []rich.Line {
	mark, outcome := verdictWording(c.Decision)
	mark.Hang = true
	mode := rich.Muted(" · " + string(c.Mode) + " mode")
	lines := []rich.Line{{mark, rich.Plain(" · " + outcome), mode}, nil}

	for i, part := range c.Parts {
		if i < maxPartsShown || part.decisive {
			lines = append(lines, c.partLines(part)...)
		} else if i == maxPartsShown {
			lines = append(lines, rich.Line{rich.Label("", verdictColumnWidth), rich.Muted("…")})
		}
	}
	lines = append(lines, nil)
	lines = append(lines, c.changeLines()...)

	remark := func(label string, sentences []string) {
		for _, sentence := range sentences {
			lines = append(lines, rich.Line{rich.Warn(label), rich.Plain(sentence)})
		}
	}
	remark("Not in force: ", c.NotInForce)
	remark("Near miss: ", c.NearMisses)
	remark("But: ", c.Caveats)
	return lines
}

func verdictWording(decision rule.List) (mark rich.Span, outcome string) {
	switch decision {
	case rule.Allow:
		return rich.Good("✓ allow"), "it runs without a question"
	case rule.Ask:
		return rich.Warn("? ask"), "Claude Code asks you first"
	}
	return rich.Bad("✗ deny"), "Claude Code refuses it"
}

func (c CallCheck) partLines(part CallPart) []rich.Line {
	mark, _ := verdictWording(part.Decision)
	column := rich.Label(mark.Text, verdictColumnWidth)
	column.Style = mark.Style
	indent := rich.Label("", verdictColumnWidth)

	lines := []rich.Line{{column, rich.Plain(rich.Capitalize(part.Reason))}}
	if part.Subject != "" {
		lines = []rich.Line{{column, rich.Strong(shortSubject(part.Subject))}, {indent, rich.Plain(part.Reason)}}
	}
	if part.Rule != "" {
		where := whereWritten(c.places, part.File, part.Line)
		lines = append(lines, rich.Line{indent, rich.Accent(part.Rule), rich.Muted("  " + where)})
	}
	return lines
}

// shortSubject returns the start of a long subject. That is masked before it is
// cut, as half a secret no longer looks like one.
func shortSubject(subject string) string {
	if !strings.Contains(subject, "\n") && text.Width(subject) <= maxPartWidth {
		return subject
	}
	first, _, more := strings.Cut(secret.Mask(subject), "\n")
	if more {
		first += " …"
	}
	return text.CutUnmasked(first, maxPartWidth)
}

func (c CallCheck) changeLines() []rich.Line {
	if c.withheld {
		const advice = "A rule for this very call would hold a secret. Write one with a * in its place."
		return []rich.Line{{rich.Muted(advice)}}
	}
	if c.Change == nil {
		return []rich.Line{{rich.Muted("No rule for this call alone changes that.")}}
	}
	goal := [...]string{
		rule.Allow: "To allow it",
		rule.Ask:   "To be asked",
		rule.Deny:  "To refuse it",
	}[c.Change.Decision]
	steps := c.Change.steps(c.places)
	if len(steps) == 1 {
		return []rich.Line{{rich.Strong(goal + ": "), rich.Plain(steps[0])}}
	}
	lines := []rich.Line{{rich.Strong(goal + ":")}}
	for _, step := range steps {
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Plain(step)})
	}
	return lines
}

func (c RuleChange) steps(places config.Places) []string {
	var steps []string
	for _, removed := range c.Remove {
		where := whereWritten(places, removed.File, removed.Line)
		steps = append(steps, fmt.Sprintf("remove %s from %s (%s)", removed.Rule, removed.List, where))
	}
	for _, added := range c.Add {
		step := fmt.Sprintf("add %s to %s", added.Rule, added.List)
		if added.hasWildcard {
			step += ", where the * matches any text"
		}
		steps = append(steps, step)
	}
	return steps
}

// A BatchAnswer is the answer to one line of a batch of calls.
type BatchAnswer struct {
	CallDecision
	Caveats []string   `json:"caveats,omitempty"`
	Expect  *rule.List `json:"expect,omitempty"`
	OK      *bool      `json:"ok,omitempty"`
}

// NewBatchAnswer compares a verdict with the decision that is expected, if any is.
func NewBatchAnswer(verdict permit.Verdict, expect *rule.List) BatchAnswer {
	answer := BatchAnswer{CallDecision: newCallDecision(verdict.Part), Caveats: verdict.Caveats, Expect: expect}
	if expect != nil {
		answer.OK = new(*expect == verdict.Decision)
	}
	return answer
}

// Missed reports whether another decision was expected.
func (a BatchAnswer) Missed() bool { return a.OK != nil && !*a.OK }

// DescribeMiss says how a call came to be decided otherwise than expected.
func (a BatchAnswer) DescribeMiss(places config.Places, call permit.Call) string {
	sentence := fmt.Sprintf("%s is %s, not %s: %s", call, a.Decision, a.Expect, a.Reason)
	if a.Rule != "" {
		sentence += fmt.Sprintf(": %s (%s)", a.Rule, whereWritten(places, a.File, a.Line))
	}
	return sentence
}

// A BatchError stands in for the answer to a line that could not be read.
type BatchError struct {
	Error string `json:"error"`
}

package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/gate/approvals"
	"ccdial/permit/policy"
)

// GateDecision colors the name of a decision.
func GateDecision(decision string) rich.Span {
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

// A GateRule is a gate rule, and how often it has matched.
type GateRule struct {
	Number    int       `json:"number"`
	Name      string    `json:"name"`
	Tool      string    `json:"tool"`
	Kind      string    `json:"kind"`
	Pattern   string    `json:"pattern"`
	Cwd       string    `json:"cwd"`
	Action    rule.List `json:"action"`
	State     string    `json:"state"`
	Matches   int       `json:"matches"`
	LastMatch time.Time `json:"lastMatch,omitzero"`

	rule *gate.Rule
	now  time.Time
}

// NewGateRule takes the rule's matches from the summary of the gate log.
func NewGateRule(r *gate.Rule, summary approvals.Summary, now time.Time) GateRule {
	matches := summary.Rules[r.ID()]
	return GateRule{
		Number:    r.Number,
		Name:      r.Name,
		Tool:      r.Tool,
		Kind:      cmp.Or(string(r.Kind), "any"),
		Pattern:   r.Pattern,
		Cwd:       r.Cwd,
		Action:    r.Action,
		State:     r.State(),
		Matches:   matches.Count,
		LastMatch: matches.Last,
		rule:      r,
		now:       now,
	}
}

// LastMatched says how long ago the rule last matched.
func (r GateRule) LastMatched() string {
	if r.Matches == 0 {
		return "never"
	}
	return human.Ago(r.LastMatch, r.now)
}

// Lines describes the rule in full.
func (r GateRule) Lines() []rich.Line {
	if r.rule.Err != nil {
		return rich.Facts(
			rich.NewFact("Line", rich.Plain(strconv.Itoa(r.rule.Saved.Line()))),
			rich.NewFact("Fault", rich.Bad(r.rule.Err.Error())),
		)
	}
	pattern := rich.NewFact("Pattern", rich.Muted("any call"))
	if r.rule.Kind != gate.Any {
		pattern = rich.NewFact(rich.Capitalize(r.Kind), rich.Accent(r.Pattern))
	}
	matched := rich.Muted("never")
	if r.Matches > 0 {
		matched = rich.Plain(human.Count(r.Matches, "time") + ", last " + r.LastMatched())
	}
	return rich.Facts(
		rich.NewFact("Tool", rich.Plain(r.Tool)),
		pattern,
		rich.NewFact("Folder", rich.Plain(cmp.Or(r.Cwd, "everywhere"))),
		rich.NewFact("Action", GateDecision(r.Action.String()), rich.Muted(r.switches())),
		rich.NewFact("Matched", matched),
	)
}

func (r GateRule) switches() string {
	switch {
	case r.rule.Off && r.rule.DryRun:
		return " (switched off, and in dry run)"
	case r.rule.Off:
		return " (switched off)"
	case r.rule.DryRun:
		return " (dry run: logged, not decided)"
	}
	return ""
}

func (r GateRule) row() rich.Line {
	number := rich.Accent(strconv.Itoa(r.Number))
	if r.rule.Err != nil {
		return rich.Line{number, rich.Bad("broken")}
	}
	return rich.Line{
		number, GateDecision(r.Action.String()), rich.Plain(r.State), rich.Plain(r.Tool),
		rich.Muted(r.Kind), rich.Plain(r.Pattern), rich.Plain(r.Cwd),
		rich.Plain(human.Number(r.Matches)), rich.Muted(r.LastMatched()), rich.Plain(r.Name),
	}
}

// GateRules is the list of gate rules.
type GateRules struct {
	Enabled bool       `json:"enabled"`
	Rules   []GateRule `json:"rules"` // those that can be read

	shown []GateRule // the broken ones too
	gate  *gate.Gate
}

// NewGateRules lists the rules that one of [gate.Filters] selects.
func NewGateRules(g *gate.Gate, filter string, summary approvals.Summary, now time.Time) GateRules {
	list := GateRules{Enabled: !g.Off, Rules: []GateRule{}, gate: g}
	for _, r := range g.Filter(filter) {
		shown := NewGateRule(r, summary, now)
		list.shown = append(list.shown, shown)
		if r.Err == nil {
			list.Rules = append(list.Rules, shown)
		}
	}
	return list
}

// Lines is a table of the rules.
func (l GateRules) Lines() []rich.Line {
	switch {
	case l.shown != nil:
	case l.gate.Rules != nil:
		return []rich.Line{rich.Textf("No rule fits that filter.")}
	case l.gate.Err != nil:
		return nil
	default:
		return []rich.Line{rich.Advice("There are no gate rules. To learn how to add one", "ccdial help gate add")}
	}
	var heading rich.Line
	for _, name := range strings.Fields("# ACTION STATE TOOL KIND PATTERN FOLDER MATCHES LAST NAME") {
		heading = append(heading, rich.Muted(name))
	}
	rows := []rich.Line{heading}
	for _, r := range l.shown {
		rows = append(rows, r.row())
	}
	return rich.Table(withoutEmptyColumns(rows)...)
}

// withoutEmptyColumns drops the columns that have nothing under their heading.
func withoutEmptyColumns(rows []rich.Line) []rich.Line {
	kept := make([]rich.Line, len(rows))
	for column := range rows[0] {
		isFilled := func(row rich.Line) bool { return column < len(row) && row[column].Text != "" }
		if !slices.ContainsFunc(rows[1:], isFilled) {
			continue
		}
		for i, row := range rows {
			if column < len(row) {
				kept[i] = append(kept[i], row[column])
			}
		}
	}
	return kept
}

// A GateVerdict is what the gate would do with a call.
type GateVerdict struct {
	Decision gate.Decision `json:"decision"`
	Reason   string        `json:"reason"`
	Rule     string        `json:"rule,omitempty"` // the first that decides
	Numbers  []int         `json:"numbers"`
	DryRun   *GateVerdict  `json:"dryRun,omitempty"`
}

// NewGateVerdict describes a verdict.
func NewGateVerdict(verdict gate.Verdict) *GateVerdict {
	v := &GateVerdict{Decision: verdict.Decision, Reason: verdict.Reason, Numbers: []int{}}
	for _, r := range verdict.Rules {
		v.Rule = cmp.Or(v.Rule, r.Title())
		v.Numbers = append(v.Numbers, r.Number)
	}
	if verdict.DryRun != nil {
		v.DryRun = NewGateVerdict(*verdict.DryRun)
	}
	return v
}

// Lines gives the decision and its reason, and what a dry run would decide.
func (v *GateVerdict) Lines() []rich.Line {
	const indent = len("allow  ")
	decision := rich.Label(string(v.Decision), indent)
	decision.Style = GateDecision(string(v.Decision)).Style
	reason := rich.Capitalize(cmp.Or(v.Reason, "no rule applies"))
	if v.Decision == gate.None {
		reason += ", so Claude Code decides"
	}
	lines := []rich.Line{{decision, rich.Plain(reason)}}
	if dry := v.DryRun; dry != nil {
		would := "Dry run: would " + string(dry.Decision) + " by " + dry.Reason
		lines = append(lines, rich.Line{rich.Label("", indent), rich.Muted(would)})
	}
	return lines
}

// GateChangeNote says what a person should know of a rule that has been saved, or returns "".
func GateChangeNote(change gate.Change) string {
	if !change.MovedUp {
		return ""
	}
	return "It is rule " + strconv.Itoa(change.Rule.Number) + ", ahead of the rules that could hide it."
}

// GateTwinCommand returns the command that gives Claude Code a saved deny or ask as its own rule.
// It is "" if there is no such rule, or it is in force already, or would not count.
func GateTwinCommand(c *config.Config, change gate.Change) string {
	if change.Twin == "" || secret.Mask(change.Twin) != change.Twin {
		return ""
	}
	list := change.Rule.Action
	path := policy.ListPath(list)
	twin, err := rule.Parse(change.Twin, list)
	if err != nil || c.Lock(c.Catalogue.Known(path...)) != "" {
		return ""
	}
	holds := func(entry permit.Entry) bool {
		isSame := entry.Tool == twin.Tool && (entry.Bare() || entry.Specifier == twin.Specifier)
		return isSame && entry.List >= list
	}
	if slices.ContainsFunc(policy.Rules(c), holds) {
		return ""
	}
	return "ccdial add " + strings.Join(path, ".") + " " + shell.Quote(change.Twin)
}

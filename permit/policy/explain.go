package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// An Explanation is a verdict with what it takes to act on it.
type Explanation struct {
	permit.Verdict
	Change   *permit.Change // the smallest that gives another decision, if any does
	Withheld bool           // there is one, but it would write a secret into the settings
	Idle     []string       // sentences on rules that would decide otherwise, but are not in force
	Misses   []string       // sentences on rules that seem meant for the call, but do not match it
}

// Explain is Check for one call that a person is looking at. It costs as much
// as reading the rules a few more times.
func (p *Policy) Explain(call permit.Call) Explanation {
	verdict, byGate := p.check(call)
	e := Explanation{Verdict: verdict}
	if flaw := lint.Rule(call.Tool, permit.Deny, foldersOf(p.config)); flaw != nil {
		e.Caveats = append(e.Caveats, flaw.Problem)
	}
	if byGate {
		return e
	}
	if verdict.Decision == permit.Ask && verdict.YieldsToHook() && p.startsInAuto() {
		e.Caveats = append(e.Caveats, "with no defaultMode, a terminal starts in auto mode and may not ask")
	}
	if change, ok := p.checker.Suggest(call); ok {
		e.Withheld = slices.ContainsFunc(change.Add, func(rule permit.Rule) bool { return secret.Mask(rule.Text) != rule.Text })
		if !e.Withheld {
			e.Change = &change
		}
	}
	e.Idle, e.Misses = p.idleRules(call, verdict), p.nearMisses(call, verdict)
	return e
}

// startsInAuto reports whether nothing has chosen the mode. A headless session
// then decides as Check does, and an interactive one is in auto mode.
func (p *Policy) startsInAuto() bool {
	return p.trial.Mode == "" && p.config.InForce("permissions", "defaultMode") == nil && modeBan(p.config, permit.Auto) == ""
}

// idleRules words, for each list that does not count, the first of its rules
// that would decide a part of a call otherwise.
func (p *Policy) idleRules(call permit.Call, now permit.Verdict) (idle []string) {
	for list := permit.Allow; list <= permit.Deny; list++ {
		for _, layer := range p.config.Resolve(schema.Known(ListPath(list)...)).Layers {
			if p.trial.counts(layer) {
				continue
			}
			if rules := p.newlyDeciding(call, now, appendRules(nil, p.config, layer.File, list, layer.Saved.List())); len(rules) > 0 {
				idle = append(idle, p.describe(rules[0])+" would match, but "+layer.Reason)
			}
		}
	}
	return idle
}

// newlyDeciding tries a call with further rules, and returns those of them that
// would decide a part otherwise.
func (p *Policy) newlyDeciding(call permit.Call, now permit.Verdict, further []permit.Entry) (rules []*permit.Entry) {
	session := p.session
	session.Rules = slices.Concat(session.Rules, further)
	for _, part := range permit.New(session).Check(call).Parts {
		same := func(before permit.Part) bool {
			return before.Subject == part.Subject && before.Decision == part.Decision
		}
		if part.Rule != nil && slices.Contains(further, *part.Rule) && !slices.ContainsFunc(now.Parts, same) {
			rules = append(rules, part.Rule)
		}
	}
	return rules
}

func (p *Policy) describe(entry *permit.Entry) string {
	return fmt.Sprintf("the %s rule %s (%s)", entry.List, entry.Text, p.Where(entry))
}

// Where names the place of a rule for people.
func (p *Policy) Where(entry *permit.Entry) string {
	if entry.File == "" {
		return "not saved"
	}
	return p.at(entry.File, entry.Line)
}

func (p *Policy) at(file string, line int) string {
	return p.config.Short(file) + ":" + strconv.Itoa(line)
}

// Steps words a change, one rule at a time.
func (p *Policy) Steps(change permit.Change) []string {
	var steps []string
	for _, entry := range change.Remove {
		steps = append(steps, fmt.Sprintf("remove %s from %s (%s)", entry.Text, entry.List, p.Where(&entry)))
	}
	for _, rule := range change.Add {
		step := fmt.Sprintf("add %s to %s", rule.Text, rule.List)
		if rule.Tool == "Bash" && strings.Contains(rule.Specifier, "*") {
			step += ", where the * matches any text"
		}
		steps = append(steps, step)
	}
	return steps
}

// Goal words the decision that a change leads to: "To allow it".
func Goal(change permit.Change) string {
	return [...]string{permit.Allow: "To allow it", permit.Ask: "To be asked", permit.Deny: "To refuse it"}[change.Decision]
}

// Edits returns the edits that make a change. New rules go to the scope.
func Edits(c *config.Config, scope schema.Scope, change permit.Change) ([]store.Edit, error) {
	var edits []store.Edit
	for _, entry := range change.Remove {
		target := c.TargetAt(entry.File)
		if target.Scope == schema.Managed {
			return nil, fmt.Errorf("%s is a managed rule, which only an administrator can remove", entry.Text)
		}
		edits = append(edits, store.Remove(target, ListPath(entry.List), jsonedit.NewString(entry.Text)))
	}
	for _, rule := range change.Add {
		path := ListPath(rule.List)
		edits = append(edits, store.Add(c.File(scope, path...).Target, path, jsonedit.NewString(rule.Text)))
	}
	return edits, nil
}

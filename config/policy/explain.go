package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/permit"
	"ccdial/config/schema"
)

// An Explanation is a verdict with what it takes to act on it.
type Explanation struct {
	permit.Verdict
	Change *permit.Change // the smallest that gives another decision, if any does
	Idle   []string       // sentences on rules that would decide otherwise, but are not in force
}

// Explain is Check for one call that a person is looking at. It costs as much
// as reading the rules a few more times.
func (p *Policy) Explain(call permit.Call) Explanation {
	e := Explanation{Verdict: p.Check(call)}
	if change, ok := p.checker.Suggest(call); ok {
		e.Change = &change
	}
	for list := permit.Allow; list <= permit.Deny; list++ {
		for _, layer := range p.config.Resolve(schema.Known(ListPath(list)...)).Layers {
			if layer.Standing != config.InForce {
				e.Idle = append(e.Idle, p.idleRule(call, e.Decision, list, layer)...)
			}
		}
	}
	for _, f := range p.config.Distinct() {
		if f.Err != nil {
			e.Idle = append(e.Idle, "none of a file's rules count: "+p.config.Shorten(f.Err))
		}
	}
	return e
}

// idleRule tries a call with the rules of a list that does not count.
func (p *Policy) idleRule(call permit.Call, decision, list permit.List, layer config.Layer) []string {
	session := p.session
	session.Rules = appendRules(slices.Clip(session.Rules), p.config, layer.File, list, layer.Saved.List())
	verdict := permit.New(session).Check(call)
	for _, part := range verdict.Parts {
		if rule := part.Rule; verdict.Decision != decision && rule != nil && rule.File == layer.File.Path && rule.List == list {
			return []string{fmt.Sprintf("%s (%s) would make it %s, but %s", rule.Text, p.Where(rule), verdict.Decision, layer.Reason)}
		}
	}
	return nil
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
		steps = append(steps, fmt.Sprintf("add %s to %s", rule.Text, rule.List))
	}
	return steps
}

// Goal words the decision that a change leads to: "To allow it".
func Goal(change permit.Change) string {
	return "To " + strings.Replace(change.Decision.String()+" it", "ask it", "be asked", 1)
}

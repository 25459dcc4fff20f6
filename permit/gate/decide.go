package gate

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/permit"
)

// A Session is where a call is made.
type Session struct {
	Start string // the start directory, which is the project's root; empty if it is not known

	// Settings is called only when an allow rule matches, so that no other call waits for files.
	Settings func() Settings
}

// Settings is what Claude Code's own settings mean for the gate.
type Settings struct {
	Checker *permit.Checker // decides by the rules in force
	Mode    permit.Mode     // for a call that names none
	Lock    string          // why no allow of the gate counts, or ""
}

// A Decision is allow, deny, ask or None.
type Decision string

// None leaves the call to Claude Code.
const None Decision = "none"

func decisionOf(action rule.List) Decision { return Decision(action.String()) }

// A Verdict is a decision and its grounds.
type Verdict struct {
	Decision Decision
	Rules    []*Rule // that decided; several, where each allows a part
	Reason   string  // masked; empty when no rule had anything to say

	// DryRun is the verdict with the dry-run rules on, if one of them takes part.
	DryRun *Verdict
}

// Unable is the verdict when the rules cannot be applied. It asks, so that a
// deny is never lost in silence.
func Unable(cause error) Verdict {
	return Verdict{Decision: decisionOf(rule.Ask), Reason: "the rules cannot be read: " + cause.Error()}
}

func verdictOf(rules ...*Rule) Verdict {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.String()
	}
	return Verdict{Decision: decisionOf(rules[0].Action), Rules: rules, Reason: strings.Join(names, "; ")}
}

// Decide judges a call.
func (g *Gate) Decide(call permit.Call, session Session) Verdict {
	switch {
	case g.Off:
		return Verdict{Decision: None, Reason: "the gate is off"}
	case g.Err != nil:
		return Unable(g.Err)
	case len(g.Rules) == 0:
		return Verdict{Decision: None}
	}
	s := newSubject(call, session, newFolders(g.places, session.Start, call.Cwd))
	rules := slices.DeleteFunc(slices.Clone(g.Rules), func(r *Rule) bool { return r.Off })

	isDryRun := func(r *Rule) bool { return r.DryRun }
	verdict := s.judge(rules)
	if !slices.ContainsFunc(verdict.Rules, isDryRun) {
		return verdict
	}
	live := s.judge(slices.DeleteFunc(rules, isDryRun))
	live.DryRun = &verdict
	return live
}

// judge decides by the first rule that matches each part. An allow is an
// exception to the rules after it only if the whole call is approved.
func (s *subject) judge(rules []*Rule) Verdict {
	first := s.firstMatches(rules)
	if first.refusal != nil {
		return verdictOf(first.refusal)
	}
	if first.allows == nil {
		return Verdict{Decision: None, Reason: first.nearMiss}
	}
	objection := s.objection(first)
	if objection == "" {
		return verdictOf(first.allows...)
	}
	refusals := slices.DeleteFunc(slices.Clone(rules), func(r *Rule) bool { return r.Action == rule.Allow })
	if refusal := s.firstMatches(refusals).refusal; refusal != nil {
		return verdictOf(refusal)
	}
	return Verdict{Decision: None, Reason: objection}
}

// matches is what the rules, in their order, make of the parts of a call.
type matches struct {
	byPart   []*Rule // the first rule that matches each part, or nil
	allows   []*Rule // the allows among them, once each
	refusal  *Rule   // the first deny among them, or else the first ask
	nearMiss string  // why the first allow that came close does not match
}

func (s *subject) firstMatches(rules []*Rule) matches {
	m := matches{byPart: make([]*Rule, len(s.parts))}
	for _, r := range rules {
		if !slices.Contains(m.byPart, nil) {
			break
		}
		if !s.folders.inScope(r) {
			continue
		}
		if r.Action == rule.Allow {
			s.matchAllow(r, &m)
		} else {
			s.matchRefusal(r, &m)
		}
		if m.refusal != nil && m.refusal.Action == rule.Deny {
			break
		}
	}
	return m
}

func (s *subject) matchAllow(r *Rule, m *matches) {
	if !r.namesTool(s.call.Tool) {
		return
	}
	for i, part := range s.parts {
		if m.byPart[i] != nil {
			continue
		}
		covered, nearMiss := part.coveredBy(r)
		if covered || s.spelledBy(r) {
			m.byPart[i] = r
		} else if nearMiss != "" {
			m.nearMiss = cmp.Or(m.nearMiss, doesNotCover(r, nearMiss))
		}
	}
	if slices.Contains(m.byPart, r) {
		m.allows = append(m.allows, r)
	}
}

// matchRefusal lets an ask take only the parts that it matches, so that it
// cannot shield another part from a later deny.
func (s *subject) matchRefusal(r *Rule, m *matches) {
	matchesPart := false
	takes := false
	for i, part := range s.parts {
		if !part.refusedBy(r) {
			continue
		}
		matchesPart = true
		if m.byPart[i] == nil {
			m.byPart[i] = r
			takes = true
		}
	}
	if !matchesPart {
		takes = s.spannedBy(r)
	}
	if takes && (m.refusal == nil || r.Action > m.refusal.Action) {
		m.refusal = r
	}
}

func doesNotCover(r *Rule, what string) string {
	return r.String() + ", does not cover " + what
}

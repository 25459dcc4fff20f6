package policy

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
)

// An Explanation is a verdict with what it takes to act on it.
type Explanation struct {
	permit.Verdict
	Mode     permit.Mode
	Change   *permit.Change    // the smallest that gives another decision, if any does
	Withheld bool              // there is one, but it would write a secret into the settings
	Lock     string            // the managed setting that would set its new rules aside, if any
	Idle     []IdleRule        // rules that would decide otherwise, but are not in force
	Misses   []permit.NearMiss // rules that seem meant for the call, but do not match it
}

// An IdleRule is a rule in a list that does not count. Its layer says why not.
type IdleRule struct {
	Rule  *permit.Entry
	Layer config.Layer
}

func (r IdleRule) waitsForTrust() bool { return r.Layer.Standing == config.WaitsForTrust }

// Explain is Check for one call that a person is looking at. It costs as much
// as reading the rules a few more times.
func (p *Policy) Explain(call permit.Call) Explanation {
	verdict, beyondRules := p.check(call)
	e := Explanation{Verdict: verdict, Mode: cmp.Or(call.Mode, p.Mode)}
	if err := CheckToolName(p.config.Catalogue, call.Tool); err != nil {
		e.Caveats = append(e.Caveats, err.Error())
	}
	if caveat := p.serverCaveat(call.Tool); caveat != "" {
		e.Caveats = append(e.Caveats, caveat)
	}
	if caveat := p.config.SubfolderCaveat(); caveat != "" {
		e.Caveats = append(e.Caveats, caveat)
	}
	if beyondRules {
		return e
	}
	if caveat := p.terminalCaveat(call, verdict); caveat != "" {
		e.Caveats = append(e.Caveats, caveat)
	}
	if change, ok := p.checker.Suggest(call); ok {
		e.Withheld = slices.ContainsFunc(change.Add, holdsSecret)
		if !e.Withheld {
			e.Change = &change
		}
		if len(change.Add) > 0 {
			e.Lock = p.config.Lock(p.config.Catalogue.Known(ListPath(change.Decision)...))
		}
	}
	e.Idle = p.idleRules(call, verdict)
	for _, idle := range e.Idle { // whose reason says the same
		same := notLoadedCaveat(p.config, idle.Layer.File)
		e.Caveats = slices.DeleteFunc(e.Caveats, func(caveat string) bool { return caveat == same })
	}
	e.Misses = p.nearMisses(call, verdict)
	return e
}

func holdsSecret(r rule.Rule) bool { return secret.Mask(r.Text) != r.Text }

// terminalCaveat says how an interactive session would differ when nothing has
// chosen the mode. A headless one then decides as Check does.
func (p *Policy) terminalCaveat(call permit.Call, verdict permit.Verdict) string {
	chosen := call.Mode != "" || p.trial.Mode != "" || p.config.InForce("permissions", "defaultMode") != nil
	if chosen || modeBan(p.config, permit.Auto) != "" {
		return ""
	}
	startsInAuto := "with no defaultMode, a terminal starts in auto mode"
	facts := p.config.Catalogue
	if facts.Has(schema.StartsInAuto) && !facts.Has(schema.HeadlessStartsInDefault) {
		startsInAuto = "with no defaultMode, even a headless session of this release starts in auto mode"
	}
	call.Mode = permit.Auto
	switch {
	case verdict.Decision == rule.Ask && verdict.YieldsToHook():
		return startsInAuto + " and may not ask"
	case verdict.Decision == rule.Allow && p.checker.Check(call).Decision != rule.Allow:
		return startsInAuto + ", which sets this rule aside and lets its classifier decide"
	}
	return ""
}

// idleRules returns, for each list that does not count, the first of its rules
// that would decide a part of a call otherwise.
func (p *Policy) idleRules(call permit.Call, now permit.Verdict) []IdleRule {
	var idle []IdleRule
	for list, layer := range ruleLayers(p.config) {
		if p.trial.counts(layer) {
			continue
		}
		written := appendEntries(nil, p.config, layer.File, list, layer.Saved)
		if deciding := p.newlyDeciding(call, now, written); len(deciding) > 0 {
			idle = append(idle, IdleRule{deciding[0], layer})
		}
	}
	return idle
}

// newlyDeciding tries a call with further rules, and returns those of them that
// would decide a part otherwise.
func (p *Policy) newlyDeciding(call permit.Call, now permit.Verdict, further []permit.Entry) []*permit.Entry {
	var rules []*permit.Entry
	for _, part := range p.checker.With(further, nil).Check(call).Parts {
		same := func(before permit.Part) bool {
			return before.Subject == part.Subject && before.Decision == part.Decision
		}
		if part.Rule != nil && slices.Contains(further, *part.Rule) && !slices.ContainsFunc(now.Parts, same) {
			rules = append(rules, part.Rule)
		}
	}
	return rules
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
	for _, added := range change.Add {
		path := ListPath(added.List)
		edits = append(edits, store.Add(c.File(scope, path...).Target, path, jsonedit.NewString(added.Text)))
	}
	return edits, nil
}

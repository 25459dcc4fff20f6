package doctor

// This file looks at ccdial's own file, and the gate rules in it.

import (
	"slices"
	"strconv"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
)

// atGateRule starts a finding at a rule's place in the preferences.
func atGateRule(r *gate.Rule, effect Effect, message string) Finding {
	return Finding{
		Effect:  effect,
		Path:    append(gate.RulesPath(), strconv.Itoa(r.Number-1)),
		offset:  nameStart(r.Saved),
		Message: "gate " + message,
	}
}

// isInGateRule reports whether a path is that of a rule or leads into one.
func isInGateRule(path []string) bool {
	rules := gate.RulesPath()
	return len(path) > len(rules) && slices.Equal(path[:len(rules)], rules)
}

// checkGateRules finds the rules that cannot be read, or can never match.
func (e *exam) checkGateRules() {
	for _, r := range gate.Of(e.Config).Rules {
		remove := "ccdial gate remove " + strconv.Itoa(r.Number)
		if r.Err != nil {
			f := atGateRule(r, EntryIgnored, r.String()+" cannot be read: "+r.Err.Error())
			f.Loses = "the gate asks about every call"
			f.Blocks = true
			f.suggest("correct it, or remove it with", remove)
			e.add(f)
		} else if err := r.NeverMatches(); err != nil {
			f := atGateRule(r, NeverMatches, r.String()+": "+err.Error())
			f.Loses = "it does not " + r.Action.String() + " what it was meant to"
			f.Protection = r.Action != rule.Allow
			f.note = r.Off
			f.suggest("correct it, or remove it with", remove)
			e.add(f)
		}
	}
}

// checkGateOrder finds each deny or ask that a wider, more lenient rule hides.
func (e *exam) checkGateOrder() {
	g := gate.Of(e.Config)
	hidden := g.Hidden()
	if hidden == nil {
		return
	}
	// One repair serves them all. It only makes the gate stricter, so it grants nothing.
	reordered := []*jsonedit.Value{g.Reordered(hidden)}
	reorder := &repair{edits: []edit{{at: e.root.Get(gate.RulesPath()...), with: reordered}}}
	for _, h := range hidden {
		f := atGateRule(h.Rule, NeverMatches, h.Rule.String()+", is hidden by "+h.By.String())
		f.Loses = "the gate answers " + h.By.Action.String() + " to " + h.Example
		f.Protection = true
		f.Fix = "move it ahead of rule " + strconv.Itoa(h.By.Number)
		f.repair = reorder
		e.add(f)
	}
}

// checkGateHook notes that there are rules, and Claude Code gets no answer from them.
func (e *exam) checkGateHook() {
	g := gate.Of(e.Config)
	live := slices.IndexFunc(g.Rules, func(r *gate.Rule) bool { return r.Err == nil && r.State() == "on" })
	if g.Off || live < 0 || policy.GateIsDefused(e.Config) { // the last has a check of its own
		return
	}
	if fault := policy.GateFault(e.Config, "Bash"); fault != "" {
		f := atGateRule(g.Rules[live], NeverMatches, "rules decide nothing, as "+fault)
		f.note = true
		f.suggest("run", "ccdial setup gate")
		e.add(f)
	}
}

// checkPreferences looks at ccdial's own file, where a wrong value costs only itself.
func (e *exam) checkPreferences() {
	for _, issue := range e.file.Issues {
		if isInGateRule(issue.Path) {
			continue // checkGateRules knows what that costs
		}
		e.add(Finding{
			Effect: EntryIgnored, Path: issue.Path, offset: nameStart(issue.Value),
			Message: issue.Error(), Loses: "ccdial leaves it out", Fix: correctIt,
			// A newer ccdial may have written it.
			note: issue.Kind == schema.UnknownKey || issue.Effect == schema.Loads,
		})
	}
}

package doctor

// This file finds where a policy on trial protects less than the installed one.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/lint"
	"ccdial/permit/policy"
)

// loosenings lists how the new policy lets Claude do more than today's, or deletes sooner.
func loosenings(before, after *config.Config) (losses []Loss) {
	if before.HasManagedServers() && !after.HasManagedServers() {
		losses = append(losses, Loss{
			What: config.ManagedServersName, Why: notInNewPolicy + ", so other servers may start",
			File: filepath.Join(before.ManagedDir, config.ManagedServersName), Line: 1, Protection: true,
		})
	}
	old := before.Policy()
	if old == nil {
		return losses
	}
	losses = slices.Concat(losses, newExemptions(before, after), openedModels(before, after))
	isKept := keptRules(after)
	for _, q := range after.Catalogue.Consequences(nil, old, after.Policy()) {
		// What a new lock takes from other files is among the values and hooks that stop.
		isLock := q.Value.True() && after.Catalogue.Protects(q.Path, q.Value)
		if (!q.Loosens() && q.Stake != schema.Deletes) || q.Event != "" || isLock || isKept(q) {
			continue
		}
		risk := config.RiskOf(q)
		loss := Loss{What: risk.What, Why: "the new policy allows more", Protection: true}
		switch q.Stake {
		case schema.Protects:
			loss.Why = notInNewPolicy
		case schema.Deletes:
			loss.Why = "the new policy deletes sooner"
		}
		at := cmp.Or(q.Value, old.Get(q.Path...)).Position()
		loss.File = at.File
		loss.Line = at.Line
		losses = append(losses, loss)
	}
	return losses
}

// openedModels lists the models that today's policy keeps from sessions, and the new one does not.
func openedModels(before, after *config.Config) (losses []Loss) {
	oldPolicy := before.Policy()
	newPolicy := after.Policy()
	for _, setting := range after.Catalogue.Settings() {
		old := oldPolicy.Get(setting.Path...)
		now := newPolicy.Get(setting.Path...)
		if setting.EnforcedBy == "" || old == nil || now == nil {
			continue
		}
		add := func(what, why string, at *jsonedit.Value) {
			losses = append(losses, Loss{What: what, Why: why, File: at.Position().File, Line: at.Line(), Protection: true})
		}
		for _, model := range now.List() {
			covers := func(entry string) bool { return after.Catalogue.CoversModel(entry, model.Str(), false) }
			if !slices.Contains(old.Strings(), model.Str()) && !slices.ContainsFunc(old.Strings(), covers) {
				add(setting.Key()+": "+model.Str(), "the new policy allows more", model)
			}
		}
		if enforced := newPolicy.Get(setting.EnforcedBy); enforced.False() && oldPolicy.Get(setting.EnforcedBy).True() {
			add(setting.EnforcedBy, "the new policy turns it off", enforced)
		}
	}
	return losses
}

// newExemptions lists the rules such as Read(!a.pem) that the new policy adds to its restrictions.
func newExemptions(before, after *config.Config) (losses []Loss) {
	had := map[string]bool{}
	for _, entry := range policy.Rules(before) {
		had[entry.Text] = had[entry.Text] || entry.Managed
	}
	for _, entry := range policy.Rules(after) {
		if isExemption(after, entry.Rule) && entry.Managed && entry.List != rule.Allow && !had[entry.Text] {
			losses = append(losses, Loss{
				What: entry.Text, Why: "the new policy makes this exception", File: entry.File, Line: entry.Line,
				Protection: true,
			})
		}
	}
	return losses
}

func isExemption(c *config.Config, r rule.Rule) bool {
	return strings.HasPrefix(r.Specifier, "!") && c.Catalogue.Tool(r.Tool).TakesPath()
}

// keptRules returns the test of whether a rule that goes is no loss: it never matched, it was
// an exception, or the policy has one that covers it.
func keptRules(c *config.Config) func(schema.Consequence) bool {
	isOwn := func(entry permit.Entry) bool { return !entry.Managed }
	coverage := permit.NewCoverage(slices.DeleteFunc(policy.Rules(c), isOwn))
	linter := lint.New(c.Places, schema.Managed)
	return func(q schema.Consequence) bool {
		list, isRule := ruleList(childPath(q.Path, "0"))
		if !isRule || q.Stake != schema.Protects {
			return false
		}
		parsed, err := rule.Parse(q.Value.Str(), list)
		if flaw := linter.Rule(q.Value.Str(), list); err != nil || (flaw != nil && !flaw.Doubt) {
			return true
		}
		if isExemption(c, parsed) {
			return true
		}
		if start, isPrefix := strings.CutSuffix(parsed.Specifier, ":*"); isPrefix && parsed.Tool == "Bash" {
			parsed, _ = rule.Parse("Bash("+start+" *)", list) // which either spelling covers
		}
		for range coverage.Of(&permit.Entry{Rule: parsed, Managed: true}) {
			return true
		}
		return false
	}
}

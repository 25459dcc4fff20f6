package audit

import (
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// checkSkills returns each rule that lets the model invoke a skill or command whose
// allowed-tools admit a probe. Without such a rule, Claude Code asks before it invokes one.
func (a *auditor) checkSkills(rules []permit.Entry) []Finding {
	allowsSkill := func(e permit.Entry) bool { return e.List == rule.Allow && e.Tool == "Skill" }
	if !slices.ContainsFunc(rules, allowsSkill) && a.allowedBy(permit.CallAbout("Skill", "any")) == nil {
		return nil
	}
	var found ruleFindings
	granted := map[string][]Finding{} // by allowed-tools, which many skills share
	for _, skill := range items.Read(a.config, items.Options{}).Of(items.Skill) {
		tools := items.ToolList(skill.Header.Get("allowed-tools"))
		isInvocable := skill.Listed && (skill.Loads() || skill.State == items.OnDemand)
		if !isInvocable || len(tools) == 0 {
			continue
		}
		invocation := permit.CallAbout("Skill", skill.Name)
		by := a.allowedBy(invocation)
		if by == nil {
			continue
		}
		key := strings.Join(tools, "\n")
		if _, isKnown := granted[key]; !isKnown {
			granted[key] = a.checkGranted(tools)
		}
		if len(granted[key]) == 0 {
			continue
		}
		gravest := slices.MinFunc(granted[key], compareGravity)
		f := found.add(gravest.Kind, by, invocation)
		if len(f.Skills) == 0 || compareGravity(gravest, *f) < 0 {
			f.Kind = gravest.Kind
			f.Calls = append([]permit.Call{invocation}, gravest.Calls...)
		}
		f.Skills = append(f.Skills, skill.Path)
	}
	return found
}

// checkGranted returns what allowed-tools admit, beside the deny and ask rules in force.
func (a *auditor) checkGranted(tools []string) []Finding {
	trial := policy.Trial{Trusted: true}
	for _, tool := range tools {
		if parsed, err := rule.Parse(tool, rule.Allow); err == nil {
			trial.Rules = append(trial.Rules, parsed)
		}
	}
	during := &auditor{config: a.config, policy: policy.New(a.config, trial), sandbox: a.sandbox}
	isSaved := func(f Finding) bool { return f.File != "" }
	return slices.DeleteFunc(during.checkRules(permit.Unsaved(trial.Rules...)), isSaved)
}

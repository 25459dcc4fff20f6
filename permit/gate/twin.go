package gate

import (
	"slices"
	"strings"

	"ccdial/config/rule"
)

// twin writes a deny or ask about commands or files as a Claude Code rule, which also holds where
// no hook is asked. It returns "" if such a rule would refuse calls that the gate lets through.
func twin(rules []*Rule, index int) string {
	r := rules[index]
	if r.Action == rule.Allow || r.State() != "on" || r.Cwd != "" || r.Kind == Regex {
		return ""
	}
	isException := func(earlier *Rule) bool {
		return earlier.yieldsTo(r) && len(sharedCalls(earlier, r)) > 0
	}
	if slices.ContainsFunc(liveRules(rules[:index]), isException) {
		return ""
	}
	for _, tool := range [...]string{"Bash", "Read", "Edit"} {
		if strings.EqualFold(r.Tool, tool) {
			return r.spellFor(tool)
		}
	}
	return ""
}

// spellFor returns "" for a pattern that Claude Code would read otherwise.
func (r *Rule) spellFor(tool string) string {
	switch {
	case r.Kind == Any:
		return tool
	case r.Kind == Literal && strings.Contains(r.Pattern, "*"):
		return ""
	case isShellTool(tool):
		return rule.For(tool, r.Pattern)
	case strings.ContainsAny(r.Pattern, `\:![?`):
		return ""
	case strings.HasPrefix(r.Pattern, "/"): // in Claude Code, the root is //
		return rule.For(tool, "//"+strings.TrimLeft(r.Pattern, "/"))
	}
	return rule.For(tool, r.Pattern)
}

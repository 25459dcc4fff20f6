package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/safefile"
	"ccdial/permit"
)

// twin writes a deny or ask about commands or files as a Claude Code rule, which also holds where
// no hook is asked. It returns "" if such a rule would refuse calls that the gate lets through.
func twin(places config.Places, rules []*Rule, index int) string {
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
			return r.spellFor(places, tool)
		}
	}
	return ""
}

// spellFor returns "" for a pattern that Claude Code would read otherwise.
func (r *Rule) spellFor(places config.Places, tool string) string {
	switch {
	case r.Kind == Any:
		return tool
	case r.Kind == Literal && strings.Contains(r.Pattern, "*"):
		return ""
	case isShellTool(tool):
		return rule.For(tool, r.Pattern)
	case strings.ContainsAny(r.Pattern, `\:![?`), strings.HasPrefix(r.Pattern, ".."):
		return ""
	}
	return rule.For(tool, twinPath(places, r.Pattern))
}

// twinPath spells a gate's pattern so that Claude Code finds the same files by it.
func twinPath(places config.Places, pattern string) string {
	relative := strings.TrimPrefix(pattern, "./")
	first, _, hasFolder := strings.Cut(strings.TrimSuffix(relative, "/**"), "/")
	switch {
	case first == "" && !strings.HasPrefix(pattern, "//"):
		// The gate tries one slash from the root and from the project, so the disk decides.
		top, _, _ := strings.Cut(pattern[1:], "/")
		if !safefile.Exists("/"+top) && safefile.Exists(filepath.Join(places.Dir, top)) {
			return "/" + permit.EscapeGlob(places.Platform.Portable(places.Dir)) + pattern
		}
		return "/" + pattern
	case hasFolder && !slices.Contains([]string{"", "~", "**"}, first):
		return "**/" + relative // or it would count only from where the session starts
	}
	return pattern
}

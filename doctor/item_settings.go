package doctor

// This file looks at the settings that turn items off, for entries that reach none.

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit/lint"
)

// checkItemSwitches reports an exclusion, an override or a refusal that misses what it is meant for.
func (e *exam) checkItemSwitches() {
	e.checkEntries(items.ExcludesKey, e.judgeExclusion)
	if e.Alone {
		return
	}
	e.checkEntries(items.ApprovedKey, e.judgeServerChoice)
	e.checkEntries(items.RejectedKey, e.judgeServerChoice)
	for _, override := range e.root.Get(items.OverridesKey).Fields() {
		e.checkOverride(override)
	}
}

// judgeExclusion finds a pattern that no absolute path fits.
func (e *exam) judgeExclusion(pattern string) *lint.Flaw {
	text := strings.ReplaceAll(pattern, `\`, "/")
	rest, inHome := strings.CutPrefix(text, "~/")
	switch {
	case inHome:
		flaw := &lint.Flaw{Problem: "~ is not expanded in " + items.ExcludesKey}
		flaw.Advice = "write " + human.Brief(filepath.ToSlash(filepath.Join(e.Home, rest)))
		return flaw
	case strings.HasPrefix(text, "**"), strings.HasPrefix(text, "*/"), isWindowsPath(text),
		strings.ContainsAny(text[:1], "/{(!@+?["), lint.IsRemark(text):
		return nil
	}
	// With **/ before it, a bare CLAUDE.md would also reach the user's own.
	return &lint.Flaw{
		Problem: "this pattern is held against whole paths, which start at the root",
		Advice:  "write the whole path, or " + human.Brief("**/"+strings.TrimPrefix(text, "./")) + " for any folder",
	}
}

// judgeServerChoice finds a near miss for a server of .mcp.json. Any other name may be another project's.
func (e *exam) judgeServerChoice(name string) *lint.Flaw {
	var offered []string
	for _, server := range e.servers.All {
		if server.IsOffered() {
			offered = append(offered, server.Name)
		}
	}
	meant := schema.Nearest(name, offered)
	if meant == "" || slices.Contains(offered, name) {
		return nil
	}
	return &lint.Flaw{
		Problem: "the server that the project offers is called " + human.Brief(meant),
		Advice:  "write " + human.Brief(jsonedit.Quote(meant)),
		Doubt:   folded(rule.MCPName(name)) != folded(rule.MCPName(meant)),
	}
}

// checkOverride finds a name that is nearly a skill's. Any other may be built in, or another project's.
func (e *exam) checkOverride(override jsonedit.Member) {
	f := Finding{
		Effect: NeverMatches, Path: []string{items.OverridesKey, override.Name}, offset: override.Start,
		Loses: "the skill stays as it is",
	}
	name := strings.TrimPrefix(override.Name, "/")
	var meant *items.Item
	for _, skill := range e.inventory().Of(items.Skill) {
		if skill.Name == override.Name && skill.Scope != items.Plugin {
			return
		}
		isAlias := skill.Scope != items.Plugin && skill.Header.Get("name").Str() == name
		if meant == nil && (folded(skill.Name) == folded(name) || isAlias) {
			meant = skill
		}
	}
	switch {
	case meant == nil:
		return
	case meant.Scope == items.Plugin:
		f.Message = items.OverridesKey + " does not reach the skills of a plugin"
		f.Fix = "delete it, and turn off " + human.Brief(meant.Plugin) + " or deny Skill(" + human.Brief(meant.Name) + ")"
	default:
		f.Message = "the skill goes by the name of its folder or file, " + human.Brief(meant.Name)
		f.Fix = "write " + human.Brief(jsonedit.Quote(meant.Name))
	}
	e.add(f)
}

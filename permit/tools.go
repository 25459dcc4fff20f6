package permit

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
)

// checkTool runs a tool's own check.
func (c *Checker) checkTool(call Call) []Part {
	kind := c.session.Catalogue.Tool(call.Tool).Kind
	switch kind {
	case schema.RunsCommand:
		return c.checkLine(call.Subject())
	case schema.RunsPowerShell:
		return c.checkPowerShell(call.Subject())
	}
	return []Part{c.checkWhole(kind, call)}
}

// checkWhole decides a call that has no parts.
func (c *Checker) checkWhole(kind schema.ToolKind, call Call) Part {
	switch kind {
	case schema.ReadsFiles:
		return c.checkRead(c.pathRead(call))
	case schema.EditsFiles:
		return c.checkEdit(call.Tool, call.Subject())
	case schema.FetchesURL:
		return c.checkFetch(call.Subject())
	case schema.StartsAgent:
		return c.checkAgent(call.Name())
	case schema.RunsSkill:
		return c.checkSkill(call.Name())
	case schema.AsksUser:
		return because(ToolAsks)
	case schema.NeedsNoPermission:
		return because(NeedsNoPermission)
	}
	if _, _, isMCP := rule.SplitMCP(call.Tool); isMCP && c.session.Mode == Plan {
		return because(PlanAsksAboutMCP)
	}
	return because(NoRule).about(call.Subject()).lacking(call.Tool)
}

// pathRead returns the file or folder that a call reads. An absolute pattern
// takes Glob out of its folder.
func (c *Checker) pathRead(call Call) string {
	if pattern := call.Input.Get("pattern"); call.Tool == "Glob" && c.platform.IsAbs(pattern) {
		return globFolder(c.platform.ToSlash(pattern))
	}
	return call.Subject()
}

func (c *Checker) checkAgent(name string) Part {
	for _, entry := range c.lists[rule.Deny].patterns["Agent"] {
		if entry.Content() == name || c.leadsToAgent(name, entry.Content()) {
			return byRule(entry).about(name)
		}
	}
	return because(AgentIsFree).about(name)
}

// leadsToAgent reports whether a name that no agent has is another spelling of an agent's.
func (c *Checker) leadsToAgent(name, agent string) bool {
	exists := c.session.HasAgent
	return exists != nil && LooseAgentName(name) == LooseAgentName(agent) && exists(agent) && !exists(name)
}

// LooseAgentName is the same for all the spellings by which a call finds one agent.
func LooseAgentName(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
}

// checkSkill lets a deny rule name a skill in any way. An allow rule has to use the skill's own
// name, or the one in the call.
func (c *Checker) checkSkill(name string) Part {
	var skill Skill
	if c.session.Skill != nil {
		skill = c.session.Skill(name)
	}
	names := []string{name, cmp.Or(skill.Name, name)}
	entry := cmp.Or(c.skillRule(rule.Deny, append(names, skill.Aliases...)), c.skillRule(rule.Allow, names))
	if entry != nil {
		return byRule(entry).about(name)
	}
	if skill.GrantsTools {
		return because(SkillGrantsTools).about(name).lacking(rule.For("Skill", name))
	}
	return because(SkillIsFree).about(name)
}

func (c *Checker) skillRule(list rule.List, names []string) *Entry {
	for _, entry := range c.lists[list].patterns["Skill"] {
		if slices.ContainsFunc(names, func(name string) bool { return matchesSkill(entry, name) }) {
			return entry
		}
	}
	return nil
}

// matchesSkill takes Skill(na:*) and Skill(na *) for the start of a name.
func matchesSkill(entry *Entry, name string) bool {
	pattern := strings.TrimPrefix(entry.Content(), "/")
	for _, ending := range [...]string{":*", " *"} {
		if prefix, ok := strings.CutSuffix(pattern, ending); ok {
			return strings.HasPrefix(name, prefix)
		}
	}
	return name == pattern
}

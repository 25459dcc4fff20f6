package permit

import (
	"strings"

	"ccdial/config/rule"
)

// checkTool runs a tool's own check.
func (c *Checker) checkTool(call Call) []Part {
	if call.Tool == "Bash" || call.Tool == "Monitor" {
		return c.checkLine(call.Subject())
	}
	return []Part{c.checkWhole(call)}
}

func (c *Checker) checkWhole(call Call) Part {
	switch call.Tool {
	case "Read", "Grep":
		return c.checkRead(call.Subject())
	case "Glob":
		if pattern := slashed(call.Input["pattern"]); strings.HasPrefix(pattern, "/") {
			return c.checkRead(globFolder(pattern))
		}
		return c.checkRead(call.Subject())
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return c.checkEdit(call.Tool, call.Subject())
	case "WebFetch":
		return c.checkFetch(call.Subject())
	case "Agent":
		return c.checkAgent(call.Subject())
	case "Skill":
		return c.checkSkill(strings.TrimPrefix(call.Subject(), "/"))
	case "AskUserQuestion", "ExitPlanMode":
		return Part{grade: mustAsk, Reason: "this tool exists to ask you"}
	case "EnterPlanMode", "ToolSearch", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskStop", "TaskOutput",
		"CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "ListAgents", "SendMessage", "SendUserMessage", "LSP",
		"EnterWorktree", "ExitWorktree", "ListMcpResourcesTool", "ReadMcpResourceTool":
		return Part{Reason: "this tool needs no permission"}
	}
	if _, _, ok := rule.SplitMCP(call.Tool); ok && c.session.Mode == Plan {
		return Part{grade: mustAsk, Reason: "plan mode asks about MCP tools"}
	}
	return unmatched(call.Subject(), call.Tool)
}

// unmatched returns the part for something that only the rule lift would allow.
func unmatched(subject, lift string) Part {
	return Part{Subject: subject, Reason: "no rule allows it", grade: open, lift: lift}
}

func (c *Checker) checkAgent(name string) Part {
	if name == "" {
		name = "general-purpose"
	}
	for _, entry := range c.lists[Deny].agents {
		if entry.Content() == name {
			return byRule(name, entry)
		}
	}
	return Part{Subject: name, Reason: "agents need no permission"}
}

func (c *Checker) checkSkill(name string) Part {
	for _, list := range [...]List{Deny, Allow} {
		for _, entry := range c.lists[list].skills {
			if pattern, isPrefix := skillPattern(entry); name == pattern || isPrefix && strings.HasPrefix(name, pattern) {
				return byRule(name, entry)
			}
		}
	}
	if grants := c.session.SkillGrantsTools; grants != nil && grants(name) {
		part := unmatched(name, rule.For("Skill", name))
		part.Reason = "the skill has allowed-tools, and " + part.Reason
		return part
	}
	return Part{Subject: name, Reason: "a skill without allowed-tools needs no permission"}
}

func skillPattern(entry *Entry) (name string, isPrefix bool) {
	name = strings.TrimPrefix(entry.Content(), "/")
	if strings.HasSuffix(name, ":*") || strings.HasSuffix(name, " *") {
		return name[:len(name)-len(" *")], true
	}
	return name, false
}

package permit

import (
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
)

// An Entry is a rule and the place where it is written.
type Entry struct {
	rule.Rule
	File string
	Line int
	Base string // the folder that a pattern /p starts from; empty for the start directory

	Managed bool // the file is an administrator's
}

// A ruleList holds the rules of one list, sorted by what they are compared with.
type ruleList struct {
	tools     map[string]*Entry // bare rules, by the tool or MCP server that they name
	toolGlobs []*Entry
	fields    []fieldRule

	commands     commandRules
	powerShell   commandRules
	reads, edits pathRules
	hosts        literalIndex[hostRule]
	agents       []*Entry
	skills       []*Entry
}

// A fieldRule is a Tool(field:value) rule.
type fieldRule struct {
	entry *Entry
	name  string
	value wildcard
}

// add files a rule in its list.
func (c *Checker) add(list *ruleList, entry *Entry) {
	tool := CurrentName(entry.Tool)
	switch {
	case entry.Bare() && strings.Contains(tool, "*"):
		list.toolGlobs = append(list.toolGlobs, entry)
		return
	case entry.Bare():
		if list.tools == nil {
			list.tools = map[string]*Entry{}
		}
		if first := list.tools[tool]; first == nil || reachesFurther(entry, first) {
			list.tools[tool] = entry
		}
		return
	}
	if field, ok := compileField(entry); ok {
		list.fields = append(list.fields, field)
	}
	switch tool {
	case "Bash":
		list.commands.add(compileCommand(entry))
	case "PowerShell":
		list.powerShell.addPowerShell(entry)
	case "Read":
		c.addPath(&list.reads, entry)
	case "Edit":
		c.addPath(&list.edits, entry)
	case "WebFetch":
		host := compileHost(entry)
		list.hosts.add(host.literals(), host)
	case "Agent":
		list.agents = append(list.agents, entry)
	case "Skill":
		list.skills = append(list.skills, entry)
	}
}

// reachesFurther compares two bare rules of one list for the same tool.
func reachesFurther(entry, other *Entry) bool {
	if entry.List == rule.Allow {
		return staysInside(other) && !staysInside(entry)
	}
	return entry.List == rule.Ask && entry.Tool == "WebFetch" && other.Managed && !entry.Managed
}

// staysInside reports whether a rule, such as Read(*), allows its tool only
// inside the working directories.
func staysInside(entry *Entry) bool {
	if entry.List != rule.Allow || !entry.Starred() {
		return false
	}
	kind := schema.ToolNamed(entry.Tool).Kind
	return kind == schema.ReadsFiles || kind == schema.EditsFiles
}

// addPath files a path rule under each folder that it starts from.
func (c *Checker) addPath(rules *pathRules, entry *Entry) {
	switch {
	case rules.respell != nil:
	case entry.List == rule.Allow:
		rules.respell = c.bySystemLink
	case entry.List == rule.Deny:
		rules.respell = c.platform.Plain
	}
	compiled := compilePath(c.platform, entry)
	if compiled.anchor == atStart && entry.List != rule.Allow {
		for _, directory := range c.directories {
			rules.add(compiled, directory)
		}
		return
	}
	rules.add(compiled, c.anchorFolder(compiled))
	if moved, ok := c.atTarget(compiled); ok {
		rules.add(moved, "/")
	}
}

// compileField reads a deny or ask rule such as Agent(model:opus).
func compileField(entry *Entry) (fieldRule, bool) {
	name, value, ok := strings.Cut(entry.Content(), ":")
	isFieldName := ok && name != "" && !strings.ContainsAny(name, " /*")
	if !isFieldName || entry.List == rule.Allow || name == MainField(entry.Tool) {
		return fieldRule{}, false
	}
	return fieldRule{entry, name, parseWildcard(value)}, true
}

// namesTool reports whether the name in a rule stands for a tool.
func namesTool(name, tool string) bool {
	if strings.Contains(name, "*") {
		return MatchWildcard(name, tool)
	}
	return CurrentName(name) == tool || name == serverRule(tool)
}

// serverRule returns the mcp__SERVER that a tool belongs to, or else the tool.
func serverRule(tool string) string {
	if server, _, ok := rule.SplitMCP(tool); ok {
		return tool[:len("mcp__")+len(server)]
	}
	return tool
}

// matchTool returns a bare rule for the call's tool, or a rule for one of its fields.
func (list *ruleList) matchTool(call Call) *Entry {
	if entry := list.tools[call.Tool]; entry != nil {
		return entry
	}
	if entry := list.tools[serverRule(call.Tool)]; entry != nil {
		return entry
	}
	for _, entry := range list.toolGlobs {
		if namesTool(entry.Tool, call.Tool) {
			return entry
		}
	}
	for _, field := range list.fields {
		value, ok := call.Input[field.name]
		if ok && namesTool(field.entry.Tool, call.Tool) && field.value.matches(value) {
			return field.entry
		}
	}
	return nil
}

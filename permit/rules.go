package permit

import (
	"maps"
	"strings"
	"sync"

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

// Unsaved returns the entries of rules that no file holds.
func Unsaved(rules ...rule.Rule) []Entry {
	entries := make([]Entry, len(rules))
	for i, r := range rules {
		entries[i].Rule = r
	}
	return entries
}

// A ruleList holds the rules of one list, sorted by what they are compared with.
type ruleList struct {
	entries []*Entry

	tools     map[string]*Entry // bare rules, by the tool or MCP server that they name
	toolGlobs []*Entry
	fields    []fieldRule
	patterns  map[string][]*Entry // all but the bare rules, by tool

	// Each kind of pattern is indexed when a call first needs it.
	commands, powerShell func() *commandRules
	reads, edits         func() *pathRules
	hosts                func() *literalIndex[hostRule]
}

// A fieldRule is a Tool(field:value) rule.
type fieldRule struct {
	entry *Entry
	name  string
	value wildcard
}

// newList prepares the rules of one list for matching.
func (c *Checker) newList(entries []*Entry) *ruleList {
	list := &ruleList{entries: entries, tools: map[string]*Entry{}, patterns: map[string][]*Entry{}}
	for _, entry := range entries {
		list.add(entry)
	}
	list.commands = indexOnDemand(list.patterns["Bash"], (*commandRules).addBash)
	list.powerShell = indexOnDemand(list.patterns["PowerShell"], (*commandRules).addPowerShell)
	list.reads = indexOnDemand(list.patterns["Read"], c.addPath)
	list.edits = indexOnDemand(list.patterns["Edit"], c.addPath)
	list.hosts = indexOnDemand(list.patterns["WebFetch"], addHost)
	return list
}

func indexOnDemand[T any](entries []*Entry, add func(index *T, entry *Entry)) func() *T {
	return sync.OnceValue(func() *T {
		index := new(T)
		for _, entry := range entries {
			add(index, entry)
		}
		return index
	})
}

func (list *ruleList) add(entry *Entry) {
	switch tool := CurrentName(entry.Tool); {
	case !entry.Bare():
		list.patterns[tool] = append(list.patterns[tool], entry)
		if field, ok := compileField(entry); ok {
			list.fields = append(list.fields, field)
		}
	case strings.Contains(tool, "*"):
		list.toolGlobs = append(list.toolGlobs, entry)
	case list.tools[tool] == nil || reachesFurther(entry, list.tools[tool]):
		list.tools[tool] = entry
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
	return entry.List == rule.Allow && entry.Starred() && schema.ToolNamed(entry.Tool).TakesPath()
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
	if entry.List == rule.Allow {
		return fieldRule{}, false
	}
	name, value, ok := strings.Cut(entry.Content(), ":")
	isFieldName := ok && name != "" && !strings.ContainsAny(name, " /*")
	if !isFieldName || name == MainField(entry.Tool) {
		return fieldRule{}, false
	}
	return fieldRule{entry, name, parseWildcard(value)}, true
}

// NamesTool reports whether the name in a rule stands for a tool.
func NamesTool(name, tool string) bool {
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
		if NamesTool(entry.Tool, call.Tool) {
			return entry
		}
	}
	for _, field := range list.fields {
		value, ok := call.Input.Lookup(field.name)
		if ok && NamesTool(field.entry.Tool, call.Tool) && field.value.matches(value) {
			return field.entry
		}
	}
	return nil
}

// allowing returns a copy of the list with more exact rules.
func (list ruleList) allowing(tool string, commands []string) *ruleList {
	ruleTool := schema.ToolNamed(tool).RuleTool()
	index := &list.commands
	if tool == "PowerShell" {
		index = &list.powerShell
	}
	rules := *(*index)()
	exact := make(map[string]*Entry, len(rules.exact)+len(commands))
	maps.Copy(exact, rules.exact)
	for _, text := range commands {
		exactly := rule.Rule{Text: rule.For(ruleTool, text), List: rule.Allow, Tool: ruleTool, Specifier: text}
		if tool == "PowerShell" {
			text = foldCommand(text)
		}
		exact[text] = &Entry{Rule: exactly}
	}
	rules.exact = exact
	*index = func() *commandRules { return &rules }
	return &list
}

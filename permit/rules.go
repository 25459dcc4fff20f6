package permit

import (
	"strings"

	"ccdial/config/rule"
)

// An Entry is a rule and the place where it is written.
type Entry struct {
	Rule
	File string
	Line int
	Base string // the folder that a pattern /p starts from; empty for the start directory
}

// A ruleList holds the rules of one list, sorted by what they are compared with.
type ruleList struct {
	tools     map[string]*Entry // bare rules, by the tool or MCP server that they name
	toolGlobs []*Entry
	fields    []fieldRule

	commands     commandRules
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

func (c *Checker) add(entry *Entry) {
	list, tool := &c.lists[entry.List], CurrentName(entry.Tool)
	switch {
	case c.session.Mode == Auto && SetAside(entry):
		return
	case entry.Bare() && strings.Contains(tool, "*"):
		list.toolGlobs = append(list.toolGlobs, entry)
		return
	case entry.Bare():
		if list.tools == nil {
			list.tools = map[string]*Entry{}
		}
		if list.tools[tool] == nil {
			list.tools[tool] = entry
		}
		return
	}
	if field, ok := compileField(entry); ok {
		list.fields = append(list.fields, field)
	}
	switch tool {
	case "Bash":
		list.commands.add(entry)
	case "Read":
		rule := compilePath(entry)
		list.reads.add(rule, c.folderOf(rule))
	case "Edit":
		rule := compilePath(entry)
		list.edits.add(rule, c.folderOf(rule))
	case "WebFetch":
		rule := compileHost(entry)
		list.hosts.add(rule.literals(), rule)
	case "Agent":
		list.agents = append(list.agents, entry)
	case "Skill":
		list.skills = append(list.skills, entry)
	}
}

// SetAside reports whether auto mode ignores a rule, as one that lets any code run.
func SetAside(entry *Entry) bool {
	if entry.List != Allow || entry.Tool != "Bash" {
		return false
	}
	for runner := range strings.SplitSeq(codeRunners, ",") {
		rest, ok := strings.CutPrefix(entry.Specifier, runner)
		anyAfterFlag := strings.HasPrefix(rest, " -") && strings.HasSuffix(rest, "*")
		if ok && (rest == "" || listed(":* *", strings.TrimSpace(rest)) || anyAfterFlag) {
			return true
		}
	}
	return entry.Bare()
}

const codeRunners = "python,python2,python3,node,deno,tsx,ruby,perl,php,lua,npx,bunx,npm run,yarn run,pnpm run,bun run," +
	"bash,sh,zsh,fish,ssh,eval,exec,env,xargs,sudo"

func (c *Checker) folderOf(rule pathRule) string {
	return [...]string{atStart: c.start, atBase: slashed(rule.entry.Base), atHome: c.home, atRoot: "/"}[rule.anchor]
}

func compileField(entry *Entry) (fieldRule, bool) {
	name, value, ok := strings.Cut(entry.Content(), ":")
	if !ok || entry.List == Allow || name == "" || strings.ContainsAny(name, " /*") || name == MainField(entry.Tool) {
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
		if value, ok := call.Input[field.name]; ok && namesTool(field.entry.Tool, call.Tool) && field.value.matches(value) {
			return field.entry
		}
	}
	return nil
}

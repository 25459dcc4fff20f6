package lint

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/permit"
)

// Rule returns what is wrong with an entry of a permission list, or nil.
// A Repair that it proposes has no certain flaw of its own.
func Rule(text string, list permit.List, folders *Folders) *Flaw {
	return settled(text, func(text string) *Flaw { return judgeRule(text, list, folders) }, 3)
}

// settled judges text, and then the repair, since one slip can hide another.
func settled(text string, judge func(string) *Flaw, tries int) *Flaw {
	f := judge(text)
	if f == nil || f.Repair == nil {
		return f
	}
	var repair []string
	for _, proposed := range f.Repair {
		next := &Flaw{Advice: "rewrite it"}
		if tries > 0 {
			next = settled(proposed, judge, tries-1)
		}
		switch {
		case next == nil || next.Doubt:
			repair = append(repair, proposed)
		case next.Repair == nil:
			return &Flaw{Problem: f.Problem, Advice: next.Advice, Doubt: f.Doubt}
		default:
			repair = append(repair, next.Repair...)
		}
	}
	f.Repair = slices.Compact(repair)
	return f
}

// IsRemark reports whether an entry of a list is a comment and was never meant as a rule.
func IsRemark(text string) bool {
	for _, mark := range []string{"#", "// ", "/* ", "--", "==", "_", "─", "━"} {
		if strings.HasPrefix(text, mark) {
			return true
		}
	}
	return false
}

func judgeRule(text string, list permit.List, folders *Folders) *Flaw {
	if several := splitRules(text); several != nil {
		return repairable("one entry holds one rule, so none of these is read", several...)
	}
	rule, err := permit.Parse(text, list)
	if err != nil {
		return malformed(text, err.Error())
	}
	if !isTool(rule.Tool) {
		return judgeName(rule)
	}
	if rule.Bare() {
		return nil
	}
	if field, value, ok := strings.Cut(rule.Specifier, ":"); ok && len(field) > 1 && isName(field, "_") {
		if isMainField(rule.Tool, field) && value != "*" {
			return repairable(fmt.Sprintf("%s: is taken as part of the pattern", field), call(rule.Tool, strings.TrimSpace(value)))
		}
		if list != permit.Allow && testsField(rule.Tool, field) {
			return nil
		}
	}
	return judgeSpecifier(rule, folders)
}

func isMainField(tool, field string) bool {
	switch tool {
	case "Bash", "PowerShell":
		return field == permit.MainField(tool) || field == "cmd"
	case "Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit":
		return field == permit.MainField(tool) || field == "path" || field == "file"
	}
	return false
}

// testsField reports whether Tool(field:value) can be a test of the call's input.
func testsField(tool, field string) bool {
	switch tool {
	case "Bash", "PowerShell":
		return slices.Contains([]string{"timeout", "description", "run_in_background", "dangerouslyDisableSandbox"}, field)
	case "WebFetch", "WebSearch":
		return field != "domain"
	}
	return true
}

func judgeSpecifier(rule permit.Rule, folders *Folders) *Flaw {
	switch rule.Tool {
	case "Bash":
		return judgeCommand(rule)
	case "Read", "Edit":
		return judgePath(rule, folders)
	case "Write", "NotebookEdit":
		return repairable("changes to files are checked against Edit rules only", call("Edit", rule.Specifier))
	case "Glob", "Grep":
		return repairable("searches are checked against Read rules only", call("Read", rule.Specifier))
	case "WebFetch":
		return judgeDomain(rule.Specifier)
	case "WebSearch", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode":
		return flaw(rule.Tool+" takes no pattern", "write "+rule.Tool+" alone, which covers every call")
	case "Agent", "Task", "Skill":
		if rule.List == permit.Ask {
			return flaw("an ask rule cannot single out one agent or skill",
				"move it to deny, or ask for all with "+rule.Tool+" alone")
		}
		if rule.Tool != "Skill" && (rule.Specifier == "explore" || rule.Specifier == "plan") {
			name := strings.ToUpper(rule.Specifier[:1]) + rule.Specifier[1:]
			f := repairable("the built-in agent is called "+name, call(rule.Tool, name))
			f.Doubt = folders.Exists(folders.Claude, "agents") || folders.Exists(folders.Start, ".claude/agents")
			return f
		}
	}
	return nil
}

// splitRules takes apart "Read, Edit" and "Bash(a) | Bash(b)". It returns nil for one rule.
func splitRules(text string) []string {
	var rules []string
	for rest := text; rest != ""; {
		name, after := leadingName(rest)
		if _, old := retired(name); !isTool(name) && !old && !strings.HasPrefix(name, "mcp__") {
			return nil
		}
		if strings.HasPrefix(after, "(") {
			after = after[strings.IndexByte(after, ')')+1:]
		}
		if after == "" && rules == nil {
			return nil
		}
		rules = append(rules, rest[:len(rest)-len(after)])
		if rest = strings.TrimLeft(after, ",|; "); rest == after && rest != "" {
			return nil
		}
	}
	// In Edit|Write(*.ts) the pattern is meant for both.
	if len(rules) < 2 || !strings.Contains(rules[0], "(") && strings.Contains(text, "(") && !strings.Contains(text, ",") {
		return nil
	}
	return rules
}

// malformed explains a rule that Claude Code skips when it loads the file.
func malformed(text, cause string) *Flaw {
	trimmed := strings.TrimSpace(text)
	tool, specifier, _ := strings.Cut(trimmed, "(")
	specifier, closed := strings.CutSuffix(specifier, ")")
	switch {
	case trimmed == "":
		return flaw(cause, "delete it")
	case trimmed != text:
		return repairable(cause, trimmed)
	case text == "*" || text == "**" || text == "*(*)":
		return flaw("an allow rule cannot be a bare *", "name each tool, or choose a permission mode that asks less")
	case strings.HasPrefix(tool, "mcp__"):
		return judgeMCP(tool, specifier, cause)
	case !isTool(tool):
		return misnamed(text, cause)
	case !strings.Contains(text, ")"):
		return repairable(cause, text+")")
	case strings.HasSuffix(text, "):*"):
		return repairable(cause, strings.TrimSuffix(text, "):*")+":*)")
	case strings.HasSuffix(strings.TrimRight(text, ",;. "), ")") && !closed:
		return repairable(cause, strings.TrimRight(text, ",;. "))
	case !closed:
		return flaw(cause, "end the rule at its )")
	case specifier == "" || specifier == ":*":
		return repairable(cause, tool)
	case tool == "WebFetch":
		return misaddressed(specifier, cause)
	case tool == "WebSearch":
		return flaw(cause, "write WebSearch alone, which covers every search")
	case strings.HasSuffix(specifier, "*:*"):
		return repairable(cause, call(tool, strings.TrimSuffix(specifier, ":*")))
	case strings.Contains(specifier, ":*"):
		return flaw(cause, "write the path alone for a file, or path/** for a folder")
	}
	return flaw(cause, "write it as Tool or Tool(pattern)")
}

// judgeName judges a rule that loads, and whose tool is not a built-in one.
func judgeName(rule permit.Rule) *Flaw {
	successor, old := retired(rule.Tool)
	switch {
	case strings.HasPrefix(rule.Tool, "mcp__"):
		if isName(rule.Tool[len("mcp__"):], "_-*") && !strings.HasSuffix(rule.Tool, "__") {
			return nil
		}
		return judgeMCP(rule.Tool, "", "the name of an MCP tool has only letters, digits, _ and -")
	case old && (rule.Bare() || successor == ""):
		f := doubt("Claude Code no longer has the tool "+rule.Tool, "delete it")
		if f.Successor = successor; successor != "" {
			f.Advice += "; " + successor + " does its work now"
		}
		return f
	case old:
		specifier := rule.Specifier
		if successor == "Skill" {
			specifier = strings.TrimPrefix(specifier, "/")
		}
		return repairable(fmt.Sprintf("%s is retired, and only %s rules are consulted", rule.Tool, successor),
			call(successor, specifier))
	case strings.Contains(rule.Tool, "*") && isName(rule.Tool, "_-*"):
		prefix, _, _ := strings.Cut(rule.Tool, "*")
		begins := func(tool string) bool { return strings.HasPrefix(tool, prefix) }
		if begins("mcp__") || slices.ContainsFunc(tools, begins) {
			return nil
		}
	case strings.HasPrefix(rule.Tool, "self_hosted_runner_"):
		return nil
	}
	return misnamed(rule.Text, noSuchTool(rule.Tool))
}

// misnamed looks for the rule that text, which does not begin with Tool or Tool(, was meant to be.
func misnamed(text, problem string) *Flaw {
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return repairable("a blank beside the rule is taken as part of the tool's name", trimmed)
	}
	name, rest := leadingName(text)
	lower := strings.ToLower(name)
	inside, called := strings.CutSuffix(strings.TrimPrefix(strings.TrimLeft(rest, " :"), "("), ")")
	switch tool := meantTool(name); {
	case lower == "mcp" || strings.HasPrefix(lower, "mcp_"):
		return misspeltMCP(text)
	case isProgram(name) && (rest == "" || rest[0] == ' ' || rest == ":*"), isProgram(lower) && strings.HasPrefix(rest, " "):
		return repairable("a command has to stand inside Bash( )", call("Bash", lower+rest))
	case isProgram(lower) && called:
		return flaw(problem, "write it as "+call("Bash", lower+" "+inside))
	case tool != "" && (rest == "" || rest[0] == '('):
		return repairable(problem, tool+rest)
	case tool == name && (rest == "*" || rest == ".*" || called || strings.ContainsAny(rest[:1], ":[")):
		return repairable("a rule is written Tool or Tool(pattern), with nothing between",
			call(tool, strings.Trim(strings.TrimPrefix(inside, ".*"), "[] ")))
	case tool == name && rest[0] == ' ':
		return flaw("a pattern has to stand in parentheses", "write it as "+call(tool, inside))
	case strings.ContainsAny(text, "./") && !strings.ContainsAny(text, " ("):
		return flaw("a path or host has to stand inside a tool's name",
			fmt.Sprintf("write Read(%s), Edit(%[1]s) or WebFetch(domain:…)", text))
	case strings.Contains(text, " ") && !called && name == lower:
		return flaw("a command has to stand inside Bash( )", "write it as "+call("Bash", text))
	}
	return flaw(problem, "use Bash(command), Read(path), Edit(path), WebFetch(domain:host) or mcp__server__tool")
}

// misspeltMCP deals with Mcp(server), mcp:server:tool, mcp_server_tool and the like.
func misspeltMCP(text string) *Flaw {
	const problem = "a rule for an MCP server is written mcp__server or mcp__server__tool"
	rest := strings.TrimSuffix(strings.TrimLeft(text[len("mcp"):], "(:./_ "), ")")
	parts := strings.FieldsFunc(rest, func(c rune) bool { return c == ':' || c == '/' })
	singleUnderscores := strings.HasPrefix(text[len("mcp"):], "_") && !strings.Contains(text, "__")
	if len(parts) == 0 || len(parts) > 2 || parts[0] == "*" || singleUnderscores {
		return flaw(problem, "write it so, with two underscores each time")
	}
	return repairable(problem, "mcp__"+strings.Join(parts, "__"))
}

// judgeMCP explains a faulty rule that begins with mcp__.
func judgeMCP(name, specifier, problem string) *Flaw {
	stem := name
	for _, everything := range []string{"__.*", ".*", ":*", "/*", "__"} {
		stem = strings.TrimSuffix(stem, everything)
	}
	switch {
	case stem == "mcp" || strings.Contains(stem, "*"):
		return flaw(problem, "name each server, as in mcp__github")
	case specifier != "" && specifier != "*":
		return flaw(problem, "write "+stem+" for all its calls, or mcp__server__tool for one tool")
	case isName(stem, "_-"):
		return repairable(problem, stem)
	}
	return flaw(problem, "write mcp__server__tool, with _ for each other sign in the server's name")
}

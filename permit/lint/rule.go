package lint

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/permit"
)

// Rule returns what is wrong with one entry of a permission list, or nil.
// A Repair that it proposes has no certain flaw of its own.
func (l *Linter) Rule(text string, list rule.List) *Flaw {
	judge := func(text string) *Flaw { return l.judgeRule(text, list) }
	return judgeWithRepairs(text, judge, maxHiddenSlips)
}

// Rules is [Linter.Rule] for each entry of a list, and also judges each by its place there.
func (l *Linter) Rules(texts []string, list rule.List) []*Flaw {
	flaws := make([]*Flaw, len(texts))
	hasPattern := map[string]bool{} // by tool, among the earlier entries
	patterns := map[[2]string]int{} // where each of those stands
	for i, text := range texts {
		flaws[i] = l.Rule(text, list)
		if flaws[i] != nil {
			continue
		}
		r, _ := rule.Parse(text, list)
		switch tool := l.catalogue.Tool(r.Tool); {
		case tool.TakesPath() && strings.HasPrefix(r.Specifier, "!") && !hasPattern[r.Tool]:
			flaws[i] = flaw("! only exempts a file from an earlier "+r.Tool+
				" pattern in the same list, and there is none",
				"put it after the pattern that it makes an exception to")
		case tool.TakesPath() && strings.HasPrefix(r.Specifier, "!"):
			if at, isThere := patterns[samePath(r.Tool, r.Specifier[1:])]; isThere {
				flaws[at] = flaw("the later "+text+" exempts all that it names", "delete one of the two")
			}
		case takesCommandRules(tool) && list == rule.Allow && allowsAnyCommand(r.Specifier):
			flaws[i] = doubt("this lets any command run without a prompt",
				"allow the commands that you use, one by one")
		case r.Tool == "Bash":
			flaws[i] = startWarning(r)
		case !r.Bare():
			hasPattern[r.Tool] = true
			if !strings.HasPrefix(r.Specifier, "/") && !strings.HasPrefix(r.Specifier, "~") { // no ! reaches those
				patterns[samePath(r.Tool, r.Specifier)] = i
			}
		}
	}
	return flaws
}

// samePath is the same for Read(.env) and Read(./.env).
func samePath(tool, pattern string) [2]string {
	return [2]string{tool, strings.TrimPrefix(pattern, "./")}
}

// takesCommandRules holds for the tools whose rules are patterns of shell commands.
func takesCommandRules(tool schema.Tool) bool {
	return tool.RunsLine() && tool.RuleTool() == tool.Name
}

func allowsAnyCommand(specifier string) bool {
	start := strings.TrimRight(specifier, ":* ")
	return start == "" || (runsAnyCommand(start) && strings.HasSuffix(specifier, "*"))
}

// IsRemark reports whether an entry of a list is a comment and was never meant as a rule.
func IsRemark(text string) bool {
	marks := []string{"#", "// ", "/* ", "--", "==", "_", "─", "━"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
}

func (l *Linter) judgeRule(text string, list rule.List) *Flaw {
	if several := l.splitRules(text); several != nil {
		return repairable("one entry holds one rule, so none of these is read", several...)
	}
	r, err := rule.Parse(text, list)
	if err != nil {
		return l.malformed(text, err.Error())
	}
	tool := l.catalogue.Tool(r.Tool)
	if !tool.Exists() {
		return l.judgeName(r)
	}
	if r.Bare() {
		return nil
	}
	// Tool(field:value) tests a field of the call's input. One letter is a drive.
	if field, value, ok := strings.Cut(r.Specifier, ":"); ok && len(field) > 1 && ascii.IsName(field, "_") {
		if namesSubject(tool, field) && value != "*" {
			return repairable(field+": is taken as part of the pattern",
				ruleFor(r.Tool, strings.TrimSpace(value)))
		}
		if list != rule.Allow && mayTestField(tool, field) {
			return nil
		}
	}
	return l.judgeSpecifier(r, tool)
}

// namesSubject finds Bash(command:ls) and Read(path:.env), where the pattern alone belongs.
func namesSubject(tool schema.Tool, field string) bool {
	switch {
	case tool.Subject == "command":
		return field == tool.Subject || field == "cmd"
	case tool.TakesPath():
		return field == tool.Subject || field == "path" || field == "file"
	}
	return false
}

// mayTestField tells Bash(timeout:*) from Bash(make:*), and from WebFetch(domain:x).
func mayTestField(tool schema.Tool, field string) bool {
	if tool.Subject == "command" {
		return slices.Contains(tool.Options, field)
	}
	return field != "domain"
}

func (l *Linter) judgeSpecifier(r rule.Rule, tool schema.Tool) *Flaw {
	switch {
	case tool.TakesNoPattern:
		return flaw(r.Tool+" takes no pattern", "write "+r.Tool+" alone, which covers every call")
	case takesCommandRules(tool):
		return judgeCommand(r)
	case tool.TakesPath() && tool.RuleTool() == tool.Name:
		return l.judgePath(r)
	case tool.Kind == schema.EditsFiles:
		return repairable("changes to files are checked against Edit rules only",
			ruleFor(tool.RuleTool(), r.Specifier))
	case tool.Kind == schema.ReadsFiles:
		return repairable("searches are checked against Read rules only",
			ruleFor(tool.RuleTool(), r.Specifier))
	case tool.Kind == schema.FetchesURL:
		return judgeDomain(r.Specifier)
	case tool.Kind != schema.StartsAgent && tool.Kind != schema.RunsSkill:
		return nil
	case r.List == rule.Ask:
		return flaw("an ask rule cannot single out one agent or skill",
			"move it to deny, or ask for all with "+r.Tool+" alone")
	}
	for _, name := range tool.BuiltIn {
		if r.Specifier == strings.ToLower(name) && r.Specifier != name {
			f := repairable("the built-in agent is called "+name, ruleFor(r.Tool, name))
			f.Doubt = l.exists(l.claude, "agents") || l.exists(l.start, ".claude/agents")
			return f
		}
	}
	return nil
}

// splitRules takes apart "Read, Edit" and "Bash(a) | Bash(b)". It returns nil for one rule.
func (l *Linter) splitRules(text string) []string {
	var rules []string
	for rest := text; rest != ""; {
		name, after := leadingName(rest)
		if strings.HasPrefix(after, "(") {
			after = after[strings.IndexByte(after, ')')+1:]
		}
		if after == "" && rules == nil {
			return nil
		}
		if l.catalogue.Tool(name).Name == "" && !strings.HasPrefix(name, "mcp__") {
			return nil
		}
		rules = append(rules, strings.TrimSuffix(rest, after))
		rest = strings.TrimLeft(after, ",|; ")
		if rest == after && rest != "" {
			return nil // no separator follows the rule
		}
	}
	if len(rules) < 2 {
		return nil
	}
	// In Edit|Write(*.ts) the pattern is meant for both.
	sharesPattern := !strings.Contains(rules[0], "(") && strings.Contains(text, "(")
	if sharesPattern && !strings.Contains(text, ",") {
		return nil
	}
	return rules
}

// malformed explains a rule that Claude Code skips when it loads the file.
func (l *Linter) malformed(text, cause string) *Flaw {
	trimmed := strings.TrimSpace(text)
	name, specifier, _ := strings.Cut(trimmed, "(")
	specifier, closed := strings.CutSuffix(specifier, ")")
	unpunctuated := strings.TrimRight(text, ",;. ")
	switch tool := l.catalogue.Tool(name); {
	case trimmed == "":
		return flaw(cause, "delete it")
	case trimmed != text:
		return repairable(cause, trimmed)
	case text == "*" || text == "**" || text == "*(*)":
		return flaw("an allow rule cannot be a bare *",
			"name each tool, or choose a permission mode that asks less")
	case strings.HasPrefix(name, "mcp__"):
		return judgeMCP(name, specifier, cause)
	case !tool.Exists():
		return l.misnamed(text, cause)
	case closed && tool.TakesPath() && permit.IsWindowsPattern(specifier) && strings.Contains(specifier, `\`):
		// In C:\dir\ and C:\app\(admin), the backslash escapes the parenthesis.
		return repairable(cause, ruleFor(name, withSlashes(specifier)))
	case !strings.Contains(text, ")"): // Bash(make *
		return repairable(cause, text+")")
	case strings.HasSuffix(text, "):*"): // Bash(make):*
		return repairable(cause, strings.TrimSuffix(text, "):*")+":*)")
	case !closed && strings.HasSuffix(unpunctuated, ")"): // Bash(make),
		return repairable(cause, unpunctuated)
	case !closed:
		return flaw(cause, "end the rule at its )")
	case specifier == "" || specifier == ":*":
		return repairable(cause, name)
	case tool.Kind == schema.FetchesURL:
		return misaddressed(specifier, cause)
	case tool.TakesNoPattern:
		return flaw(cause, "write "+name+" alone, which covers every call")
	case strings.HasSuffix(specifier, "*:*"): // Read(src/**:*)
		return repairable(cause, ruleFor(name, strings.TrimSuffix(specifier, ":*")))
	case strings.Contains(specifier, ":*"):
		return flaw(cause, "write the path alone for a file, or path/** for a folder")
	}
	return flaw(cause, "write it as Tool or Tool(pattern)")
}

// judgeName judges a rule that loads, and whose tool is not a built-in one.
func (l *Linter) judgeName(r rule.Rule) *Flaw {
	if rest, isMCP := strings.CutPrefix(r.Tool, "mcp__"); isMCP {
		if ascii.IsName(rest, "_-*") && !strings.HasSuffix(r.Tool, "__") {
			return nil
		}
		return judgeMCP(r.Tool, "", "the name of an MCP tool has only letters, digits, _ and -")
	}
	if tool := l.catalogue.Tool(r.Tool); tool.Retired {
		return l.judgeRetired(r, tool.Successor)
	}
	// The runner's tools exist only on its machines, under names that vary.
	if l.fitsSomeTool(r.Tool) || strings.HasPrefix(r.Tool, "self_hosted_runner_") {
		return nil
	}
	return l.misnamed(r.Text, noSuchTool(r.Tool))
}

func noSuchTool(name string) string { return fmt.Sprintf("no tool is called %q", name) }

// fitsSomeTool holds for a name with a wildcard, such as Web* or m*, that may stand for a tool.
func (l *Linter) fitsSomeTool(pattern string) bool {
	start, _, isWild := strings.Cut(pattern, "*")
	if !isWild || !ascii.IsName(pattern, "_-*") {
		return false
	}
	names := append(l.catalogue.ToolNames(), "mcp__")
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, start) })
}

func (l *Linter) judgeRetired(r rule.Rule, successor string) *Flaw {
	if r.Bare() || successor == "" {
		f := doubt("Claude Code no longer has the tool "+r.Tool, "delete it")
		f.Successor = successor
		if successor != "" {
			f.Advice += "; " + successor + " does its work now"
		}
		return f
	}
	specifier := r.Specifier
	if l.catalogue.Tool(successor).Kind == schema.RunsSkill {
		specifier = strings.TrimPrefix(specifier, "/") // SlashCommand(/review)
	}
	return repairable(fmt.Sprintf("%s is retired, and only %s rules are consulted", r.Tool, successor),
		ruleFor(successor, specifier))
}

// misnamed looks for the rule that was meant by text that does not begin with Tool or Tool(.
func (l *Linter) misnamed(text, problem string) *Flaw {
	const outsideBash = "a command has to stand inside Bash( )"
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return repairable("a blank beside the rule is taken as part of the tool's name", trimmed)
	}
	name, rest := leadingName(text)
	lower := strings.ToLower(name)
	inside := strings.TrimPrefix(strings.TrimLeft(rest, " :"), "(")
	inside, inBrackets := strings.CutSuffix(inside, ")")
	meant := l.catalogue.MeantTool(name)
	isTool := name != "" && meant == name
	switch {
	case lower == "mcp" || strings.HasPrefix(lower, "mcp_"):
		return misspeltMCP(text)
	case isProgram(name) && (rest == "" || rest == ":*"), // git:*
		isProgram(lower) && strings.HasPrefix(rest, " "): // Git status
		return repairable(outsideBash, bash(lower+rest))
	case isProgram(lower) && inBrackets: // Git(status)
		return flaw(problem, "write it as "+bash(lower+" "+inside))
	case meant != "" && (rest == "" || rest[0] == '('): // Shell(rm *)
		return repairable(problem, meant+rest)
	case isTool && (rest == "*" || rest == ".*" || inBrackets || strings.ContainsAny(rest[:1], ":[")):
		// Bash*, Bash (rm *), Bash:rm *
		specifier := strings.Trim(strings.TrimPrefix(inside, ".*"), "[] ")
		return repairable("a rule is written Tool or Tool(pattern), with nothing between",
			ruleFor(name, specifier))
	case isTool && rest[0] == ' ': // Bash rm
		return flaw("a pattern has to stand in parentheses", "write it as "+ruleFor(name, inside))
	case strings.ContainsAny(text, "./") && !strings.ContainsAny(text, " ("): // .env
		return flaw("a path or host has to stand inside a tool's name",
			fmt.Sprintf("write Read(%s), Edit(%[1]s) or WebFetch(domain:…)", text))
	case strings.Contains(text, " ") && !inBrackets && name == lower: // psql -h db
		return flaw(outsideBash, "write it as "+bash(text))
	}
	return flaw(problem,
		"use Bash(command), Read(path), Edit(path), WebFetch(domain:host) or mcp__server__tool")
}

// misspeltMCP deals with Mcp(server), mcp:server:tool, mcp_server_tool and the like.
func misspeltMCP(text string) *Flaw {
	const problem = "a rule for an MCP server is written mcp__server or mcp__server__tool"
	rest := text[len("mcp"):]
	parts := splitAtAny(strings.TrimSuffix(strings.TrimLeft(rest, "(:./_ "), ")"), ":/")
	// With single underscores, there is no telling where the server's name ends.
	isAmbiguous := strings.HasPrefix(rest, "_") && !strings.Contains(rest, "__")
	if len(parts) == 0 || len(parts) > 2 || parts[0] == "*" || isAmbiguous {
		return flaw(problem, "write it so, with two underscores each time")
	}
	return repairable(problem, "mcp__"+strings.Join(parts, "__"))
}

// judgeMCP explains a faulty rule that begins with mcp__.
func judgeMCP(name, specifier, problem string) *Flaw {
	stem := name
	for _, everyTool := range []string{"__.*", ".*", ":*", "/*", "__"} {
		stem = strings.TrimSuffix(stem, everyTool)
	}
	switch {
	case stem == "mcp" || strings.Contains(stem, "*"):
		return flaw(problem, "name each server, as in mcp__github")
	case specifier != "" && specifier != "*":
		return flaw(problem, "write "+stem+" for all its calls, or mcp__server__tool for one tool")
	case ascii.IsName(stem, "_-"):
		return repairable(problem, stem)
	}
	return flaw(problem, "write mcp__server__tool, with _ for each other sign in the server's name")
}

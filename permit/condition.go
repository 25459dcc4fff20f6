package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/shell"
)

// MeetsCondition reports whether a call matches the "if" of a hook. That is one rule, which
// names the call's own tool: Edit(…) misses a Write, and mcp__db a tool of that server.
func (c *Checker) MeetsCondition(condition string, call Call) bool {
	parsed, err := rule.Parse(strings.TrimSuffix(condition, "()"), rule.Deny)
	if err != nil || CurrentName(parsed.Tool) != CurrentName(call.Tool) {
		return false
	}
	if parsed.Bare() {
		return true
	}
	parsed.List = rule.Allow // so that a folder in a path is the one in the start directory
	entry := &Entry{Rule: parsed}
	switch tool := c.session.Catalogue.Tool(call.Tool); {
	case tool.Kind == schema.RunsCommand:
		return c.lineMeets(compileCommand(entry), call.Subject())
	case tool.Kind == schema.RunsPowerShell:
		return powerShellMeets(entry, call.Subject())
	case tool.TakesPath():
		var rules pathRules
		c.addPath(&rules, entry)
		path := c.absolute(call.Subject(), c.start)
		// *.ts and **/src/* reach outside the start directory too.
		fitsAnywhere := strings.HasPrefix(parsed.Specifier, "*") && MatchWildcard(parsed.Specifier, path)
		return fitsAnywhere || rules.matchAny(c.aliases(path)) != nil
	}
	return false
}

// lineMeets tries a rule on each command of a line. Where Claude Code cannot tell what would
// run, the hook runs.
func (c *Checker) lineMeets(r *commandRule, text string) bool {
	line := ParseLine(text)
	// With $X or $(…) it still knows the names of the programs, and with {a,b} not even those.
	knowsPrograms := !line.Malformed && slices.ContainsFunc(line.Commands, hasExpansion)
	if line.Opaque != "" && !(knowsPrograms && r.namesProgramOnly()) {
		return true
	}
	return slices.ContainsFunc(line.Commands, func(command shell.Command) bool {
		if len(command.Words) > 0 && command.Words[0].Dynamic {
			return true
		}
		return slices.ContainsFunc(c.conditionForms(command), r.matches)
	})
}

func hasExpansion(command shell.Command) bool {
	return slices.ContainsFunc(command.Words, func(word shell.Word) bool { return word.Dynamic })
}

// namesProgramOnly holds for "git *", "git:*" and "git*".
func (r *commandRule) namesProgramOnly() bool {
	endsInOnlyStar := r.kind == commandPrefix || (len(r.pattern) == 2 && r.pattern[1] == "")
	return endsInOnlyStar && !strings.Contains(r.head, " ")
}

// conditionForms returns the spellings that a deny rule sees, less git for /usr/bin/git.
func (c *Checker) conditionForms(command shell.Command) []string {
	var forms []string
	words := shell.Values(command.Words)
	for _, form := range DenyForms(command, c.home) {
		form = Squeeze(form)
		program, _, _ := strings.Cut(form, " ")
		isItsPath := func(word string) bool { return strings.HasSuffix(word, "/"+program) }
		if slices.Contains(words, program) || !slices.ContainsFunc(words, isItsPath) {
			forms = append(forms, form, strings.TrimPrefix(form, "xargs "))
		}
	}
	return forms
}

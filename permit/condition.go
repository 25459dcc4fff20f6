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
	parsed, err := rule.Parse(condition, Deny)
	if err != nil || CurrentName(parsed.Tool) != CurrentName(call.Tool) {
		return false
	}
	if parsed.Bare() {
		return true
	}
	parsed.List = Allow // so that a folder in a path is the one in the start directory
	entry := &Entry{Rule: parsed}
	switch tool := c.session.Catalogue.Tool(call.Tool); {
	case tool.Kind == schema.RunsCommand:
		return c.lineMeets(compileCommand(entry), call.Subject())
	case tool.TakesPath():
		var rules pathRules
		c.addPath(&rules, entry)
		return rules.matchAny(c.aliases(c.absolute(call.Subject(), c.start))) != nil
	}
	return false
}

// lineMeets tries a rule on each command of a line. Where Claude Code cannot tell what would
// run, the hook runs.
func (c *Checker) lineMeets(r *commandRule, text string) bool {
	line := ParseLine(text)
	program, arguments, _ := strings.Cut(strings.TrimSpace(r.head), " ")
	looksAtArguments := arguments != "" || program == "" || r.kind != commandPrefix
	if line.Malformed || (line.Opaque != "" && looksAtArguments) {
		return true
	}
	return slices.ContainsFunc(line.Commands, func(command shell.Command) bool {
		if len(command.Words) > 0 && command.Words[0].Dynamic {
			return true
		}
		return slices.ContainsFunc(DenyForms(command, c.home), func(form string) bool {
			form = Squeeze(form)
			return r.matches(form) || r.matches(strings.TrimPrefix(form, "xargs "))
		})
	})
}

// WouldAsk reports whether the call needs approval, although a mode or a setting may turn the
// question into a refusal. A hook's ask still opens a prompt for it.
func (v Verdict) WouldAsk() bool { return v.grade != allowed && v.grade != denied }

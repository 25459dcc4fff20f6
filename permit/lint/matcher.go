package lint

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/permit"
)

// A subject is what the matchers of an event are tried on.
type subject struct {
	noun   string
	values []string
	open   bool // there are more values than these
}

// isToolEvent reports whether the event is about one call of a tool.
func isToolEvent(event string) bool {
	return slices.Contains([]string{
		"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied",
	}, event)
}

func subjectOf(event string) subject {
	switch event {
	case "SessionStart":
		return subject{noun: "how the session began", values: []string{"startup", "resume", "clear", "compact", "fork"}}
	case "SessionEnd":
		return subject{noun: "why the session ended", values: []string{"clear", "resume", "logout", "prompt_input_exit", "other"}}
	case "Setup":
		return subject{noun: "the trigger", values: []string{"init", "maintenance"}}
	case "PreCompact", "PostCompact":
		return subject{noun: "the trigger", values: []string{"manual", "auto"}}
	case "DirectoryAdded":
		return subject{noun: "the source", values: []string{"slash_command", "register_repo_root"}}
	case "ConfigChange":
		return subject{noun: "the source", values: []string{
			"user_settings", "project_settings", "local_settings", "policy_settings", "skills",
		}}
	case "InstructionsLoaded":
		return subject{noun: "the reason", values: []string{
			"session_start", "nested_traversal", "path_glob_match", "include", "compact",
		}}
	case "Notification":
		return subject{noun: "the kind of notification", open: true, values: []string{
			"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog", "elicitation_response",
			"elicitation_complete", "agent_needs_input", "agent_completed", "worker_permission_prompt", "push_notification",
		}}
	case "StopFailure":
		return subject{noun: "the kind of error", open: true, values: []string{
			"rate_limit", "overloaded", "authentication_failed", "billing_error", "invalid_request", "model_not_found", "server_error",
			"max_output_tokens", "unknown",
		}}
	}
	if isToolEvent(event) {
		return subject{noun: "the tool's name", values: tools}
	}
	return subject{open: true}
}

// MatchesAll reports whether a matcher lets every occurrence through.
func MatchesAll(matcher string) bool {
	return slices.Contains([]string{"", "*", ".*", "^.*$", ".+"}, matcher)
}

// names splits a matcher that Claude Code reads as a list of exact names, and
// returns nil for one that it reads as a regular expression.
func names(event, matcher string) []string {
	others := "_|, -"
	if event == "StopFailure" || event == "FileChanged" {
		others = "_|"
	}
	if !isName(matcher, others) {
		return nil
	}
	list := []string{}
	for name := range strings.FieldsFuncSeq(matcher, func(c rune) bool { return c == '|' || c == ',' }) {
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, name)
		}
	}
	return list
}

// Matcher returns what is wrong with the matcher of a group under an event that takes one, or nil.
func Matcher(event, matcher string) *Flaw {
	return settled(matcher, func(matcher string) *Flaw {
		switch list := names(event, matcher); {
		case MatchesAll(matcher), event == "FileChanged":
			return nil
		case list == nil:
			return judgeExpression(event, matcher)
		case len(list) == 0, strings.EqualFold(matcher, "all"), strings.EqualFold(matcher, "any"):
			return repairable("a matcher for everything is written *", "*")
		default:
			return judgeNames(event, list)
		}
	}, 2)
}

func judgeNames(event string, list []string) *Flaw {
	s := subjectOf(event)
	var dead, slips, repaired []string
	alive := false
	for _, name := range list {
		server, tool, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
		isMCP := isToolEvent(event) && strings.HasPrefix(name, "mcp__")
		if slices.Contains(s.values, name) || isMCP && server != "" && tool != "" {
			alive, repaired = true, append(repaired, name)
			continue
		}
		meant := s.meant(event, name)
		if isMCP {
			meant = strings.TrimSuffix(name, "__") + "__.*"
		}
		if dead = append(dead, name); meant == "" || slices.Contains(list, meant) {
			repaired = append(repaired, name)
		} else {
			slips, repaired = append(slips, name), append(repaired, meant)
		}
	}
	if alive {
		// A retired name, or another agent's, does no harm beside live ones.
		slips = slices.DeleteFunc(slips, func(name string) bool { _, old := retired(name); return old })
	}
	switch {
	case len(slips) > 0 && strings.HasPrefix(slips[0], "mcp__"):
		return repairable(fmt.Sprintf("a plain name has to be the tool's whole name, and %s is only its start", slips[0]),
			anchored(repaired))
	case len(slips) > 0:
		return repairable(fmt.Sprintf("a matcher is compared with %s, which is never %q", s.noun, slips[0]),
			strings.Join(repaired, "|"))
	case alive || s.values == nil:
		return nil
	}
	f := flaw(fmt.Sprintf("a matcher is compared with %s, which is never %q", s.noun, dead[0]), s.advice(event))
	f.Doubt = s.open && !isTool(dead[0])
	return f
}

// anchored joins names and patterns so that each still has to match whole.
func anchored(alternatives []string) string {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return "^(" + strings.Join(alternatives, "|") + ")$"
}

// meant returns the value, or values, that name was written for, or "".
func (s subject) meant(event, name string) string {
	isUnknown := func(word string) bool { return !slices.Contains(s.values, word) }
	if words := strings.Fields(name); len(words) > 1 && !slices.ContainsFunc(words, isUnknown) {
		return strings.Join(words, "|")
	}
	if isToolEvent(event) {
		return meantTool(name)
	}
	if near := schema.Nearest(name, s.values); near != "" {
		return near
	}
	lower := strings.ToLower(name)
	begun := slices.DeleteFunc(slices.Clone(s.values), func(value string) bool {
		return !strings.HasPrefix(value, lower) && (s.open || !strings.HasPrefix(lower, value))
	})
	if len(begun) != 1 {
		return ""
	}
	return begun[0]
}

func (s subject) advice(event string) string {
	if isToolEvent(event) {
		return `name tools, as in Edit|Write; to test the command or the file, give the handler an "if" rule such as Edit(*.ts)`
	}
	if s.values == nil {
		return "correct it, or delete it to run the hooks every time"
	}
	return "use " + strings.Join(s.values[:min(len(s.values), 5)], ", ") + ", or no matcher"
}

// judgeExpression judges a matcher that Claude Code gives to JavaScript's RegExp.
func judgeExpression(event, matcher string) *Flaw {
	s := subjectOf(event)
	tree, err := syntax.Parse(matcher, syntax.Perl)
	if cause := invalidInJavaScript(matcher, err); cause != "" {
		if strings.Trim(matcher, "*/") == "" {
			return repairable("a matcher for everything is written *", "*")
		}
		return flaw("a matcher is a regular expression, and this one is invalid: "+cause, s.advice(event))
	}
	if err != nil || s.values == nil || len(matcher) > 1000 {
		return nil // look-ahead and the like are JavaScript's alone, and cannot be tried here
	}
	compiled := regexp.MustCompile(matcher)
	if strings.Contains(matcher, "__*__") && isToolEvent(event) {
		return repairable("in a regular expression, any text is written .* and not *", strings.ReplaceAll(matcher, "__*__", "__.*__"))
	}
	if slices.ContainsFunc(s.values, compiled.MatchString) {
		return nil
	}
	f := flaw(fmt.Sprintf("a matcher is compared with %s alone, and this one fits none", s.noun), s.advice(event))
	first, _ := leadingName(strings.TrimLeft(matcher, "^("))
	switch {
	case isToolEvent(event) && isTool(first) && !containsAny(matcher, "mcp", "__"), !canSpellName(tree):
		if rule, err := permit.Parse(matcher, permit.Deny); err == nil && isTool(rule.Tool) && isToolEvent(event) {
			f.Advice = fmt.Sprintf(`write the matcher %q, and give the handler "if": %q`, rule.Tool, matcher)
		}
		return f
	case !isToolEvent(event):
		f.Doubt = s.open
		return f
	case !containsAny(matcher, "mcp", "__") && (strings.HasPrefix(matcher, "^") || isTool(meantTool(first))):
		return f
	}
	return nil // it may fit the tool of some MCP server
}

// invalidInJavaScript gives the cause, for the errors that Go and JavaScript agree on.
func invalidInJavaScript(matcher string, err error) string {
	if containsAny(matcher, "(?i)", "(?s)", "(?m)") {
		return "JavaScript has no (?i) flags"
	}
	var invalid *syntax.Error
	if !errors.As(err, &invalid) {
		return ""
	}
	switch invalid.Code {
	case syntax.ErrMissingRepeatArgument, syntax.ErrInvalidRepeatOp:
		return "a * or + follows nothing that it could repeat"
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen:
		return "its parentheses do not pair up"
	}
	return ""
}

// canSpellName reports whether an expression can match text made of letters, digits, _ and -.
func canSpellName(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral:
		return isName(string(tree.Rune), "_-")
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, canSpellName)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !canSpellName(sub) })
	}
	return true
}

// Condition returns what is wrong with the "if" of a handler in a group with this matcher, or nil.
func Condition(event, matcher, condition string) *Flaw {
	if condition == "" {
		return nil
	}
	if !isToolEvent(event) {
		return flaw(fmt.Sprintf(`"if" is tested against a tool call, and %s has none`, event),
			"delete it, and make the test in the command")
	}
	f := settled(condition, func(text string) *Flaw { return judgeCondition(event, matcher, text) }, 3)
	if f != nil && len(f.Repair) > 1 {
		return flaw(f.Problem, "give each of them a handler of its own")
	}
	return f
}

func judgeCondition(event, matcher, text string) *Flaw {
	if several := splitRules(text); several != nil {
		return repairable(`"if" holds one rule`, several...)
	}
	rule, err := permit.Parse(text, permit.Deny)
	switch {
	case err != nil && strings.HasPrefix(text, "mcp__"), err == nil && strings.HasPrefix(rule.Tool, "mcp__"):
		return nil
	case err != nil:
		return malformed(text, err.Error())
	case strings.Contains(rule.Tool, "*") && isName(rule.Tool, "*"):
		return flaw(`"if" takes no wildcard in the tool's name`, "name the tool, or delete it")
	case !isTool(rule.Tool):
		return misnamed(text, noSuchTool(rule.Tool))
	}
	list := names(event, matcher)
	common := []string{"Bash", "Read", "Edit", "Write", "Glob", "Grep"} // no other name stands for these
	if slices.Contains(common, rule.Tool) && len(list) > 0 && !slices.Contains(list, rule.Tool) &&
		!slices.ContainsFunc(list, func(name string) bool { return !slices.Contains(common, name) }) {
		return flaw(fmt.Sprintf("the group's matcher lets no %s call through", rule.Tool), "add "+rule.Tool+" to the matcher")
	}
	if rule.Tool == "Bash" && !rule.Bare() {
		return judgeCommand(rule)
	}
	return nil
}

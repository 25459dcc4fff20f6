package lint

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
)

// Condition returns what is wrong with the "if" of a handler in a group with this matcher, or nil.
func (l *Linter) Condition(event schema.Event, matcher, condition string) *Flaw {
	if condition == "" {
		return nil
	}
	if !event.AboutCall {
		return flaw(fmt.Sprintf(`"if" is tested against a tool call, and %s has none`, event.Name),
			"delete it, and make the test in the command")
	}
	judge := func(text string) *Flaw { return l.judgeCondition(exactNames(event, matcher), text) }
	f := judgeWithRepairs(condition, judge, maxHiddenSlips)
	if f != nil && len(f.Repair) > 1 {
		return flaw(f.Problem, "give each of them a handler of its own")
	}
	return f
}

// judgeCondition takes the tools that the group's matcher names, if it is a list of names.
func (l *Linter) judgeCondition(matched []string, text string) *Flaw {
	if several := l.splitRules(text); several != nil {
		return repairable(`"if" holds one rule`, several...)
	}
	switch r, err := rule.Parse(text, rule.Deny); {
	case strings.HasPrefix(text, "mcp__"):
	case err != nil:
		return l.malformed(text, err.Error())
	case strings.Contains(r.Tool, "*") && ascii.IsName(r.Tool, "*"):
		return flaw(`"if" takes no wildcard in the tool's name`, "name the tool, or delete it")
	case !l.isTool(r.Tool):
		return l.misnamed(text, noSuchTool(r.Tool))
	case l.leavesOut(matched, r.Tool):
		return flaw("the group's matcher lets no "+r.Tool+" call through",
			"add "+r.Tool+" to the matcher")
	case takesCommandRules(l.catalogue.Tool(r.Tool)) && !r.Bare():
		return judgeCommand(r)
	case l.catalogue.Tool(r.Tool).TakesPath() && !r.Bare():
		return l.judgeConditionPath(r)
	}
	return nil
}

// judgeConditionPath judges as for a rule, but one leading slash is the project in every file.
func (l *Linter) judgeConditionPath(r rule.Rule) *Flaw {
	if rest, fromRoot := strings.CutPrefix(r.Specifier, "//"); fromRoot {
		first, _, _ := strings.Cut(rest, "/")
		if !l.exists("/", first) && l.exists(l.start, first) {
			return repairable("two leading slashes mean the root of the disk, which has no "+first,
				ruleFor(r.Tool, "/"+rest))
		}
	}
	inProject := *l
	inProject.anchor = l.start
	return inProject.judgePath(r)
}

// leavesOut reports whether the names are certainly those of other tools.
func (l *Linter) leavesOut(names []string, tool string) bool {
	isEveryday := func(name string) bool { return l.catalogue.Tool(name).Everyday }
	isSame := func(name string) bool { return l.catalogue.Tool(name).Name == l.catalogue.Tool(tool).Name }
	return len(names) > 0 && isEveryday(tool) && all(names, isEveryday) &&
		!slices.ContainsFunc(names, isSame)
}

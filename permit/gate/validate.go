package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/glob"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
)

// ValidateSetting checks the rules, if there are any, in a value that is to be saved at a path.
func ValidateSetting(path []string, value *jsonedit.Value) error {
	rules := jsonedit.NewObject().With(value, path...).Get(RulesPath()...)
	for i, saved := range rules.List() {
		if err := validate(saved); err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return nil
}

// validate says why a rule should not be saved: it cannot be read, or it can never match.
func validate(saved *jsonedit.Value) error {
	var r Rule
	if err := r.read(saved); err != nil {
		return err
	}
	if _, err := strconv.Atoi(r.Name); err == nil {
		return errors.New("a rule's name cannot be a number, which would be taken for its place")
	}
	return r.NeverMatches()
}

// NeverMatches says why a rule that can be read does not match what its writer meant, or returns nil.
func (r *Rule) NeverMatches() error {
	if err := checkToolNames(r.Tool); err != nil {
		return err
	}
	if secret.Masked(r.Pattern) {
		return fmt.Errorf("the pattern holds %s, which no call does; put a * there and make it a glob",
			secret.Placeholder)
	}
	if err := checkPath(r.Cwd, Glob); err != nil {
		return fmt.Errorf("the folder %w", err)
	}
	var fault error
	for _, tool := range r.sampleTools() {
		fault = r.checkPatternFor(tool)
		if fault == nil {
			return nil // it is enough that it can match for one of its tools
		}
	}
	return fmt.Errorf("the %s %w", r.Kind, fault)
}

// checkToolNames refuses a name that Claude Code has no tool for. A retired one
// may stand beside others, as in Edit|MultiEdit, and one with a star is not checked.
func checkToolNames(names string) error {
	for name := range strings.SplitSeq(names, "|") {
		tool := schema.ToolNamed(name)
		switch {
		case strings.Contains(name, "*"), strings.HasPrefix(strings.ToLower(name), "mcp__"):
		case tool.Exists(), schema.ToolInAnyCase(name).Exists():
		case tool.Retired && name != names:
		default:
			meant := cmp.Or(tool.Successor, schema.Newest().MeantTool(name))
			return errors.New("Claude Code has no tool " + name + schema.DidYouMean(meant))
		}
	}
	return nil
}

// checkPatternFor returns the end of a sentence that starts with "the glob".
func (r *Rule) checkPatternFor(tool string) error {
	if r.Kind == Any {
		return nil
	}
	inner, isCall := strings.CutPrefix(r.Pattern, tool+"(")
	if isCall && r.Kind != Regex && strings.HasSuffix(inner, ")") {
		return fmt.Errorf("is only what stands between the parentheses: %s", strings.TrimSuffix(inner, ")"))
	}
	switch subjectKindOf(tool) {
	case commandSubject:
		return r.checkCommand()
	case pathSubject:
		return checkPath(r.Pattern, r.Kind)
	case addressSubject:
		if r.Kind == Literal && r.Action == rule.Allow && !strings.Contains(r.Pattern, "://") {
			return errors.New("is compared with a whole URL; for a host, make it a glob")
		}
	}
	return nil
}

func (r *Rule) checkCommand() error {
	if strings.Contains(r.Pattern, "\u00a0") {
		return errors.New("has a no-break space, which is not the blank that commands have")
	}
	if r.Kind == Literal && strings.HasSuffix(r.Pattern, ":*") {
		return errors.New("takes :* as it stands; make it a glob")
	}
	if r.Kind != Glob || r.Action != rule.Allow {
		return nil
	}
	if line := shell.Parse(r.sampleTexts("x")[0]); line.Opaque == "" && len(line.Commands) > 1 {
		return errors.New("has several commands, and an allow meets each one alone; add a rule for each")
	}
	return nil
}

// checkPath finds what a shell would have expanded, and the gate does not.
func checkPath(pattern string, kind Kind) error {
	if kind == Regex {
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "^"), `\`)
	}
	first, _, isFolder := strings.Cut(pattern, "/")
	isWindowsVariable := strings.HasPrefix(first, "%") && strings.Count(first, "%") > 1
	isVariable := strings.HasPrefix(first, "$") || isWindowsVariable
	switch {
	case slices.Contains([]string{"$HOME", "${HOME}", "%USERPROFILE%"}, first):
		return fmt.Errorf("starts with %s, which is not expanded; in a glob, ~ is the home folder", first)
	case isVariable && first == strings.ToUpper(first):
		return fmt.Errorf("starts with %s, and variables are not expanded; write the path out", first)
	case kind == Regex && first == "~" && isFolder:
		return errors.New("meets whole paths, which never start with ~; make it a glob")
	case kind != Regex && len(first) > 1 && first[0] == '~' && isFolder:
		return fmt.Errorf("starts with %s, and only ~/ is expanded; write the path out", first)
	case kind == Glob && hasBraceList(pattern):
		return errors.New("has a list in braces, which is not expanded; add a rule for each")
	}
	return nil
}

// hasBraceList finds the list in *.{pem,key}.
func hasBraceList(pattern string) bool {
	_, after, _ := strings.Cut(pattern, "{")
	list, _, closed := strings.Cut(after, "}")
	return closed && strings.Contains(list, ",")
}

// caution says why the rule at an index may not do what was meant, or returns "".
func caution(rules []*Rule, index int) string {
	r := rules[index]
	earlier := liveRules(rules[:index])
	if hidden, ok := findHider(earlier, r, append(slices.Clip(earlier), r)); ok {
		return hidden.Problem()
	}
	if hidden := hiddenBy(r, liveRules(rules[index+1:])); hidden != nil {
		return hidden[0].Problem()
	}
	escaped := glob.EscapeBrackets(r.Pattern)
	switch {
	case r.Kind == Glob && escaped != "" && subjectKindOf(r.sampleTools()[0]) == pathSubject:
		return "[ ] stand for one of the letters inside; for a name in brackets, write " + escaped
	case r.Action != rule.Allow:
		return ""
	case r.takesEveryCall() && (r.namesTool("Bash") || r.namesTool(powerShellTool)):
		return "this rule allows nearly every shell command"
	case r.Kind == Any || r.Kind == Regex:
		return ""
	}

	// Try the allow on the plainest call that it describes.
	call := sample{r.sampleTools()[0], r.sampleTexts("x")[0], r.sampleFolder()}
	verdict := call.subject().judge(append(earlier, r))
	switch {
	case verdict.Decision == None:
		return verdict.Reason
	case verdict.Decision != decisionOf(rule.Allow):
		return verdict.Reason + ", comes first and will " + string(verdict.Decision) + " such calls"
	}
	return ""
}

package lint

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/internal/text"
)

const everythingIsStar = "a matcher for everything is written *"

// MatchesAll reports whether a matcher lets every occurrence through.
func MatchesAll(matcher string) bool {
	return slices.Contains([]string{"", "*", ".*", "^.*$", ".+"}, matcher)
}

// exactNames splits a matcher that Claude Code reads as a list of
// names, and returns nil for one that it reads as a regular expression.
func exactNames(event schema.Event, matcher string) []string {
	signs := "_|, -"
	if event.BarsOnly {
		signs = "_|"
	}
	if !ascii.IsName(matcher, signs) {
		return nil
	}
	return splitAtAny(matcher, "|,")
}

// A matcherJudge judges the matchers of one event.
type matcherJudge struct {
	*Linter
	event   schema.Event
	subject schema.Subject
}

// Matcher returns what is wrong with the matcher of a group under an event that takes one, or nil.
func (l *Linter) Matcher(event schema.Event, matcher string) *Flaw {
	j := matcherJudge{l, event, l.catalogue.SubjectOf(event)}
	return judgeWithRepairs(matcher, j.judge, maxHiddenSlips)
}

func (j matcherJudge) judge(matcher string) *Flaw {
	switch names := exactNames(j.event, matcher); {
	case MatchesAll(matcher), j.event.WatchesFiles:
		return nil
	case names == nil:
		return j.judgeExpression(matcher)
	case len(names) == 0, strings.EqualFold(matcher, "all"), strings.EqualFold(matcher, "any"):
		return repairable(everythingIsStar, "*")
	default:
		return j.judgeNames(names)
	}
}

func (j matcherJudge) isOnRequest(name string) bool { return j.catalogue.Tool(name).OnRequest }

func (j matcherJudge) judgeNames(names []string) *Flaw {
	someMatch := slices.ContainsFunc(names, j.isValue)
	repaired := slices.Clone(names)
	firstSlip := ""
	for i, name := range names {
		meant := j.meant(name)
		if meant == "" || slices.Contains(names, meant) {
			continue
		}
		repaired[i] = meant
		// A retired name does no harm beside one that matches.
		isHarmless := someMatch && j.catalogue.Tool(name).Retired
		if firstSlip == "" && !isHarmless {
			firstSlip = name
		}
	}
	never := func(name string) string {
		return fmt.Sprintf("a matcher is compared with %s, which is never %q", j.subject.Noun, name)
	}
	switch {
	case strings.HasPrefix(firstSlip, "mcp__"):
		return repairable("a plain name has to be the tool's whole name, and "+firstSlip+
			" is only its start", anchored(repaired))
	case firstSlip != "":
		return repairable(never(firstSlip), strings.Join(repaired, "|"))
	case j.event.AboutCall && j.platform.GOOS() == "linux" && all(names, j.isOnRequest):
		return doubt("a session searches through Bash, and has this tool only if it is started with it",
			"have the hook look at Bash calls too")
	case someMatch || j.subject.Values == nil:
		return nil
	}
	f := flaw(never(names[0]), j.advice())
	f.Doubt = j.subject.Open && !j.isTool(names[0])
	return f
}

// isValue reports whether the event's subject can be exactly name.
func (j matcherJudge) isValue(name string) bool {
	server, tool, isMCP := rule.SplitMCP(name)
	isWholeMCPName := j.event.AboutCall && isMCP && server != "" && tool != ""
	return isWholeMCPName || slices.Contains(j.subject.Values, name)
}

// anchored joins names and patterns so that each still has to match whole.
func anchored(alternatives []string) string {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return "^(" + strings.Join(alternatives, "|") + ")$"
}

// meant returns what a name that matches nothing was written for, or "".
func (j matcherJudge) meant(name string) string {
	switch words := strings.Fields(name); {
	case j.isValue(name):
		return ""
	case j.event.AboutCall && strings.HasPrefix(name, "mcp__"): // mcp__github
		return strings.TrimSuffix(name, "__") + "__.*"
	case len(words) > 1 && all(words, j.isValue): // Edit Write
		return strings.Join(words, "|")
	case j.event.AboutCall:
		return j.catalogue.MeantTool(name)
	}
	if near := schema.Nearest(name, j.subject.Values); near != "" {
		return near
	}
	// "idle" begins idle_prompt, and "automatic" begins with auto.
	lower := strings.ToLower(name)
	var related []string
	for _, value := range j.subject.Values {
		if strings.HasPrefix(value, lower) || (!j.subject.Open && strings.HasPrefix(lower, value)) {
			related = append(related, value)
		}
	}
	if len(related) != 1 {
		return ""
	}
	return related[0]
}

func (j matcherJudge) advice() string {
	const maxExamples = 5
	values := j.subject.Values
	switch {
	case j.event.AboutCall:
		return `name tools, as in Edit|Write; to test the command or the file, ` +
			`give the handler an "if" rule such as Edit(*.ts)`
	case values == nil:
		return "correct it, or delete it to run the hooks every time"
	}
	return "use " + strings.Join(values[:min(len(values), maxExamples)], ", ") + ", or no matcher"
}

// maxExpressionLength keeps a huge matcher from being compiled.
const maxExpressionLength = 1000

// judgeExpression judges a matcher that Claude Code gives to JavaScript's RegExp.
func (j matcherJudge) judgeExpression(matcher string) *Flaw {
	tree, err := syntax.Parse(matcher, syntax.Perl)
	if cause := invalidInJavaScript(matcher, err); cause != "" {
		if strings.Trim(matcher, "*/") == "" {
			return repairable(everythingIsStar, "*")
		}
		return flaw("a matcher is a regular expression, and this one is invalid: "+cause, j.advice())
	}
	if err != nil || j.subject.Values == nil || len(matcher) > maxExpressionLength {
		return nil // look-ahead and the like are JavaScript's alone, and cannot be tried here
	}
	if strings.Contains(matcher, "__*__") && j.event.AboutCall {
		return repairable("in a regular expression, any text is written .* and not *",
			strings.ReplaceAll(matcher, "__*__", "__.*__"))
	}
	if slices.ContainsFunc(j.subject.Values, regexp.MustCompile(matcher).MatchString) {
		return nil
	}

	f := flaw("a matcher is compared with "+j.subject.Noun+" alone, and this one fits none", j.advice())
	if !j.event.AboutCall {
		f.Doubt = j.subject.Open && canSpellName(tree)
		return f
	}
	if canSpellName(tree) && j.mayFitMCPTool(matcher) {
		return nil
	}
	if r, err := rule.Parse(matcher, rule.Deny); err == nil && j.isTool(r.Tool) { // Bash(git *)
		f.Advice = fmt.Sprintf(`write the matcher %q, and give the handler "if": %q`, r.Tool, matcher)
	}
	return f
}

// mayFitMCPTool reports whether an expression may be meant for the tool of some MCP server.
func (j matcherJudge) mayFitMCPTool(matcher string) bool {
	if text.ContainsAny(matcher, "mcp", "__") {
		return true
	}
	first, _ := leadingName(strings.TrimLeft(matcher, "^("))
	namesBuiltInTool := j.isTool(first) || j.catalogue.MeantTool(first) != ""
	return !strings.HasPrefix(matcher, "^") && !namesBuiltInTool
}

// invalidInJavaScript gives the cause, for the errors that Go and JavaScript agree on.
func invalidInJavaScript(matcher string, err error) string {
	if text.ContainsAny(matcher, "(?i)", "(?s)", "(?m)") {
		return "JavaScript has no (?i) flags"
	}
	invalid, ok := errors.AsType[*syntax.Error](err)
	if !ok {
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
		return ascii.IsName(string(tree.Rune), "_-")
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, canSpellName)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !canSpellName(sub) })
	}
	return true
}

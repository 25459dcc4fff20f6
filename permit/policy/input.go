package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// ParseRule reads a rule that follows its list's name, as in allow:Bash(make *).
func ParseRule(text string) (rule.Rule, error) {
	name, written, _ := strings.Cut(text, ":")
	list, ok := rule.ListNamed(name)
	if !ok {
		const example = "allow:Bash(make *)"
		return rule.Rule{}, fmt.Errorf("%s does not start with allow:, ask: or deny:, as in %s", text, example)
	}
	parsed, err := rule.Parse(strings.TrimLeft(written, " "), list)
	if err != nil {
		return rule.Rule{}, fmt.Errorf("%s would be skipped by Claude Code: %w", written, err)
	}
	return parsed, nil
}

// ExplainSkipped says how to write the first of some entries that Claude Code would skip. It returns
// nil if there is none, or if the path is not that of a list of rules.
func ExplainSkipped(places config.Places, scope schema.Scope, path []string, entries []*jsonedit.Value) error {
	list, isList := rule.ListNamed(path[len(path)-1])
	if !isList || !slices.Equal(path, ListPath(list)) {
		return nil
	}
	for _, entry := range entries {
		text := entry.Text
		if _, err := rule.Parse(text, list); err == nil || !entry.Is(jsonedit.String) {
			continue
		}
		flaw := lint.New(places, scope).Rule(text, list)
		advice := flaw.Advice
		if flaw.Repair != nil {
			advice = "write " + strings.Join(flaw.Repair, " and ")
		}
		return fmt.Errorf("%s: %q: %s; %s", strings.Join(path, "."), text, flaw.Problem, advice)
	}
	return nil
}

// A Case is one line of a policy's test.
type Case struct {
	Call   permit.Call
	Expect *rule.List // nil if any decision will do
}

// caseFields are the fields of a case. A name and a comment are for its readers alone.
var caseFields = []string{"tool", "input", "mode", "expect", "name", "comment"}

// ParseCase reads {"tool": …, "input": {…}, "mode": …, "expect": …}, of which the last two may be
// missing. It refuses whatever it would have to pass over, lest a test pass that tests nothing.
func ParseCase(catalogue *schema.Catalogue, line string) (Case, error) {
	value, err := jsonedit.ParseValue(line)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return Case{}, fmt.Errorf("column %d: %s", syntax.Column, syntax.Cause)
	}
	if err := checkFieldNames(value); err != nil {
		return Case{}, err
	}
	call, err := callIn(catalogue, value)
	if err != nil {
		return Case{}, err
	}
	expect := value.Get("expect")
	if expect == nil {
		return Case{Call: call}, nil
	}
	decision, ok := rule.ListNamed(expect.Str())
	if !ok {
		return Case{}, fmt.Errorf("expect is %s, but has to be allow, ask or deny", expect)
	}
	return Case{Call: call, Expect: &decision}, nil
}

func checkFieldNames(value *jsonedit.Value) error {
	if !value.Is(jsonedit.Object) {
		return nil
	}
	var seen []string
	for _, field := range value.Members {
		if slices.Contains(seen, field.Name) {
			return fmt.Errorf("%q is there twice", field.Name)
		}
		seen = append(seen, field.Name)
		if slices.Contains(caseFields, field.Name) {
			continue
		}
		if meant := schema.Nearest(field.Name, caseFields); meant != "" {
			return fmt.Errorf("%q is not read; write %q", field.Name, meant)
		}
		return fmt.Errorf("%q is not read; the fields are %s", field.Name, strings.Join(caseFields, ", "))
	}
	return nil
}

func callIn(catalogue *schema.Catalogue, value *jsonedit.Value) (permit.Call, error) {
	tool := value.Get("tool")
	input := value.Get("input")
	if !tool.Is(jsonedit.String) || (input != nil && !input.Is(jsonedit.Object)) {
		return permit.Call{}, errors.New(`expected {"tool": "…", "input": {…}}`)
	}
	call := permit.NewCall(tool.Text, input)
	field := permit.MainField(call.Tool)
	if subject := input.Get(field); subject != nil && !subject.Is(jsonedit.String) {
		return call, fmt.Errorf("%s has to be text", field)
	}
	if mode := value.Get("mode"); mode != nil {
		var ok bool
		call.Mode, ok = permit.ModeNamed(mode.Str())
		if !ok {
			names := strings.Join(permit.ModeNames(), ", ")
			return call, fmt.Errorf("mode is %s, but has to be one of %s", mode, names)
		}
	}
	if err := call.Validate(); err != nil {
		return call, err
	}
	return call, CheckToolName(catalogue, call.Tool)
}

// CheckToolName fails for a name that is neither one of Claude Code's tools nor an MCP server's.
func CheckToolName(catalogue *schema.Catalogue, name string) error {
	server, tool, isMCP := rule.SplitMCP(name)
	switch {
	case isMCP && (tool == "" || strings.Contains(name, "*")):
		return fmt.Errorf("%s is no single tool; write mcp__%s__TOOL", name, server)
	case isMCP, catalogue.Tool(name).Name != "":
		return nil
	}
	if meant := catalogue.MeantTool(name); meant != "" {
		return fmt.Errorf("there is no tool %s; did you mean %s?", name, meant)
	}
	return fmt.Errorf("there is no tool %s in Claude Code %s", name, catalogue.Release)
}

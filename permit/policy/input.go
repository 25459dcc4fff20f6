package policy

import (
	"errors"
	"fmt"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// ParseRule reads a rule that follows its list's name, as in allow:Bash(make *).
func ParseRule(text string) (permit.Rule, error) {
	name, written, _ := strings.Cut(text, ":")
	list, ok := permit.ListNamed(name)
	if !ok {
		return permit.Rule{}, fmt.Errorf("%s does not start with allow:, ask: or deny:, as in allow:Bash(make *)", text)
	}
	rule, err := permit.Parse(strings.TrimLeft(written, " "), list)
	if err != nil {
		return permit.Rule{}, fmt.Errorf("%s would be skipped by Claude Code: %w", written, err)
	}
	return rule, nil
}

// ParseCase reads {"tool": …, "input": {…}, "expect": …}. The last may be missing.
func ParseCase(line string) (call permit.Call, expect string, err error) {
	value, err := jsonedit.ParseValue(line)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return call, "", fmt.Errorf("column %d: %s", syntax.Column, syntax.Cause)
	}
	tool, input, expected := value.Get("tool"), value.Get("input"), value.Get("expect")
	if !tool.Is(jsonedit.String) || input != nil && !input.Is(jsonedit.Object) {
		return call, "", errors.New(`expected {"tool": "…", "input": {…}}`)
	}
	if _, ok := permit.ListNamed(expected.Str()); expected != nil && !ok {
		return call, "", fmt.Errorf("expect is %s, but has to be allow, ask or deny", expected)
	}
	// A misspelt "expect" would let a policy's test pass without testing anything.
	for _, field := range value.Members {
		name := strings.ToLower(field.Name)
		if field.Name != "expect" && strings.HasPrefix(name, "exp") && !strings.HasPrefix(name, "expl") {
			return call, "", fmt.Errorf("%q is not read; write \"expect\"", field.Name)
		}
	}
	call = CallOf(tool.Text, input)
	if subject := input.Get(permit.MainField(call.Tool)); subject != nil && !subject.Is(jsonedit.String) {
		return call, "", fmt.Errorf("%s has to be text", permit.MainField(call.Tool))
	}
	return call, expected.Str(), call.Validate()
}

// CallOf returns the call of a tool with a JSON object as its input.
func CallOf(tool string, input *jsonedit.Value) permit.Call {
	call := permit.Call{Tool: tool, Input: map[string]string{}}
	for _, field := range input.Fields() {
		if field.Value.IsContainer() {
			call.Input[field.Name] = field.Value.String()
		} else {
			call.Input[field.Name] = field.Value.Text
		}
	}
	return call
}

package permit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
)

// A Call is one use of a tool.
type Call struct {
	Tool  string
	Input Input

	// JSON is the whole input in compact form. It is kept only for a tool with no
	// main field, such as an MCP tool.
	JSON string

	Cwd  string // where the session's shell is now; empty for the start directory
	Mode Mode   // the mode that the call is made in; empty for the session's
}

// An Input holds the top-level fields of a call's input. It is no map, since a call has few fields
// and a history has many calls.
type Input []Field

// A Field has a string as it is, and any other value as JSON.
type Field struct{ Name, Value string }

// Lookup returns the value of a field, and whether the input has it.
func (input Input) Lookup(name string) (value string, ok bool) {
	for _, field := range slices.Backward(input) {
		if field.Name == name {
			return field.Value, true
		}
	}
	return "", false
}

// Get returns the value of a field, or "".
func (input Input) Get(name string) string {
	value, _ := input.Lookup(name)
	return value
}

// NewCall returns the call of a tool with the input that Claude Code gives it.
func NewCall(tool string, input *jsonedit.Value) Call {
	call := Call{Tool: tool}
	if !input.Is(jsonedit.Object) {
		return call
	}
	for _, field := range input.Fields() {
		text := field.Value.Text
		if field.Value.IsContainer() {
			text = field.Value.String()
		}
		call.Input = append(call.Input, Field{field.Name, text})
	}
	if MainField(tool) == "" {
		call.JSON = input.String()
	}
	return call
}

// CallOf reads the call in a hook's payload.
func CallOf(payload *jsonedit.Value) Call {
	call := NewCall(payload.Get("tool_name").Str(), payload.Get("tool_input"))
	call.Cwd = payload.Get("cwd").Str()
	call.Mode = Mode(payload.Get("permission_mode").Str())
	return call
}

// MainField returns the input field that a tool's rules are about, or "".
func MainField(tool string) string { return schema.ToolNamed(tool).Subject }

// CurrentName returns what a tool is called today. Rules may use a former name.
func CurrentName(tool string) string { return cmp.Or(schema.ToolNamed(tool).Name, tool) }

// Subject returns what the call is about: its command, path, address or name.
func (c Call) Subject() string { return c.Input.Get(MainField(c.Tool)) }

// Name returns the agent that a call starts, or the skill that it runs.
func (c Call) Name() string {
	if schema.ToolNamed(c.Tool).Kind == schema.StartsAgent {
		return cmp.Or(c.Subject(), "general-purpose")
	}
	return strings.TrimPrefix(c.Subject(), "/")
}

// String writes the call as ParseCall reads it.
func (c Call) String() string {
	if subject := c.Subject(); subject != "" {
		return c.Tool + "(" + subject + ")"
	}
	return c.Tool
}

// Validate fails for a call that lacks what its tool needs.
func (c Call) Validate() error {
	if proper := properName(c.Tool); proper != "" && proper != c.Tool {
		return fmt.Errorf("there is no tool %s; it is written %s", c.Tool, proper)
	}
	if c.Tool == "" {
		return errors.New("the call names no tool")
	}
	tool := schema.ToolNamed(c.Tool)
	if _, given := c.Input.Lookup(tool.Subject); tool.NeedsSubject && !given {
		return fmt.Errorf("the %s call has no %s", c.Tool, tool.Subject)
	}
	return nil
}

// ParseCall reads a call as a person types it: Tool(subject), the name of a
// tool alone, or else a shell command.
func ParseCall(text string) (Call, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Call{}, errors.New("there is no call to check")
	}
	tool, subject, opened := strings.Cut(text, "(")
	if !isToolName(tool) {
		if proper := properName(strings.TrimSpace(tool)); opened && proper != "" {
			return Call{}, fmt.Errorf("write the tool as %s(…), with no space and in that case", proper)
		}
		return CallAbout("Bash", text), nil
	}
	subject, closed := strings.CutSuffix(subject, ")")
	if opened && !closed {
		return Call{}, fmt.Errorf("%s( needs a ) at the very end", tool)
	}
	call := CallAbout(tool, subject)
	return call, call.Validate()
}

// CallAbout returns the call that Tool(subject) stands for. For a tool with no
// main field, the subject is its whole input as JSON.
func CallAbout(tool, subject string) Call {
	call := Call{Tool: tool}
	known := schema.ToolNamed(tool)
	switch {
	case known.Subject == "":
		input, err := jsonedit.ParseValue(cmp.Or(subject, "{}"))
		if err == nil && input.Is(jsonedit.Object) {
			return NewCall(tool, input)
		}
		call.JSON = subject
	case subject == "":
	case known.Kind == schema.FetchesURL && !strings.Contains(subject, "://"):
		call.Input = Input{{known.Subject, "https://" + strings.TrimPrefix(subject, "domain:")}}
	default:
		call.Input = Input{{known.Subject, subject}}
	}
	return call
}

// isToolName reports whether text is shaped like the name of a tool, and not like a command.
func isToolName(text string) bool {
	if !ascii.IsName(text, "_-") {
		return false
	}
	return ascii.IsUpper(text[0]) || strings.HasPrefix(text, "mcp__")
}

// properName returns the everyday tool that name spells in another case, or "".
func properName(name string) string {
	if tool := schema.ToolInAnyCase(name); tool.Everyday {
		return tool.Name
	}
	return ""
}

package permit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"ccdial/internal/jsonedit"
)

// A Call is one use of a tool.
type Call struct {
	Tool  string
	Input map[string]string // the top-level fields: strings as they are, other values as JSON

	// JSON is the whole input in compact form. It is kept only for a tool with no
	// main field, such as an MCP tool.
	JSON string

	Cwd  string // where the session's shell is now; empty for the start directory
	Mode Mode   // the mode that the call is made in; empty for the session's
}

// NewCall returns the call of a tool with the input that Claude Code gives it.
func NewCall(tool string, input *jsonedit.Value) Call {
	call := Call{Tool: tool, Input: map[string]string{}}
	if !input.Is(jsonedit.Object) {
		return call
	}
	for _, field := range input.Fields() {
		if field.Value.IsContainer() {
			call.Input[field.Name] = field.Value.String()
		} else {
			call.Input[field.Name] = field.Value.Text
		}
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
func MainField(tool string) string {
	switch CurrentName(tool) {
	case "Bash", "PowerShell", "Monitor":
		return "command"
	case "Read", "Edit", "Write", "MultiEdit":
		return "file_path"
	case "NotebookEdit":
		return "notebook_path"
	case "Glob", "Grep":
		return "path"
	case "WebFetch":
		return "url"
	case "WebSearch":
		return "query"
	case "Agent":
		return "subagent_type"
	case "Skill":
		return "skill"
	}
	return ""
}

// Subject returns what the call is about: its command, path, address or name.
func (c Call) Subject() string { return c.Input[MainField(c.Tool)] }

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
	switch c.Tool {
	case "":
		return errors.New("the call names no tool")
	case "Bash", "Read", "Edit", "Write", "NotebookEdit", "WebFetch", "Skill":
		if _, ok := c.Input[MainField(c.Tool)]; !ok {
			return fmt.Errorf("a %s call needs a %s", c.Tool, MainField(c.Tool))
		}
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
		return Call{Tool: "Bash", Input: map[string]string{"command": text}}, nil
	}
	subject, closed := strings.CutSuffix(subject, ")")
	if opened && !closed {
		return Call{}, fmt.Errorf("%s( needs a ) at the very end", tool)
	}
	call := Call{Tool: tool, Input: map[string]string{}}
	if MainField(tool) == "" {
		if input, err := jsonedit.ParseValue(cmp.Or(subject, "{}")); err == nil && input.Is(jsonedit.Object) {
			call = NewCall(tool, input)
		} else {
			call.JSON = subject
		}
	}
	if tool == "WebFetch" && subject != "" && !strings.Contains(subject, "://") {
		subject = "https://" + strings.TrimPrefix(subject, "domain:")
	}
	if field := MainField(tool); field != "" && subject != "" {
		call.Input[field] = subject
	}
	return call, call.Validate()
}

func isToolName(text string) bool {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return text != "" && !strings.ContainsFunc(text, odd) && (unicode.IsUpper(rune(text[0])) || strings.HasPrefix(text, "mcp__"))
}

// properName returns the everyday tool that name spells in another case, or "".
func properName(name string) string {
	for _, tool := range [...]string{"Bash", "Read", "Edit", "Write", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Skill"} {
		if strings.EqualFold(name, tool) {
			return tool
		}
	}
	return ""
}

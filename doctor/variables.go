package doctor

import (
	"fmt"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// checkVariables looks at env, which takes any name and turns any value into text.
func (e *exam) checkVariables() {
	for _, m := range e.root.Get("env").Fields() {
		f := Finding{
			Check: "variable", Effect: EntryIgnored, Path: []string{"env", m.Name}, offset: m.Start,
			Loses: "it only sets a variable of that name",
		}
		switch text, meant := m.Value.Str(), meantVariable(m.Name); {
		case isRemark(m.Name):
			continue
		case schema.Root(e.file.Scope).Child(m.Name) != nil && (m.Value.IsContainer() || len(m.Name) > 8 || m.Name == "model"):
			f.Check = "key"
			e.misplaced(&f, m.Value, []string{m.Name})
		case m.Value.Kind == jsonedit.Object:
			f.Message, f.Loses = "a variable holds text, and this is an object", `its value is the text "[object Object]"`
			f.Fix = "write the value as text"
		case meant != "" && meant != m.Name && e.look.get(e.root, "env", meant) == nil:
			f.Message, f.Fix = "Claude Code does not read "+m.Name, "write "+meant+", unless it is for another program"
			// Programs that call the API name their key and address as they please.
			f.note = strings.Contains(m.Name, "_API_") && plain(m.Name) != plain(meant) || strings.Count(e.file.Doc.Text, m.Name) > 1
		case strings.HasPrefix(text, "~/") || namedVariable(text) != "":
			f.note, f.offset = true, m.Value.Start
			f.Message = fmt.Sprintf("%s is set to this very text: ~ and $NAME are not expanded in env", m.Name)
			f.Fix = "write the value out in full"
		default:
			continue
		}
		e.add(f)
	}
}

// namedVariable returns the first $NAME in text, or "".
func namedVariable(text string) string {
	_, after, _ := strings.Cut(text, "$")
	if name, _ := leadingVariable(after); len(name) > 2 && name == strings.ToUpper(name) {
		return name
	}
	return ""
}

// meantVariable returns the variable of Claude Code's that name is, or is a common slip for, or "".
func meantVariable(name string) string {
	switch name {
	case "CLAUDE_MODEL", "CLAUDE_CODE_MODEL":
		return "ANTHROPIC_MODEL"
	case "CLAUDE_API_KEY":
		return "ANTHROPIC_API_KEY"
	case "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE", "CLAUDE_BASE_URL":
		return "ANTHROPIC_BASE_URL"
	}
	for _, real := range commonVariables {
		if name != "" && name[0]|0x20 == real[0]|0x20 && plain(name) == plain(real) {
			return real
		}
	}
	return ""
}

var commonVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL", "API_TIMEOUT_MS",
	"BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_OUTPUT_LENGTH", "BASH_MAX_TIMEOUT_MS", "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING",
	"DISABLE_TELEMETRY", "MAX_MCP_OUTPUT_TOKENS", "MAX_THINKING_TOKENS", "MCP_TIMEOUT", "MCP_TOOL_TIMEOUT",
}

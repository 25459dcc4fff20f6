package doctor

import (
	"fmt"
	"strings"

	"ccdial/config/jsonedit"
	"ccdial/config/schema"
)

// checkVariables looks at env, which takes any name and turns any value into text.
func (e *exam) checkVariables() {
	for _, m := range e.root.Get("env").Fields() {
		f := Finding{Check: "variable", Effect: EntryIgnored, Path: []string{"env", m.Name}, offset: m.Start, Loses: "it only sets a variable of that name"}
		switch text := m.Value.Str(); {
		case isRemark(m.Name):
			continue
		case schema.Root(e.file.Scope).Child(m.Name) != nil && (m.Value.IsContainer() || len(m.Name) > 8 || m.Name == "model"):
			f.Check = "key"
			e.misplaced(&f, m.Value, []string{m.Name})
		case m.Value.Kind == jsonedit.Object:
			f.Message, f.Loses = "a variable holds text, and this is an object", `its value is the text "[object Object]"`
			f.Fix = "write the value as text"
		case meantVariable(m.Name) != "":
			f.note, f.Loses = true, ""
			f.Message, f.Fix = "Claude Code does not read "+m.Name, "write "+meantVariable(m.Name)+", unless it is for another program"
		case strings.HasPrefix(text, "~/") || namesVariable(text):
			f.note, f.Loses, f.offset = true, "", m.Value.Start
			f.Message, f.Fix = fmt.Sprintf("%s is set to this very text: ~ and $NAME are not expanded in env", m.Name), "write the value out in full"
		default:
			continue
		}
		e.add(f)
	}
}

func namesVariable(text string) bool {
	_, after, _ := strings.Cut(text, "$")
	name, _ := leadingVariable(after)
	return len(name) > 2 && name == strings.ToUpper(name)
}

// meantVariable returns the variable that guides and models often get wrong as name, or "".
func meantVariable(name string) string {
	switch name {
	case "CLAUDE_MODEL", "CLAUDE_CODE_MODEL":
		return "ANTHROPIC_MODEL"
	case "CLAUDE_API_KEY":
		return "ANTHROPIC_API_KEY"
	case "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE", "CLAUDE_BASE_URL":
		return "ANTHROPIC_BASE_URL"
	}
	return ""
}

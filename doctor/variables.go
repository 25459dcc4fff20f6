package doctor

import (
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/permit/lint"
)

// checkVariables looks at env, which takes any name and turns any value into text.
func (e *exam) checkVariables() {
	for _, m := range e.root.Get("env").Fields() {
		if isRemark(m.Name) || e.isSetting(m.Name) {
			continue
		}
		f := variableFinding(m)
		text := m.Value.Str()
		switch meant := e.meantVariable(m.Name); {
		case m.Value.Kind == jsonedit.Object:
			f.Message = "a variable holds text, and this is an object"
			f.Loses = `its value is the text "[object Object]"`
			f.Fix = "write the value as text"
		case meant != "" && meant != m.Name && e.index.get(e.root, "env", meant) == nil:
			f.Message = "Claude Code does not read " + m.Name
			f.Fix = "write " + meant + ", unless it is for another program"
			// Programs that call the API name their key and address as they please.
			mayBeAnothers := strings.Contains(m.Name, "_API_") && folded(m.Name) != folded(meant)
			isUsedHere := strings.Count(e.file.Doc.Text, m.Name) > 1
			f.note = mayBeAnothers || isUsedHere
		case e.Catalogue.Variable(m.Name).IsNumber && strings.Trim(text, "0123456789_,.eE+ ") != "":
			f.offset = m.Value.Start
			f.Message = m.Name + " takes a plain number, with no unit"
			f.Loses = "it is not read as it is meant"
			f.Fix = "write the number out in full; a time is in milliseconds"
		case strings.HasPrefix(text, "~/") || namedVariable(text) != "":
			f.offset = m.Value.Start
			f.Message = m.Name + " is set to this very text: ~ and $NAME are not expanded in env"
			f.Fix = "write the value out in full"
			f.note = true
			extends := strings.Contains(text, "$PATH") || strings.Contains(text, "${PATH}")
			if m.Name == "PATH" && extends && !strings.Contains(text, "/usr/bin") {
				f.Loses = "commands and hooks do not find the system's programs"
				f.note = false
			}
		default:
			continue
		}
		e.add(f)
	}
}

// checkCost notes the variables that raise the bill, at each entry with the value in force.
func (e *exam) checkCost() {
	if e.root.Get("env") == nil {
		return
	}
	for _, v := range e.CostlyVariables() {
		if entry := e.root.Get("env", v.Name); entry != nil && entry.Text == v.Value {
			e.note(Finding{
				Path: []string{"env", v.Name}, offset: nameStart(entry),
				Message: v.Name + " raises the bill: " + e.Catalogue.Variable(v.Name).Cost,
				Fix:     "delete it, unless you mean to pay for that",
			})
		}
	}
}

// checkSettingsInEnv reports the top-level settings that stand among the variables.
func (e *exam) checkSettingsInEnv() {
	for _, m := range e.root.Get("env").Fields() {
		if !isRemark(m.Name) && e.isSetting(m.Name) {
			f := variableFinding(m)
			e.misplaced(&f, m.Value, []string{m.Name})
			e.add(f)
		}
	}
}

func (e *exam) isSetting(name string) bool {
	return e.Catalogue.Root(e.file.Scope).Child(name) != nil
}

func variableFinding(m jsonedit.Member) Finding {
	return Finding{
		Effect: EntryIgnored, Path: []string{"env", m.Name}, offset: m.Start,
		Loses: "it only sets a variable of that name",
	}
}

// namedVariable returns the first $NAME in text, or "".
func namedVariable(text string) string {
	_, after, _ := strings.Cut(text, "$")
	if name, _ := leadingVariable(after); lint.IsVariableName(name) {
		return name
	}
	return ""
}

// meantVariable returns the variable of Claude Code's that name is, or is a common slip for, or "".
func (s *survey) meantVariable(name string) string {
	if meant := lookUp(variableSlips, name); meant != "" {
		return meant
	}
	written := folded(name)
	for _, variable := range s.Catalogue.Variables {
		// One word, such as PATH or EDITOR, is a name in too many places.
		if equalsFolded(variable.Name, written) && strings.Contains(variable.Name, "_") {
			return variable.Name
		}
	}
	// A name that begins otherwise, or is numbered, is likely another program's.
	start, _, _ := strings.Cut(name, "_")
	for _, variable := range s.Catalogue.Variables {
		isKin := strings.HasPrefix(variable.Name, start+"_") && !strings.Contains(variable.Name, "*")
		if isKin && schema.IsTypo(name, variable.Name) && !ascii.IsDigit(name[len(name)-1]) {
			return variable.Name
		}
	}
	return ""
}

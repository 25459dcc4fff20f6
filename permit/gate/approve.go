package gate

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/permit"
)

// objection says why a call that allow rules match is not approved, or returns "".
func (s *subject) objection(m matches) string {
	first := m.allows[0]
	if !s.folders.known() || strings.TrimSpace(s.text) == "" {
		return doesNotCover(first, "a call that is incomplete")
	}
	settings := s.settings()
	mode := cmp.Or(s.call.Mode, settings.Mode)
	switch {
	case settings.Lock != "":
		return first.String() + ", decides nothing, as " + settings.Lock
	case mode == permit.Plan && isShellTool(s.call.Tool):
		return doesNotCover(first, "a command in plan mode")
	case slices.ContainsFunc(s.parts, part.reachesCcdial):
		return doesNotCover(first, "what could change ccdial's own files")
	case isShellTool(s.call.Tool):
		return s.lineObjection(m, settings.Checker, mode)
	}
	if verdict := settings.Checker.Check(s.call); !verdict.YieldsToRule() {
		return doesNotCover(first, human.Brief(s.text)+": "+verdict.Reason)
	}
	return ""
}

// lineObjection asks the permission engine, with each covered command as an allow rule.
func (s *subject) lineObjection(m matches, checker *permit.Checker, mode permit.Mode) string {
	// An exact rule allows even a line that cannot be analysed. Only a literal is that exact.
	// In PowerShell, no rule does.
	opaque := s.call.Tool != powerShellTool && permit.ParseLine(s.line).Opaque != ""
	var covered []string
	for i, r := range m.byPart {
		command, isCommand := s.parts[i].(linePart)
		switch {
		case r == nil:
		case !isCommand:
			return doesNotCover(r, "a line without a command")
		case mode == permit.Auto && command.setAsideInAuto(r):
			return r.String() + ", lets any code run, and auto mode sets such rules aside"
		case s.spelledBy(r):
			covered = append(covered, s.line, command.ruleText())
		case !opaque:
			covered = append(covered, command.ruleText())
		}
	}

	verdict := checker.Allowing(s.call.Tool, covered...).Check(s.call)
	if verdict.Decision == rule.Allow {
		return ""
	}
	if verdict.Subject != "" && verdict.YieldsToRule() && !s.covers(m, verdict.Subject) {
		return "no rule allows " + human.Brief(verdict.Subject)
	}
	return m.allows[0].String() + ", matches, but no allow rule is enough here: " + verdict.Reason
}

// covers reports whether an allow has matched the command with some text.
func (s *subject) covers(m matches, text string) bool {
	for i, r := range m.byPart {
		if command, ok := s.parts[i].(linePart); ok && r != nil && command.written() == text {
			return true
		}
	}
	return false
}

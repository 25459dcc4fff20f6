package gate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ccdial/config/schema"
	"ccdial/internal/text"
	"ccdial/permit"
)

// A part is a piece of a call that a rule can match: one command of a line, or
// the whole subject of any other tool.
type part interface {
	// refusedBy reports whether a deny or an ask, for whichever tool, matches it.
	refusedBy(*Rule) bool

	// coveredBy reports whether an allow for the call's tool matches it. If the
	// rule only seems to, nearMiss says what it does not cover.
	coveredBy(*Rule) (covered bool, nearMiss string)

	// reachesCcdial reports whether it could change the gate's rules, log or program.
	reachesCcdial() bool
}

// A linePart is one command of a line, in either shell.
type linePart interface {
	written() string

	// ruleText returns the text of the exact Claude Code rule that allows the command.
	ruleText() string

	// setAsideInAuto reports whether a rule that covers the command is as wide as
	// one that auto mode ignores, such as Bash(python *).
	setAsideInAuto(*Rule) bool
}

// A subject is a call, taken apart.
type subject struct {
	call     permit.Call
	text     string // see patternText
	parts    []part
	folders  *folders
	settings func() Settings

	line         string // all of a command line, trimmed; empty for any other call
	squeezedLine string
}

func newSubject(call permit.Call, session Session, f *folders) *subject {
	call.Tool = permit.CurrentName(call.Tool)
	s := &subject{call: call, text: patternText(call), folders: f, settings: sync.OnceValue(session.Settings)}
	switch subjectKindOf(call.Tool) {
	case commandSubject:
		s.line = strings.TrimSpace(s.text)
		s.squeezedLine = permit.Squeeze(s.line)
		if call.Tool == powerShellTool {
			s.parts = splitPowerShell(s.line, f)
		} else {
			s.parts = splitLine(call.Tool, s.line, f)
		}
	case pathSubject:
		if isSearch(schema.ToolNamed(call.Tool)) {
			s.text = cmp.Or(s.text, f.cwd)
		}
		s.parts = []part{newPathPart(call, s.text, f)}
	case addressSubject:
		s.parts = []part{newAddressPart(call.Tool, s.text)}
	}
	if s.parts == nil {
		s.parts = []part{newTextPart(call.Tool, s.text, f)}
	}
	return s
}

// patternText returns what patterns are compared with: the command, path,
// address or name, and for a tool with none of those its input as compact JSON.
func patternText(call permit.Call) string {
	switch tool := schema.ToolNamed(call.Tool); {
	case tool.Subject == "":
		return call.JSON
	case tool.Kind == schema.StartsAgent, tool.Kind == schema.RunsSkill:
		return call.Name()
	case isSearch(tool):
		return cmp.Or(call.Subject(), call.Cwd)
	}
	return call.Subject()
}

// isSearch holds for the tools that look in the current folder if they are given no path.
func isSearch(tool schema.Tool) bool { return tool.Kind == schema.ReadsFiles && !tool.NeedsSubject }

// A subjectKind says how the patterns for a tool are read.
type subjectKind uint8

const (
	textSubject subjectKind = iota
	commandSubject
	pathSubject
	addressSubject
)

func subjectKindOf(name string) subjectKind {
	switch tool := schema.ToolNamed(name); {
	case tool.RunsLine():
		return commandSubject
	case tool.TakesPath():
		return pathSubject
	case tool.Kind == schema.FetchesURL:
		return addressSubject
	}
	return textSubject
}

func isShellTool(tool string) bool { return subjectKindOf(tool) == commandSubject }

// spelledBy reports whether a rule is a literal for the whole command line.
func (s *subject) spelledBy(r *Rule) bool {
	return r.Kind == Literal && s.line != "" && strings.TrimSpace(r.Pattern) == s.line
}

// spannedBy reports whether a deny or an ask matches the line as a whole, as "curl * | sh" does.
func (s *subject) spannedBy(r *Rule) bool {
	if s.line == "" || !r.refusesCommandsOf(s.call.Tool) {
		return false
	}
	isPowerShell := s.call.Tool == powerShellTool
	return r.spans(s.squeezedLine) || (isPowerShell && r.matchesPowerShell(permit.PowerShellLineForms(s.line)))
}

// matchedBy reports whether a rule, taken alone, matches some part of the call.
func (s *subject) matchedBy(r *Rule) bool {
	m := s.firstMatches([]*Rule{r})
	return m.refusal != nil || slices.Contains(m.byPart, r)
}

// A textPart is a name, a query, or the input of an MCP tool.
type textPart struct {
	tool, text string
	folders    *folders
	// onOneLine has a blank for each escaped line break or tab, or is "" if the text has none.
	onOneLine func() string
}

func newTextPart(tool, written string, f *folders) textPart {
	onOneLine := func() string {
		if !text.ContainsAny(written, `\n`, `\r`, `\t`) {
			return ""
		}
		return strings.NewReplacer(`\\`, `\\`, `\r\n`, " ", `\n`, " ", `\r`, " ", `\t`, " ").Replace(written)
	}
	return textPart{tool, written, f, sync.OnceValue(onOneLine)}
}

// refusedBy also finds "delete from" in a query of several lines.
func (p textPart) refusedBy(r *Rule) bool {
	if !r.namesTool(p.tool) {
		return false
	}
	return r.matchesText(p.text) || p.mayStartAgentOf(r) || (p.onOneLine() != "" && r.matchesText(p.onOneLine()))
}

// mayStartAgentOf finds db_Admin by a rule for db-admin, as Claude Code finds that agent by it.
func (p textPart) mayStartAgentOf(r *Rule) bool {
	if schema.ToolNamed(p.tool).Kind != schema.StartsAgent {
		return false
	}
	withDashes := func(name string) string {
		return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(name))
	}
	switch {
	case r.Kind == Regex:
		return r.matchesText(withDashes(p.text))
	case r.Kind == Glob && strings.Contains(r.Pattern, "*"): // db-* is not about dbt-docs
		return permit.MatchWildcard(withDashes(r.Pattern), withDashes(p.text))
	}
	return permit.LooseAgentName(r.Pattern) == permit.LooseAgentName(p.text)
}

func (p textPart) coveredBy(r *Rule) (bool, string) { return r.matchesText(p.text), "" }
func (p textPart) reachesCcdial() bool              { return p.folders.mentionsOwn(p.text) }

package gate

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/gate/rule"
)

// A Call is one use of a tool.
type Call struct {
	Tool string
	Cwd  string

	// Subject is what patterns are compared with: the command, path, address or
	// name, and for a tool with none of those its input as compact JSON.
	Subject string

	Search   string // the file pattern of a Glob or Grep, which may lead out of its folder
	Planning bool   // the session is in plan mode
}

// CallOf reads the call in a hook's payload.
func CallOf(payload *jsonedit.Value) Call {
	tool, cwd, mode := payload.Get("tool_name").Str(), payload.Get("cwd").Str(), payload.Get("permission_mode").Str()
	return NewCall(tool, payload.Get("tool_input"), cwd, mode)
}

// NewCall returns the call of a tool in a session with the given folder and permission mode.
func NewCall(tool string, input *jsonedit.Value, cwd, mode string) Call {
	call := Call{Tool: tool, Cwd: cwd, Planning: permit.Mode(mode) == permit.Plan}
	switch field := permit.MainField(call.Tool); {
	case field != "":
		call.Subject = input.Get(field).Str()
	case input.Is(jsonedit.Object):
		call.Subject = input.String()
	}
	switch call.Tool {
	case "Glob":
		call.Search = input.Get("pattern").Str()
	case "Grep":
		call.Search = input.Get("glob").Str()
	}
	return call.completed(input.Is(jsonedit.Object))
}

// ParseCall reads a call as a person types it: Tool(subject), a tool's name, or
// a shell command.
func ParseCall(text, cwd string) (Call, error) {
	typed, err := permit.ParseCall(text)
	call := Call{Tool: typed.Tool, Cwd: cwd, Subject: typed.Subject()}
	if err == nil && permit.MainField(call.Tool) == "" {
		_, input, _ := strings.Cut(strings.TrimSpace(text), "(")
		call.Subject = cmp.Or(strings.TrimSuffix(input, ")"), "{}")
		if value, err := jsonedit.ParseValue(call.Subject); err == nil {
			call.Subject = value.String()
		}
	}
	return call.completed(true), err
}

// completed fills in what a tool assumes when its input leaves the subject out.
func (c Call) completed(hasInput bool) Call {
	if hasInput && c.Subject == "" {
		switch permit.MainField(c.Tool) {
		case "path":
			c.Subject = c.Cwd
		case "subagent_type":
			c.Subject = "general-purpose"
		}
	}
	return c
}

func (c Call) edits() bool {
	return slices.Contains([]string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, c.Tool)
}

// A part is a piece of a call that a rule can match: one command of a line, or
// the whole subject of any other tool.
type part interface {
	// refusedBy reports whether a deny or an ask matches any of its forms.
	refusedBy(*Rule) bool

	// allowedBy reports whether an allow matches it as it is written, and if so,
	// what in it the rule nevertheless does not cover.
	allowedBy(*Rule) (matches bool, uncovered string)

	String() string
}

// A subject is a call, taken apart.
type subject struct {
	parts []part
	files *files

	line     string // all of a command line, which a pattern may also spell
	squeezed string
	barrier  string // what keeps every allow from covering the call
}

func newSubject(call Call, places config.Places) *subject {
	s := &subject{files: newFiles(call.Cwd, places)}
	switch permit.MainField(call.Tool) {
	case "command":
		s.split(call.Subject)
	case "file_path", "notebook_path", "path":
		s.parts = []part{newPathPart(call, s.files)}
	case "url":
		s.parts = []part{newAddressPart(call.Subject)}
	default:
		s.parts = []part{textPart{call.Subject, s.files}}
	}
	switch {
	case strings.TrimSpace(call.Subject) == "" || !s.files.known():
		s.barrier = "a call that is incomplete"
	case call.Tool == "PowerShell":
		s.barrier = "PowerShell, which it cannot read"
	case call.Planning && (call.edits() || s.line != "" || strings.HasPrefix(call.Tool, "mcp__")):
		s.barrier = "what may be a change, in plan mode"
	}
	return s
}

// inScope reports whether the session's folder is, or lies in, the rule's. Of
// a folder that it does not know, the gate assumes the worst.
func (s *subject) inScope(r *Rule) bool {
	if r.Cwd == "" {
		return true
	}
	if !s.files.known() {
		return r.Action != permit.Allow
	}
	pattern := r.Cwd
	if !strings.HasPrefix(pattern, "~") && !isAbs(pattern) {
		pattern = "/**/" + pattern
	}
	return s.files.matchGlob(pattern, s.files.cwd, r.Action) || s.files.matchGlob(pattern, s.files.realCwd(), r.Action)
}

// allow settles the parts that a rule covers, and reports whether there are any.
func (s *subject) allow(r *Rule, settled []bool) (took bool, uncovered string) {
	spellsLine := r.Kind == rule.Literal && s.line != "" && strings.TrimSpace(r.Pattern) == s.line
	for i, part := range s.parts {
		if settled[i] {
			continue
		}
		applied := r
		if spellsLine {
			applied = &Rule{Rule: rule.Rule{Kind: rule.Literal, Pattern: part.String()}}
		}
		switch matches, why := part.allowedBy(applied); {
		case !matches:
		case s.barrier != "" || why != "":
			uncovered = cmp.Or(s.barrier, why)
		default:
			took, settled[i] = true, true
		}
	}
	return took, uncovered
}

// refusesWhole lets a pattern such as "curl * | sh" span the parts of a line.
func (s *subject) refusesWhole(r *Rule) bool {
	return s.line != "" && matchCommand(r, s.squeezed)
}

// matchText compares a rule with a text in which a star stands for anything.
func matchText(r *Rule, text string) bool {
	switch r.Kind {
	case rule.Literal:
		return text == r.Pattern
	case rule.Glob:
		return permit.MatchWildcard(r.Pattern, text)
	case rule.Regex:
		return r.Search(text) >= 0
	}
	return true
}

// A textPart is a name, a query, or the input of an MCP tool.
type textPart struct {
	text  string
	files *files
}

func (p textPart) String() string         { return p.text }
func (p textPart) refusedBy(r *Rule) bool { return matchText(r, p.text) }

func (p textPart) allowedBy(r *Rule) (bool, string) {
	matches := matchText(r, p.text)
	if matches && p.files.mentionsOwn(p.text) {
		return true, ownFiles
	}
	return matches, ""
}

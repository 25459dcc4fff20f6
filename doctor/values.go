package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

const correctIt = "correct it, or delete it"

// checkIssues words what the loader found, and adds the repairs. One slip
// often makes several issues; it is reported once, where it has to be changed.
func (e *exam) checkIssues() {
	misplaced := misplacedHooks{}
	incomplete := map[*jsonedit.Value]bool{}
	for _, issue := range e.file.Issues {
		switch issue.Kind {
		case schema.MisplacedHook:
			misplaced[issue.Path[0]] = append(misplaced[issue.Path[0]], issue)
		case schema.MissingField:
			incomplete[issue.Value] = true
		}
	}
	voids := func(path []string) bool { return misplaced.take(path) && e.file.State == config.NotLoaded }

	first := len(e.found)
	said := map[*jsonedit.Value]bool{}
	for _, issue := range e.file.Issues {
		parent := issue.Path[:max(0, len(issue.Path)-1)]
		switch kind := issue.Kind; {
		case kind == schema.UnknownKey && !incomplete[e.look.get(e.root, parent...)]:
			e.unknownKey(issue, voids(issue.Path))
		case kind == schema.MissingField && !said[issue.Value]:
			said[issue.Value] = true
			e.missingField(issue, voids(parent))
		case (kind == schema.WrongValue || kind == schema.FailedCheck) && !isRule(issue):
			e.wrongValue(issue, voids(issue.Path))
		case kind == schema.OutOfScope:
			e.outOfScope(issue)
		case kind == schema.Unwise:
			e.note(Finding{Check: "value", Path: issue.Path, offset: issue.Value.Start, Message: issue.Error(), Fix: correctIt})
		}
	}
	for _, issues := range misplaced {
		for _, issue := range issues {
			f := e.fromIssue(issue, "hook-shape", false)
			f.offset, f.Fix = nameStart(issue.Value), `put it under "hooks", in the list of its event`
			e.add(f)
		}
	}
	e.weighDroppedFile(e.found[first:])
}

// misplacedHooks holds, by top-level key, the misplaced guard hooks that no other finding explains yet.
type misplacedHooks map[string][]schema.Issue

// take removes those that lie within path, and reports whether there were any.
func (m misplacedHooks) take(path []string) bool {
	if len(path) == 0 || m[path[0]] == nil {
		return false
	}
	before := m[path[0]]
	m[path[0]] = slices.DeleteFunc(before, func(hook schema.Issue) bool { return schema.Within(hook.Path, path) })
	return len(m[path[0]]) < len(before)
}

// isRule reports whether the issue is about the text of a rule, which has a check of its own.
func isRule(issue schema.Issue) bool {
	_, ok := ruleList(issue.Path)
	return ok && issue.Value.Is(jsonedit.String)
}

// ruleList returns the list that path is an entry of, if it is a list of rules.
func ruleList(path []string) (permit.List, bool) {
	if len(path) != 3 || path[0] != "permissions" {
		return 0, false
	}
	return permit.ListNamed(path[1])
}

// weighDroppedFile makes the findings that cost the whole file say so, and
// the first of their repairs own up to all that the file would bring to life:
// it cannot load without that one.
func (e *exam) weighDroppedFile(findings []Finding) {
	if e.file.State != config.NotLoaded {
		return
	}
	loses, protection, granted := lostWithFile(e.root), protects(nil, e.root), grants(nil, e.root)
	if e.file.Scope == schema.Managed {
		loses = refusesToStart
	}
	for i := range findings {
		f := &findings[i]
		if f.Effect != FileNotLoaded {
			continue
		}
		f.Loses, f.Protection = loses, protection
		if f.repair != nil && granted != nil {
			f.repair.grants, granted = distinct(append(granted, f.repair.grants...)), nil
		}
	}
}

// fromIssue starts the finding for an issue. It voids the file if the issue does, or if voids is set.
func (e *exam) fromIssue(issue schema.Issue, check string, voids bool) Finding {
	f := Finding{Check: check, Effect: EntryIgnored, Path: issue.Path, offset: issue.Value.Start, Message: issue.Error()}
	if len(issue.Path) > 1 && issue.Path[0] == "hooks" && check == "value" {
		f.Check = "hook-shape"
	}
	fatal := e.file.State == config.NotLoaded && e.file.Scope == schema.Managed && slices.Equal(issue.Lost, []string{"hooks"})
	switch lost := schema.PathKey(issue.Lost); {
	case voids, fatal, issue.Effect == schema.FileDropped:
		f.Effect = FileNotLoaded
	case issue.Effect == schema.StandsIn:
		f.Loses = "Claude Code reads the strictest value in place of " + lost
	default:
		f.Loses, f.Protection = "Claude Code leaves out "+lost, protects(issue.Lost, issue.Value)
	}
	return f
}

func (e *exam) wrongValue(issue schema.Issue, voids bool) {
	f, v := e.fromIssue(issue, "value", voids), issue.Value
	f.Message, _, _ = strings.Cut(f.Message, "; did you mean")
	f.Fix = valueAdvice(issue)
	_, inRules := ruleList(issue.Path)
	switch fitted := e.fit(issue.Field, v); {
	case v.Kind == jsonedit.Null, v.False() && slices.Equal(issue.Field.Choices, []string{"disable"}):
		if !issue.Field.Required {
			f.Fix, f.repair = "delete it, which is how a setting is left unset", e.reviving(issue.Path, v, v)
			f.repair.edits[0].with = nil
		}
		if issue.Effect == schema.LeftOut && f.Effect != FileNotLoaded && len(issue.Lost) == len(issue.Path) {
			f.note, f.Protection = !inRules, false
		}
	case inRules && len(v.Items) > 0 && len(v.Strings()) == len(v.Items):
		f.Fix, f.repair = "take away the inner [ ]", replacing(issue.Path, v, v.Items...)
	case fitted != nil && !inRules:
		f.Fix, f.repair = "write "+spell(issue.Path, fitted), e.reviving(issue.Path, v, fitted)
	}
	e.add(f)
}

// reviving is [replacing] for a value whose fault may have cost the hook or the object around it.
func (e *exam) reviving(path []string, at, with *jsonedit.Value) *repair {
	depth := len(path) // of what comes to life
	switch {
	case path[0] == "hooks" && len(path) > 4 && path[3] == "hooks":
		depth = 5 // the handler
	case path[0] == "hooks":
		depth = min(depth, 3) // the group
	case e.file.Value != nil:
		for depth > 1 && e.file.Value.Get(path[:depth-1]...) == nil {
			depth--
		}
	}
	revived := with
	if depth < len(path) {
		revived = e.root.Get(path[:depth]...).With(with, path[depth:]...)
	}
	return &repair{edits: []edit{{at: at, with: []*jsonedit.Value{with}}}, grants: grants(path[:depth], revived)}
}

func spell(path []string, v *jsonedit.Value) string {
	return brief(config.Redact(path[len(path)-1], v).Inline())
}

func valueAdvice(issue schema.Issue) string {
	_, inRules := ruleList(issue.Path)
	switch key := issue.Key(); {
	case inRules:
		return `write the rule as text, such as "Bash(make *)"`
	case key == "cleanupPeriodDays":
		return "write a number of days from 1 up; 3650 keeps transcripts for ten years"
	case strings.HasSuffix(key, "ffortLevel") && issue.Value.Str() == "max":
		return `write "xhigh", or set env.CLAUDE_CODE_EFFORT_LEVEL to "max"`
	case key == "permissions":
		return `write { "allow": [ … ], "deny": [ … ] }`
	case key == "hooks":
		return `write { "Event": [ { "matcher": "…", "hooks": [ { "type": "command", "command": "…" } ] } ] }`
	case issue.Kind == schema.FailedCheck:
		return correctIt
	}
	return "write " + issue.Field.Expects()
}

func (e *exam) missingField(issue schema.Issue, voids bool) {
	path, name, object := issue.Path[:len(issue.Path)-1], issue.Path[len(issue.Path)-1], issue.Value
	f := e.fromIssue(issue, "value", voids)
	f.Path = path
	f.Message = fmt.Sprintf("%s has no %q", schema.PathKey(path), name)
	f.Fix = fmt.Sprintf("add %q: %s", name, issue.Field.Expects())
	if name == "hooks" {
		f.Message = `a hook has to stand in a group's "hooks" list, not directly under its event`
		f.Fix = `write { "hooks": [ { "type": "command", "command": "…" } ] }`
	}
	if i := slipFor(name, object.Members); i >= 0 {
		slip := object.Members[i]
		f.offset, f.Message = slip.Start, fmt.Sprintf("%s has %q where it needs %q", schema.PathKey(path), slip.Name, name)
	}
	if fitted := e.fit(e.fieldAt(path), object); fitted != nil {
		f.Fix, f.repair = "write "+spell(path, fitted), e.reviving(path, object, fitted)
	}
	e.add(f)
}

func (e *exam) outOfScope(issue schema.Issue) {
	f := Finding{
		Check: "scope", Effect: EntryIgnored, Path: issue.Path, offset: nameStart(issue.Value),
		Message:    issue.Error(),
		Loses:      "it does nothing in " + e.file.Scope.Title() + " settings",
		Protection: protects(issue.Path, issue.Value) && !issue.Value.False(),
		Fix:        "move it to " + e.Tilde(e.UserFile().Path) + ", or delete it",
	}
	switch {
	case issue.Key() == "permissions.defaultMode":
		f.Loses = "sessions here start in the default mode, whatever your own settings say"
	case strings.HasSuffix(issue.Cause, schema.Managed.OnlyIn()):
		f.Fix = "have an administrator put it in " + e.ManagedDir + ", or delete it"
	case !strings.Contains(issue.Cause, schema.User.Title()):
		f.Fix = "delete it"
	}
	// A file that was only named may be bound for any scope.
	f.note = e.Alone && e.file.Scope == schema.User && e.file.Path != e.UserFile().Path
	e.add(f)
}

// nameStart returns the offset of the key that v is the value of, or of v if it is in a list.
func nameStart(v *jsonedit.Value) int {
	if v.Doc == nil {
		return 0
	}
	before, named := strings.CutSuffix(strings.TrimRight(v.Doc.Text[:v.Start], " \t\r\n"), ":")
	if !named {
		return v.Start
	}
	i := strings.LastIndexByte(before, '"')
	for {
		if i = strings.LastIndexByte(before[:i], '"'); before[i-1] != '\\' {
			return i
		}
	}
}

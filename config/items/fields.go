package items

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A headerField is a field that Claude Code reads in the header of some kind of item.
type headerField struct {
	name       string
	otherNames []string // what other tools, or other kinds of item, call it
	choices    []string // its values, if there are only a few
}

var switchValues = []string{"true", "false", "yes", "no", "on", "off", "1", "0"}

var memoryScopes = []string{"user", "project", "local"}

var skillFields = []headerField{
	{name: "name"},
	{name: "description"},
	{name: "when_to_use"},
	{name: "argument-hint"},
	{name: "allowed-tools"},
	{name: "disable-model-invocation", choices: switchValues},
	{name: "user-invocable", otherNames: []string{"user-invokable"}, choices: switchValues},
	{name: "model"},
	{name: "paths"},
	{name: "hooks"},
}

var agentFields = []headerField{
	{name: "name"},
	{name: "description"},
	{name: "tools", otherNames: []string{"allowed-tools"}},
	{name: "disallowedTools"},
	{name: "model"},
	{name: "permissionMode",
		choices: []string{"default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"}},
	{name: "maxTurns"},
	{name: "mcpServers"},
	{name: "memory", choices: memoryScopes},
	{name: "isolation", choices: []string{"worktree", "remote"}},
	{name: "hooks"},
}

var ruleFields = []headerField{{name: "paths", otherNames: []string{"path", "globs", "applyTo"}}}

var styleFields = []headerField{{name: "name"}, {name: "description"}, {name: "keep-coding-instructions"}}

func fieldsOf(kind Kind) []headerField {
	switch kind {
	case Skill, Command:
		return skillFields
	case Agent:
		return agentFields
	case Rule:
		return ruleFields
	}
	return styleFields
}

// isMeantBy reports whether name is another spelling of the field, or another word for it.
func (f headerField) isMeantBy(name string) bool {
	letters := func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}
	name = strings.Map(letters, name)
	same := func(other string) bool { return strings.EqualFold(name, strings.Map(letters, other)) }
	return same(f.name) || schema.IsTypo(name, f.name) || slices.ContainsFunc(f.otherNames, same)
}

// checkHeader records the flaws of a header: that it is lost, and the fields that do nothing.
func checkHeader(item *Item) {
	if item.HeaderFault.Reason != NoReason {
		item.flaw(item.HeaderFault)
	}
	fields := fieldsOf(item.Kind)
	for _, member := range item.Header.Fields() {
		if i := slices.IndexFunc(fields, func(f headerField) bool { return f.name == member.Name }); i >= 0 {
			checkValue(item, fields[i], member)
			continue
		}
		for _, f := range fields {
			if item.Header.Get(f.name) == nil && !member.Value.Is(jsonedit.Null) && f.isMeantBy(member.Name) {
				line := member.Position().Line
				item.flaw(Cause{Reason: IgnoredField, Line: line, Subject: member.Name, Meant: f.name})
			}
		}
	}
}

func checkValue(item *Item, f headerField, member jsonedit.Member) {
	value := scalarText(member.Value)
	isChoice := func(choice string) bool { return strings.EqualFold(choice, value) }
	if f.choices != nil && !slices.ContainsFunc(f.choices, isChoice) {
		item.flaw(Cause{
			Reason: IgnoredValue, Line: member.Position().Line,
			Field: f.name, Subject: value, Meant: schema.Nearest(value, f.choices),
		})
	}
	// In "Fix issue #12", no comment was meant.
	_, written, _ := splitField(firstLineOf(item.Text[member.Start:]))
	comment, isCut := strings.CutPrefix(written, value+" #")
	if f.name == "description" && isCut && !strings.HasPrefix(comment, " ") {
		line := member.Position().Line
		item.flaw(Cause{Reason: CommentInValue, Line: line, Subject: f.name, Meant: quotedField(f.name, written)})
	}
}

// scalarText returns a string, number or boolean as text, and "" for anything else.
func scalarText(v *jsonedit.Value) string {
	if v == nil || v.IsContainer() || v.Is(jsonedit.Null) {
		return ""
	}
	return v.Text
}

// ToolList returns the names in a field such as tools or allowed-tools: a list, or text that is
// split at the commas and spaces outside brackets.
func ToolList(field *jsonedit.Value) []string {
	var names []string
	for _, text := range append(field.Strings(), field.Str()) {
		names = append(names, splitOutside(text, ", ", '(', ')')...)
	}
	return names
}

// readHooks sets the hooks of a skill or agent, which are checked as those of a settings file.
// It returns the cause if a malformed guard costs the item all of them.
func (r *reader) readHooks(item *Item) Cause {
	var members []jsonedit.Member
	for _, member := range item.Header.Fields() {
		isHooks := member.Name == "hooks" && !member.Value.Is(jsonedit.Null)
		if isHooks || (member.Value.IsContainer() && r.config.Catalogue.Event(member.Name).Name != "") {
			members = append(members, member)
		}
	}
	if len(members) == 0 {
		return Cause{}
	}
	hooks := item.Header.Get("hooks")
	if hooks != nil && !hooks.Is(jsonedit.Object) && !hooks.Is(jsonedit.Null) {
		return Cause{Reason: BrokenHooks, Line: item.FieldLine("hooks"), Subject: "they have to be a map of events"}
	}
	result := r.config.Catalogue.Check(jsonedit.NewObject(members...).At(item.Header), schema.User)
	item.Hooks = result.Value.Get("hooks")
	for _, issue := range result.Issues {
		cause := Cause{Reason: HookIgnored, Line: issue.Value.Line(), Subject: issue.Error()}
		if issue.Effect == schema.FileDropped {
			cause.Reason = BrokenHooks
			return cause
		}
		item.flaw(cause)
	}
	return Cause{}
}

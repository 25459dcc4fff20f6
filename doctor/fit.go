package doctor

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// fieldAt returns the field that describes the value at a path of the file, or nil.
func (e *exam) fieldAt(path []string) *schema.Field {
	field := e.Catalogue.Root(e.file.Scope)
	v := e.root
	for _, step := range path {
		field = field.Variant(v).Child(step)
		if field == nil {
			return nil
		}
		v = v.Get(step)
	}
	return field
}

// accepts reports whether v loads as the field. Bad rules and unknown keys
// inside it cost only themselves, and get their own findings afterwards.
func (e *exam) accepts(field *schema.Field, v *jsonedit.Value) bool {
	return !slices.ContainsFunc(field.Issues(v, e.file.Scope), func(issue schema.Issue) bool {
		return issue.Kind == schema.WrongValue || issue.Kind == schema.MissingField ||
			issue.Effect == schema.FileDropped
	})
}

// fit returns v in the form that the field wants, or nil unless it can mean only one thing.
func (e *exam) fit(field *schema.Field, v *jsonedit.Value) *jsonedit.Value {
	if field == nil {
		return nil
	}
	if e.accepts(field, v) {
		return v
	}
	v = e.reshape(field, v)
	switch {
	case v.Is(jsonedit.Array) && field.Each != nil:
		items := slices.Clone(v.Items)
		for i, item := range items {
			items[i] = cmp.Or(e.fit(field.Each, item), item)
		}
		v = jsonedit.NewArray(items...)
	case v.Is(jsonedit.Object) && field.Type.Allows(jsonedit.Object):
		v = e.fitFields(field, v)
	}
	if v == nil || !e.accepts(field, v) {
		return nil
	}
	return v
}

// fitFields supplies an object's tag, corrects the names of what it must have, and fits each value.
func (e *exam) fitFields(field *schema.Field, v *jsonedit.Value) *jsonedit.Value {
	if field.Is(&schema.HookHandler) {
		v = withHandlerType(v)
	}
	field = field.Variant(v)
	members := slices.Clone(v.Fields())
	for required := range schema.All(field.Fields) {
		if !required.Required || v.Get(required.Name) != nil {
			continue
		}
		if i := slipFor(required.Name, members); i >= 0 {
			members[i].Name = required.Name
		} else if len(required.Choices) == 1 {
			members = withFirst(members, required.Name, required.Choices[0])
		}
	}
	for i, m := range members {
		members[i].Value = cmp.Or(e.fit(field.Child(m.Name), m.Value), m.Value)
	}
	return jsonedit.NewObject(members...)
}

// reshape makes the one change to the outside of v that brings it nearer to the field.
func (e *exam) reshape(field *schema.Field, v *jsonedit.Value) *jsonedit.Value {
	isList := v.Kind == jsonedit.Array
	hasMainSwitch := field.Fields != nil && field.Child("enabled") != nil
	switch {
	case v.Kind == jsonedit.Null:
		return v
	case field.Is(schema.HookGroup().Child("matcher")): // ["Edit", "Write"]
		return asMatcher(v)
	case field.Holds == schema.HookDefinitions && isList: // [{"event": "Stop", …}]
		return e.byEvent(v)
	case field.Is(schema.HookGroup()) && v.Get("hooks") == nil: // "Stop": [{"command": …}]
		return asGroup(v)
	case field.Type.Allows(v.Kind) && v.Kind == jsonedit.String && field.Choices != nil: // "Plan"
		return jsonedit.NewString(cmp.Or(meantChoice(field, v.Text), v.Text))
	case field.Type.Allows(v.Kind):
		return v
	case v.Kind == jsonedit.String && runsCommand(field): // "statusLine": "./line.sh"
		return jsonedit.NewObject().With(v, "command")
	case v.Kind == jsonedit.Bool && hasMainSwitch: // "sandbox": true
		return jsonedit.NewObject().With(v, "enabled")
	case isList && holdsSwitches(field) &&
		len(v.Strings()) == len(v.Items): // "enabledPlugins": ["a@b"]
		return allOn(v.Strings())
	case v.True() && onlyDisables(field): // "disableAutoMode": true
		return jsonedit.NewString("disable")
	case isEmpty(v) && field.Type == schema.Object: // "env": []
		return jsonedit.NewObject()
	case isEmpty(v) && field.Type == schema.List: // "deny": {}
		return jsonedit.NewArray()
	case field.Type == schema.List && v.Kind != jsonedit.Bool: // "deny": "WebSearch"
		return jsonedit.NewArray(v)
	case len(v.Items) == 1: // "model": ["opus"]
		return v.Items[0]
	case v.Kind == jsonedit.String, v.Kind == jsonedit.Number &&
		field.Type&schema.Text == 0: // "true", 1
		if parsed, err := field.Parse(v.Text); err == nil {
			return parsed
		}
	}
	return v
}

// holdsSwitches reports whether a field is an object of free names, each of which is on or off.
func holdsSwitches(field *schema.Field) bool {
	return field.Type == schema.Object && field.Each != nil && field.Each.Type&schema.Switch != 0 &&
		field.Each.Holds != schema.EnvironmentVariable
}

func allOn(names []string) *jsonedit.Value {
	var members []jsonedit.Member
	for _, name := range names {
		members = append(members, jsonedit.Member{Name: name, Value: jsonedit.NewBool(true)})
	}
	return jsonedit.NewObject(members...)
}

// onlyDisables reports whether a field reads like a switch, and takes only the word "disable".
func onlyDisables(field *schema.Field) bool {
	return slices.Equal(field.Choices, []string{"disable"})
}

// meantChoice returns the choice that text is a slip for or the start of, or "".
func meantChoice(field *schema.Field, text string) string {
	if near := schema.Nearest(text, field.Choices); near != "" {
		return near
	}
	namesShell := slices.Contains([]string{"shell", "bash", "script", "cmd", "exec"}, text)
	if namesShell && field.Name == "type" && slices.Contains(field.Choices, "command") {
		return "command"
	}
	const minStart = 3 // "acc" is acceptEdits, and "ac" could be anything
	var meant []string
	for _, choice := range field.Choices {
		if len(text) >= minStart && strings.HasPrefix(strings.ToLower(choice), strings.ToLower(text)) {
			meant = append(meant, choice)
		}
	}
	if len(meant) != 1 {
		return ""
	}
	return meant[0]
}

// asGroup puts a handler that stands directly under its event into a group.
func asGroup(v *jsonedit.Value) *jsonedit.Value {
	group := jsonedit.NewObject()
	if slipFor("hooks", v.Members) >= 0 {
		return v
	}
	if matcher := v.Get("matcher"); matcher != nil {
		group = group.With(matcher, "matcher")
	}
	return group.With(jsonedit.NewArray(v.Without("matcher")), "hooks")
}

// asMatcher turns ["Edit", "Write"] and {"tools": ["Edit"]} into one matcher.
func asMatcher(v *jsonedit.Value) *jsonedit.Value {
	if len(v.Members) == 1 && strings.HasPrefix(v.Members[0].Name, "tool") {
		v = v.Members[0].Value
	}
	if v.IsContainer() && len(v.Strings()) == v.Len() {
		return jsonedit.NewString(strings.Join(v.Strings(), "|"))
	}
	return v
}

// byEvent sorts a list of hooks that each name their event into an object.
func (e *exam) byEvent(v *jsonedit.Value) *jsonedit.Value {
	groups := map[string]*jsonedit.Value{}
	events := jsonedit.NewObject()
	for _, item := range v.Items {
		event := item.Get("event").Str()
		if !e.Catalogue.Event(event).Known() {
			return v
		}
		if groups[event] == nil {
			groups[event] = jsonedit.NewArray()
			events = events.With(groups[event], event)
		}
		groups[event].Items = append(groups[event].Items, item.Without("event"))
	}
	return events
}

// withHandlerType corrects a handler's type, or supplies the one that its other fields imply.
func withHandlerType(v *jsonedit.Value) *jsonedit.Value {
	kind := &schema.Field{Name: "type", Choices: schema.Names(schema.HookHandler.Variants)}
	if written := v.Get("type"); written != nil {
		meant := cmp.Or(meantChoice(kind, written.Str()), written.Text)
		return v.With(jsonedit.NewString(meant), "type")
	}
	members := slices.Clone(v.Members)
	if i := slipFor("type", members); i >= 0 {
		members[i].Name = "type"
		return withHandlerType(jsonedit.NewObject(members...))
	}
	implied := ""
	switch {
	case v.Get("command") != nil:
		implied = "command"
	case v.Get("url") != nil:
		implied = "http"
	default:
		return v
	}
	return jsonedit.NewObject(withFirst(members, "type", implied)...)
}

// withFirst puts a member that holds text before the others.
func withFirst(members []jsonedit.Member, name, text string) []jsonedit.Member {
	return slices.Insert(members, 0, jsonedit.Member{Name: name, Value: jsonedit.NewString(text)})
}

// slipFor returns the index of the member whose name was meant to be name, or -1.
func slipFor(name string, members []jsonedit.Member) int {
	return slices.IndexFunc(members, func(m jsonedit.Member) bool {
		return meantField(m.Name, []string{name}) != ""
	})
}

// runsCommand reports whether a field is an object such as statusLine, which is mostly its command.
func runsCommand(field *schema.Field) bool {
	command := field.Child("command")
	return field.Is(&schema.HookHandler) || (command != nil && command.Holds == schema.ShellCommand)
}

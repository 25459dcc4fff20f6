package config

import (
	"cmp"

	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// Summary describes a value in a few words, with secrets masked: On, opus, 3 entries.
func Summary(s schema.Setting, v *jsonedit.Value) string {
	switch {
	case v == nil:
		return "Default"
	case v.True():
		return "On"
	case v.False():
		return "Off"
	case v.Get("command").Is(jsonedit.String):
		return Redact("", v.Get("command")).Text
	case v.IsContainer():
		return Count(s, v)
	case v.Kind == jsonedit.String && v.Text == "":
		return `""`
	}
	return s.ChoiceLabel(Redact(s.Path[len(s.Path)-1], v).Text)
}

// Count puts the [Size] of a list or structure in words.
func Count(s schema.Setting, v *jsonedit.Value) string {
	if s.Holds == schema.HookDefinitions {
		return human.Plural(Size(s, v), "hook", "hooks")
	}
	return human.Plural(Size(s, v), "entry", "entries")
}

// Size counts the entries of a list or structure. Hooks count by their actions.
func Size(s schema.Setting, v *jsonedit.Value) int {
	if s.Holds != schema.HookDefinitions || v.Kind != jsonedit.Object {
		return v.Len()
	}
	actions := 0
	for _, event := range v.Fields() {
		for _, group := range event.Value.List() {
			actions += len(group.Get("hooks").List())
		}
	}
	return actions
}

// Words is [Summary] as the screen has it: "Accept edits", "30 days", "264 rules". No value gives
// the built-in one.
func Words(s schema.Setting, v *jsonedit.Value) string {
	v = cmp.Or(v, s.DefaultValue())
	switch {
	case v == nil:
		return s.Unset()
	case v.IsContainer() && Size(s, v) == 0:
		return "None"
	case s.Unit != "" && v.IsContainer():
		return human.Count(v.Len(), s.Unit)
	case s.Unit != "" && v.Is(jsonedit.Number):
		return human.Count(int64(v.Float()), s.Unit)
	}
	return cmp.Or(s.Meaning(v.Str()).Name, Summary(s, v))
}

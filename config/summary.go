package config

import (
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

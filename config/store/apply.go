package store

import (
	"cmp"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Apply brings a file in line with an object of partial settings: objects merge, lists gain what
// they lack, and null unsets. A list that Claude Code takes whole from one file is replaced.
func Apply(t config.Target, partial *jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		return cmp.Or(overlay(schema.Root(t.Scope), root, partial), jsonedit.NewObject()), nil
	})
}

// ApplyAll is [Apply] for partial settings that may hold ccdial's preferences too, which go to
// their own file. It also returns the settings that are given.
func ApplyAll(t, preferences config.Target, partial *jsonedit.Value) ([]Edit, []schema.Setting) {
	var given []schema.Setting
	for _, s := range schema.Settings() {
		if partial.Get(s.Path...) != nil {
			given = append(given, s)
		}
	}
	own := jsonedit.NewObject()
	for _, m := range partial.Fields() {
		if t.Scope != schema.Preferences && schema.Root(schema.Preferences).Child(m.Name) != nil {
			own, partial = own.With(m.Value, m.Name), partial.Without(m.Name)
		}
	}
	if own.Len() == 0 {
		return []Edit{Apply(t, partial)}, given
	}
	return []Edit{Apply(t, partial), Apply(preferences, own)}, given
}

func overlay(f *schema.Field, have, want *jsonedit.Value) *jsonedit.Value {
	switch {
	case want.Kind == jsonedit.Null:
		return nil
	case jsonedit.Equal(have, want):
		return have
	case have.Is(jsonedit.Array) && want.Kind == jsonedit.Array && (f == nil || f.Merge != schema.Whole):
		return union(have.Items, want.Items)
	case want.Kind != jsonedit.Object:
		return want
	}
	var members []jsonedit.Member
	var had map[string]*jsonedit.Value
	if have.Is(jsonedit.Object) && (f == nil || f.Tag == "" || jsonedit.Equal(have.Get(f.Tag), want.Get(f.Tag))) {
		members, had = slices.Clone(have.Members), have.Index()
	}
	changed := make(map[*jsonedit.Value]*jsonedit.Value)
	unset := make(map[string]bool)
	for _, m := range want.Fields() {
		switch value := overlay(f.Child(m.Name), had[m.Name], m.Value); {
		case value == nil:
			unset[m.Name] = true
		case had[m.Name] == nil:
			members = append(members, jsonedit.Member{Name: m.Name, Value: value})
		default:
			changed[had[m.Name]] = value
		}
	}
	for i, m := range members {
		if value, ok := changed[m.Value]; ok {
			members[i].Value = value
		}
	}
	members = slices.DeleteFunc(members, func(m jsonedit.Member) bool { return unset[m.Name] })
	switch {
	case len(members) > 0 || len(unset) == 0:
		return jsonedit.NewObject(members...)
	case len(had) == 0:
		return have // there was nothing to unset
	}
	return nil
}

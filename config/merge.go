package config

import (
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Merged returns the files merged into one object, as Claude Code lists its effective settings.
// A value can stand there and still do nothing: see [Config.Resolve].
func (c *Config) Merged() *jsonedit.Value { return c.merged() }

func (c *Config) merge() *jsonedit.Value {
	root := c.Catalogue.Root(schema.User)
	files := c.Distinct()
	merged := jsonedit.NewObject()
	for _, scope := range (schema.Writable | schema.Flag | schema.Managed).Each() {
		// The files of one scope merge with each other first.
		var layer *jsonedit.Value
		for _, f := range files {
			if f.Scope == scope {
				layer = Merge(root, layer, root.Reported(f.Value, scope))
			}
		}
		merged = Merge(root, merged, layer)
	}
	// At the top level, Claude Code lists what a session uses for most keys that have a rule of
	// their own.
	for f := range schema.All(root.Fields) {
		ownRule := f.Merge == schema.ManagedAlone || (f.Use != 0 && f.Use != schema.RepositoryRestricts)
		if !ownRule || merged.Get(f.Name) == nil {
			continue
		}
		if value := c.resolveIn(files, c.Catalogue.Known(f.Name)).Value; value != nil {
			merged = merged.With(value, f.Name)
		}
	}
	return merged
}

// Merge lays a higher file's value over a lower one's. The field is nil under an unknown key.
func Merge(f *schema.Field, low, high *jsonedit.Value) *jsonedit.Value {
	switch {
	case high == nil:
		return low
	case low == nil || (f != nil && f.Merge == schema.Whole):
		return high
	case low.Kind == jsonedit.Array && high.Kind == jsonedit.Array:
		return join(low, high)
	case low.Kind == jsonedit.Array && high.Kind == jsonedit.Object:
		return low
	case low.Kind != jsonedit.Object || high.Kind != jsonedit.Object:
		return high
	}
	lows := low.Index()
	highs := high.Index()
	members := slices.Clone(low.Fields())
	for i, m := range members {
		child := f.Child(m.Name)
		if child == nil && f == nil {
			child = schema.WholeAnywhere(m.Name)
		}
		members[i].Value = Merge(child, m.Value, highs[m.Name])
	}
	for _, m := range high.Fields() {
		if lows[m.Name] == nil {
			members = append(members, m)
		}
	}
	return jsonedit.NewObject(members...)
}

// join drops repeated scalars, and keeps repeated objects and lists.
func join(low, high *jsonedit.Value) *jsonedit.Value {
	type scalar struct {
		kind   jsonedit.Kind
		text   string
		number float64
	}
	seen := make(map[scalar]bool, len(low.Items)+len(high.Items))
	isRepeat := func(v *jsonedit.Value) bool {
		s := scalar{v.Kind, v.Text, v.Float()}
		if v.Kind == jsonedit.Number {
			s.text = ""
		}
		repeated := seen[s] && !v.IsContainer()
		seen[s] = true
		return repeated
	}
	items := slices.DeleteFunc(slices.Concat(low.Items, high.Items), isRepeat)
	return jsonedit.NewArray(items...)
}

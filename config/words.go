package config

import (
	"cmp"

	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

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

// Dormant says why a setting would do nothing for now, whatever its value. It is the zero Reason
// for one that counts.
func (c *Config) Dormant(s schema.Setting) Reason { return c.WhyInactive(s, nil) }

// FixedByPolicy reports whether managed settings decide the value, so that no other file can
// change it. Lists and structures add up, and so are never fixed.
func (r Resolution) FixedByPolicy() bool {
	if r.From.Kind == FromSetting && r.From.Name == r.FixedBy {
		return true
	}
	if r.Sources() != schema.Managed || r.Value.IsContainer() {
		return false
	}
	switch r.Use {
	case schema.TrueWins:
		return r.Value.True()
	case schema.FalseWins:
		return r.Value.False()
	case schema.LowestWins:
		return r.Value.Str() == r.Choices[0]
	case schema.RepositoryRestricts:
		return r.Value.String() == r.Strictest
	}
	return true
}

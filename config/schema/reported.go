package schema

import "ccdial/internal/jsonedit"

// Reported returns a loaded value of the field as Claude Code lists it among its effective
// settings, or nil. It leaves out most of what does nothing in the scope.
func (f *Field) Reported(v *jsonedit.Value, scope Scope) *jsonedit.Value {
	switch {
	case f == nil, v == nil:
		return v
	case f.Limit != nil && f.Limit(f.Name, v, scope).Kind != 0:
		return nil
	case f.ListedAnywhere:
		return v
	case f.Scopes != 0 && f.Scopes&scope == 0:
		return nil
	}
	if f.Fields != nil {
		for _, m := range v.Fields() {
			switch reported := f.Child(m.Name).Reported(m.Value, scope); reported {
			case m.Value:
			case nil:
				v = v.Without(m.Name)
			default:
				v = v.With(reported, m.Name)
			}
		}
	}
	if f.Report != nil {
		return f.Report(v)
	}
	return v
}

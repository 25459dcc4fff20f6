package schema

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// For returns the Catalogue of a release, such as "2.1.198".
//
// An older release gets the newest facts with the [history] undone, back to that release. Where
// the history cannot tell whether the release has something, the Catalogue errs on the safe side:
// a key protects nothing, and a wrong value still costs what it would.
//
// Any other release gets [Newest], whose Release then tells how far the facts reach.
func For(release string) *Catalogue {
	if semver.Compare(release, NewestRelease) >= 0 {
		return Newest()
	}
	known, ok := older.Load(release)
	if !ok {
		known, _ = older.LoadOrStore(release, derive(release))
	}
	return known.(*Catalogue)
}

// older holds the catalogues that have been derived, by release.
var older sync.Map

// IsOlder reports whether the catalogue is derived for a release before the newest.
func (c *Catalogue) IsOlder() bool { return c.Release != NewestRelease }

// A period is what changed between two releases. The releases in between may have any part of it.
// Keys are written as paths, apart from each other by blanks: "*" is any name in an object, "[]"
// any item of a list, and "[http]" an item of that kind.
type period struct {
	after, by string

	keys     string // came, hook events among them
	lenient  string // a wrong value, anywhere inside, stopped dropping the file
	nullable string // null stopped being a wrong value
	values   []valueChange
}

// A valueChange is any other change to a key.
type valueChange struct {
	key  string
	undo func(f *Field)
}

func derive(release string) *Catalogue {
	c := *Newest()
	c.Release = release
	c.root = copyField(&c.root, map[*Field]*Field{})
	for _, s := range history() {
		if semver.Compare(release, s.by) >= 0 {
			continue
		}
		c.root.visit(s.keys, func(f *Field) {
			f.Since = s.by
			f.mayBeChecked = semver.Compare(release, s.after) > 0
		})
		c.root.visit(s.lenient, (*Field).makeStrict)
		c.root.visit(s.nullable, func(f *Field) { f.Null = 0 })
		for _, change := range s.values {
			c.root.visit(change.key, change.undo)
		}
	}
	hooks := c.root.Child("hooks")
	c.Events = slices.DeleteFunc(slices.Clone(c.Events), func(e Event) bool {
		return hooks.Child(e.Name).Since != ""
	})
	c.Models = modelsOf(release)
	return &c
}

// copyField copies a field and all inside it. The hook events go on sharing one group.
func copyField(f *Field, shared map[*Field]*Field) Field {
	copied := *f
	copied.original = f
	copyAll := func(fields []Field) []Field {
		copies := slices.Clone(fields)
		for i := range fields {
			copies[i] = copyField(&fields[i], shared)
		}
		return copies
	}
	copied.Fields = copyAll(f.Fields)
	copied.Variants = copyAll(f.Variants)
	copied.Each = shared[f.Each]
	if f.Each != nil && copied.Each == nil {
		each := copyField(f.Each, shared)
		copied.Each = &each
		if f.Each == &hookGroup {
			shared[f.Each] = &each
		}
	}
	return copied
}

// Is reports whether the field is other, or what other was in an older release.
func (f *Field) Is(other *Field) bool { return f == other || (f != nil && f.original == other) }

// visit calls change for each field that the keys name. It panics at a key that names none.
func (f *Field) visit(keys string, change func(*Field)) {
	for key := range strings.FieldsSeq(keys) {
		fields := []*Field{f}
		for name := range strings.SplitSeq(strings.ReplaceAll(key, "[", ".["), ".") {
			var next []*Field
			for _, outer := range fields {
				next = append(next, outer.inner(name)...)
			}
			fields = slices.Compact(next)
		}
		if len(fields) == 0 {
			panic("schema: no setting " + key)
		}
		for _, found := range fields {
			change(found)
		}
	}
}

// inner returns the fields that one step of a key in the history stands for.
func (f *Field) inner(name string) []*Field {
	kind, isItem := strings.CutPrefix(strings.TrimSuffix(name, "]"), "[")
	candidates := f.Fields
	switch {
	case f.Each != nil && (name == "*" || name == "[]"):
		return []*Field{f.Each}
	case isItem:
		candidates = cmp.Or(f.Each, f).Variants
		name = kind
	}
	var fields []*Field
	for candidate := range All(candidates) {
		if name == "*" || name == candidate.Name {
			fields = append(fields, candidate)
		}
	}
	return fields
}

// makeStrict makes a wrong value of the field, or of any inside it, drop the file.
func (f *Field) makeStrict() {
	if f.Cost != VoidsParent {
		f.Cost = VoidsFile
	}
	for inner := range All(f.Fields) {
		inner.makeStrict()
	}
	for inner := range All(f.Variants) {
		inner.makeStrict()
	}
	if f.Each != nil {
		f.Each.makeStrict()
	}
}

// Respell returns a value of the field with what is new in it, against old, in the form that the
// release understands: "default" for the mode "manual".
func (f *Field) Respell(old, v *jsonedit.Value) *jsonedit.Value {
	if f == nil || f.original == nil || v == nil || jsonedit.Equal(old, v) {
		return v
	}
	if f.respell != nil {
		respelled := f.respell(v)
		if respelled == v {
			return v
		}
		for _, m := range respelled.Fields() {
			if f.Child(m.Name).Since != "" {
				respelled = respelled.Without(m.Name)
			}
		}
		return respelled
	}
	for _, m := range v.Fields() {
		if respelled := f.Child(m.Name).Respell(old.Get(m.Name), m.Value); respelled != m.Value {
			v = v.With(respelled, m.Name)
		}
	}
	return v
}

package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/config/jsonedit"
)

// A repair is a change to one file: new text, or edits to its tree, or a move within it.
type repair struct {
	text   string // for a file that does not parse
	edits  []edit
	move   *move
	grants []string
}

// An edit changes one entry of a list or an object.
type edit struct {
	at   *jsonedit.Value
	with []*jsonedit.Value // none removes the entry; only a list takes several
	name string            // a new name for it in its object
}

// A move takes a value to another path, and joins it to what is there.
type move struct {
	at, with *jsonedit.Value
	from, to []string
}

// replacing returns the repair that puts values in the place of the one at path.
func replacing(path []string, at *jsonedit.Value, with ...*jsonedit.Value) *repair {
	r := &repair{edits: []edit{{at: at, with: with}}}
	for _, v := range with {
		r.grants = append(r.grants, grants(path, v)...)
	}
	return r
}

// applyAll returns the document with the repairs made, and which of them
// were. One that touches what an earlier one has changed is left for later.
func applyAll(doc *jsonedit.Document, repairs []*repair) (*jsonedit.Document, map[*repair]bool, error) {
	made := map[*repair]bool{}
	edits := editor{}
	for _, r := range repairs {
		if r.text != "" {
			mended, err := doc.Rewrite(r.text)
			return mended, map[*repair]bool{r: true}, err
		}
		if r.move == nil && !slices.ContainsFunc(r.edits, edits.touches) {
			made[r] = true
			for _, e := range r.edits {
				edits[e.at] = e
			}
		}
	}
	root := edits.apply(doc.Root)[0]
	for _, r := range repairs {
		if r.move == nil || root.Get(r.move.from...) != r.move.at {
			continue
		}
		if moved := r.move.apply(root); moved != nil {
			root, made[r] = moved, true
		}
	}
	patched, err := doc.Patch(root)
	return patched, made, err
}

// An editor holds edits by the value that they replace.
type editor map[*jsonedit.Value]edit

func (ed editor) touches(e edit) bool {
	_, taken := ed[e.at]
	return taken
}

// apply returns what stands for v after the edits. What they leave alone stays the same value.
func (ed editor) apply(v *jsonedit.Value) []*jsonedit.Value {
	if e, ok := ed[v]; ok {
		delete(ed, v) // a replacement may hold v itself
		var values []*jsonedit.Value
		for _, with := range e.with {
			values = append(values, ed.apply(with)...)
		}
		return values
	}
	var items []*jsonedit.Value
	for _, item := range v.Items {
		items = append(items, ed.apply(item)...)
	}
	var members []jsonedit.Member
	for _, m := range v.Members {
		if name := ed[m.Value].name; name != "" {
			m.Name = name
		}
		if values := ed.apply(m.Value); len(values) > 0 {
			m.Value = values[0]
			members = append(members, m)
		}
	}
	switch {
	case !slices.Equal(items, v.Items):
		v = jsonedit.NewArray(items...)
	case !slices.Equal(members, v.Members):
		v = jsonedit.NewObject(members...)
	}
	return []*jsonedit.Value{v}
}

// apply returns the root after the move, or nil if something is in the way.
func (m *move) apply(root *jsonedit.Value) *jsonedit.Value {
	root = root.Prune(m.from...)
	for depth := range m.to {
		if outer := root.Get(m.to[:depth]...); outer != nil && outer.Kind != jsonedit.Object {
			return nil
		}
	}
	joined := join(root.Get(m.to...), m.with)
	if joined == nil {
		return nil
	}
	return root.With(joined, m.to...)
}

// join returns a value that says all that a and b say, or nil if they disagree.
func join(a, b *jsonedit.Value) *jsonedit.Value {
	if !agree(a, b) {
		return nil
	}
	if jsonedit.Equal(a, b) {
		return b
	}
	return config.Merge(nil, a, b)
}

func agree(a, b *jsonedit.Value) bool {
	switch {
	case a == nil || b == nil, a.Kind == jsonedit.Array && b.Kind == jsonedit.Array:
		return true
	case a.Kind == jsonedit.Object && b.Kind == jsonedit.Object:
		others := b.Index()
		return !slices.ContainsFunc(a.Fields(), func(m jsonedit.Member) bool { return !agree(m.Value, others[m.Name]) })
	}
	return jsonedit.Equal(a, b)
}

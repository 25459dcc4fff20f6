package doctor

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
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
	patched, err := doc.Patch(moveAll(edits.apply(doc.Root)[0], repairs, made))
	return patched, made, err
}

// moveAll returns root after the moves among the repairs, and adds those that it could make to made.
func moveAll(root *jsonedit.Value, repairs []*repair, made map[*repair]bool) *jsonedit.Value {
	var (
		look     = finder{}
		removals = editor{}
		claimed  = map[string]bool{}
		moves    []*move
	)
	for _, r := range repairs {
		if r.move == nil || look.get(root, r.move.from...) != r.move.at || !look.hasRoom(root, r.move.to, r.move.with) {
			continue
		}
		// A second value for one place has to see the first there, in a later round.
		if place := strings.Join(r.move.to, "\x00"); !claimed[place] {
			claimed[place], made[r] = true, true
			removals[r.move.at] = edit{at: r.move.at}
			moves = append(moves, r.move)
		}
	}
	root = removals.apply(root)[0]
	for _, m := range moves {
		if outer := m.from[:len(m.from)-1]; len(outer) > 0 && isEmpty(look.get(root, outer...)) {
			root = root.Prune(outer...)
		}
	}
	// Values that go to one object arrive together, so that it is copied once.
	slices.SortStableFunc(moves, func(a, b *move) int { return slices.Compare(a.folder(), b.folder()) })
	for len(moves) > 0 {
		folder, arrivals := moves[0].folder(), jsonedit.NewObject()
		for ; len(moves) > 0 && slices.Equal(moves[0].folder(), folder); moves = moves[1:] {
			name, with := moves[0].to[len(folder)], moves[0].with
			if !jsonedit.Equal(look.get(root, moves[0].to...), with) {
				arrivals.Members = append(arrivals.Members, jsonedit.Member{Name: name, Value: with})
			}
		}
		root = root.With(config.Merge(nil, root.Get(folder...), arrivals), folder...)
	}
	return root
}

// folder returns the path of the object that the value moves into.
func (m *move) folder() []string { return m.to[:len(m.to)-1] }

func isEmpty(v *jsonedit.Value) bool {
	return v != nil && v.IsContainer() && len(v.Items)+len(v.Members) == 0
}

// A finder follows paths, and indexes the objects on the way: a file may
// have thousands of keys, and a look-up for each.
type finder map[*jsonedit.Value]map[string]*jsonedit.Value

func (look finder) get(v *jsonedit.Value, path ...string) *jsonedit.Value {
	for _, step := range path {
		if !v.Is(jsonedit.Object) {
			v = v.Get(step)
			continue
		}
		if look[v] == nil {
			look[v] = v.Index()
		}
		v = look[v][step]
	}
	return v
}

// hasRoom reports whether v can be joined to what root has at path.
func (look finder) hasRoom(root *jsonedit.Value, path []string, v *jsonedit.Value) bool {
	for depth := range path {
		if outer := look.get(root, path[:depth]...); outer != nil && outer.Kind != jsonedit.Object {
			return false
		}
	}
	return agree(look.get(root, path...), v)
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

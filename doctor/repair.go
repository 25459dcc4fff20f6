package doctor

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A repair is a change to one file: new text, another encoding, edits to its tree or its text,
// a move within it, or another place for it.
type repair struct {
	text       string // for a file that does not parse
	plainText  bool   // the text stays, and is saved as UTF-8 without a byte order mark
	edits      []edit
	move       *move
	splice     *splice
	relocation []store.Edit
	grants     []string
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
func (e *exam) replacing(path []string, at *jsonedit.Value, with ...*jsonedit.Value) *repair {
	r := &repair{edits: []edit{{at: at, with: with}}}
	for _, v := range with {
		r.grants = append(r.grants, e.grants(path, v)...)
	}
	return r
}

// reviving is [exam.replacing] for a value whose fault may have cost the hook or the object around it.
func (e *exam) reviving(path []string, at, with *jsonedit.Value) *repair {
	lost := e.lostWith(path)
	revived := with
	if len(lost) < len(path) {
		revived = e.root.Get(lost...).With(with, path[len(lost):]...)
	}
	return &repair{
		edits:  []edit{{at: at, with: []*jsonedit.Value{with}}},
		grants: e.grants(lost, revived),
	}
}

// The lengths of the paths hooks.Stop[0] and hooks.Stop[0].hooks[0].
const (
	groupDepth   = 3
	handlerDepth = 5
)

// lostWith returns the path of the outermost value that does nothing while the one at path is wrong.
func (e *exam) lostWith(path []string) []string {
	switch {
	case path[0] == "hooks" && len(path) >= handlerDepth && path[groupDepth] == "hooks":
		return path[:handlerDepth]
	case path[0] == "hooks":
		return path[:min(len(path), groupDepth)]
	case e.file.Value == nil:
		return path
	}
	for len(path) > 1 && e.file.Value.Get(path[:len(path)-1]...) == nil {
		path = path[:len(path)-1]
	}
	return path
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
	index := pathIndex{}
	removals := editor{}
	claimed := map[string]bool{}
	var moves []*move
	for _, r := range repairs {
		m := r.move
		if m == nil || index.get(root, m.from...) != m.at || !index.hasRoom(root, m.to, m.with) {
			continue
		}
		// A second value for one place has to see the first there, in a later round.
		place := strings.Join(m.to, "\x00")
		if claimed[place] {
			continue
		}
		claimed[place] = true
		made[r] = true
		removals[m.at] = edit{at: m.at}
		moves = append(moves, m)
	}
	root = removals.apply(root)[0]
	for _, m := range moves {
		if outer := m.from[:len(m.from)-1]; len(outer) > 0 && isEmpty(index.get(root, outer...)) {
			root = root.Prune(outer...)
		}
	}
	return withArrivals(root, moves, index)
}

// withArrivals puts the moved values in their new places.
// Those that go to one object arrive together, so that it is copied once.
func withArrivals(root *jsonedit.Value, moves []*move, index pathIndex) *jsonedit.Value {
	slices.SortStableFunc(moves, func(a, b *move) int { return slices.Compare(a.parent(), b.parent()) })
	var arrivals []jsonedit.Member
	for i, m := range moves {
		parent := m.parent()
		if !jsonedit.Equal(index.get(root, m.to...), m.with) {
			arrivals = append(arrivals, jsonedit.Member{Name: m.to[len(parent)], Value: m.with})
		}
		if isLast := i+1 == len(moves) || !slices.Equal(moves[i+1].parent(), parent); isLast {
			joined := config.Merge(nil, root.Get(parent...), jsonedit.NewObject(arrivals...))
			root = root.With(joined, parent...)
			arrivals = nil
		}
	}
	return root
}

// parent returns the path of the object that the value moves into.
func (m *move) parent() []string { return m.to[:len(m.to)-1] }

func isEmpty(v *jsonedit.Value) bool {
	return v != nil && v.IsContainer() && len(v.Items)+len(v.Members) == 0
}

// A pathIndex follows paths, and indexes the objects on the way: a file may
// have thousands of keys, and a look-up for each.
type pathIndex map[*jsonedit.Value]map[string]*jsonedit.Value

func (index pathIndex) get(v *jsonedit.Value, path ...string) *jsonedit.Value {
	for _, step := range path {
		if !v.Is(jsonedit.Object) {
			v = v.Get(step)
			continue
		}
		if index[v] == nil {
			index[v] = v.Index()
		}
		v = index[v][step]
	}
	return v
}

// hasRoom reports whether v can be joined to what root has at path.
func (index pathIndex) hasRoom(root *jsonedit.Value, path []string, v *jsonedit.Value) bool {
	for depth := range path {
		if outer := index.get(root, path[:depth]...); outer != nil && outer.Kind != jsonedit.Object {
			return false
		}
	}
	return agree(index.get(root, path...), v)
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

// agree reports whether two values can be joined without losing what either says.
func agree(a, b *jsonedit.Value) bool {
	switch {
	case a == nil, b == nil, a.Kind == jsonedit.Array && b.Kind == jsonedit.Array:
		return true
	case a.Kind == jsonedit.Object && b.Kind == jsonedit.Object:
		others := b.Index()
		return !slices.ContainsFunc(a.Fields(), func(m jsonedit.Member) bool {
			return !agree(m.Value, others[m.Name])
		})
	}
	return jsonedit.Equal(a, b)
}

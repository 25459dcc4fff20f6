package store

import (
	"slices"
	"strconv"

	"ccdial/internal/diff"
	"ccdial/internal/jsonedit"
)

// A step is a change of the value at a path, to be carried over onto what others have made of
// that value meanwhile. An undo and a rebase are both such a step.
type step struct {
	path           []string
	from, to, onto *jsonedit.Value
}

// carry returns onto with the step made. Where both sides have changed a value that is not an
// object, settle says what it becomes.
func (s step) carry(settle func(step) *jsonedit.Value) *jsonedit.Value {
	objects := s.between(jsonedit.Object)
	switch {
	case jsonedit.Equal(s.from, s.to) || jsonedit.Equal(s.onto, s.to):
		return s.onto
	case jsonedit.Equal(s.onto, s.from) && !(objects && s.to != nil):
		return s.to
	case objects:
		return s.carryMembers(settle)
	}
	return settle(s)
}

// between reports whether the values are all of a kind, apart from an absent start or end.
func (s step) between(kind jsonedit.Kind) bool {
	return absentOr(kind, s.from) && absentOr(kind, s.to) && s.onto.Is(kind)
}

func absentOr(kind jsonedit.Kind, v *jsonedit.Value) bool {
	return v == nil || v.Kind == kind
}

func (s step) carryMembers(settle func(step) *jsonedit.Value) *jsonedit.Value {
	from := s.from.Index()
	to := s.to.Index()
	onto := s.onto.Index()
	values := make(map[string]*jsonedit.Value)
	var added []jsonedit.Member
	for _, m := range slices.Concat(s.to.Fields(), s.from.Fields()) {
		if _, done := values[m.Name]; done {
			continue
		}
		path := append(slices.Clip(s.path), m.Name)
		value := step{path, from[m.Name], to[m.Name], onto[m.Name]}.carry(settle)
		values[m.Name] = value
		if value != nil && onto[m.Name] == nil {
			added = append(added, jsonedit.Member{Name: m.Name, Value: value})
		}
	}
	var members []jsonedit.Member
	for _, m := range s.onto.Members {
		value, reached := values[m.Name]
		if reached && value == nil {
			continue
		}
		if reached && m.Value == onto[m.Name] { // of a repeated name, only the last counts
			m.Value = value
		}
		members = append(members, m)
	}
	return jsonedit.NewObject(append(members, added...)...)
}

// carryItems goes by entries, since Claude Code keeps adding rules to lists by itself. An entry that
// both sides add, or both remove, is added or removed once. A new one follows the one that it follows in to.
func (s step) carryItems() *jsonedit.Value {
	to := keys(s.to)
	onto := keys(s.onto)
	theirs := gain(keys(s.from), onto)
	due := gain(keys(s.from), to) // copies still to add or, if negative, to remove
	for key, n := range due {
		if n > 0 {
			due[key] = max(n-max(theirs[key], 0), 0)
		} else {
			due[key] = min(n-min(theirs[key], 0), 0)
		}
	}
	kept := slices.Clone(s.onto.List())
	for i, key := range slices.Backward(onto) {
		if due[key] < 0 {
			due[key]++
			kept[i] = nil
		}
	}

	var items []*jsonedit.Value
	var at diff.Pair
	for _, same := range append(diff.Align(to, onto), diff.Pair{Old: len(to), New: len(onto)}) {
		for ; at.Old < same.Old; at.Old++ {
			if key := to[at.Old]; due[key] > 0 {
				due[key]--
				items = append(items, s.to.Items[at.Old])
			}
		}
		items = append(items, kept[at.New:min(same.New+1, len(kept))]...)
		at = diff.Pair{Old: same.Old + 1, New: same.New + 1}
	}
	items = slices.DeleteFunc(items, func(v *jsonedit.Value) bool { return v == nil })
	return jsonedit.NewArray(items...)
}

func keys(list *jsonedit.Value) []string {
	keys := make([]string, len(list.List()))
	for i, item := range list.List() {
		keys[i] = item.Key()
	}
	return keys
}

// gain counts how many more of each entry there are after than before.
func gain(before, after []string) map[string]int {
	counts := make(map[string]int, len(after))
	for _, key := range after {
		counts[key]++
	}
	for _, key := range before {
		counts[key]--
	}
	return counts
}

// reorders reports whether the entries that the step keeps change places.
func (s step) reorders() bool {
	shared := func(list, other *jsonedit.Value) []string {
		present := newSet(other.List())
		return slices.DeleteFunc(keys(list), func(key string) bool { return !present[key] })
	}
	from := shared(s.from, s.to)
	to := shared(s.to, s.from)
	return len(from) == len(to) && !slices.Equal(from, to)
}

// Rebase carries the step from base to draft over to latest, which another program has made of base
// meanwhile. Lists keep both sides' entries. Where both changed another value the draft wins, and the
// value's path is among the clashes.
func Rebase(base, draft, latest *jsonedit.Value) (rebased *jsonedit.Value, clashes [][]string) {
	var settle func(step) *jsonedit.Value
	settle = func(s step) *jsonedit.Value {
		if !s.between(jsonedit.Array) {
			clashes = append(clashes, s.path)
			return s.to
		}
		s = s.mergeEditedItems(settle)
		if s.reorders() {
			s.to, s.onto = s.onto, s.to // so that the draft's order holds
		}
		return s.carryItems()
	}
	return step{nil, base, draft, latest}.carry(settle), clashes
}

// mergeEditedItems finds the objects that both sides have edited in place, such as a group of hooks,
// and gives both sides one merged version.
func (s step) mergeEditedItems(settle func(step) *jsonedit.Value) step {
	from := s.from.List()
	to := slices.Clone(s.to.List())
	onto := slices.Clone(s.onto.List())
	old := newSet(from)
	left := newSet(slices.Concat(to, onto))
	for i := range min(len(from), len(to), len(onto)) {
		item := step{append(slices.Clip(s.path), strconv.Itoa(i)), from[i], to[i], onto[i]}
		bothEdited := !left.has(item.from) && !old.has(item.to) && !old.has(item.onto)
		if bothEdited && item.between(jsonedit.Object) {
			to[i] = item.carry(settle)
			onto[i] = to[i]
		}
	}
	s.to = jsonedit.NewArray(to...)
	s.onto = jsonedit.NewArray(onto...)
	return s
}

package store

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// An Edit is a change to one file. It is applied to what the file holds at the time of the save,
// so it keeps whatever else has changed since the file was last read.
type Edit struct {
	target config.Target
	// Exactly one is set. Unlike a tree, bytes are not vetted, and can replace a file that is not JSON.
	tree  func(root *jsonedit.Value) (*jsonedit.Value, error)
	bytes func(old []byte) ([]byte, error)
}

// Target returns the file that the edit changes.
func (e Edit) Target() config.Target { return e.target }

// Transform changes the file's object, which is empty for a missing file. The function may run more than once.
func Transform(t config.Target, change func(root *jsonedit.Value) (*jsonedit.Value, error)) Edit {
	return Edit{target: t, tree: change}
}

// Rewrite replaces a file's bytes, unless it no longer holds old. Nil stands for no file, on either side.
func Rewrite(t config.Target, old, new []byte) Edit {
	return Edit{target: t, bytes: func(current []byte) ([]byte, error) {
		if !sameContents(current, old) {
			return nil, &ConflictError{Target: t}
		}
		return new, nil
	}}
}

// Set puts a value at a path. With a nil value it is [Unset].
func Set(t config.Target, path []string, value *jsonedit.Value) Edit {
	if value == nil {
		return Unset(t, path)
	}
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) { return put(root, path, value) })
}

// put does not let a path overwrite a value on its way.
func put(root *jsonedit.Value, path []string, value *jsonedit.Value) (*jsonedit.Value, error) {
	for depth := 1; depth < len(path); depth++ {
		outer := root.Get(path[:depth]...)
		passable := outer == nil || outer.Is(jsonedit.Object) || outer.Is(jsonedit.Null) || outer.Get(path[depth]) != nil
		if key := schema.PathKey(path[:depth]); !passable {
			return nil, fmt.Errorf("%s: %s is %s, not an object; set or unset it first", outer.Position(), key, outer.Kind)
		}
	}
	return root.With(value, path...), nil
}

// Unset removes the value at a path, and the objects that this leaves empty.
func Unset(t config.Target, path []string) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) { return root.Prune(path...), nil })
}

// Add appends to a list the items that it lacks.
func Add(t config.Target, path []string, items ...*jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		list, err := listAt(root, path)
		if err != nil {
			return nil, err
		}
		return put(root, path, union(list, items))
	})
}

// Remove takes every copy of the items out of a list. The last one leaves an empty list.
func Remove(t config.Target, path []string, items ...*jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		list, err := listAt(root, path)
		if len(list) == 0 {
			return root, err
		}
		gone := newSet(items)
		return root.With(jsonedit.NewArray(slices.DeleteFunc(slices.Clone(list), gone.has)...), path...), nil
	})
}

func listAt(root *jsonedit.Value, path []string) ([]*jsonedit.Value, error) {
	list := root.Get(path...)
	if list != nil && list.Kind != jsonedit.Array && list.Kind != jsonedit.Null {
		return nil, fmt.Errorf("%s: %s is %s, not a list; set or unset it first", list.Position(), schema.PathKey(path), list.Kind)
	}
	return list.List(), nil
}

func union(list, items []*jsonedit.Value) *jsonedit.Value {
	list, present := slices.Clone(list), newSet(list)
	for _, item := range items {
		if !present.has(item) {
			list = append(list, item)
			present[item.Key()] = true
		}
	}
	return jsonedit.NewArray(list...)
}

type set map[string]bool

func newSet(values []*jsonedit.Value) set {
	s := make(set, len(values))
	for _, v := range values {
		s[v.Key()] = true
	}
	return s
}

func (s set) has(v *jsonedit.Value) bool { return s[v.Key()] }

// A ConflictError says that a setting, or a whole file, no longer holds what the user saw.
type ConflictError struct {
	Target config.Target
	Path   []string // nil for the whole file
}

func (e *ConflictError) Error() string {
	if e.Path == nil {
		return e.Target.Path + " was changed by another program"
	}
	return schema.PathKey(e.Path) + " was changed in " + e.Target.Path + " by another program"
}

// Expect changes nothing, and fails the save with a [*ConflictError] unless the path still holds seen.
// Put it before the edit that it guards.
func Expect(t config.Target, path []string, seen *jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		if !jsonedit.Equal(root.Get(path...), seen) {
			return nil, &ConflictError{t, path}
		}
		return root, nil
	})
}

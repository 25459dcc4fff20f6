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
	plain  *Plain // nil for a settings file

	// Exactly one is set. Unlike a tree, bytes are not vetted, and can replace a file that is not JSON.
	tree   func(root *jsonedit.Value) (*jsonedit.Value, error)
	bytes  func(old []byte) ([]byte, error)
	server *ServerChange
}

// Target returns the file that the edit changes.
func (e Edit) Target() config.Target { return e.target }

// Transform changes the file's object, which is empty for a missing file.
// The function may run more than once.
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

// RequireLoads changes nothing, and fails the save if the file would not load after the edits before it.
func RequireLoads(places config.Places, t config.Target) Edit {
	return Edit{target: t, bytes: func(contents []byte) ([]byte, error) {
		if problem := places.ParseFile(t, contents).Problem(); problem != nil {
			return nil, &BrokenFileError{fmt.Errorf("%w, so nothing in that file applies", problem)}
		}
		return contents, nil
	}}
}

// Set puts a value at a path. With a nil value it is [Unset].
func Set(t config.Target, path []string, value *jsonedit.Value) Edit {
	if value == nil {
		return Unset(t, path)
	}
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		return put(root, path, value)
	})
}

// Assign is [Set] for a value that a user gave. The first field of a structure brings along those
// that can have only one value, like statusLine.type.
func Assign(c *schema.Catalogue, t config.Target, s schema.Setting, value *jsonedit.Value) Edit {
	outer, nested := c.At(s.Path[:len(s.Path)-1]...)
	if value == nil || !nested || outer.Fixed() == nil {
		return Set(t, s.Path, value)
	}
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		if root.Get(outer.Path...) == nil {
			return put(root, outer.Path, outer.Fixed().With(value, s.Name))
		}
		return put(root, s.Path, value)
	})
}

// put does not let a path overwrite a value on its way.
func put(root *jsonedit.Value, path []string, value *jsonedit.Value) (*jsonedit.Value, error) {
	for depth := 1; depth < len(path); depth++ {
		outer := root.Get(path[:depth]...)
		vacant := outer == nil || outer.Is(jsonedit.Null)
		if !vacant && !outer.Is(jsonedit.Object) && outer.Get(path[depth]) == nil {
			return nil, errWrongKind(outer, path[:depth], "an object")
		}
	}
	return root.With(value, path...), nil
}

func errWrongKind(v *jsonedit.Value, path []string, wanted string) error {
	return fmt.Errorf("%s: %s is %s, not %s; set or unset it first",
		v.Position(), schema.PathKey(path), v.Kind, wanted)
}

// Unset removes the value at a path, and the objects that this leaves empty.
func Unset(t config.Target, path []string) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		return root.Prune(path...), nil
	})
}

// Add appends to a list the items that it lacks. A hook, or another entry that the list has with
// other details, is updated.
func Add(t config.Target, path []string, items ...*jsonedit.Value) Edit {
	return AddInOrder(t, path, items)
}

// AddInOrder is [Add] for a list that may be one whose order matters.
func AddInOrder(t config.Target, path []string, items []*jsonedit.Value, insertions ...Insertion) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		list, err := listAt(root, path)
		if err != nil {
			return nil, err
		}
		joined, err := place{path: path, insertions: insertions}.join(list, items)
		if err != nil {
			return nil, err
		}
		return put(root, path, joined)
	})
}

// Remove takes every copy of the items out of a list. The last one leaves an empty list.
func Remove(t config.Target, path []string, items ...*jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		list, err := listAt(root, path)
		if len(list) == 0 {
			return root, err
		}
		kept := slices.DeleteFunc(slices.Clone(list), newSet(items).has)
		return root.With(jsonedit.NewArray(kept...), path...), nil
	})
}

// Withdraw is [Remove] for a list that means nothing when empty, and then goes too.
func Withdraw(t config.Target, path []string, items ...*jsonedit.Value) Edit {
	return Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		root, err := Remove(t, path, items...).tree(root)
		if err == nil && root.Get(path...).Len() == 0 {
			root = root.Prune(path...)
		}
		return root, err
	})
}

func listAt(root *jsonedit.Value, path []string) ([]*jsonedit.Value, error) {
	list := root.Get(path...)
	if list != nil && list.Kind != jsonedit.Array && list.Kind != jsonedit.Null {
		return nil, errWrongKind(list, path, "a list")
	}
	return list.List(), nil
}

type set map[string]bool

func newSet(values []*jsonedit.Value) set {
	s := make(set, len(values))
	for _, v := range values {
		s.add(v)
	}
	return s
}

func (s set) add(v *jsonedit.Value)      { s[v.Key()] = true }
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

package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/diff"
	"ccdial/config/jsonedit"
	"ccdial/config/schema"
)

// ErrNothingToUndo says that every change in the history has been undone.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undoable finds the entry to take back. With an id of 0, that is the newest change that is
// neither an undo nor undone.
func (s Store) Undoable(id int) (Entry, error) {
	for e := range s.History() {
		switch {
		case id != 0 && e.ID != id, id == 0 && (e.Undone || e.Undoes != 0):
		case e.Err != nil:
			return e, fmt.Errorf("change %d cannot be undone: %w", e.ID, e.Err)
		case e.Undone:
			return e, fmt.Errorf("change %d has already been undone", e.ID)
		default:
			return e, nil
		}
	}
	if id != 0 {
		return Entry{}, fmt.Errorf("the history has no change %d", id)
	}
	return Entry{}, ErrNothingToUndo
}

// Undo takes back one entry, as a new entry.
func (s Store) Undo(e Entry) (Result, error) {
	undo := Entry{Title: e.UndoTitle(), Undoes: e.ID}
	result, err := s.commit(undo, e.Reversal())
	if err == nil && len(result.Changes) == 0 {
		// Someone else has put it back already. Say so in the history, or undo would stop here for good.
		undo.Time = s.Now()
		result.ID, err = s.record(undo)
	}
	return result, err
}

// UndoTitle is the title of the entry that takes this one back.
func (e Entry) UndoTitle() string { return fmt.Sprintf("undo %d: %s", e.ID, e.Title) }

// Reversal returns the edits that take the entry back. A file that is as the entry left it gets its
// old bytes again. In any other, only the entry's own values are put back.
func (e Entry) Reversal() []Edit {
	var edits []Edit
	for _, c := range slices.Backward(e.Changes) {
		edits = append(edits, Edit{target: config.Target{Scope: c.Scope, Path: c.Path}, bytes: func(current []byte) ([]byte, error) {
			if sameContents(current, c.After) || sameContents(current, c.Before) {
				return c.Before, nil
			}
			reverted, err := c.revert(current)
			if err != nil {
				return nil, fmt.Errorf("change %d (%s) cannot be undone: %w", e.ID, e.Title, err)
			}
			return reverted, nil
		}})
	}
	return edits
}

func (c Change) revert(current []byte) ([]byte, error) {
	target := config.Target{Scope: c.Scope, Path: c.Path}
	before, after, now := config.ParseFile(target, c.Before), config.ParseFile(target, c.After), config.ParseFile(target, current)
	switch {
	case now.Err != nil:
		return nil, now.Err
	case before.Err != nil || after.Err != nil || now.Saved() == nil:
		return nil, fmt.Errorf("%s has changed since", c.Path)
	}
	object := func(f *config.File) *jsonedit.Value { return cmp.Or(f.Saved(), jsonedit.NewObject()) }
	root, conflict := revert(object(before), object(after), object(now), []string{})
	if conflict != nil {
		return nil, fmt.Errorf("%s has changed since, in %s", schema.PathKey(conflict), c.Path)
	}
	doc, err := now.Doc.Patch(root)
	if err != nil {
		return nil, err
	}
	if reverted := config.CheckFile(target, doc); reverted.State == config.NotLoaded && now.State != config.NotLoaded && before.State != config.NotLoaded {
		return nil, fmt.Errorf("later edits depend on it: %w", reverted.Problem())
	}
	return doc.Bytes(), nil
}

// revert takes the step from before to after out of now. It returns the path of a value that has
// changed again, if that makes it impossible.
func revert(before, after, now *jsonedit.Value, path []string) (reverted *jsonedit.Value, conflict []string) {
	both := func(kind jsonedit.Kind) bool {
		return (before == nil || before.Kind == kind) && (after == nil || after.Kind == kind) && now.Is(kind)
	}
	switch {
	case jsonedit.Equal(before, after) || jsonedit.Equal(now, before):
		return now, nil
	case both(jsonedit.Object) && before != nil && after != nil:
		return revertObject(before, after, now, path)
	case jsonedit.Equal(now, after):
		return before, nil
	case both(jsonedit.Object):
		return revertObject(before, after, now, path)
	case both(jsonedit.Array):
		return revertList(before, after, now, path)
	}
	return nil, path
}

func revertObject(before, after, now *jsonedit.Value, path []string) (*jsonedit.Value, []string) {
	befores, afters, nows := before.Index(), after.Index(), now.Index()
	done := make(map[string]bool)
	for _, m := range slices.Concat(before.Fields(), after.Fields()) {
		if done[m.Name] {
			continue
		}
		done[m.Name] = true
		value, conflict := revert(befores[m.Name], afters[m.Name], nows[m.Name], append(slices.Clip(path), m.Name))
		switch {
		case conflict != nil:
			return nil, conflict
		case value == nows[m.Name]:
		case value == nil:
			now = now.Without(m.Name)
		default:
			now = now.With(value, m.Name)
		}
	}
	return now, nil
}

// revertList goes by entries, since Claude Code keeps adding rules to lists by itself. An entry that
// was removed returns after the one that it used to follow.
func revertList(before, after, now *jsonedit.Value, path []string) (*jsonedit.Value, []string) {
	keys := func(list *jsonedit.Value) []string {
		keys := make([]string, len(list.List()))
		for i, item := range list.List() {
			keys[i] = item.Key()
		}
		return keys
	}
	befores, afters, nows := keys(before), keys(after), keys(now)
	surplus := make(map[string]int) // how many more of each entry the change left than it found
	for _, key := range afters {
		surplus[key]++
	}
	for _, key := range befores {
		surplus[key]--
	}
	items := slices.Clone(now.Items)
	for i, key := range slices.Backward(nows) {
		if surplus[key] > 0 {
			surplus[key]--
			items[i] = nil
		}
	}
	if slices.ContainsFunc(afters, func(key string) bool { return surplus[key] > 0 }) || slices.Equal(items, now.Items) && len(befores) == len(afters) {
		return nil, path
	}

	var reverted []*jsonedit.Value
	var at diff.Pair
	for _, same := range append(diff.Align(befores, nows), diff.Pair{Old: len(befores), New: len(nows)}) {
		for ; at.Old < same.Old; at.Old++ {
			if key := befores[at.Old]; surplus[key] < 0 {
				surplus[key]++
				reverted = append(reverted, before.Items[at.Old])
			}
		}
		reverted = append(reverted, items[at.New:min(same.New+1, len(items))]...)
		at = diff.Pair{Old: same.Old + 1, New: same.New + 1}
	}
	return jsonedit.NewArray(slices.DeleteFunc(reverted, func(v *jsonedit.Value) bool { return v == nil })...), nil
}

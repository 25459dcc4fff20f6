package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// ErrNothingToUndo says that every change in the history has been undone.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undoable finds the entry to take back. With an id of 0, that is ccdial's own newest change
// that is neither an undo nor undone.
func (s Store) Undoable(id int) (Entry, error) {
	for e := range s.Headings() {
		isNewest := id == 0 && !e.Undone && e.Undoes == 0 && !e.Outside
		if e.ID != id && !isNewest {
			continue
		}
		e = s.WithChanges(e)
		switch {
		case e.Err != nil:
			return e, fmt.Errorf("change %d cannot be undone: %w", e.ID, e.Err)
		case e.Undone:
			return e, fmt.Errorf("change %d has already been undone", e.ID)
		}
		return e, nil
	}
	if id != 0 {
		return Entry{}, fmt.Errorf("the history has no change %d", id)
	}
	return Entry{}, ErrNothingToUndo
}

// OutsideSince returns the headings of the changes by others that are newer than an entry and not
// undone, newest first. An undo without an ID passes over these.
func (s Store) OutsideSince(id int) (newer []Entry) {
	for e := range s.Headings() {
		if e.ID <= id {
			break
		}
		if e.Outside && !e.Undone && e.Err == nil {
			newer = append(newer, e)
		}
	}
	return newer
}

// PlanUndo works out what [Store.Undo] would do, and writes nothing.
func (s Store) PlanUndo(e Entry) (Result, error) {
	edits, err := s.reversal(e)
	if err != nil {
		return Result{}, err
	}
	result, err := s.Plan(edits...)
	result.isUndo = true
	return result, err
}

// Undo takes back one entry, as a new entry.
func (s Store) Undo(e Entry) (Result, error) {
	undo := Entry{Title: e.UndoTitle(), Undoes: e.ID, Only: e.part, AndLater: e.withLater}
	edits, err := s.reversal(e)
	if err != nil {
		return Result{}, err
	}
	result, err := s.commit(undo, edits)
	if err == nil && result.IsEmpty() {
		// It has been put back already, by hand or by an undo that was cut short. Say so in the
		// history, or undo would stop here for good.
		undo.Time = s.Now()
		result.ID, err = s.record(undo)
	}
	if err == nil && e.part == nil {
		s.MarkSeen(e.ID)
		for _, path := range e.Excluded {
			s.stopExcluding(path, &result)
		}
	}
	return result, err
}

// UndoTitle is the title of the entry that takes this one back.
func (e Entry) UndoTitle() string {
	if e.withLater {
		return fmt.Sprintf("undo %d and all since", e.ID)
	}
	if e.part != nil {
		return fmt.Sprintf("undo %d, only %s", e.ID, strings.Join(e.part, " and "))
	}
	return fmt.Sprintf("undo %d: %s", e.ID, e.Title)
}

// reversal returns the edits that take the entry back.
func (s Store) reversal(e Entry) ([]Edit, error) {
	var edits []Edit
	for _, change := range slices.Backward(e.Result().steps()) {
		if change.Server != nil {
			edit, err := s.serverReversal(e, change)
			if err != nil {
				return nil, err
			}
			edits = append(edits, edit)
			continue
		}
		revert := func(current []byte) ([]byte, error) {
			reverted, err := s.revert(e, change, current)
			if err != nil {
				return nil, fmt.Errorf("change %d (%s) cannot be undone: %w", e.ID, e.Title, err)
			}
			return reverted, nil
		}
		edits = append(edits, Edit{target: change.target(), plain: change.Plain.reversed(), bytes: revert})
	}
	return edits, nil
}

// revert gives a file that is as the change left it its old bytes again. In any other, only the
// change's own values are put back.
func (s Store) revert(e Entry, c Change, current []byte) ([]byte, error) {
	if e.Outside || e.part != nil {
		return s.revertKeys(c, e.part, current)
	}
	if sameContents(current, c.After) || sameContents(current, c.Before) {
		return c.Before, nil
	}
	if c.isRecord() {
		return nil, errors.New("a later change builds on it; undo that one first")
	}
	if c.Plain != nil {
		return nil, fmt.Errorf("%s has changed since", c.Path)
	}
	target := c.target()
	before := s.Config.ParseFile(target, c.Before)
	after := s.Config.ParseFile(target, c.After)
	now := s.Config.ParseFile(target, current)
	switch {
	case now.Err != nil:
		return nil, now.Err
	case before.Err != nil || after.Err != nil || now.Saved() == nil:
		return nil, fmt.Errorf("%s has changed since", c.Path)
	}
	object := func(f *config.File) *jsonedit.Value { return cmp.Or(f.Saved(), jsonedit.NewObject()) }
	root, conflict := takeBack(object(before), object(after), object(now))
	if conflict != nil {
		return nil, fmt.Errorf("%s has changed since, in %s", schema.PathKey(conflict), c.Path)
	}
	return s.patchKeepingLoaded(c, current, root)
}

// patchKeepingLoaded makes contents spell root, unless that would stop a file from loading which
// does now, and did before the change.
func (s Store) patchKeepingLoaded(c Change, contents []byte, root *jsonedit.Value) ([]byte, error) {
	now, _ := jsonedit.Parse(c.Path, contents)
	doc, err := now.Patch(root)
	if err != nil {
		return nil, err
	}
	if c.isAboutServers() {
		return doc.Bytes(), nil
	}
	loads := func(contents []byte) bool {
		return s.Config.ParseFile(c.target(), contents).State != config.NotLoaded
	}
	reverted := s.Config.CheckFile(c.target(), doc)
	if reverted.State == config.NotLoaded && loads(contents) && loads(c.Before) {
		return nil, fmt.Errorf("later edits depend on it: %w", reverted.Problem())
	}
	return doc.Bytes(), nil
}

// takeBack takes the change from before to after out of now. It returns the path of a value that has
// changed again, if that makes it impossible.
func takeBack(before, after, now *jsonedit.Value) (reverted *jsonedit.Value, conflict []string) {
	reverted = step{nil, after, before, now}.carry(func(s step) *jsonedit.Value {
		if s.between(jsonedit.Array) && s.findsItsItems() {
			return s.carryItems()
		}
		if conflict == nil {
			conflict = s.path
		}
		return s.onto
	})
	return reverted, conflict
}

// findsItsItems reports whether a step between lists adds or removes entries, and all those to
// remove are still there.
func (s step) findsItsItems() bool {
	present := gain(nil, keys(s.onto))
	found := false
	for key, n := range gain(keys(s.from), keys(s.to)) {
		if present[key]+n < 0 {
			return false
		}
		found = found || n != 0
	}
	return found
}

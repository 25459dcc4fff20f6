package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

// write records the entry first, so that whatever a kill leaves can be undone.
func (s Store) write(entry Entry, result *Result) error {
	for _, change := range result.Changes {
		isSettings := change.Plain == nil && change.Server == nil
		if change.Scope == schema.Local && change.After != nil && isSettings {
			if err := s.keepOutOfGit(change.Path, result); err != nil {
				return err
			}
		}
	}
	s.noteOutside(result.Changes)
	entry.Time = s.Now()
	entry.Changes = result.Changes
	entry.Records = result.Records
	entry.Unfinished = true
	id, err := s.record(entry)
	if errors.Is(err, errTooLarge) || (err != nil && len(result.Records) > 0) {
		return err
	}
	if err != nil {
		note := "This change cannot be undone, as the history could not be written: " + err.Error()
		result.Notes = append(result.Notes, note)
	}
	result.ID = id

	if id != 0 && len(result.Changes)+len(result.Records) > 1 {
		if err := safefile.WriteState(s.pendingPath(), []byte(strconv.Itoa(id))); err != nil {
			s.forget(id)
			return err
		}
		defer os.Remove(s.pendingPath())
	}
	if made, err := s.makeChanges(result); err != nil {
		if stuck := s.putBack(made); stuck != nil {
			return fmt.Errorf("%v; and %v", err, stuck)
		}
		s.forget(id)
		return err
	}
	if id != 0 && s.locksEachFile {
		s.amend(id, entry) // its changes now hold the servers as Claude Code saved them
	}
	s.markFinished(id)
	return nil
}

// amend replaces an entry. If that fails, the entry keeps what was planned.
func (s Store) amend(id int, entry Entry) {
	if data, err := entry.encode(); err == nil {
		safefile.WriteState(s.entryPath(id), data)
	}
}

// makeChanges returns, with an error, the changes that may have been made.
func (s Store) makeChanges(result *Result) (made []Change, err error) {
	for i, change := range slices.Concat(result.Changes, result.Records) {
		if change.Server == nil {
			if err := s.replace(change, change.Before, change.After); err != nil {
				return made, err
			}
			made = append(made, change)
			continue
		}
		made = append(made, change) // Claude Code can fail halfway
		notes, err := s.makeServerChange(&result.Changes[i])
		if err != nil {
			return made, err
		}
		result.Notes = append(result.Notes, notes...)
	}
	return nil, nil
}

func (s Store) putBack(made []Change) error {
	for _, change := range slices.Backward(made) {
		var err error
		if change.Server != nil {
			_, err = s.moveServer(*change.Server, change.serverChange().Old)
		} else {
			change.Plain = change.Plain.reversed()
			err = s.replace(change, change.After, change.Before)
		}
		if err != nil {
			return fmt.Errorf("%s could not be put back (ccdial undo will try again): %v", change.Path, err)
		}
	}
	return nil
}

func (s Store) replace(c Change, old, new []byte) error {
	if s.locksEachFile {
		unlock, err := s.lock([]config.Target{c.target()})
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := s.replaceContents(c, old, new); err != nil {
		return err
	}
	s.rememberOwn(c, new)
	if c.Plain == nil {
		return nil
	}
	return s.finishPlain(c, old, new)
}

func (s Store) replaceContents(c Change, old, new []byte) error {
	if new == nil {
		return safefile.Remove(c.Path, old)
	}
	if c.isRecord() {
		if err := safefile.MakeStateFolder(filepath.Dir(c.Path)); err != nil {
			return err
		}
	}
	return safefile.Replace(safefile.Change{
		Path:     c.Path,
		Old:      old,
		New:      new,
		Private:  c.Scope&(schema.Project|schema.Managed) == 0 || c.isMove(),
		Recovery: s.recoveryPath(c.Path),
	})
}

// pendingPath holds the ID of the save in several steps that is under way. There is one at a time.
func (s Store) pendingPath() string { return filepath.Join(s.Config.StateDir, "pending") }

// lockSeveral takes the lock of [Store.pendingPath], if the edits may take several steps.
func (s Store) lockSeveral(edits []Edit) (release func(), err error) {
	elsewhere := func(e Edit) bool { return e.isServer() || e.target.Path != edits[0].target.Path }
	if len(edits) < 2 || !slices.ContainsFunc(edits, elsewhere) {
		return func() {}, nil
	}
	lock, err := safefile.Acquire(s.lockDir(), s.pendingPath(), maxLockWait)
	if err != nil {
		return nil, err
	}
	s.rollBackPending()
	return func() { lock.Release() }, nil
}

// recoverPending rolls back the save of a ccdial that was killed, and reports whether it did.
func (s Store) recoverPending() bool {
	if !safefile.Exists(s.pendingPath()) {
		return false
	}
	lock, err := safefile.Acquire(s.lockDir(), s.pendingPath(), 0)
	if err != nil {
		return false // its holder is alive
	}
	defer lock.Release()
	return s.rollBackPending()
}

// rollBackPending must be called with the lock held. What it cannot take back stays in the history
// as cut short, for undo.
func (s Store) rollBackPending() bool {
	data, err := safefile.Read(s.pendingPath(), 64)
	if err != nil {
		return false
	}
	defer os.Remove(s.pendingPath())
	id, _ := strconv.Atoi(string(data))
	entry := s.read(id)
	if !entry.Unfinished {
		return false
	}
	edits, err := s.reversal(entry)
	if err != nil {
		return false
	}
	s.locksEachFile = true
	result, err := s.Plan(edits...)
	if err != nil {
		return false
	}
	if _, err := s.makeChanges(&result); err != nil {
		return false
	}
	s.forget(id)
	return true
}

package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

// write records the entry first, so that whatever a kill leaves can be undone.
func (s Store) write(entry Entry, result *Result) error {
	for _, change := range result.Changes {
		if change.Scope == schema.Local && change.After != nil && change.isOfSettings() {
			if err := s.keepOutOfGit(change.Path, result); err != nil {
				return err
			}
		}
	}
	s.noteOutside(result.Changes)
	entry.Time = s.Now()
	entry.Changes = result.Changes
	entry.Records = result.Records
	entry.Excluded = result.excluded
	entry.Unfinished = true
	id, err := s.record(entry)
	defer os.Remove(s.pendingPath())
	if errors.Is(err, errTooLarge) || (err != nil && len(result.Records) > 0) {
		return err
	}
	if err != nil {
		note := "This change cannot be undone, as the history could not be written: " + err.Error()
		result.Notes = append(result.Notes, note)
	}
	result.ID = id

	if made, err := s.makeChanges(result); err != nil {
		if stuck := s.putBack(made); stuck != nil {
			return fmt.Errorf("%v; and %v", err, stuck)
		}
		s.forget(id)
		return err
	}
	if id != 0 && slices.ContainsFunc(result.Changes, Change.isOfServer) {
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
	// New files are synced together, before anything that could refer to them or that they replace.
	var created, removed []string
	for i, change := range result.steps() {
		if change.syncsLater() {
			created = append(created, change.Path)
		} else {
			if err := safefile.Sync(created); err != nil {
				return made, err
			}
			created = nil
		}
		if change.After == nil {
			removed = append(removed, change.Path)
		}
		if change.Server != nil {
			made = append(made, change) // Claude Code can fail halfway
			notes, err := s.makeServerChange(&result.Changes[i])
			if err != nil {
				return made, err
			}
			result.Notes = append(result.Notes, notes...)
			continue
		}
		if err := s.replace(change); err != nil {
			return made, err
		}
		made = append(made, change)
	}
	return made, safefile.Sync(append(created, removed...))
}

func (c Change) syncsLater() bool { return c.Plain != nil && c.Before == nil }

func (s Store) putBack(made []Change) error {
	var files []string
	for _, change := range slices.Backward(made) {
		var err error
		if change.Server != nil {
			_, err = s.moveServer(*change.Server, change.serverChange().Old)
		} else {
			err = s.replace(change.reversed())
		}
		if err != nil {
			return fmt.Errorf("%s could not be put back (ccdial undo will try again): %v", change.Path, err)
		}
		files = append(files, change.Path)
	}
	safefile.Sync(files) // they are back either way
	return nil
}

// replace makes one change to a file. Only a file that others may lock has a lock of its own.
func (s Store) replace(c Change) error {
	if c.mayBeWatched() {
		unlock, err := s.lock(c.Path)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := s.replaceContents(c); err != nil {
		return err
	}
	s.rememberOwn(c)
	switch {
	case c.changesMode():
		return os.Chmod(c.Path, c.Plain.Mode)
	case c.Plain != nil && c.After == nil:
		s.removeEmptyFolders(c)
	}
	return nil
}

func (s Store) replaceContents(c Change) error {
	if c.After == nil {
		return safefile.Remove(c.Path, c.Before)
	}
	if c.isRecord() {
		if err := safefile.MakeStateFolder(filepath.Dir(c.Path)); err != nil {
			return err
		}
	}
	change := safefile.Change{
		Path:      c.Path,
		Old:       c.Before,
		New:       c.After,
		Private:   c.Scope&(schema.Project|schema.Managed) == 0 || c.isMove(),
		SyncLater: c.syncsLater(),
		Recovery:  s.recoveryPath(c.Path),
	}
	if c.Plain != nil {
		change.Mode = c.Plain.Mode
	}
	return safefile.Replace(change)
}

package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// A Snapshot keeps the user's text of settings files while Claude Code may rewrite them. It writes
// a file whole, in its own layout and without the entries that it ignores. [Snapshot.Restore] puts
// the user's text back, with only the real change made in it.
//
// There is one snapshot at a time. It is kept on disk, so that the next ccdial restores it if this
// one is killed.
type Snapshot struct {
	store Store
	lock  *safefile.Lock
	saved savedSnapshot
	asked bool // Claude Code is being asked for a change; otherwise it only might make one
}

type savedSnapshot struct {
	Entry     // the files as they were
	Since int `json:"since"` // the newest history entry then
}

func (s Store) snapshotPath() string { return filepath.Join(s.Config.StateDir, "loan.json") }

// Snapshot keeps the files that Claude Code is about to be asked to change. The title names the
// change in the history.
func (s Store) Snapshot(title string, targets ...config.Target) (*Snapshot, error) {
	snapshot, err := s.takeSnapshot(title, maxLockWait, targets)
	if errors.Is(err, safefile.ErrLocked) {
		return nil, errors.New("another change to the plugins is under way; try again when it is done")
	}
	if err != nil {
		return nil, err
	}
	snapshot.asked = true
	return snapshot, nil
}

// GuardStart covers the start of a Claude Code process, whose one-time migrations rewrite the User
// file unasked, until end is called.
func (s Store) GuardStart() (end func()) {
	user := s.Config.UserFile()
	if !safefile.Exists(user.Path) {
		return func() {}
	}
	snapshot, err := s.takeSnapshot("Claude Code's start-up migration", 0, []config.Target{user})
	if err != nil {
		return func() {} // another snapshot covers the file, or the home is read-only
	}
	return func() { snapshot.Restore() }
}

func (s Store) takeSnapshot(title string, wait time.Duration, targets []config.Target) (*Snapshot, error) {
	lock, err := safefile.Acquire(s.lockDir(), s.snapshotPath(), wait)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{store: s, lock: lock}
	_, err = s.restoreAbandoned()
	if err == nil {
		err = snapshot.save(title, targets)
	}
	if err != nil {
		lock.Release()
		return nil, err
	}
	return snapshot, nil
}

func (s *Snapshot) save(title string, targets []config.Target) error {
	s.saved.Entry = Entry{Version: historyVersion, Title: title, Time: s.store.Now()}
	for _, target := range targets {
		path := paths.Real(target.Path)
		contents, err := safefile.ReadIfThere(path, config.MaxFileSize)
		if err == nil {
			change := Change{Scope: target.Scope, Path: path, Before: contents}
			s.saved.Changes = append(s.saved.Changes, change)
		}
	}
	// What others have changed until now must not pass for Claude Code's work.
	earlier := &look{Store: s.store}
	earlier.atFiles(s.store.watchedAmong(s.saved.Changes))
	earlier.finish()
	if ids := s.store.ids(); len(ids) > 0 {
		s.saved.Since = ids[0]
	}
	data, err := json.Marshal(s.saved)
	if err != nil {
		return err
	}
	return safefile.WriteState(s.store.snapshotPath(), data)
}

// Restore puts the user's text back into each file that was rewritten, and records the real change
// as one history entry.
func (s *Snapshot) Restore() (Result, error) {
	defer s.lock.Release()
	return s.restoreFiles()
}

// recoverSnapshot restores that of a ccdial that was killed, and reports whether a file had been rewritten.
func (s Store) recoverSnapshot() bool {
	if !safefile.Exists(s.snapshotPath()) {
		return false
	}
	lock, err := safefile.Acquire(s.lockDir(), s.snapshotPath(), 0)
	if err != nil {
		return false // its holder is alive
	}
	defer lock.Release()
	rewritten, _ := s.restoreAbandoned()
	return rewritten
}

// restoreAbandoned must be called with the snapshot's lock held.
func (s Store) restoreAbandoned() (rewritten bool, err error) {
	snapshot := Snapshot{store: s}
	data, _ := safefile.Read(s.snapshotPath(), maxHistorySize)
	if json.Unmarshal(data, &snapshot.saved) != nil {
		return false, nil
	}
	if snapshot.saved.Version > historyVersion {
		return false, fmt.Errorf("%s was written by a newer ccdial", s.snapshotPath())
	}
	result, err := snapshot.restoreFiles()
	return len(result.Changes) > 0, err
}

func (s *Snapshot) restoreFiles() (Result, error) {
	var files []string
	for _, change := range s.saved.Changes {
		files = append(files, change.Path)
	}
	unlock, err := s.store.lock(files...)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	defer os.Remove(s.store.snapshotPath())

	var result Result
	var failures []error
	for _, change := range s.saved.Changes {
		change.Before = s.withLaterSaves(change)
		for range maxAttempts {
			change.After, err = s.restoreFile(change)
			if !errors.Is(err, safefile.ErrMoved) {
				break
			}
		}
		// A file that could not be restored is recorded as found, so that undo can still do it.
		failures = append(failures, err)
		if sameContents(change.Before, change.After) {
			continue
		}
		s.store.rememberOwn(change)
		result.Changes = append(result.Changes, change)
		if change.Scope == schema.Local {
			failures = append(failures, s.store.keepOutOfGit(change.Path, &result))
		}
	}
	if len(result.Changes) > 0 {
		entry := Entry{Title: s.saved.Title, Time: s.saved.Time, Changes: result.Changes, Excluded: result.excluded}
		result.ID, err = s.store.record(entry)
		failures = append(failures, err)
	}
	return result, errors.Join(failures...)
}

// withLaterSaves returns the user's text with what ccdial has saved into it since the snapshot.
func (s *Snapshot) withLaterSaves(kept Change) []byte {
	text := kept.Before
	ids := s.store.ids()
	for id := s.saved.Since + 1; len(ids) > 0 && id <= ids[0]; id++ {
		for _, later := range s.store.read(id).Changes {
			if paths.Real(later.Path) == kept.Path && sameContents(later.Before, text) {
				text = later.After
			}
		}
	}
	return text
}

// restoreFile returns what the file holds afterwards, or what it held before if Claude Code did
// not touch it.
func (s *Snapshot) restoreFile(c Change) ([]byte, error) {
	found, err := safefile.Read(c.Path, config.MaxFileSize)
	if err != nil || sameContents(c.Before, found) {
		return c.Before, nil
	}
	c.After = found
	if !s.asked && !s.store.writtenByClaude(c) {
		return c.Before, nil
	}
	restored, err := restore(s.store.Config.Catalogue, c)
	if !s.asked && sameContents(c.Before, restored) {
		return c.Before, nil // a migration changes something; this is the user tidying up
	}
	if err == nil && !sameContents(found, restored) {
		err = s.store.replaceContents(Change{Scope: c.Scope, Path: c.Path, Before: found, After: restored})
	}
	if err != nil {
		return found, err
	}
	return restored, nil
}

// writtenByClaude tells its rewrite from an edit by hand: the file is in its layout, and the entries
// that it ignores are all gone (2.1.328) or all as they were (2.1.358).
func (s Store) writtenByClaude(c Change) bool {
	doc, err := jsonedit.Parse(c.Path, c.After)
	if err != nil || string(bytes.TrimSpace(c.After)) != doc.Root.Indent() {
		return false
	}
	loaded := s.Config.Catalogue.Check(doc.Root, c.Scope).Value
	if loaded == nil || jsonedit.Equal(loaded, doc.Root) {
		return true
	}
	before, _ := jsonedit.Parse(c.Path, c.Before)
	return before.Root.Is(jsonedit.Object) &&
		jsonedit.Equal(realChange(s.Config.Catalogue, before.Root, doc.Root, c.Scope), doc.Root)
}

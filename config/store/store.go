// Package store is the only writer of settings files.
//
// A save locks its files, reads them afresh, applies its edits, and refuses a result that Claude
// Code would reject or ignore. It then records one history entry and replaces each file atomically.
// It is all or nothing: if one file fails, those already written are put back.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

const (
	lockWait = 15 * time.Second
	attempts = 5 // against a program that keeps writing the same file
)

// A Store saves changes. Copy it to change an option for one save.
type Store struct {
	Config *config.Config // for its places and managed locks; files are always read afresh
	Now    func() time.Time

	Force         bool // write keys that the catalogue lacks, and values that would do nothing
	FollowSymlink bool // write through a linked User file
}

// A Result is what a save did, or would do.
type Result struct {
	Changes []Change // of the files whose bytes differ
	ID      int      // the history entry, or 0 if there is none
	Notes   []string // what else the user should know, as whole sentences
}

// After returns the settings as the result leaves them.
func (r Result) After(before *config.Config) *config.Config {
	var files []*config.File
	for _, change := range r.Changes {
		for _, f := range append(slices.Clip(before.Files), before.Preferences()) {
			if f.Path == change.Path || f.Scope == change.Scope && safefile.RealPath(f.Path) == change.Path {
				files = append(files, config.ParseFile(f.Target, change.After))
			}
		}
	}
	return before.With(files...)
}

// Plan works out what [Store.Commit] would do, and writes nothing.
func (s Store) Plan(edits ...Edit) (Result, error) {
	var result Result
	for _, target := range targetsOf(edits) {
		change, err := s.plan(target, edits)
		if err != nil {
			return Result{}, err
		}
		if !sameContents(change.Before, change.After) {
			result.Changes = append(result.Changes, change)
		}
	}
	return result, nil
}

// Commit saves the edits as one change. The title names it in the history: "set model". Files are
// written in the order of their first edits.
func (s Store) Commit(title string, edits ...Edit) (Result, error) {
	return s.commit(Entry{Title: title}, edits)
}

func (s Store) commit(entry Entry, edits []Edit) (Result, error) {
	unlock, err := s.lock(targetsOf(edits))
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		result, err := s.Plan(edits...)
		if err != nil || len(result.Changes) == 0 {
			return result, err
		}
		if err = s.write(entry, &result); err == nil {
			return result, nil
		}
		if !errors.Is(err, safefile.ErrMoved) || attempt == attempts {
			return Result{}, err
		}
	}
}

func targetsOf(edits []Edit) []config.Target {
	var targets []config.Target
	for _, e := range edits {
		if !slices.ContainsFunc(targets, func(t config.Target) bool { return t.Path == e.target.Path }) {
			targets = append(targets, e.target)
		}
	}
	return targets
}

// lock takes the files' locks in one agreed order, and repairs any that a killed save left half written.
func (s Store) lock(targets []config.Target) (unlock func(), err error) {
	var paths []string
	for _, t := range targets {
		paths = append(paths, safefile.RealPath(t.Path))
	}
	slices.Sort(paths)
	var locks []*safefile.Lock
	unlock = func() {
		for _, lock := range locks {
			lock.Release()
		}
	}
	for _, path := range slices.Compact(paths) {
		lock, err := safefile.Acquire(s.lockDir(), path, lockWait)
		if err == nil {
			locks = append(locks, lock)
			_, err = safefile.Recover(path, s.recoveryPath(path))
		}
		if err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

func (s Store) lockDir() string { return filepath.Join(s.Config.StateDir, "locks") }

func (s Store) recoveryPath(path string) string {
	return filepath.Join(s.Config.StateDir, "recovery", safefile.Key(path))
}

// Recover repairs the files that a killed save left half written, and reports whether there were any.
func (s Store) Recover() bool {
	repaired := s.recoverLoan()
	for _, f := range s.Config.Files {
		if f.Err == nil || !safefile.Exists(s.recoveryPath(f.Path)) {
			continue
		}
		if unlock, err := s.lock([]config.Target{f.Target}); err == nil {
			unlock()
			repaired = true
		}
	}
	return repaired
}

func (s Store) write(entry Entry, result *Result) error {
	for _, change := range result.Changes {
		if change.Scope == schema.Local && change.After != nil {
			if err := s.keepOutOfGit(change.Path, result); err != nil {
				return err
			}
		}
	}
	entry.Time, entry.Changes = s.Now(), result.Changes
	id, err := s.record(entry)
	if result.ID = id; err != nil {
		result.Notes = append(result.Notes, "This change cannot be undone, as the history could not be written: "+err.Error())
	}
	for i, change := range result.Changes {
		err := s.replace(change, change.Before, change.After)
		if err == nil {
			continue
		}
		for _, written := range slices.Backward(result.Changes[:i]) {
			if undoErr := s.replace(written, written.After, written.Before); undoErr != nil {
				return fmt.Errorf("%v; and %s could not be put back (ccdial undo will try again): %v", err, written.Path, undoErr)
			}
		}
		s.forget(id)
		return err
	}
	return nil
}

func (s Store) replace(c Change, old, new []byte) error {
	if new == nil {
		return safefile.Remove(c.Path, old)
	}
	return safefile.Replace(safefile.Change{
		Path: c.Path, Old: old, New: new, Private: c.Scope&(schema.Project|schema.Managed) == 0, Recovery: s.recoveryPath(c.Path),
	})
}

// sameContents tells an empty file from a missing one.
func sameContents(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Package store is the only writer of settings files, and of the user's other files.
//
// A save locks its files, reads them afresh, applies its edits, and refuses a result that Claude
// Code would reject or ignore. It then records one history entry and replaces each file atomically.
// It is all or nothing: if one file fails, those already written are put back.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

// maxAttempts bounds the retries against a program that keeps writing the same file.
const maxAttempts = 5

// A Store saves changes. Copy it to change an option for one save.
type Store struct {
	Config *config.Config // for its places and managed locks; files are always read afresh
	Now    func() time.Time

	Force         bool // write keys that the catalogue lacks, and values that would do nothing
	FollowSymlink bool // write through a linked User file
	ShareSecrets  bool // write a secret into a file that others get; see [ExposureError]

	// Approve, if set, sees each save that changes something, under the lock and before anything
	// is written. Its error stops the save, and is returned as it is.
	Approve func(Result) error

	// Delegate has Claude Code make a change to .claude.json, which ccdial never writes.
	Delegate func(ServerChange) error
}

// A Result is what a save did, or would do.
type Result struct {
	Changes []Change // of the files whose bytes differ
	ID      int      // the history entry, or 0 if there is none
	Notes   []string // what else the user should know, as whole sentences
}

// After returns the settings as the result leaves them.
func (r Result) After(before *config.Config) *config.Config {
	known := append(slices.Clip(before.Files), before.Preferences())
	var files []*config.File
	for _, change := range r.Changes {
		for _, f := range known {
			if change.isOf(f) {
				files = append(files, before.ParseFile(f.Target, change.After))
			}
		}
	}
	return before.With(files...)
}

// Plan works out what [Store.Commit] would do, and writes nothing. Where the installed release is
// not the catalogue's, it may wait for one start of Claude Code.
func (s Store) Plan(edits ...Edit) (Result, error) {
	if slices.ContainsFunc(edits, func(e Edit) bool { return e.target.Scope&schema.Writable != 0 }) {
		s.Config = s.Config.Asking(config.AskIfUnsure)
	}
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
	if caveat := s.unverified(result.Changes); caveat != "" {
		result.Notes = append(result.Notes, caveat)
	}
	return result, nil
}

// unverified says why the installed release has not seen the new files, if it should have.
func (s Store) unverified(changes []Change) string {
	release := s.Config.Release
	for _, change := range changes {
		if change.Scope&schema.Writable == 0 || change.Plain != nil {
			continue
		}
		why := release.Err
		if release.IsOlder() || release.IsNewer() {
			why = s.Config.ParseFile(change.target(), change.After).Unverified
		}
		if why != nil {
			return release.Caveat(why)
		}
	}
	return ""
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
		if err := s.approve(result); err != nil {
			return Result{}, err
		}
		err = s.write(entry, &result)
		if err == nil {
			return result, nil
		}
		if !errors.Is(err, safefile.ErrMoved) || attempt == maxAttempts {
			return Result{}, err
		}
	}
}

func (s Store) approve(result Result) error {
	if !s.ShareSecrets {
		if exposure := s.Exposure(result); exposure != nil {
			return exposure
		}
	}
	if s.Approve != nil {
		return s.Approve(result)
	}
	return nil
}

func targetsOf(edits []Edit) []config.Target {
	var targets []config.Target
	for _, edit := range edits {
		samePath := func(t config.Target) bool { return t.Path == edit.target.Path }
		if !slices.ContainsFunc(targets, samePath) {
			targets = append(targets, edit.target)
		}
	}
	return targets
}

// write records the entry first, so that whatever a kill leaves can be undone.
func (s Store) write(entry Entry, result *Result) error {
	for _, change := range result.Changes {
		if change.Scope == schema.Local && change.After != nil && change.Plain == nil {
			if err := s.keepOutOfGit(change.Path, result); err != nil {
				return err
			}
		}
	}
	entry.Time = s.Now()
	entry.Changes = result.Changes
	entry.Unfinished = true
	id, err := s.record(entry)
	if err != nil {
		result.Notes = append(result.Notes, unrecordedNote(err))
	}
	result.ID = id

	for i, change := range result.Changes {
		err := s.replace(change, change.Before, change.After)
		if err == nil {
			continue
		}
		if stuck := s.putBack(result.Changes[:i]); stuck != nil {
			return fmt.Errorf("%v; and %v", err, stuck)
		}
		s.forget(id)
		return err
	}
	s.markFinished(id)
	return nil
}

func unrecordedNote(cause error) string {
	return "This change cannot be undone, as the history could not be written: " + cause.Error()
}

func (s Store) putBack(written []Change) error {
	for _, change := range slices.Backward(written) {
		if err := s.replace(change, change.After, change.Before); err != nil {
			return fmt.Errorf("%s could not be put back (ccdial undo will try again): %v", change.Path, err)
		}
	}
	return nil
}

func (s Store) replace(c Change, old, new []byte) error {
	if err := s.replaceContents(c, old, new); err != nil || c.Plain == nil {
		return err
	}
	return s.finishPlain(c, old, new)
}

func (s Store) replaceContents(c Change, old, new []byte) error {
	if new == nil {
		return safefile.Remove(c.Path, old)
	}
	return safefile.Replace(safefile.Change{
		Path:     c.Path,
		Old:      old,
		New:      new,
		Private:  c.Scope&(schema.Project|schema.Managed) == 0 || c.isMove(),
		Recovery: s.recoveryPath(c.Path),
	})
}

// sameContents tells an empty file from a missing one.
func sameContents(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

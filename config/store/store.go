// Package store is the only writer of settings files, and of the user's other files.
//
// A save waits for any other, reads its files afresh, applies its edits, and refuses a result that
// Claude Code would reject or ignore. It then records one history entry and replaces each file
// atomically. It is all or nothing: if one file fails, those already written are put back, and after
// a kill [Store.Recover] does so.
package store

import (
	"bytes"
	"cmp"
	"errors"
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
	Records []Change // to ccdial's own records, which are not shown; see [Record]
	ID      int      // the history entry, or 0 if there is none
	Notes   []string // what else the user should know, as whole sentences

	isUndo   bool
	excluded []string
}

// IsEmpty reports whether there is nothing to write, not even a record.
func (r Result) IsEmpty() bool { return len(r.Changes)+len(r.Records) == 0 }

// steps lists the changes in the order in which they are made.
func (r Result) steps() []Change { return slices.Concat(r.Changes, r.Records) }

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
	servers, err := s.planServers(edits)
	if err != nil {
		return Result{}, err
	}
	result := Result{Changes: servers}
	for _, ofFile := range byFile(edits) {
		change, err := s.plan(ofFile[0].target, ofFile)
		switch {
		case err != nil:
			return Result{}, err
		case sameContents(change.Before, change.After) && !change.changesMode():
		case change.isRecord():
			result.Records = append(result.Records, change)
		default:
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
		if change.Scope&schema.Writable == 0 || !change.isOfSettings() {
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

// Commit saves the edits as one change. The title names it in the history: "set model". Servers
// come first, then the files in the order of their first edits, and then the records.
func (s Store) Commit(title string, edits ...Edit) (Result, error) {
	return s.commit(Entry{Title: title}, edits)
}

func (s Store) commit(entry Entry, edits []Edit) (Result, error) {
	if len(edits) == 0 {
		return Result{}, nil
	}
	unlock, err := s.lockSaves(cmp.Or(edits[0].target.Path, s.Config.GlobalFile))
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		result, err := s.Plan(edits...)
		if err != nil || result.IsEmpty() {
			return result, err
		}
		result.isUndo = entry.Undoes != 0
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

// byFile groups the edits of each file, in the order of their first ones.
func byFile(edits []Edit) (groups [][]Edit) {
	places := make(map[string]int)
	for _, edit := range edits {
		if edit.server != nil {
			continue
		}
		if place, isKnown := places[edit.target.Path]; isKnown {
			groups[place] = append(groups[place], edit)
		} else {
			places[edit.target.Path] = len(groups)
			groups = append(groups, []Edit{edit})
		}
	}
	return groups
}

// sameContents tells an empty file from a missing one.
func sameContents(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

package store

import (
	"os"
	"path/filepath"
	"strconv"

	"ccdial/internal/safefile"
)

// This file puts right what a killed save has left. One save runs at a time, and from before its
// history entry until after its last file, the file "pending" holds the ID of that entry.

func (s Store) pendingPath() string { return filepath.Join(s.Config.StateDir, "pending") }

// Recover completes or takes back a save that was killed, and reports whether it took anything back.
// While there is none, it costs two failed look-ups.
func (s Store) Recover() bool {
	repaired := s.recoverSnapshot()
	if safefile.Exists(s.pendingPath()) {
		// If the lock is taken, the save is still under way.
		if lock, err := safefile.Acquire(s.lockDir(), s.pendingPath(), 0); err == nil {
			repaired = s.recoverPending() || repaired
			lock.Release()
		}
	}
	for _, f := range s.Config.Files {
		if f.Err == nil || !safefile.Exists(s.recoveryPath(f.Path)) {
			continue
		}
		if unlock, err := s.lock(f.Path); err == nil {
			unlock()
			repaired = true
		}
	}
	return repaired
}

// recoverPending must be called with the lock of the pending file held. What it cannot take back
// stays in the history as cut short, for undo.
func (s Store) recoverPending() (tookBack bool) {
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
	steps := entry.Result().steps()
	for _, change := range steps {
		s.clearUp(change)
	}
	// The steps are made in order, so with the last one all are.
	isComplete := s.isMade(steps[len(steps)-1])
	if !isComplete && s.rollBack(entry) != nil {
		return false
	}
	for _, change := range steps {
		s.rememberFinal(change, isComplete)
	}
	switch {
	case !isComplete:
		s.forget(id)
	case entry.Undoes == 0:
		// An undo keeps its mark, or whoever runs it again would take back an older change.
		s.markFinished(id)
	}
	return !isComplete
}

// clearUp repairs a file that was being written in place, and removes what was made on the way to
// a file that is not there.
func (s Store) clearUp(c Change) {
	if c.Server != nil {
		return
	}
	if unlock, err := s.lock(c.Path); err == nil {
		safefile.RemoveStages(c.Path)
		safefile.RemoveStages(s.recoveryPath(c.Path))
		unlock()
	}
	if c.Plain != nil && !safefile.Exists(c.Path) {
		s.removeEmptyFolders(c)
	}
}

// isMade reports whether the file or the server is as the change leaves it.
func (s Store) isMade(c Change) bool {
	if c.Server != nil {
		current, err := s.readServer(*c.Server)
		return err == nil && SameServer(current, c.serverChange().New)
	}
	contents, err := safefile.ReadIfThere(c.Path, maxHistorySize)
	if err != nil || !sameContents(contents, c.After) {
		return false
	}
	if !c.changesMode() {
		return true
	}
	info, err := os.Stat(c.Path)
	return err == nil && info.Mode().Perm() == c.Plain.Mode
}

// rollBack is an undo that leaves no entry.
func (s Store) rollBack(e Entry) error {
	edits, err := s.reversal(e)
	if err != nil {
		return err
	}
	result, err := s.Plan(edits...)
	if err != nil {
		return err
	}
	_, err = s.makeChanges(&result)
	return err
}

// rememberFinal does what a kill just after a write has left undone. Where the last known state
// is neither side of the change, it is newer.
func (s Store) rememberFinal(c Change, isMade bool) {
	if c.Server != nil {
		current, _ := s.readServer(*c.Server)
		s.rememberOwnServer(*c.Server, current)
		return
	}
	if !isMade {
		c = c.reversed()
	}
	name, isWatched := s.watchedAs(c)
	if known, _ := s.lastKnown(name); isWatched && sameContents(known, c.Before) {
		s.remember(name, c.After)
	}
}

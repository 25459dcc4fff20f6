package store

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

const maxLockWait = 15 * time.Second

// lockSaves waits for any other save, and puts right one that was killed. An error names the file
// that is to be saved.
func (s Store) lockSaves(path string) (unlock func(), err error) {
	lock, err := safefile.Acquire(s.lockDir(), s.pendingPath(), maxLockWait)
	if failure, ok := errors.AsType[*safefile.Error](err); ok {
		return nil, &safefile.Error{Path: path, Err: failure.Err}
	}
	s.recoverPending()
	return lock.Release, nil
}

// lock keeps files from being compared with their last known state, or restored from a snapshot.
// It takes the locks in one agreed order, and repairs any file that a kill left half written.
func (s Store) lock(files ...string) (unlock func(), err error) {
	files = slices.Clone(files)
	for i, file := range files {
		files[i] = paths.Real(file)
	}
	slices.Sort(files)

	var locks []*safefile.Lock
	unlock = func() {
		for _, lock := range locks {
			lock.Release()
		}
	}
	for _, path := range slices.Compact(files) {
		lock, err := safefile.Acquire(s.lockDir(), path, maxLockWait)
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

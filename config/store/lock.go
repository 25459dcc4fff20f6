package store

import (
	"path/filepath"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

const maxLockWait = 15 * time.Second

// lock takes the files' locks in one agreed order, and repairs any file that a killed save left
// half written.
func (s Store) lock(targets []config.Target) (unlock func(), err error) {
	var files []string
	for _, t := range targets {
		files = append(files, paths.Real(t.Path))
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

// Recover repairs the files that a killed save left half written, and reports whether there were any.
func (s Store) Recover() bool {
	repaired := s.recoverSnapshot()
	if s.recoverPending() {
		repaired = true
	}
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

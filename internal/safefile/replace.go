package safefile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A Change gives one file new contents.
type Change struct {
	Path string

	// Old is what the file must still hold. Nil means that it must not exist,
	// which is not the same as being empty.
	Old []byte
	New []byte

	// Private makes a new file readable by its owner alone; otherwise the
	// umask decides. An existing file keeps its mode.
	Private bool
	// Mode, unless it is zero, is given to a new file whatever the umask.
	Mode fs.FileMode
	// SyncLater leaves it to the caller to [Sync] a new file, along with others.
	SyncLater bool

	// Recovery is where a copy is kept while the file is being written in
	// place: a path in a private folder, the same for every save of this file
	// (see [Key]).
	Recovery string
}

// Replace carries out a change, for a caller that holds the file's lock. It
// makes missing folders, keeps the file's owner, mode and extended attributes,
// and has synced the result when it returns. After an error the file holds
// what it held before.
//
// The new contents are staged beside the file and renamed over it, so a kill
// leaves the old file or the new one. Where a rename would do harm or cannot
// work (hard links, a bind mount, an owner that cannot be restored, a folder
// that is not writable) the file is written in place, and [Recover] repairs
// what a kill leaves.
func Replace(change Change) error {
	return save{Change: change}.run()
}

// Remove deletes a file, unless it no longer holds old: that is [ErrMoved].
// It leaves [Sync] to the caller.
func Remove(path string, old []byte) error {
	if err := stillHolds(path, old); err != nil {
		return withPath(path, err)
	}
	return withPath(path, os.Remove(path))
}

// errInPlace says that this file cannot be replaced by a rename.
var errInPlace = errors.New("must be written in place")

// A save is one run of Replace.
type save struct {
	Change
	before func(step string) error // lets a test fail or kill the save at each step
}

// A step is one thing that a save does to the disk.
type step struct {
	name string
	do   func() error
}

// perform does the steps in order, up to the first that fails.
func (s save) perform(steps ...step) error {
	for _, next := range steps {
		if s.before != nil {
			if err := s.before(next.name); err != nil {
				return err
			}
		}
		if err := next.do(); err != nil {
			return err
		}
	}
	return nil
}

func (s save) run() error {
	// First, because a stage that was linked into place but not yet unlinked
	// makes the file look hard-linked.
	RemoveStages(s.Path)

	if s.Old == nil {
		return withPath(s.Path, s.create())
	}
	if bytes.Equal(s.Old, s.New) {
		return withPath(s.Path, stillHolds(s.Path, s.Old))
	}
	err := s.swap()
	if err == errInPlace {
		err = s.writeInPlace()
	}
	return withPath(s.Path, err)
}

// create makes a missing file, and never overwrites one that appears meanwhile.
func (s save) create() error {
	if err := makeFolders(filepath.Dir(s.Path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if s.Private {
		mode = 0o600
	}
	return s.stageAndCommit(mode,
		func(stage *os.File) error {
			if err := inheritOwner(stage.Name()); err != nil || s.Mode == 0 {
				return err
			}
			return stage.Chmod(s.Mode)
		},
		func(stage string) error {
			err := renameNew(stage, s.Path)
			if errors.Is(err, fs.ErrExist) {
				return ErrMoved
			}
			return err
		})
}

// swap renames a staged copy over the file, or reports errInPlace.
func (s save) swap() error {
	old, info, err := openHolding(s.Path, os.O_RDONLY, s.Old)
	if err != nil {
		return err
	}
	defer old.Close()
	if hardLinked(old, info) {
		return errInPlace
	}
	err = s.stageAndCommit(0o600,
		func(stage *os.File) error {
			defer old.Close() // Windows cannot replace an open file
			return copyIdentity(stage, old, info)
		},
		func(stage string) error {
			if err := stillHolds(s.Path, s.Old); err != nil {
				return err
			}
			return renameOver(stage, s.Path)
		})
	if forbidsRename(err) {
		return errInPlace
	}
	return err
}

// stageAndCommit writes the new contents to a temporary file beside the target,
// has setOwner give it an owner and mode, syncs it and hands it to commit.
func (s save) stageAndCommit(
	mode fs.FileMode, setOwner func(*os.File) error, commit func(stage string) error,
) error {
	var stage *os.File
	create := func() (err error) {
		stage, err = createStage(s.Path, mode)
		return err
	}
	syncsNow := !s.SyncLater || s.Old != nil
	flush := func() error {
		if !syncsNow {
			return nil
		}
		return stage.Sync()
	}
	err := s.perform(
		step{"stage", create},
		step{"write", func() error { return writeAt(stage, s.New, 0) }},
		step{"own", func() error { return setOwner(stage) }},
		step{"sync", flush},
		step{"close", func() error { return stage.Close() }},
		step{"commit", func() error { return commit(stage.Name()) }},
	)
	if err == nil {
		if syncsNow {
			syncFolder(filepath.Dir(s.Path))
		}
		return nil
	}
	if stage != nil {
		stage.Close()
		// A writer with another lock folder took the stage for a stale one.
		if errors.Is(os.Remove(stage.Name()), fs.ErrNotExist) {
			return ErrMoved
		}
	}
	return err
}

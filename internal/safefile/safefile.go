// Package safefile locks, reads, replaces and appends to files without ever
// leaving one damaged. It knows nothing about what the files hold.
//
// One save of a user's file goes:
//
//	lock, err := Acquire(lockFolder, path, wait)
//	defer lock.Release()
//	Recover(path, recovery)
//	old, err := ReadSettled(path, limit, complete)
//	err = Replace(Change{Path: path, Old: old, New: edited, Recovery: recovery})
//
// and starts again from the read when Replace reports [ErrMoved]. The lock
// orders only the writers that take it; against any other program, Replace
// narrows the race to the moment between its last read and its rename.
//
// The program's own caches and logs take the cheaper [WriteState] and
// [AppendLine].
package safefile

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
)

// The causes that callers tell apart with [errors.Is]. A missing file is
// [fs.ErrNotExist].
var (
	ErrFolder     = errors.New("is a folder, not a file")
	ErrNotRegular = errors.New("is not a regular file")
	ErrReadOnly   = errors.New("is read-only")
	ErrMoved      = errors.New("was changed by another program during the save")
	ErrLocked     = errors.New("is locked by another ccdial process")

	ErrBeingWritten = errors.New("is being written by another program; try again when it is done")
)

// Error is the type of every error that this package returns. It names the
// file that the caller asked about, never a temporary one.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// SymlinkError is the cause when a file to be saved is a symbolic link.
type SymlinkError struct {
	Target string // where the link finally leads
}

func (e *SymlinkError) Error() string { return "is a symbolic link to " + e.Target }

// TooLargeError is the cause when a file is longer than the reader's limit.
type TooLargeError struct {
	Limit int64 // in bytes
}

func (e *TooLargeError) Error() string {
	if e.Limit > 0 && e.Limit%(1<<20) == 0 {
		return "is larger than " + strconv.FormatInt(e.Limit>>20, 10) + " MiB"
	}
	return "is larger than " + strconv.FormatInt(e.Limit, 10) + " bytes"
}

// withPath ties err to path, in place of the system call and the name that the
// os package put there.
func withPath(path string, err error) error {
	switch cause := err.(type) {
	case nil:
		return nil
	case *Error:
		err = cause.Err
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return &Error{Path: path, Err: err}
}

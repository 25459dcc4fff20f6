package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	noFollow   = 0         // links are refused before the open
	syncAccess = os.O_RDWR // what a file has to be opened with to be synced
)

// openFile never waits, as Windows has no FIFOs among its files.
func openFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, mode)
}

func tryLock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if err == windows.ERROR_LOCK_VIOLATION {
		return ErrLocked
	}
	return err
}

// unlock comes before Close, after which Windows frees a lock at its leisure.
func unlock(file *os.File) {
	windows.UnlockFileEx(windows.Handle(file.Fd()), 0, 1, 0, new(windows.Overlapped))
}

// mayWrite leaves access lists to the write itself; the read-only attribute
// already shows in the file's mode.
func mayWrite(string) bool { return true }

func hardLinked(file *os.File, _ fs.FileInfo) bool {
	var info windows.ByHandleFileInformation
	err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}

// inheritOwner has nothing to do: a new file inherits its folder's access list.
func inheritOwner(string) error { return nil }

// copyIdentity has nothing to do: ReplaceFileW carries over the access list,
// the attributes and the named streams.
func copyIdentity(_, _ *os.File, _ fs.FileInfo) error { return nil }

func renameOver(stage, target string) error {
	from, to, err := widePaths(stage, target)
	if err != nil {
		return err
	}
	replaceFile := windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW")
	return whileShared(func() error {
		ok, _, err := replaceFile.Call(uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(from)), 0, 0, 0, 0)
		if ok != 0 {
			return nil
		}
		// In both cases there is no target now, and the stage has its old name.
		if err == windows.ERROR_FILE_NOT_FOUND || err == windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT {
			return os.Rename(stage, target)
		}
		return err
	})
}

// renameNew is a rename that fails with [fs.ErrExist] if target exists.
func renameNew(stage, target string) error {
	from, to, err := widePaths(stage, target)
	if err != nil {
		return err
	}
	return whileShared(func() error { return windows.MoveFileEx(from, to, windows.MOVEFILE_WRITE_THROUGH) })
}

func widePaths(stage, target string) (from, to *uint16, err error) {
	from, err = windows.UTF16PtrFromString(stage)
	if err == nil {
		to, err = windows.UTF16PtrFromString(target)
	}
	return from, to, err
}

// whileShared repeats a rename for about a second while a reader, an indexer or
// a virus scanner has one of the files open.
func whileShared(rename func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := rename()
		if !forbidsRename(err) || pause > 512*time.Millisecond {
			return err
		}
		time.Sleep(pause)
	}
}

// forbidsRename reports whether err rules out a staged copy while the file
// itself may be writable.
func forbidsRename(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_SHARING_VIOLATION) ||
		errors.Is(err, windows.ERROR_UNABLE_TO_REMOVE_REPLACED)
}

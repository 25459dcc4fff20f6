//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	noFollow   = unix.O_NOFOLLOW
	syncAccess = os.O_RDONLY // what a file has to be opened with to be synced
)

// openFile is [os.OpenFile], except that it does not wait on a FIFO or a device. Nor does it start
// Go's poller, which is of no use for a file and costs a short command a tenth of its time.
func openFile(path string, flag int, mode fs.FileMode) (*os.File, error) {
	for {
		descriptor, err := unix.Open(path, flag|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, uint32(mode))
		if err == unix.EINTR {
			continue
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
		unix.FcntlInt(uintptr(descriptor), unix.F_SETFL, flag) // without O_NONBLOCK
		return os.NewFile(uintptr(descriptor), path), nil
	}
}

func tryLock(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if err == unix.EWOULDBLOCK || err == unix.EINTR {
		return ErrLocked
	}
	return err
}

// unlock comes before Close because a child that is just being started may
// still share the descriptor.
func unlock(file *os.File) {
	unix.Flock(int(file.Fd()), unix.LOCK_UN)
}

func mayWrite(path string) bool {
	err := unix.Access(path, unix.W_OK)
	return err != unix.EACCES && err != unix.EROFS && err != unix.EPERM
}

func hardLinked(_ *os.File, info fs.FileInfo) bool {
	return info.Sys().(*syscall.Stat_t).Nlink > 1
}

// inheritOwner gives a file that root has just made to the owner of its folder,
// so that one run under sudo does not lock a user out of their own files.
func inheritOwner(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	owner := folder.Sys().(*syscall.Stat_t)
	if owner.Uid == 0 {
		return nil
	}
	err = os.Lchown(path, int(owner.Uid), int(owner.Gid))
	// Network shares and user namespaces assign owners themselves.
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

// copyIdentity gives stage the owner, attributes and mode of old. The mode goes
// last, because a change of owner clears some of its bits.
func copyIdentity(stage, old *os.File, info fs.FileInfo) error {
	staged, err := stage.Stat()
	if err != nil {
		return err
	}
	have := staged.Sys().(*syscall.Stat_t)
	want := info.Sys().(*syscall.Stat_t)
	if (have.Uid != want.Uid || have.Gid != want.Gid) && stage.Chown(int(want.Uid), int(want.Gid)) != nil {
		return errInPlace
	}
	copyAttributes(int(stage.Fd()), int(old.Fd()))
	if stage.Chmod(info.Mode()) != nil {
		return errInPlace
	}
	return nil
}

// copyAttributes carries over extended attributes, which hold ACLs and SELinux
// labels on Linux, as far as the system allows.
func copyAttributes(to, from int) {
	wanted := attributeNames(from)
	for _, name := range attributeNames(to) {
		if !slices.Contains(wanted, name) {
			unix.Fremovexattr(to, name) // such as the folder's default ACL
		}
	}
	for _, name := range wanted {
		if value, ok := sized(func(b []byte) (int, error) { return unix.Fgetxattr(from, name, b) }); ok {
			unix.Fsetxattr(to, name, value, 0)
		}
	}
}

func attributeNames(fd int) []string {
	list, _ := sized(func(b []byte) (int, error) { return unix.Flistxattr(fd, b) })
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

// sized makes a system call that tells the size of its answer when it is given
// no room for one.
func sized(call func([]byte) (int, error)) ([]byte, bool) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err == nil
	}
	answer := make([]byte, size)
	if size, err = call(answer); err != nil {
		return nil, false
	}
	return answer[:size], true
}

func renameOver(stage, target string) error {
	return os.Rename(stage, target)
}

// renameNew is a rename that fails with [fs.ErrExist] if target exists.
func renameNew(stage, target string) error {
	err := os.Link(stage, target)
	if err == nil {
		os.Remove(stage)
		return nil
	}
	// Without hard links, as on FAT, a look beforehand is the best there is.
	if _, err := os.Lstat(target); err == nil {
		return fs.ErrExist
	}
	return os.Rename(stage, target)
}

// forbidsRename reports whether err rules out a staged copy while the file
// itself may be writable: it is a mount point, or its folder is closed to us.
func forbidsRename(err error) bool {
	return errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EXDEV) ||
		errors.Is(err, unix.EROFS) || errors.Is(err, fs.ErrPermission)
}

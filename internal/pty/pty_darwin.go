package pty

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TIOCGETA, unix.TIOCSETA

// unlock lets the slave end be opened, and returns its name.
func unlock(master int) (string, error) {
	for _, request := range [...]uint{unix.TIOCPTYGRANT, unix.TIOCPTYUNLK} {
		if err := unix.IoctlSetInt(master, request, 0); err != nil {
			return "", err
		}
	}
	var name [128]byte // the size that the request encodes
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL,
		uintptr(master), unix.TIOCPTYGNAME, uintptr(unsafe.Pointer(&name)))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(name[:]), nil
}

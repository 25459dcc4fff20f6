//go:build linux || darwin

package pty

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func open() (master, slave *os.File, err error) {
	master, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	var name string
	err = control(master, func(fd int) (err error) {
		name, err = unlock(fd)
		return err
	})
	if err == nil {
		slave, err = os.OpenFile(name, os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		master.Close()
		return nil, nil, err
	}
	return master, slave, nil
}

// Resize sets the size of the terminal that f is an end of.
func Resize(f *os.File, size *unix.Winsize) error {
	return control(f, func(fd int) error { return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
}

// CopyModes gives the terminal dst the line settings of the terminal src.
func CopyModes(dst, src *os.File) error {
	return control(src, func(from int) error {
		modes, err := unix.IoctlGetTermios(from, getModes)
		if err != nil {
			return err
		}
		return control(dst, func(to int) error { return unix.IoctlSetTermios(to, setModes, modes) })
	})
}

// control lends f's descriptor without making it blocking, as Fd may.
func control(f *os.File, use func(fd int) error) error {
	conn, err := f.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	err = conn.Control(func(fd uintptr) { failure = use(int(fd)) })
	return errors.Join(err, failure)
}

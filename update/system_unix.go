//go:build unix

package update

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

const programSuffix = ""

func mayReplace(program string) error {
	info, err := os.Stat(program)
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user; run ccdial update as its owner", program)
	}
	if err := unix.Access(filepath.Dir(program), unix.W_OK); err != nil {
		return fmt.Errorf("cannot write to %s: %w", filepath.Dir(program), err)
	}
	return nil
}

// keepGroup lets the group that could run the old binary run the new one.
func keepGroup(file *os.File, old fs.FileInfo) {
	file.Chown(-1, int(old.Sys().(*syscall.Stat_t).Gid))
}

// swapIn makes next the binary, and keeps the present one as keep. That one gets
// its second name before the one rename, so the path is never without a program.
func (u *Updater) swapIn(next, keep string) error {
	spare := u.scratchPath()
	defer os.Remove(spare)
	err := os.Link(u.Program, spare)
	if err != nil {
		err = copyProgram(spare, u.Program) // the file system has no hard links
	}
	if err == nil {
		err = os.Rename(spare, keep)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the present binary: %w", err)
	}
	return os.Rename(next, u.Program)
}

func copyProgram(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o755)
}

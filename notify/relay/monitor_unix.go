//go:build linux || darwin

package relay

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"
)

// Monitor runs a command in the foreground of this process's terminal. On
// descriptor 3 it reports the command's pid, or the negated errno of its
// failure to start, and then each wait status.
func Monitor(command, env []string) {
	const descriptor = 3
	syscall.CloseOnExec(descriptor)
	reports := os.NewFile(descriptor, "reports")
	report := func(n int) { binary.Write(reports, binary.LittleEndian, int32(n)) }

	pid, err := syscall.ForkExec(command[0], command, &syscall.ProcAttr{
		Env:   env,
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Foreground: true},
	})
	if errno, failed := errors.AsType[syscall.Errno](err); failed {
		report(-int(errno))
		return
	}
	report(pid)
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil)
		if err == syscall.EINTR {
			continue
		}
		if err != nil {
			return
		}
		report(int(status))
		if !status.Stopped() {
			return
		}
	}
}

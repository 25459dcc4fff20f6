//go:build unix

package claude

import (
	"fmt"
	"os/exec"
	"syscall"
)

var programNames = []string{"claude"}

// startTethered starts cmd in a session of its own, where it has no terminal
// to prompt on, and returns a function that kills its whole process group.
//
// The group also dies if this process does, even by SIGKILL: a shell waits on
// a pipe that only this process holds open, and kills the group when it closes.
func startTethered(cmd *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", `read group && { read _; kill -9 "-$group"; }`)
	guard.Dir, guard.Env = "/", []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	tether, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	cut := func() {
		tether.Close()
		guard.Wait() // it fails when the group is gone already
	}

	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		cut()
		return nil, err
	}
	fmt.Fprintln(tether, cmd.Process.Pid)
	return func() {
		cut()
		cmd.Process.Kill() // in case something killed the guard first
	}, nil
}

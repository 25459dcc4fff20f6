//go:build unix

package proc

import (
	"fmt"
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a session of its own, where it has no terminal, and
// returns a function that kills its whole process group.
func startGroup(cmd *exec.Cmd, tethered bool) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if tethered {
		return startTethered(cmd)
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, nil
}

// startTethered makes the group die with this process, even by SIGKILL: a shell
// waits on a pipe that only this process holds open, and kills the group when it closes.
func startTethered(cmd *exec.Cmd) (kill func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read group && { read _; kill -9 "-$group"; }`)
	watcher.Dir = "/"
	watcher.Env = []string{}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	pipe, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	closePipe := func() {
		pipe.Close()
		watcher.Wait() // it fails when the group is gone already
	}

	if err := cmd.Start(); err != nil {
		closePipe()
		return nil, err
	}
	fmt.Fprintln(pipe, cmd.Process.Pid)
	return func() {
		closePipe()
		cmd.Process.Kill() // in case something killed the watcher first
	}, nil
}

//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// peakMemory runs cmd and returns its peak in bytes, or 0 where processes cannot
// be traced. It stops the program just before its end to look, because the
// figure that wait reports is never below the size of the parent.
func peakMemory(cmd *exec.Cmd) (peak int64) {
	runtime.LockOSThread() // the tracer is a thread, not a process
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if cmd.Start() != nil {
		return 0
	}
	defer cmd.Process.Release()
	for pid := cmd.Process.Pid; ; {
		var status unix.WaitStatus
		if _, err := unix.Wait4(pid, &status, 0, nil); err != nil || !status.Stopped() {
			return peak
		}
		signal := status.StopSignal()
		if signal == unix.SIGTRAP {
			signal = 0
			unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACEEXIT|unix.PTRACE_O_TRACEEXEC)
		}
		if status.TrapCause() == unix.PTRACE_EVENT_EXIT {
			peak = highWaterMark(pid)
		}
		unix.PtraceCont(pid, int(signal))
	}
}

// highWaterMark returns the most memory that a running process has held.
func highWaterMark(pid int) int64 {
	var kilobytes int64
	fmt.Sscan(procField(fmt.Sprintf("/proc/%d/status", pid), "VmHWM"), &kilobytes)
	return kilobytes << 10
}

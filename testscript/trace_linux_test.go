package testscript_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// writingCalls are the system calls with which Go changes a file or a folder.
var writingCalls = []uint64{
	unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FTRUNCATE, unix.SYS_FCHMOD, unix.SYS_FCHMODAT,
	unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT, unix.SYS_UNLINKAT, unix.SYS_MKDIRAT,
}

// traceWrites runs a program, which has to succeed, and holds it before each of the writingCalls
// until visit returns. strace cannot do this job: it counts calls by thread, and Go moves between them.
func traceWrites(cmd *exec.Cmd, visit func()) error {
	runtime.LockOSThread() // only the thread that starts the program may trace it
	defer runtime.UnlockOSThread()
	// With a group of its own, the wait for its threads cannot take another scenario's child.
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer cmd.Process.Release()
	for {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-cmd.Process.Pid, &status, unix.WALL, nil)
		signal := status.StopSignal()
		switch {
		case err == unix.EINTR:
			continue
		case err != nil:
			return err
		case !status.Stopped() && thread != cmd.Process.Pid:
			continue
		case !status.Stopped() && status.ExitStatus() == 0:
			return nil
		case !status.Stopped():
			return fmt.Errorf("%s ended with status %d", cmd, status.ExitStatus())
		case signal == unix.SIGTRAP|0x80: // at a system call
			if entersWritingCall(thread) {
				visit()
			}
			signal = 0
		case signal == unix.SIGTRAP || signal == unix.SIGSTOP: // at the start, or a thread's
			unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL)
			signal = 0
		}
		unix.PtraceSyscall(thread, int(signal)) // it fails for a thread that has just ended
	}
}

func entersWritingCall(thread int) bool {
	var info struct { // the start of ptrace_syscall_info
		op     uint8
		_      [23]byte
		number uint64
	}
	unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO,
		uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	return info.op == unix.PTRACE_SYSCALL_INFO_ENTRY && slices.Contains(writingCalls, info.number)
}

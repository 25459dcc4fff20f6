//go:build !linux && !darwin && !windows

package session

import "syscall"

func (p Process) alive() bool { return syscall.Kill(p.PID, 0) == nil }

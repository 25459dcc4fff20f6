package session

import (
	"time"

	"golang.org/x/sys/unix"
)

func (p Process) alive() bool {
	const zombie = 5

	info, err := unix.SysctlKinfoProc("kern.proc.pid", p.PID)
	if err != nil || int(info.Proc.P_pid) != p.PID || info.Proc.P_stat == zombie {
		return false
	}
	// A process born after the session began has only inherited its pid.
	born := time.Unix(info.Proc.P_starttime.Unix())
	return p.Started.IsZero() || born.Before(p.Started.Add(time.Minute))
}

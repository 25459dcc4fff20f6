package session

import (
	"time"

	"golang.org/x/sys/windows"
)

func (p Process) alive() bool {
	const stillActive = 259

	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(p.PID))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle)

	var code uint32
	var born, unused windows.Filetime
	if windows.GetExitCodeProcess(handle, &code) != nil || code != stillActive ||
		windows.GetProcessTimes(handle, &born, &unused, &unused, &unused) != nil {
		return false
	}
	// A process born after the session began has only inherited its pid.
	return p.Started.IsZero() || time.Unix(0, born.Nanoseconds()).Before(p.Started.Add(time.Minute))
}

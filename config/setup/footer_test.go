package setup

import (
	"testing"

	"ccdial/internal/paths"
)

func TestStatusLineOnWindowsSuitsBothShells(t *testing.T) {
	h := newHome(t, "{}")
	h.places.Platform = paths.Windows
	s := h.setup()
	s.Program = `C:\Program Files\ccdial\ccdial.exe`
	line := statusLine(s, nil)
	if got := line.Get("command").Str(); got != "C:/'Program Files'/ccdial/ccdial.exe footer" {
		t.Errorf("got %s", got)
	}
	if got := s.programOf(line, "footer"); got != "C:/Program Files/ccdial/ccdial.exe" {
		t.Errorf("it is read back as %s", got)
	}
	// The test's PATH has no Git Bash.
	isSlow := line.Get("refreshInterval").String() == "60"
	if isSlow != (paths.Native.IsWindows()) {
		t.Errorf("got %s", line)
	}
}

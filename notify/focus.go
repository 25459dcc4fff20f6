package notify

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"

	"ccdial/internal/safefile"
)

// RunVariable holds the process id of the ccdial run that a session lives in,
// which names the file where that process keeps the terminal's focus.
const RunVariable = "CCDIAL_RUN"

func focusDir(stateDir string) string { return filepath.Join(stateDir, "focus") }

func focusFile(stateDir string, run int) string {
	return filepath.Join(focusDir(stateDir), strconv.Itoa(run))
}

// NoteFocus tells the hooks under a ccdial run what its terminal reported.
// FocusUnknown leaves no file behind.
func NoteFocus(stateDir string, run int, focus Focus) error {
	if focus == FocusUnknown {
		return os.RemoveAll(focusFile(stateDir, run))
	}
	return safefile.WriteState(focusFile(stateDir, run), []byte(focus))
}

func readFocus(stateDir, run string) Focus {
	pid, err := strconv.Atoi(run)
	if err != nil {
		return FocusUnknown
	}
	data, _ := safefile.Read(focusFile(stateDir, pid), 64)
	if focus := Focus(bytes.TrimSpace(data)); focus == Focused || focus == Unfocused {
		return focus
	}
	return FocusUnknown
}

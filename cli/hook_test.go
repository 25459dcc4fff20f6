package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/config"
)

// Go ends a panic with status 2, which Claude Code takes for "block the call".
func TestAPanicInTheHookAsksAndExitsZero(t *testing.T) {
	home := t.TempDir()
	file := func(name, text string) *os.File {
		os.WriteFile(filepath.Join(home, name), []byte(text), 0o600)
		f, err := os.OpenFile(filepath.Join(home, name), os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { f.Close() })
		return f
	}
	status := Run(System{
		Args:  []string{"hook", "--config-dir", home, "--state-dir", home, "--home", home},
		Env:   config.Env{"CCDIAL_MANAGED_DIR=" + home},
		Now:   func() time.Time { panic("no clock") },
		Stdin: file("in", `{"hook_event_name":"PreToolUse","tool_name":"Read"}`), Stdout: file("out", ""), Stderr: file("err", ""),
	})
	answer, _ := os.ReadFile(filepath.Join(home, "out"))
	if status != 0 || !strings.Contains(string(answer), `"permissionDecision":"ask"`) || !strings.Contains(string(answer), "no clock") {
		t.Errorf("got status %d and %s", status, answer)
	}
}

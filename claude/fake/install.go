package fake

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestMain runs a package's tests, or the fake when the test binary was
// started under the name that [Environ] gives it.
func TestMain(m *testing.M) {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "claude" {
		os.Exit(Main())
	}
	os.Exit(m.Run())
}

// Environ returns variables under which the claude on PATH is the fake, with an
// empty home, and a function that reads the fake's log.
func Environ(t *testing.T, extra ...string) (environ []string, log func() string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a symbolic link")
	}
	home := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(home, "claude"))
	}
	if err != nil {
		t.Fatal(err)
	}
	logFile := filepath.Join(home, "log")
	return append([]string{"HOME=" + home, "PATH=" + home, "FAKE_CLAUDE_LOG=" + logFile}, extra...), func() string {
		data, _ := os.ReadFile(logFile)
		return string(data)
	}
}

// Script returns the variable that makes the fake give these answers first.
func Script(t *testing.T, lines ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "script.jsonl")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return "FAKE_CLAUDE_SCRIPT=" + file
}

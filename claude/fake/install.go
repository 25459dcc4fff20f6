package fake

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/internal/testhome"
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
	home := t.TempDir()
	if err := install(home); err != nil {
		t.Fatal(err)
	}
	logFile := filepath.Join(home, "log")
	environ = testhome.Environ(home, "PATH="+home, "FAKE_CLAUDE_LOG="+logFile)
	return append(environ, extra...), func() string {
		data, _ := os.ReadFile(logFile)
		return string(data)
	}
}

// install puts the test binary in dir, as claude. On Windows a link would take a privilege.
func install(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return os.Symlink(self, filepath.Join(dir, "claude"))
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "claude.exe"), program, 0o700)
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

// Project makes a home with files in it, and a trusted folder "project" to start
// in. In the files, $PROJECT stands for the path of that folder.
func Project(t *testing.T, files map[string]string) config.Places {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(home, "project")
	write := func(name, text string) {
		path := filepath.Join(home, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "$PROJECT", filepath.ToSlash(dir))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("project/README", "")
	write(".claude.json", `{"projects":{"$PROJECT":{"hasTrustDialogAccepted":true}}}`)
	for name, text := range files {
		write(name, text)
	}
	places, err := config.Locate(
		testhome.Environ(home, "CCDIAL_MANAGED_DIR="+filepath.Join(home, "managed")), dir,
	)
	if err != nil {
		t.Fatal(err)
	}
	return places
}

//go:embed all:marketplace
var marketplaceFiles embed.FS

// WriteMarketplace makes dir the marketplace "demo", with the plugins greeter and asker.
func WriteMarketplace(dir string) error {
	files, err := fs.Sub(marketplaceFiles, "marketplace")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

//go:build linux

package real

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"ccdial/testscript/sandbox"
	"ccdial/testscript/terminal"
	"ccdial/update/release/compile"
)

const (
	programVariable = "CCDIAL_REAL_CLAUDE"
	insideVariable  = "CCDIAL_REAL_INSIDE" // set by the suite itself, in the sandbox

	patience = 90 * time.Second
)

// bin holds ccdial, claude and a copy of the test binary, once a test needs them.
var bin string

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "form-server" {
		serveForm(os.Args[2])
		return
	}
	status := m.Run()
	os.RemoveAll(bin)
	os.Exit(status)
}

// installation returns the folder of npm packages that holds the real program.
func installation() string { return filepath.Dir(filepath.Dir(os.Getenv(programVariable))) }

var fillBin = sync.OnceValue(func() (err error) {
	if bin, err = os.MkdirTemp("", "ccdial-real-"); err != nil {
		return err
	}
	self, err := os.Executable()
	return errors.Join(err,
		exec.Command("cp", self, filepath.Join(bin, "suite")).Run(),
		os.Symlink(os.Getenv(programVariable), filepath.Join(bin, "claude")),
		compile.Program{Output: filepath.Join(bin, "ccdial")}.Build())
})

// sandboxed runs the calling test again inside a new sandbox, and there calls body.
func sandboxed(t *testing.T, body func(*world)) {
	if os.Getenv(insideVariable) != "" {
		w := &world{T: t, api: new(mockAPI)}
		server := httptest.NewServer(w.api)
		defer server.Close()
		t.Setenv("ANTHROPIC_BASE_URL", server.URL)
		body(w)
		return
	}
	program := os.Getenv(programVariable)
	if program == "" {
		t.Skip(programVariable + " is not set")
	}
	if !filepath.IsAbs(program) {
		t.Fatal(programVariable + " must be an absolute path")
	}
	if err := fillBin(); err != nil {
		t.Fatal(err)
	}
	box := sandbox.Box{Dir: t.TempDir(), ReadOnly: []string{bin, installation()}, Env: []string{
		insideVariable + "=1",
		programVariable + "=" + program,
		"PATH=" + bin + ":/usr/bin:/bin",
		"ANTHROPIC_API_KEY=key-for-the-mock-api",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CCDIAL_MANAGED_DIR=/etc/claude-code",
		"CCDIAL_NO_UPDATE_CHECK=1",
		"CCDIAL_CLAUDE_TIMEOUT=" + patience.String(),
	}}
	// A pattern of -test.run has one part for each level of subtests.
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd, err := box.Command(filepath.Join(bin, "suite"), "-test.v", "-test.run="+only)
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.CombinedOutput()
	if t.Logf("in the sandbox:\n%s", output); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(output), "=== RUN   "+t.Name()+"\n") {
		t.Fatal("the test did not run in the sandbox")
	}
}

// A world is the inside of the sandbox. Relative paths are the project's, and ~ is the home.
type world struct {
	*testing.T
	api *mockAPI
}

func place(path string) string { return strings.Replace(path, "~", sandbox.Home, 1) }

func (w *world) write(path, text string) {
	w.Helper()
	path = place(path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		w.Fatal(err)
	}
}

func (w *world) read(path string) string {
	data, _ := os.ReadFile(place(path))
	return string(data)
}

// trust accepts the trust dialog, and declares the user's MCP servers.
func (w *world) trust(servers string) {
	w.write("~/.claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}},"mcpServers":{%s}}`, sandbox.Project, servers))
}

// run runs a program that must succeed, and returns its output.
func (w *world) run(program string, args ...string) string {
	w.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func (w *world) want(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// A screen is ccdial on a terminal.
type screen struct {
	*world
	*terminal.Session
}

func (w *world) open(columns int, args ...string) screen {
	w.Helper()
	session, err := terminal.Start(exec.Command("ccdial", args...), columns, 30)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(session.Close)
	return screen{w, session}
}

// await waits for text, and returns the screen that holds it.
func (s screen) await(text string) (shown string) {
	s.Helper()
	if err := s.Await(patience, func(state terminal.State) bool {
		shown = state.Screen()
		return strings.Contains(shown, text)
	}); err != nil {
		s.Fatalf("waiting for %q: %v\n%s", text, err, shown)
	}
	return shown
}

// finish waits for ccdial to succeed, and checks that it left no process behind.
func (s screen) finish() {
	s.Helper()
	if state, err := s.Wait(patience); err != nil || !state.Success() {
		s.Fatal(state, err)
	}
	links, _ := filepath.Glob("/proc/*/exe")
	for _, link := range links {
		if program, _ := os.Readlink(link); filepath.Base(program) == "claude" {
			s.Errorf("%s outlived ccdial", link)
		}
	}
}

package portable

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/internal/testhome"
	"ccdial/update/release/compile"
)

const patience = time.Minute

func TestCommands(t *testing.T) {
	command := []string{program(t)}
	emulator := os.Getenv("CCDIAL_EMULATOR")
	if emulator != "" {
		command = []string{emulator, command[0]}
	}
	testscript.Run(t, testscript.Params{
		Dir:         "testdata",
		WorkdirRoot: root(t),
		Setup:       setup,
		Condition:   func(name string) (bool, error) { return name == "emulated" && emulator != "", nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ccdial": func(ts *testscript.TestScript, mustFail bool, args []string) {
				err := ts.Exec(command[0], slices.Concat(command[1:], args)...)
				if (err != nil) != mustFail {
					ts.Fatalf("ccdial ended with: %v", err)
				}
			},
			"expand":    expand,
			"awaitfile": awaitFile,
		},
	})
}

func program(t *testing.T) string {
	if path := os.Getenv("CCDIAL_PROGRAM"); path != "" {
		return filepath.Clean(path)
	}
	path := filepath.Join(t.TempDir(), "ccdial")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := (compile.Program{Output: path}).Build(); err != nil {
		t.Fatal(err)
	}
	return path
}

// root makes a folder outside the real home, whose .claude a project below it would load. On
// Windows the usual temporary folder lies inside the home.
func root(t *testing.T) string {
	parent := "/tmp"
	if runtime.GOOS == "windows" {
		parent = filepath.VolumeName(os.TempDir()) + `\`
	}
	folder, err := os.MkdirTemp(parent, "ccdial-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

// setup gives a scenario a home with a space in its name, and a $WEBHOOK that writes to $WORK/post.
func setup(env *testscript.Env) error {
	in := func(name string) string { return filepath.Join(env.WorkDir, name) }
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		os.WriteFile(in("post"), body, 0o600)
	}))
	env.Defer(server.Close)
	env.Cd = in("project")
	env.Vars = testhome.Environ(in("my home"),
		"WORK="+env.WorkDir,
		"PROJECT="+env.Cd,
		"PATH="+in("bin"),
		"SYSTEMROOT="+os.Getenv("SYSTEMROOT"),
		"CCDIAL_MANAGED_DIR="+in("managed"),
		"CCDIAL_NO_UPDATE_CHECK=1",
		"STATE="+filepath.Join(in("my home"), stateFolder(), "ccdial"),
		"WEBHOOK="+server.URL)
	if err := os.MkdirAll(in("my home"), 0o755); err != nil {
		return err
	}
	return os.MkdirAll(env.Cd, 0o755)
}

func stateFolder() string {
	if runtime.GOOS == "darwin" {
		return "Library/Application Support"
	}
	return ".local/state"
}

// expand FILE fills in the variables of a JSON file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	escaped := func(name string) string { return strings.ReplaceAll(ts.Getenv(name), `\`, `\\`) }
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), escaped)), 0o600))
}

// awaitFile FILE TEXT waits until the file holds the text.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		data, _ := os.ReadFile(ts.MkAbs(args[0]))
		if strings.Contains(string(data), args[1]) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("the file holds %q", data)
		}
	}
}

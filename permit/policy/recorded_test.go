package policy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// A recording is a world, and what Claude Code decided on some calls in it.
type recording struct {
	Name  string
	Files map[string]string
	Calls []*jsonedit.Value
}

// load builds a world in a folder of its own, and reads its settings.
func load(t testing.TB, files map[string]string) *config.Config {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	project := filepath.Join(root, "project")
	if err := os.Mkdir(project, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if name == "home/.claude.json" {
			key := jsonedit.Quote(filepath.ToSlash(project))
			text = strings.NewReplacer(`"/project"`, key, `"C:/project"`, key).Replace(text)
		}
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	home := filepath.Join(root, "home")
	env := config.Env{"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + home, "LOCALAPPDATA=" + home,
		"CCDIAL_MANAGED_DIR=" + filepath.Join(root, "etc/claude-code")}
	places, err := config.Locate(env, project)
	if err != nil {
		t.Fatal(err)
	}
	return config.Load(places)
}

// asRecorded moves a session to the folders in which the recordings were made.
func asRecorded(platform paths.Platform, session permit.Session) *permit.Checker {
	session.Platform = platform
	session.Resolve = nil
	session.Start = "/project"
	session.Home = "/home/user"
	session.ClaudeDir = "/home/user/.claude"
	if platform == paths.Windows {
		session.Start = `C:\project`
		session.Home = `C:\users\user`
		session.ClaudeDir = `C:\users\user\.claude`
	}
	for i := range session.Rules {
		if session.Rules[i].Base != "" {
			session.Rules[i].Base = session.ClaudeDir
		}
	}
	return permit.New(session)
}

func TestRecordedDecisions(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no recordings")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var r recording
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
			platform := paths.Linux
			if filepath.Base(name) == "windows.jsonl" {
				platform = paths.Windows
			}
			checker := asRecorded(platform, sessionOf(load(t, r.Files), Trial{}))
			for _, recorded := range r.Calls {
				call := permit.NewCall(recorded.Get("tool").Str(), recorded.Get("input"))
				if got, want := checker.Check(call), recorded.Get("expect").Str(); got.Decision.String() != want {
					t.Errorf("%s: %q: want %s, got %s (%s)", r.Name, call, want, got.Decision, got.Reason)
				}
			}
		}
	}
}

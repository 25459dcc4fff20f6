//go:build unix

package try

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
)

// A world is a home, a project and a managed folder under one root.
type world struct {
	t    *testing.T
	root string
}

// newWorld writes files that speak of /project and /home/user, moved under a temporary root.
func newWorld(t *testing.T, files map[string]string) world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := world{t, root}
	files["project/.keep"] = ""
	for name, text := range files {
		path := filepath.Join(root, strings.Replace(name, "home/", "home/user/", 1))
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(w.move(text)), mode); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func (w world) move(text string) string {
	return strings.NewReplacer(
		"/project.sh", "/project.sh",
		"/project", w.root+"/project",
		"/home/", w.root+"/home/",
	).Replace(text)
}

func (w world) try(event, call string) Result {
	env := config.Env{
		"HOME=" + w.root + "/home/user",
		"CCDIAL_MANAGED_DIR=" + w.root + "/etc/claude-code",
		"PATH=/usr/bin:/bin",
		"NPM_TOKEN=made-up",
	}
	places, err := config.Locate(env, w.root+"/project")
	w.check(err)
	value, err := jsonedit.ParseValue(w.move(call))
	w.check(err)
	request, err := ReadRequest(event, value)
	w.check(err)
	plan, err := New(config.Load(places), request)
	w.check(err)
	result, err := plan.Run(context.Background(), Options{Untrusted: true})
	w.check(err)
	return result
}

func (w world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w world) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.root, "project", name))
	return strings.ReplaceAll(string(data), w.root, "")
}

// The cases were recorded from Claude Code 2.1.358. Each hook notes its run in ran.log, and
// each text that one prints holds the word MARKER.
func TestRecordedCases(t *testing.T) {
	data, err := os.ReadFile("testdata/recorded.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var recorded struct {
			Name, Event string
			Files       map[string]string
			Call        json.RawMessage
			Expect      struct {
				Ran     []string
				Outcome Outcome
				Told    bool
			}
		}
		if err := json.Unmarshal([]byte(line), &recorded); err != nil {
			t.Fatal(err)
		}
		t.Run(recorded.Name, func(t *testing.T) {
			w := newWorld(t, recorded.Files)
			result := w.try(recorded.Event, string(recorded.Call))
			got := recorded.Expect
			got.Ran = strings.FieldsFunc(w.read("ran.log"), func(r rune) bool { return r == '\n' })
			slices.Sort(got.Ran)
			got.Outcome = result.Outcome
			got.Told = len(result.Told) > 0
			if fmt.Sprint(got) != fmt.Sprint(recorded.Expect) {
				t.Errorf("got %+v, want %+v", got, recorded.Expect)
			}
		})
	}
}

func withGroup(event, group string) map[string]string {
	return map[string]string{"home/.claude/settings.json": fmt.Sprintf(`{"hooks": {%q: [%s]}}`, event, group)}
}

func TestRecipesDoTheirJob(t *testing.T) {
	edit := func(tool, path string) string {
		return fmt.Sprintf(`{"tool": %q, "input": {"content": "\"file_path\":\"b\"", "file_path": %q}}`, tool, path)
	}
	for _, c := range []struct {
		recipe, value, call string
		outcome             Outcome
		told, log           string
	}{
		{"format", "echo >ran.log", edit("Write", "a $(b).go"), Continues, "", "/project/a $(b).go\n"},
		{"format", "echo >ran.log", edit("Edit", "src/b.go"), Continues, "", "/project/src/b.go\n"},
		{"protect", "db/**", edit("Edit", "db/a/b.sql"), Denied, "db/** is protected; do not change it", ""},
		{"protect", "it's.txt", edit("Write", "a/it's.txt"), Denied, "it's.txt is protected; do not change it", ""},
		{"protect", "db/**", edit("Write", "dbx/b.sql"), Asked, "", ""},
		{"protect", "/db/**", edit("Write", "db/b.sql"), Denied, "/db/** is protected; do not change it", ""},
		{"verify", "echo No such file; false", "{}", Blocked, "No such file", ""},
		{"verify", "false", `{"stop_hook_active": true}`, Continues, "", ""},
		{"verify", "echo fine", "{}", Continues, "", ""},
		{"brief", "echo on main", "{}", Continues, "on main", ""},
	} {
		recipe, _ := hooks.RecipeNamed(c.recipe)
		group, err := recipe.Group(c.value, config.Places{Dir: t.TempDir()}, config.Target{})
		if err != nil {
			t.Fatal(err)
		}
		files := withGroup(recipe.Event, group.String())
		files["project/a $(b).go"] = ""
		w := newWorld(t, files)
		result := w.try(recipe.Event, c.call)
		if result.Outcome != c.outcome || strings.Join(result.Told, "") != c.told || w.read("ran.log") != c.log {
			t.Errorf("%+v: got %s, %q, %q", c, result.Outcome, result.Told, w.read("ran.log"))
		}
	}
}

func TestHTTPHooks(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/deny", http.StatusTemporaryRedirect)
		case "/hang":
			io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		case "/text":
			fmt.Fprint(w, "not now")
		case "/marked":
			fmt.Fprint(w, "\ufeff"+`{"decision": "block", "reason": "no"}`)
		case "/deny":
			var payload struct{ Tool_name string }
			json.NewDecoder(r.Body).Decode(&payload)
			fmt.Fprintf(w, `{"decision": "block", "reason": "%s %s"}`, payload.Tool_name, r.Header.Get("X-Seen"))
		}
	}))
	defer server.Close()
	for _, c := range []struct {
		path, fields string
		end          End
		outcome      Outcome
		told         string
	}{
		{"/empty", "", Replied, Allowed, ""},
		{"/moved", "", Replied, Allowed, ""},
		{"/moved", `, "onFailure": "block"`, Replied, Denied, ""},
		{"/hang", `, "timeout": 0.05`, TimedOut, Allowed, ""},
		{"/deny", `, "headers": {"X-Seen": "$PATH,${HOME}"}, "allowedEnvVars": ["PATH"]`,
			Replied, Denied, "Bash /usr/bin:/bin,"},
		{"/deny", `, "headers": {"X-Seen": "$one $1 ${A:-b}\r\n[$NPM_TOKEN$CLAUDE_PROJECT_DIR]"},
			"allowedEnvVars": ["one", "NPM_TOKEN", "CLAUDE_PROJECT_DIR"]`,
			Replied, Denied, "Bash $one $1 ${A:-b}[]"},
		{"/deny", `, "async": true`, Replied, Denied, "Bash"},
		{"/text", "", Replied, Allowed, ""},
		{"/text", `, "onFailure": "block"`, Replied, Denied, "not now"},
		{"/marked", "", Replied, Denied, "no"},
	} {
		group := fmt.Sprintf(`{"hooks": [{"type": "http", "url": %q%s}]}`, server.URL+c.path, c.fields)
		w := newWorld(t, withGroup(preToolUse, group))
		result := w.try(preToolUse, `{"tool": "Bash", "input": {"command": "ls"}}`)
		if result.Runs[0].End != c.end || result.Outcome != c.outcome || strings.Join(result.Told, "") != c.told {
			t.Errorf("%+v: got %s, %s, %q", c, result.Runs[0].End, result.Outcome, result.Told)
		}
	}
}

//go:build linux

package real

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A gateway is a mock API that notes the keys that it is sent.
type gateway struct {
	mockAPI
	url    string
	keys   map[string]bool
	called func() // runs before each answer
}

func newGateway(w *world) *gateway {
	g := &gateway{keys: make(map[string]bool), called: func() {}}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		for _, header := range []string{"X-Api-Key", "Authorization", "X-Team"} {
			if key := strings.TrimPrefix(r.Header.Get(header), "Bearer "); key != "" {
				g.keys[key] = true
			}
		}
		g.mu.Unlock()
		if strings.HasPrefix(r.URL.Path, "/v1/messages") {
			g.called()
		}
		g.ServeHTTP(out, r)
	}))
	w.Cleanup(server.Close)
	g.url = server.URL
	return g
}

func (g *gateway) wantKeys(w *world, want ...string) {
	w.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if got := slices.Sorted(maps.Keys(g.keys)); !slices.Equal(got, want) {
		w.Errorf("%s got the keys %q, want %q", g.url, got, want)
	}
}

// Two profiles reach two gateways at once, and neither gets a key of the other, the machine or the shell.
func TestProfilesSideBySide(t *testing.T) {
	sandboxed(t, func(w *world) {
		work := newGateway(w)
		personal := newGateway(w)
		save := func(name, format string, args ...any) {
			w.write("~/.claude/settings.json", fmt.Sprintf(format, args...))
			w.run("ccdial", "profile", "save", name)
		}
		save("work", `{"env": {"ANTHROPIC_BASE_URL": %q, "ANTHROPIC_AUTH_TOKEN": "work"}}`, work.url)
		save("personal", `{"env": {"ANTHROPIC_BASE_URL": %q}, "apiKeyHelper": "echo personal"}`, personal.url)
		save("machine", `{"apiKeyHelper": "echo machine", "awsAuthRefresh": "true",
			"env": {"ANTHROPIC_AUTH_TOKEN": "machine", "ANTHROPIC_CUSTOM_HEADERS": "X-Team: machine"}}`)
		w.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "shell")

		// Neither gateway answers until both have been called.
		var waiting, running sync.WaitGroup
		for name, g := range map[string]*gateway{"work": work, "personal": personal} {
			waiting.Add(1)
			defer func() { g.wantKeys(w, name) }()
			arrive := sync.OnceFunc(waiting.Done)
			g.called = func() {
				arrive()
				waiting.Wait()
			}
			running.Go(func() {
				defer arrive()
				output, err := exec.Command("ccdial", "run", "--profile", name, "-p", "hello").CombinedOutput()
				if err != nil {
					w.Errorf("%s: %v\n%s", name, err, output)
				}
			})
		}
		running.Wait()

		// So it is with the whole machine switched.
		before := len(work.Calls())
		w.run("ccdial", "profile", "use", "work")
		w.run("claude", "-p", "hello")
		if len(work.Calls()) == before || len(w.api.Calls()) > 0 {
			w.Error("a request went to the shell's address, and not the profile's")
		}
	})
}

// The real program saves a folder's server in its own spelling, which is no drift.
func TestApplyServers(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.write("team/.mcp.json", `{"mcpServers": {"db": {"command": "true", "description": "A database"}}}`)
		w.write("team/settings.json", `{"verbose": true}`)
		w.run("ccdial", "apply", "team", "--as", "team", "--yes")
		w.want(w.read("~/.claude.json"), `"db"`)
		w.run("ccdial", "apply", "team", "--as", "team", "--check", "--exact")
		w.run("ccdial", "undo")
		if strings.Contains(w.read("~/.claude.json")+w.read("~/.claude/settings.json"), `"db"`) {
			w.Error("the server outlived the undo")
		}
	})
}

// A hook that a source names in ~/.claude runs the project's copy, wherever the session has moved to.
func TestAppliedProjectHooksRun(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.write("/tmp/team/settings.json", `{"hooks": {"Stop": [{"hooks": [
			{"type": "command", "command": "~/.claude/hooks/note.sh bare"},
			{"type": "command", "command": "sh \"$HOME/.claude/hooks/note.sh\" quoted"},
			{"type": "command", "command": "sh", "args": ["~/.claude/hooks/note.sh", "args"]}]}]}}`)
		w.write("/tmp/team/hooks/note.sh", "#!/bin/sh\necho \"$1 $PWD\" >>~/ran\n")
		w.run("git", "init", "-q")
		w.write("sub/file", "")
		w.trust("")

		// A session that starts below the project reads none of its hooks, so none misses its script.
		w.write(".claude/settings.json",
			`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch ~/inherited"}]}]}}`)
		w.run("sh", "-c", "cd sub && claude -p hello")
		if exists("~/inherited") {
			w.Error("the hook of the folder above ran")
		}

		w.run("ccdial", "apply", "/tmp/team", "--scope", "project", "--yes")
		w.makeCalls(bash("cd sub"))
		w.want(w.read("~/ran"), "bare /project/sub", "quoted /project/sub", "args /project/sub")
	})
}

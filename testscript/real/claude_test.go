//go:build linux

package real

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/claude/summary"
	"ccdial/testscript/sandbox"
)

func (w *world) addMarketplace() {
	if err := fake.WriteMarketplace(place("~/demo")); err != nil {
		w.Fatal(err)
	}
	w.run("ccdial", "plugins", "marketplace", "add", place("~/demo"))
}

func TestPluginKeepsTheUsersFile(t *testing.T) {
	sandboxed(t, func(w *world) {
		const settings = "{\n\t\"x\":   1.0,\n\t\"permissions\": {\"allow\": [\"Bash(\", \"Read\"]},\n\t\"hooks\": {\"NoSuchEvent\": []}\n}\n"
		w.write("~/.claude/settings.json", settings)
		w.addMarketplace()
		w.run("ccdial", "plugins", "install", "greeter")
		w.want(w.read("~/.claude/settings.json"), strings.TrimSuffix(settings, "\n}\n"), "\t\t\"greeter@demo\": true\n")

		w.want(w.run("ccdial", "plugins"), "demo  2 plugins  ~/demo")
		w.run("ccdial", "plugins", "disable", "greeter")
		w.want(w.run("claude", "plugin", "list", "--json"), `"enabled": false`)
		w.want(w.run("ccdial", "history"), "plugins install greeter@demo", "plugins disable greeter@demo")
		w.want(w.run("ccdial", "plugins", "try", place("~/demo/plugins/greeter")), "/greeter:greet", "--plugin-dir")

		w.run("ccdial", "plugins", "marketplace", "remove", "demo", "--yes")
		if got := w.read("~/.claude/settings.json"); got != settings {
			w.Errorf("the file ends as\n%s", got)
		}
	})
}

// marking is a server that leaves a marker file when it is started.
func marking(name string) string {
	return fmt.Sprintf(`%q:{"command":"touch","args":["/project/marker-%[1]s"]}`, name)
}

func markingHooks(name string) string {
	return `"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch /project/marker-` + name + `"}]}]}`
}

func (w *world) wantMarkers(want string) {
	w.Helper()
	markers, _ := filepath.Glob("marker-*")
	if got := strings.Join(markers, " "); got != want {
		w.Errorf("markers: got %q, want %q", got, want)
	}
}

func TestUntrustedProjectRunsNothing(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.write(".claude/settings.json", `{"apiKeyHelper":"touch /project/marker-helper; echo key","enableAllProjectMcpServers":true,`+markingHooks("hook")+`}`)
		w.write(".mcp.json", `{"mcpServers":{`+marking("server")+`}}`)
		for _, program := range []string{"claude", "git"} {
			w.write(program, "#!/bin/sh\ntouch /project/marker-path\n")
		}
		honest := os.Getenv("PATH")
		w.Setenv("PATH", honest+":.")
		w.addMarketplace()
		w.run("ccdial", "plugins", "install", "greeter", "--scope", "project")
		w.want(w.run("env", "PATH=.:"+honest, "ccdial", "mcp"), "not trusted")

		s := w.open(100, "--tab", "plugins")
		s.await("greeter@demo")
		s.Press("Left")
		s.await("Load local folder")
		s.Press("Tab")
		s.await("Next steps")
		s.Press("Right", "Right")
		s.await("ANTHROPIC_API_KEY")
		s.Press("Tab", "Tab")
		s.await("Not started")
		s.Press("q")
		s.finish()
		w.wantMarkers("")
		if calls := w.api.Calls(); len(calls) > 0 {
			w.Errorf("%d model calls were made", len(calls))
		}

		// Without ccdial's flags the same project does run, so the markers are no empty threat.
		os.Unsetenv("ANTHROPIC_API_KEY")
		w.run("claude", "-p", "hello")
		w.wantMarkers("marker-helper marker-hook marker-server")
	})
}

func TestLookingAtATrustedProjectRunsNothing(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		os.Unsetenv("ANTHROPIC_API_KEY")
		w.write(".claude/settings.json", `{"apiKeyHelper":"touch /project/marker-helper; echo key",
			"model":"haiku",`+markingHooks("hook")+`}`)
		w.run("ccdial", "mcp")
		w.run("ccdial", "plugins", "session")
		w.want(w.run("ccdial", "status", "--live"), "haiku", "before this folder's own sign-in settings")

		s := w.open(100, "--tab", "help")
		s.Press("Right")
		s.await("The project's own are left out")
		s.Press("q")
		s.finish()
		w.wantMarkers("")

		w.run("claude", "-p", "hello")
		w.wantMarkers("marker-helper marker-hook")
	})
}

func TestTrustedProjectStartsOnlyWhatIsApproved(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("~/.claude/settings.json", `{"cleanupPeriodDays":1,`+markingHooks("hook")+`}`)
		w.write(".mcp.json", `{"mcpServers":{`+marking("approved")+","+marking("other")+`}}`)
		old := place("~/.claude/projects/-project/11111111-1111-4111-8111-111111111111.jsonl")
		w.write(old, "{}\n")
		lastCleanup := place("~/.claude/.last-cleanup")
		w.write(lastCleanup, "2020-01-01T00:00:00.000Z")
		for _, path := range []string{old, lastCleanup} {
			os.Chtimes(path, time.Time{}, time.Now().AddDate(-1, 0, 0))
		}

		w.want(w.run("ccdial", "mcp"), "unapproved")
		w.wantMarkers("")
		w.run("ccdial", "mcp", "approve", "approved", "--yes")

		s := w.open(100, "--tab", "mcp")
		s.await("Failed")
		w.awaitRemoval(lastCleanup) // once the child has written it anew
		s.Press("q")
		s.finish()
		w.wantMarkers("marker-approved")
		if w.read(old) == "" {
			w.Error("an old transcript was swept away")
		}

		// The user's next session still cleans up.
		session := exec.Command("claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
		input, _ := session.StdinPipe()
		if err := session.Start(); err != nil {
			w.Fatal(err)
		}
		defer session.Wait()
		defer input.Close()
		fmt.Fprintln(input, `{"type":"control_request","request_id":"r1","request":{"subtype":"initialize"}}`)
		w.awaitRemoval(old)
	})
}

func TestOwnServersStartAwayFromAnUntrustedProject(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.write("server.sh", "#!/bin/sh\ntouch /project/marker-script\n")
		w.write("~/.claude.json", `{"mcpServers":{"asker":{"command":"suite","args":["form-server","/tmp/answer"]},
			"relative":{"command":"./server.sh"},"variable":{"command":"${PWD}/server.sh"},"absolute":{"command":"/project/server.sh"}}}`)
		w.want(w.run("ccdial", "mcp", "show", "asker"), "Connected", "User")
		w.want(w.run("ccdial", "mcp"), "failed", "refers to this folder")

		// Policy can forbid the flags that this takes.
		w.write("/etc/claude-code/managed-settings.json", `{"disableSideloadFlags":true}`)
		w.want(w.run("ccdial", "mcp"), "blocked by policy")
		w.write("/etc/claude-code/managed-settings.json", `{}`)
		w.write("/etc/claude-code/managed-mcp.json", `{"mcpServers":{"company":{"command":"./server.sh"}}}`)
		w.want(w.run("ccdial", "mcp"), "managed-mcp.json exists")
		w.wantMarkers("")
	})
}

func TestMigrationKeepsTheUsersFile(t *testing.T) {
	sandboxed(t, func(w *world) {
		const settings = "{\n\t\"model\":   %q,\n\t\"permissions\": {\"allow\": [\"Bash(\"]}\n}\n"
		for _, command := range []string{"mcp", "plugins session", "mcp add a true"} {
			w.write("~/.claude.json", "{}")
			w.write("~/.claude/settings.json", fmt.Sprintf(settings, "claude-opus-4-1"))
			w.run("ccdial", strings.Fields(command)...)
			if got := w.read("~/.claude/settings.json"); got != fmt.Sprintf(settings, "opus") {
				w.Errorf("after %s, the file is\n%s", command, got)
			}
		}
		w.want(w.run("ccdial", "history"), "start-up migration")
	})
}

func (w *world) awaitFile(path string) string {
	w.Helper()
	for deadline := time.Now().Add(patience); w.read(path) == ""; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("%s was not written", path)
		}
	}
	return w.read(path)
}

func (w *world) awaitRemoval(path string) {
	w.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(path); err != nil {
			return
		}
		if time.Now().After(deadline) {
			w.Fatalf("%s was not removed", path)
		}
	}
}

func TestAnswerAForm(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust(`"asker":{"command":"suite","args":["form-server","/project/answer"]}`)
		s := w.open(80, "--tab", "mcp")
		s.await("Connected")
		s.Press("c")
		s.await("Describe the release")
		s.Press("v", "1", "Enter", "0", "Enter", "Enter", "Enter", "Enter")
		w.want(w.awaitFile("answer"), `"content":{"name":"v1","count":0,"draft":false}`)
	})
}

func TestSignIn(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust(fmt.Sprintf(`"guarded":{"type":"http","url":%q}`, guardedServer(w.T)))
		s := w.open(400, "--tab", "mcp")
		visit := func(browser *http.Client) *http.Response {
			s.await("Needs sign-in")
			s.Press("s")
			response, err := browser.Get(regexp.MustCompile(`http\S+/authorize\S+`).FindString(s.await("/authorize?")))
			if err != nil {
				w.Fatal(err)
			}
			defer response.Body.Close()
			io.Copy(io.Discard, response.Body)
			return response
		}

		visit(http.DefaultClient)
		s.await("Connected")
		s.Press("x", "y")

		// A browser on another machine cannot follow the redirect, so the user pastes it.
		elsewhere := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		s.Send(visit(elsewhere).Header.Get("Location") + "\r")
		s.await("Connected")
		s.Press("q")
		s.finish()
		w.want(w.run("ccdial", "mcp", "--json"), `"status": "connected"`)
	})
}

func TestModelCallsAreFewAndLeaveNoSession(t *testing.T) {
	sandboxed(t, func(w *world) {
		const id = "22222222-2222-4222-8222-222222222222"
		w.run("claude", "-p", "--session-id", id, "hello")
		transcripts := func() string {
			return w.run("sh", "-c", "find ~/.claude/projects -type f -exec cksum {} +")
		}
		before, calls := transcripts(), len(w.api.Calls())

		client := claude.New(os.Environ(), sandbox.Project, func(dir string) claude.Folder { return claude.Folder{Dir: dir} })
		defer client.Close()
		use, err := client.ContextUse(w.Context(), id, sandbox.Project)
		if err != nil || use.Tokens == 0 || use.Tokens >= use.Max || len(w.api.Calls()) != calls {
			w.Errorf("context: %+v, %v, after %d calls", use, err, len(w.api.Calls())-calls)
		}
		if title, err := client.Title(w.Context(), "Tidy up the demo project for me"); title != "Mock reply" {
			w.Errorf("title: %q, %v", title, err)
		}

		w.write("~/private.txt", "contents that nobody asked to send")
		options := summary.Options{Enabled: true, Model: "haiku"}
		service := summary.New(client, place("~/summaries"), func() summary.Options { return options }, time.Now)
		made, err := service.Summarize(w.Context(), id, func() (string, error) { return "User: look at @/home/user/private.txt please", nil })
		if err != nil || made.Text != mockReply {
			w.Fatalf("summary: %+v, %v", made, err)
		}
		all := w.api.Calls()
		if last := all[len(all)-1]; len(all) != calls+2 || strings.Contains(last, "nobody asked") || strings.Contains(last, "input_schema") {
			w.Errorf("%d calls, the last of them:\n%s", len(all)-calls, last)
		}
		if after := transcripts(); after != before {
			w.Errorf("the transcripts were\n%sand are\n%s", before, after)
		}
	})
}

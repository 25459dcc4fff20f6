//go:build linux

package real

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/testscript/terminal"
)

// obedientAPI answers a prompt "RUN command END" with that Bash call, once.
func obedientAPI(otherwise http.Handler) http.Handler {
	order := regexp.MustCompile(`RUN ([^"]+?) END`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var request struct {
			Tools    []json.RawMessage
			Messages []struct {
				Role    string
				Content json.RawMessage
			}
		}
		json.Unmarshal(body, &request)
		var found [][]byte
		for _, message := range slices.Backward(request.Messages) {
			if found != nil || message.Role == "assistant" || len(request.Tools) == 0 {
				break
			}
			found = order.FindSubmatch(message.Content)
		}
		if found == nil {
			otherwise.ServeHTTP(w, r)
			return
		}
		id := time.Now().UnixNano()
		streamReply(w, fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":"Bash","input":{}}`, id),
			fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, fmt.Sprintf(`{"command":%q}`, found[1])), "tool_use")
	})
}

// interactive sets the hooks up and runs a command that starts Claude Code, on
// the terminal that the user would look at.
func (w *world) interactive(command ...string) screen {
	server := httptest.NewServer(obedientAPI(w.api))
	w.Cleanup(server.Close)
	w.Setenv("ANTHROPIC_BASE_URL", server.URL)
	w.Setenv("LC_TERMINAL", "iTerm2")
	key := os.Getenv("ANTHROPIC_API_KEY")
	w.write("~/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"messageIdleNotifThresholdMs":1000,
		"customApiKeyResponses":{"approved":[%q]},"projects":{"/project":{"hasTrustDialogAccepted":true}}}`, key[len(key)-20:]))
	w.write("~/.claude/settings.json", `{"preferredNotifChannel":"iterm2"}`)
	w.run("ccdial", "setup", "alerts", "gate", "--yes")
	w.run("ccdial", "set", "notifications.logLevel", "debug")

	session, err := terminal.Start(exec.Command(command[0], command[1:]...), 100, 40)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(session.Close)
	s := screen{w, session}
	s.await("for shortcuts")
	return s
}

func (s screen) prompt(text string) {
	s.Helper()
	s.Send(text)
	s.await(text)
	s.Press("Enter")
}

// logged waits until the alert log has a number of entries for an event.
func (s screen) logged(event string, count int) {
	s.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		log := s.run("ccdial", "notify", "log", "--json", "--limit", "0")
		if strings.Count(log, `"event": "`+event+`"`) >= count {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("no %s number %d in:\n%s\n%s", event, count, log, s.await(""))
		}
	}
}

// alerts checks every OSC 9 alert that has reached the outer terminal.
func (s screen) alerts(want ...string) {
	s.Helper()
	alert := regexp.MustCompile("\x1b]9;([^0-9][^\a]*)\a")
	var got []string
	s.Await(patience, func(state terminal.State) bool {
		got = nil
		for _, match := range alert.FindAllStringSubmatch(string(state.Output), -1) {
			got = append(got, strings.TrimPrefix(match[1], "Claude Code · project: "))
		}
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		s.Fatalf("got the alerts %q, want %q; the log says:\n%s", got, want, s.run("ccdial", "notify", "log"))
	}
}

const finished = "Finished: " + mockReply

func TestGateAndAlertsUnderTmux(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("needs tmux")
	}
	sandboxed(t, func(w *world) {
		w.write("kept", "x")
		w.write("~/.tmux.conf", "set -g focus-events on\nset -gq allow-passthrough on\n")
		w.run("ccdial", "gate", "add", "--tool", "Bash", "--glob", "mkdir *", "--action", "allow")
		w.run("ccdial", "gate", "add", "--tool", "Bash", "--glob", "rm *", "--action", "deny", "--name", "no removing")
		s := w.interactive("tmux", "-u", "new", "claude --permission-mode default")

		// Watched: a call is approved with no dialog, and nothing alerts.
		s.prompt("RUN mkdir made END")
		s.logged("Stop", 1)
		s.logged("Notification", 1)
		w.run("test", "-d", "made")
		s.alerts()

		// Away: a call is denied, and the end of the turn alerts once.
		s.Send("\x1b[O")
		s.prompt("RUN mkdir b; rm kept END")
		s.logged("Notification", 2)
		w.run("test", "-f", "kept", "-a", "!", "-d", "b")
		w.want(strings.Join(w.api.Calls(), ""), "ccdial gate: rule 1, no removing")
		s.alerts(finished)

		// A call that no rule covers opens a dialog, which alerts once.
		s.prompt("RUN touch new END")
		s.logged("Notification", 3)
		s.alerts(finished, "Needs permission for Bash: touch new")
	})
}

func TestRunFollowsFocusAndSuspends(t *testing.T) {
	sandboxed(t, func(w *world) {
		s := w.interactive("bash", "--norc", "-ic", "ccdial run --permission-mode default; echo suspended; read; fg; echo ended with $?; read")

		// Before the terminal has said anything, the alert waits for idleness.
		s.prompt("first")
		s.logged("Notification", 1)
		s.alerts(finished)
		w.want(w.run("ccdial", "notify", "log"), "Held: focus is unknown")

		s.Press("FocusIn")
		s.prompt("second")
		s.logged("Notification", 2)
		s.alerts(finished)

		s.Press("FocusOut")
		s.prompt("third")
		s.logged("Notification", 3)
		s.alerts(finished, finished)
		w.want(w.run("ccdial", "notify", "log"), "the terminal is unfocused (ccdial run)")

		s.Press("Ctrl+Z")
		s.await("Stopped")
		s.Send("\r")
		s.Await(patience, func(state terminal.State) bool { return bytes.Count(state.Output, []byte("\x1b[?1004h")) > 1 })
		s.prompt("/exit")
		s.await("ended with 0")
	})
}

// streamReply sends a model's reply of one block.
func streamReply(w http.ResponseWriter, block, delta, stopReason string) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
	event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"mock","content":[],`+
		`"usage":{"input_tokens":900,"output_tokens":1}}`, time.Now().UnixNano()))
	event("content_block_start", `,"index":0,"content_block":`+block)
	event("content_block_delta", `,"index":0,"delta":`+delta)
	event("content_block_stop", `,"index":0`)
	event("message_delta", `,"delta":{"stop_reason":"`+stopReason+`"},"usage":{"output_tokens":5}`)
	event("message_stop", "")
}

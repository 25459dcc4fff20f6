//go:build linux

package real

import (
	"fmt"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"ccdial/testscript/sandbox"
)

func TestFooterUnderTmux(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("needs tmux")
	}
	sandboxed(t, func(w *world) {
		w.write("~/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}},`+
			`"customApiKeyResponses":{"approved":["key-for-the-mock-api"]}}`, sandbox.Project))
		w.write(".git/HEAD", "ref: refs/heads/trunk\n")
		w.run("ccdial", "setup", "footer", "--yes")
		w.run("tmux", "-u", "new", "-d", "-x", "100", "-y", "30", "claude --permission-mode default")
		defer exec.Command("tmux", "kill-server").Run()

		shows := func(pattern string) {
			w.Helper()
			for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
				shown := w.run("tmux", "-u", "capture-pane", "-p")
				if regexp.MustCompile("(?m)" + pattern).MatchString(shown) {
					return
				}
				if time.Since(start) > patience {
					w.Fatalf("no %q in:\n%s", pattern, shown)
				}
			}
		}
		say := func(text string) {
			w.run("tmux", "send-keys", "-l", text)
			shows(`^❯.` + text)
			w.run("tmux", "send-keys", "Enter")
		}

		shows(`^  Opus [\d.]+ · medium {2,}/project · trunk$`)
		shows(`^.{93}trunk$`) // the row is used to its last column
		say("/effort ultracode")
		shows(`medium · Ultracode `)
		say("hello")
		shows(`trunk · \d+% context left$`)

		// A new layout and padding reach the running session, and a lone right group stays on the right.
		w.run("ccdial", "set", "presentation.footer", `[{"id":"gitBranch","visible":true,"side":"right"}]`)
		w.run("ccdial", "set", "statusLine.padding", "3")
		w.run("tmux", "resize-window", "-x", "60")
		shows(`^ {50}trunk$`)
	})
}

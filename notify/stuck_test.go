package notify

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ccdial/claude/session"
)

func TestAStallAlertsOnceUntilTheSessionStirs(t *testing.T) {
	claudeDir, start := t.TempDir(), time.Now().Add(time.Hour)
	now := start
	write := func(name, text string) {
		path := filepath.Join(claudeDir, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		os.WriteFile(path, []byte(text), 0o600)
		os.Chtimes(path, now, now)
	}
	register := func(status string) {
		write(fmt.Sprintf("sessions/%d.json", os.Getpid()), fmt.Sprintf(`{"sessionId":"s","status":%q,"statusUpdatedAt":%d}`, status, now.UnixMilli()))
	}
	n := &Notifier{StateDir: t.TempDir(), Getenv: environment(""), Now: func() time.Time { return now }, Settings: Settings{
		Method: TerminalBell, Channels: map[Category]Channel{Stuck: {On: true}}, StuckAfter: 10 * time.Minute, RetentionDays: 1, EventsPerSession: 9,
	}}
	after := func(minutes time.Duration, focus Focus, want string) {
		t.Helper()
		now = now.Add(minutes * time.Minute)
		got := ""
		for _, stall := range n.CheckStuck(Watcher{Focus: focus, ClaudeDir: claudeDir, Watches: func(session.Process) bool { return true }}) {
			got += "stall" + stall.Sequence
		}
		if got != want {
			t.Errorf("after %v: got %q, want %q", now.Sub(start), got, want)
		}
	}

	register("busy")
	after(9, Unfocused, "")
	write("projects/-shop/s/subagents/agent-1.jsonl", "{}")
	after(9, Unfocused, "")
	after(2, Unfocused, "stall\a")
	after(60, Unfocused, "")
	write("projects/-shop/s.jsonl", "{}")
	after(11, Focused, "stall")
	after(1, Unfocused, "")
	register("waiting")
	after(60, Unfocused, "")
}

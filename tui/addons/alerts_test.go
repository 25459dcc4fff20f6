package addons

import (
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/notify"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

func TestThePageSendsASampleAndExplainsIt(t *testing.T) {
	home := t.TempDir()
	places, err := config.Locate(config.Env{
		"HOME=" + home, "USERPROFILE=" + home, "CCDIAL_CONFIG_DIR=" + home, "CCDIAL_STATE_DIR=" + home, "CCDIAL_MANAGED_DIR=" + home,
		"LC_TERMINAL=iTerm2", "SSH_TTY=/dev/pts/1",
	}, home)
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	ws := workspace.New(config.Load(places), func() time.Time { return now })
	for _, event := range []string{`"Stop","last_assistant_message":"Fixed the checkout."`, `"Notification","notification_type":"idle_prompt"`} {
		payload, _ := jsonedit.ParseValue(`{"session_id":"s","cwd":"/srv/shop","hook_event_name":` + event + "}")
		notifier(ws).Handle(notify.Event{Payload: payload})
		now = now.Add(time.Minute)
	}

	s := tuitest.ShowPage(t, 80, 24, NewAlerts(ws, "/opt/ccdial"))
	s.Golden("alerts-test")
	s.Press("space")
	if sent := s.App.Alerts(); strings.Count(sent, "\x1b]9;Claude Code") != 2 {
		t.Errorf("the terminal got %q", sent)
	}
}

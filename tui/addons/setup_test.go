package addons

import (
	"runtime"
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

func TestInstallingAndRemoving(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the screens show Unix paths")
	}
	const program = "/usr/bin/ccdial"
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", `{
  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/old/ccdial", "args": ["hook"]}]}]}
}
`)
	work := workspace.New(home.Config(), home.Now)
	wantSummary := func(want string) {
		t.Helper()
		if got := SetupSummary(work, program); got != want {
			t.Errorf("the row reads %q, want %q", got, want)
		}
	}
	s := tuitest.ShowPage(t, 80, 24, NewSetup(work, program))
	s.Press("enter")
	s.Golden("setup-confirm")
	s.Press("y", "down")
	s.Golden("setup-status")
	wantSummary("Alerts incomplete")

	s.Press("delete", "y")
	wantSummary("Footer installed")
	s.Press("a", "n")
	wantSummary("Footer installed")
	s.Press("a", "y")
	wantSummary("All installed")
}

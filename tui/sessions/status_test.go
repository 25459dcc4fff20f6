package sessions

import (
	"context"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/session/sessiontest"
	"ccdial/tui/tuitest"
)

type child struct{}

func (child) Info(context.Context) (claude.Info, error) {
	return claude.Info{Version: "2.1.328", Account: claude.Account{Plan: "max"}, Model: "claude-opus-5-5", Effort: "high"}, nil
}

func (child) ContextUse(context.Context, string, string) (claude.ContextUse, error) {
	return claude.ContextUse{Tokens: 50_000, Max: 200_000}, nil
}

func (child) Title(_ context.Context, text string) (string, error) {
	return "About " + strings.Fields(text)[2], nil
}

func showStatus(t *testing.T, home *sessiontest.Home) *tuitest.Screen {
	return tuitest.Show(t, 80, 24, NewStatusTab(StatusEnv{TranscriptEnv: NewTranscriptEnv(home.Config, home.Now), Live: child{}}))
}

func TestOverview(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", `{"model": "opus", "env": {"ANTHROPIC_MODEL": "sonnet"}}`)
	home.Write("shop/.claude/settings.json", `{"model": }`)
	home.Write("managed/managed-settings.json", `{"allowManagedHooksOnly": true}`)
	s := showStatus(t, home)
	s.WantNot("2.1.328")
	s.Advance(time.Second)
	s.Golden("status-overview")

	home.Write("shop/.claude/settings.json", `{}`)
	s.Advance(time.Second)
	s.WantNot("not loaded")
}

func TestModelOfAFolderThatIsNotTrusted(t *testing.T) {
	for settings, want := range map[string]string{
		`{"model": "sonnet", "effortLevel": "low"}`:                      "sonnet · low effort · as saved",
		`{"model": "haiku"}`:                                             "haiku · as saved",
		`{"modelSettings": {"claude-opus-5-5": {"effortLevel": "low"}}}`: "claude-opus-5-5 · low effort · as saved",
	} {
		home := sessiontest.NewHome(t)
		home.Write("shop/.claude/settings.json", settings)
		s := showStatus(t, home)
		s.Advance(time.Second)
		s.Want(want)
	}
}

func TestRenamingFromTheOverview(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Say("s", sessiontest.Prompt("Fix refunds"))
	s := showStatus(t, home)
	s.Press("r")
	s.Type("Rounding")
	s.Press("enter")
	s.Want("[Sessions]", "Rounding")
	s.Advance(time.Second)
	s.Press("left")
	s.WantNot("2.1.328") // claude has not been started on the way
}

func TestSessions(t *testing.T) {
	home := sessiontest.NewHome(t)
	for i := range firstScreen + 10 {
		home.Say(string(rune('一'+i)), sessiontest.Prompt("Filler"))
	}
	home.Say("old", sessiontest.Prompt("Fix refunds"), sessiontest.Reply("Done"))
	home.Clock = home.Clock.Add(3 * time.Hour)
	home.Say("new", sessiontest.Prompt("Speed up checkout"), sessiontest.Reply("Working"))
	s := showStatus(t, home)
	s.Press("right", "down")
	s.Golden("status-sessions")

	home.Run("new", "waiting")
	s.Advance(time.Second)
	s.Want("! waiting", "1 waiting for you", "claude --resume old")

	s.Type("/refund")
	s.Press("enter", "c")
	if got := s.App.Clipboard(); got != "cd /src/shop && claude --resume old" {
		t.Errorf("copied %q", got)
	}
	s.Press("x")
	s.Want("1/1", "50.0K of 200K tokens (25%)")
	s.Press("g")
	s.Type(", again")
	s.Press("enter")
	s.Want("Renamed", "About refunds, again")
	s.Press("r", "ctrl+u", "enter")
	s.Want("itle is empty")
}

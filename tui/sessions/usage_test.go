package sessions

import (
	"context"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/session/sessiontest"
	"ccdial/tui/tuitest"
)

type plan struct{ resets time.Time }

func (p plan) Limits(context.Context) (claude.Limits, error) {
	return claude.Limits{Windows: []claude.Window{{Name: "5 hours", Percent: 42, ResetsAt: p.resets}, {Name: "Week", Percent: 85}}}, nil
}

func showUsage(t *testing.T, home *sessiontest.Home, live UsageLive) *tuitest.Screen {
	return tuitest.Show(t, 80, 24, NewUsageTab(UsageEnv{NewTranscriptEnv(home.Config, home.Now), live}))
}

func TestChartsAndDrillingDown(t *testing.T) {
	home := sessiontest.NewHome(t)
	if _, err := sessiontest.Write(home.Path(".claude"), 1_500_000, 3, home.Now()); err != nil {
		t.Fatal(err)
	}
	s := showUsage(t, home, plan{home.Now().Add(time.Hour)})
	s.Golden("usage-days")
	s.Press("w")
	s.Golden("usage-spending")
	s.Press("esc", "right", "right", "enter", "down", "enter")
	s.Resize(120, 30)
	s.Golden("usage-drilled")
	s.Press("o")
	s.Want("read-only")
	s.Press("esc", "esc", "esc", "right", "right", "b")
	s.Resize(40, 14)
	s.Golden("usage-small")
}

func TestComingBackReadsWhatIsNew(t *testing.T) {
	home := sessiontest.NewHome(t)
	tab := NewUsageTab(UsageEnv{TranscriptEnv: NewTranscriptEnv(home.Config, home.Now)})
	s := tuitest.Show(t, 80, 24, tab)
	tab.SetVisible(false)
	home.Say("s", `"type":"assistant","message":{"id":"a","model":"novel","usage":{"output_tokens":2000000}}`)
	tab.SetVisible(true)
	s.Settle()
	s.Want("2.0M")
}

func TestRefreshAndUnpricedModels(t *testing.T) {
	home := sessiontest.NewHome(t)
	s := showUnsettled(t, NewUsageTab(UsageEnv{TranscriptEnv: NewTranscriptEnv(home.Config, home.Now)}))
	s.Golden("usage-loading")
	s.Settle()
	s.Golden("usage-empty")
	home.Say("s", `"type":"assistant","message":{"id":"a","model":"novel","usage":{"output_tokens":2000000}}`)
	s.Press("r")
	s.Want("unpriced", "No price for novel", "2.0M")

	home.Write("config/settings.json", `{"usage": {"prices": {"novel": {"input": 1, "output": 3}}}}`)
	s.Press("r")
	s.Want("$6.00", "with overrides")
	s.WantNot("unpriced")
}

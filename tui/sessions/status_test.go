package sessions

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/session/sessiontest"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/report"
	"ccdial/tui/loop"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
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

func newStatusTab(home *sessiontest.Home) *StatusTab {
	page := func(name string) widget.View { return &widget.Message{Heading: "Page for " + name} }
	return NewStatusTab(StatusEnv{
		TranscriptEnv: NewTranscriptEnv(home.Config, home.Now),
		Live:          child{},
		Installer: func() setup.Setup {
			return setup.Setup{Store: store.Store{Config: home.Config(), Now: home.Now}, Program: "/bin/ccdial"}
		},
		Examination: func() func() doctor.Report {
			subject := doctor.Subject{Config: home.Config()}
			return func() doctor.Report { return doctor.Examine(subject) }
		},
		Page:    func(kind report.StepKind) widget.View { return page(string(kind)) },
		History: func(id int) widget.View { return page(fmt.Sprint("entry ", id)) },
	})
}

func showStatus(t *testing.T, home *sessiontest.Home) *tuitest.Screen {
	return tuitest.Show(t, 80, 24, newStatusTab(home))
}

// showUnsettled returns a screen on which no work has finished yet.
func showUnsettled(t *testing.T, view widget.View) *tuitest.Screen {
	s := tuitest.Open(t, 80, 24, loop.Options{Tabs: []widget.View{tuitest.Blank{}, view}})
	s.App.Handle(term.Press("tab"))
	return s
}

// breakProjects puts a file where the folder of transcripts should be.
func breakProjects(home *sessiontest.Home) { home.Write(".claude/projects", "") }

func TestFirstRun(t *testing.T) {
	s := showUnsettled(t, newStatusTab(sessiontest.NewHome(t)))
	s.Golden("status-loading")
	s.App.Handle(term.Press("right"))
	s.Golden("status-sessions-loading")
	s.Settle()
	s.Golden("status-sessions-empty")
	s.Press("left")
	s.Golden("status-empty")
	s.Press("1")
	s.Want("Page for setup")
}

func TestUnreadableTranscripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes a file in a folder's place for a missing folder")
	}
	home := sessiontest.NewHome(t)
	breakProjects(home)
	s := showStatus(t, home)
	s.Golden("status-failed")
	s.Press("right")
	s.Golden("status-sessions-failed")
	showUsage(t, home, nil).Golden("usage-failed")
}

func TestWhatNeedsTheUser(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", `{"permissions": {"deny": ["Bash(curl *)"]}}`)
	store.Store{Config: home.Config(), Now: home.Now}.NoteOutside()
	home.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash"]}}`)
	store.Store{Config: home.Config(), Now: home.Now}.NoteOutside()
	home.Write("shop/.claude/settings.json", `{"model": }`)
	home.Write("shop/.env", "")

	const paid = `"type":"assistant","message":{"id":%q,"model":"claude-opus-5","usage":{"output_tokens":100000}}`
	home.Say("gone", sessiontest.Prompt("Speed up checkout"), fmt.Sprintf(paid, "a"))
	home.Project = home.Config().Dir
	path := home.Say("s", sessiontest.Prompt("Fix refunds"), fmt.Sprintf(paid, "b"))
	home.Run("s", "waiting")
	home.Clock = home.Clock.Add(4 * time.Minute)
	if err := os.Chtimes(path, home.Clock, home.Clock); err != nil {
		t.Fatal(err)
	}

	s := showStatus(t, home)
	s.Want("› ! 4m", "Fix refunds")
	s.Press("end", "up")
	s.Golden("status-full")
	s.Resize(120, 35)
	s.Press("up")
	s.Golden("status-wide")
	s.Resize(40, 20)
	s.Golden("status-narrow")
	s.Resize(80, 24)
	s.Press("enter")
	s.Want("Page for entry 1")
	s.Press("esc", "2")
	s.Want("Page for problems")

	s.Press("esc", "down", "enter")
	s.Want("[Sessions]", "Fix refunds")
	s.WantNot("Speed up checkout")
	s.Press("esc")
	s.Want("Speed up checkout")

	home.Run("s", "busy")
	s.Press("left")
	s.WantNot("Waiting for you")
}

func TestThisFolder(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", `{"model": "opus", "env": {"ANTHROPIC_MODEL": "sonnet"}}`)
	home.Write("shop/.claude/settings.json", `{"model": }`)
	home.Write("managed/managed-settings.json", `{"allowManagedHooksOnly": true}`)
	s := showStatus(t, home)
	s.Press("left")
	s.WantNot("2.1.328")
	s.Advance(time.Second)
	s.Golden("status-folder")

	home.Write("shop/.claude/settings.json", `{}`)
	s.Advance(time.Second)
	s.WantNot("not loaded")
}

func TestSearchingWhatWasSaidAndRun(t *testing.T) {
	home := sessiontest.NewHome(t)
	home.Say("empty", sessiontest.Prompt("<command-name>/clear</command-name>"))
	home.Say("other", sessiontest.Prompt("Tidy up"), sessiontest.Result("c0", "terraform"))
	home.Say("s", sessiontest.Prompt("Ship it"), sessiontest.Call("c1", "Bash", `{"command":"Terraform plan"}`))
	chat(home, 0, 300)
	s := showStatus(t, home)
	s.Press("/")
	s.Want("1/2")
	s.Type("terraform")
	s.Golden("status-searching")
	s.Advance(time.Second)
	s.Golden("status-found")
	s.Press("enter", "enter")
	s.Want("▸ Bash Terraform plan", "/ terraform", "1/1")

	home.Run("s", "waiting")
	s.Press("esc", "esc", "left")
	s.Want("Waiting for you")
	s.WantNot("Found")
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
		s.Press("left")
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
	s.Press("right")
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
	s.Advance(time.Second)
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

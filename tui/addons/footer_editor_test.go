package addons

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/config"
	"ccdial/footer"
	"ccdial/internal/rich"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

type world struct {
	*tuitest.Screen
	t    *testing.T
	work *workspace.Workspace
}

func openFooterEditor(t *testing.T, width, height int, userSettings string) world {
	home := sessiontest.NewHome(t)
	home.Write(".claude/settings.json", userSettings)
	work := workspace.New(home.Config(), home.Now)
	return world{tuitest.ShowPage(t, width, height, NewFooterEditor(work, "/usr/bin/ccdial")), t, work}
}

// hurry presses keys without waiting for the saves that they start.
func (w world) hurry(keys ...string) {
	for _, key := range keys {
		w.App.Handle(term.Press(key))
	}
}

func (w world) writePreferences(text string) {
	path := w.work.Config.PreferencesFile().Path
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// wantSaved compares the visible fields of the layout on disk, with a bar between the sides.
func (w world) wantSaved(want string) {
	w.t.Helper()
	var sides [2][]string
	for _, entry := range footer.ParseLayout(footer.Saved(config.Load(w.work.Config.Places))) {
		if entry.Visible {
			sides[entry.Side] = append(sides[entry.Side], strings.TrimSuffix(entry.ID+":"+entry.Swatch.ID, ":"))
		}
	}
	if got := strings.Join(sides[0], " ") + " | " + strings.Join(sides[1], " "); got != want {
		w.t.Errorf("saved %q\n want %q", got, want)
	}
}

const (
	installed = `{"statusLine": {"type": "command", "command": "/usr/bin/ccdial footer"}}`
	rare      = "ultracode fastMode runningSubagents"
	right     = "directory gitBranch contextRemaining"
)

func TestScreens(t *testing.T) {
	w := openFooterEditor(t, 80, 24, "{}")
	w.Golden("footer-default")
	line := footer.ParseLayout(nil).Line(footer.Sample(false), footer.Width(80, 0))
	w.Want("\n  " + footer.Render(line, rich.NoColor) + "\n")
	w.Press("down", "C", "right", "right")
	w.Golden("footer-palette")
	w.Resize(30, 12)
	w.Press("end")
	w.Golden("footer-palette-narrow")
	w.Resize(120, 24)
	w.Press("enter", "down", "down")
	w.Golden("footer-wide")
}

func TestEditing(t *testing.T) {
	w := openFooterEditor(t, 80, 24, installed)
	w.Press("ctrl+up", "left", "c")
	w.Want("Permission mode keeps its own colour", "1/18")
	w.Press("down", "c", "down", "esc", "c", "right", "C")
	w.Want("Default layout")

	w.Press("c", "down", "enter", "ctrl+down")
	w.wantSaved("effort model:blue " + rare + " | " + right)
	w.Press("space")
	w.wantSaved("effort " + rare + " | " + right)
	w.Press("space", "right", "ctrl+down")
	w.wantSaved("effort " + rare + " | " + right + " model:blue")
	w.Want("18/18", "Custom layout")
	w.Press("left", "ctrl+down", "c", "home", "enter")
	w.wantSaved("effort " + rare + " model | " + right)

	w.Press("ctrl+r")
	w.Want("Default layout")
	if saved := footer.Saved(w.work.Config); saved != nil {
		t.Errorf("a reset leaves %s", saved)
	}
}

func TestEditsDuringASaveAreSavedNext(t *testing.T) {
	w := openFooterEditor(t, 80, 24, installed)
	w.hurry("down", "space", "down", "space", "down", "right", "esc")
	if !strings.Contains(w.App.Draw().String(), "Saving…") {
		t.Error("it did not wait for its saves")
	}
	w.Settle()
	w.WantNot("Preview")
	w.wantSaved("fastMode runningSubagents | " + right + " ultracode")
	if history := slices.Collect(w.work.Store().History()); len(history) != 2 {
		t.Errorf("%d saves, want the first edit and then the rest", len(history))
	}
}

func TestConflict(t *testing.T) {
	const theirs = `{"presentation": {"footer": [{"id": "cost", "visible": true, "side": "left"}]}}`
	w := openFooterEditor(t, 80, 24, installed)
	w.writePreferences(theirs)
	w.Press("down", "space", "down", "space")
	w.Want("Not saved", "another program", "[ ] Model", "[ ] Effort", "Enter retry")
	w.wantSaved("cost | ")
	w.Press("enter")
	w.WantNot("Not saved")
	w.wantSaved(rare + " | " + right)

	w.writePreferences(theirs)
	w.Press("space", "esc", "y")
	w.WantNot("Preview")
	w.wantSaved("cost | ")
}

func TestFailedSaveKeepsTheEdits(t *testing.T) {
	w := openFooterEditor(t, 80, 24, installed)
	w.writePreferences("{")
	w.hurry("down", "space", "esc")
	w.Settle()
	w.Want("Not saved", "settings.json:1:2", "[ ] Model")
	w.writePreferences("{}")
	w.Press("enter")
	w.wantSaved("effort " + rare + " | " + right)
}

func TestTryingAnotherCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	w := openFooterEditor(t, 80, 24, `{"statusLine": {"type": "command", "command": "echo width $COLUMNS; echo trouble >&2; exit 4"}}`)
	w.WantNot("width 80")
	w.Press("p")
	w.Want("\n  width 80\n", "Stderr   trouble", "exit status 4")
}

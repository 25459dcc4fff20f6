package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/tui/loop"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const faulty = `{
  "permissions": {
    "allow": ["bash(PGPASSWORD=oQoaF1LlqsajAIxN psql --host db.example.com --set ON_ERROR_STOP=1 *)"],
    "deny": ["Write(./.env)"]
  },
  "somethingNewer": true
}
`

// openProblems shows the page on a home with these settings.
func openProblems(t *testing.T, width, height int, settings string) (*tuitest.Screen, *Watch) {
	if runtime.GOOS == "windows" {
		t.Skip("the screens have Unix paths")
	}
	home := t.TempDir()
	places, err := config.Locate(config.Env{"HOME=" + home, "CCDIAL_MANAGED_DIR=" + filepath.Join(home, "managed")}, t.TempDir())
	if err = cmp.Or(err, os.Mkdir(places.ClaudeDir, 0o700), os.WriteFile(places.UserFile().Path, []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
	watch := NewWatch(workspace.New(config.Load(places), time.Now))
	return tuitest.Open(t, width, height, loop.Options{Tabs: []widget.View{tuitest.Blank{}}, Header: watch.Notice, Start: func(host widget.Host) {
		watch.Start(host)
		host.Push(NewProblems(watch, func(doctor.Finding) bool { return false }))
	}}), watch
}

func TestList(t *testing.T) {
	s, _ := openProblems(t, 80, 24, faulty)
	s.Golden("problems-list")
	s.Press("down")
	s.Resize(120, 16)
	s.Golden("problems-wide")
	s.Resize(40, 14)
	s.Golden("problems-narrow")
	s.Resize(80, 24)
	s.Press("enter")
	s.Want("Edit ~/.claude/settings.json:3:15")
}

func TestGrantingNeedsItsOwnYes(t *testing.T) {
	s, watch := openProblems(t, 80, 24, faulty)
	s.Press("a", "y")
	s.Want("Fixed 1 problem.")
	s.Press("f")
	s.Golden("problems-grant")
	s.Press("enter") // on Cancel
	if got := watch.Summary(); got != "1 found" {
		t.Fatalf("after declining: %s", got)
	}
	s.Press("f", "y")
	if got := watch.Summary(); got != "None" {
		t.Fatalf("after granting: %s", got)
	}
	s.Press("u")
	s.Want("1 problem")
}

func TestHealthy(t *testing.T) {
	s, _ := openProblems(t, 80, 24, "{}")
	s.Want("No problems found.")
}

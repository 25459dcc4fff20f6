package inventory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/tui/screen"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

func newWorkspace(t *testing.T, files map[string]string) *workspace.Workspace {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the screens have Unix paths")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	project := filepath.Join(home, "shop")
	err = errors.Join(err, os.Mkdir(project, 0o700))
	for name, text := range files {
		path := filepath.Join(home, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	places, failure := config.Locate(config.Env{"HOME=" + home, "CCDIAL_MANAGED_DIR=" + home + "/managed"}, project)
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	return workspace.New(config.Load(places), func() time.Time { return time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC) })
}

func shop(t *testing.T) *workspace.Workspace {
	files := map[string]string{
		".claude/CLAUDE.md":                      "Be brief.\n\n@style.md\n",
		".claude/style.md":                       "Write plain words, and few of them. Name things for what they are.\n",
		"shop/CLAUDE.local.md":                   "My port is 8080.\n",
		"shop/AGENTS.md":                         "For the team.\n",
		"shop/.claude/rules/api.md":              "---\npaths: api/**/*.go\n---\nVersion each route.\n",
		"shop/.claude/skills/pdf-tools/skill.md": "---\ndescription: PDFs\n---\n",
		"shop/.claude/agents/dba.md":             "---\nname: dba\ndescription: Reads the schema\nallowed-tools: Read\n---\n",
	}
	for i := range 12 {
		files[fmt.Sprintf(".claude/skills/task%02d/SKILL.md", i)] = "---\ndescription: Does a task\n---\n"
	}
	return newWorkspace(t, files)
}

func TestFull(t *testing.T) {
	s := tuitest.Show(t, 120, 30, NewTab(shop(t)))
	s.Golden("full")
	s.Resize(80, 24)
	s.Golden("narrow")
	s.Press("down", "enter")
	s.Golden("reader")
}

func TestFoldedRowsUnfoldAndAreSearched(t *testing.T) {
	s := tuitest.Show(t, 120, 30, NewTab(shop(t)))
	s.WantNot("task11")
	s.Press("/")
	s.Type("task11")
	s.Want("Does a task")
	s.WantNot("task01", "Instructions")
	s.Press("esc", "end", "up", "enter")
	s.Want("task11")
}

func TestEmpty(t *testing.T) {
	tuitest.Show(t, 80, 14, NewTab(newWorkspace(t, nil))).Golden("empty")
}

// unread is a tab that never gets to read.
type unread struct{ tab *Tab }

func (u unread) Title() string          { return u.tab.Title() }
func (u unread) Start(host widget.Host) { u.tab.Start(host) }
func (u unread) Keys() []widget.Binding { return u.tab.Keys() }
func (u unread) Draw(r screen.Region)   { u.tab.Draw(r) }

func TestLoading(t *testing.T) {
	tuitest.Show(t, 80, 14, unread{NewTab(newWorkspace(t, nil))}).Golden("loading")
}

func TestAFolderThatHasGoneAndComesBack(t *testing.T) {
	ws := newWorkspace(t, nil)
	if err := os.Remove(ws.Config.Dir); err != nil {
		t.Fatal(err)
	}
	s := tuitest.Show(t, 80, 14, NewTab(ws))
	s.Golden("failed")
	if err := os.Mkdir(ws.Config.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	s.Advance(refreshInterval)
	s.Want("Nothing of yours loads here")
}

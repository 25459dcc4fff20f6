package tui

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/testhome"
	"ccdial/tui/tuitest"
)

// pages are all that the palette opens, apart from settings, and the tabs that need no Claude Code.
var pages = []string{
	"Context", "Instruction files", "Problems", "History", "Profiles", "Setup", "Footer",
	"Check a call", "Audit this set-up", "Stop repeated prompts", "Rules in force", "Replay past calls",
	"Presets", "Tidy rules", "Review this repository", "Gate rules", "Gate log", "All hooks", "Try hooks",
}

const (
	program     = "/nowhere/ccdial"
	userFile    = ".claude/settings.json"
	projectFile = "shop/.claude/settings.json"
	ownFile     = ".config/ccdial/settings.json"
	usualUser   = `{
  "model": "opus",
  "permissions": {
    "allow": ["Bash(python3 *)", "Bash(git status)", "Bash(git *)"],
    "deny": ["Write(./secrets/**)"]
  },
  "hooks": {
    "Stop": [{"hooks": [{"type": "command", "command": "echo done"}]}],
    "PreToolUse": [{"hooks": [{"type": "command", "command": "/nowhere/ccdial", "args": ["hook"]}]}]
  }
}
`
)

type files map[string]string

var usualFiles = files{
	userFile:         usualUser,
	projectFile:      `{"permissions": {"allow": ["Bash(make *)"]}}`,
	"shop/CLAUDE.md": "Run make test.\n@missing.md\n",
}

// A world is the whole screen on a home of its own.
type world struct {
	*tuitest.Screen
	home string
	app  *app
}

func newHome(t *testing.T, contents files) string {
	if runtime.GOOS == "windows" {
		t.Skip("the screens show Unix paths")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write := func(name, text string) {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	write("shop/README", "")
	for name, text := range contents {
		write(name, text)
	}
	return home
}

func openOn(t *testing.T, home string, width, height int) world {
	env := testhome.Environ(home, "CCDIAL_MANAGED_DIR="+filepath.Join(home, "policy"),
		"CCDIAL_CONFIG_DIR="+filepath.Join(home, ".config/ccdial"),
		"CCDIAL_STATE_DIR="+filepath.Join(home, ".local/state/ccdial"))
	places, err := config.Locate(env, filepath.Join(home, "shop"))
	if err != nil {
		t.Fatal(err)
	}
	noon := func() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }
	a := newApp(Options{Config: config.Load(places), Now: noon, Scope: schema.User, Program: program})
	t.Cleanup(func() { a.client.Close() })
	return world{tuitest.Open(t, width, height, a.openingOn("")), home, a}
}

func (w world) goTo(place string) {
	w.Press("ctrl+p")
	w.Paste(place)
	w.Press("enter")
}

func TestEachPageInEachState(t *testing.T) {
	for _, state := range []struct {
		name          string
		files         files
		width, height int
	}{
		{"empty", nil, 80, 16},
		{"usual", usualFiles, 80, 20},
		{"narrow", usualFiles, 40, 14},
		{"broken", files{userFile: `{"model": "opus",}`, projectFile: `{"model": 7}`, ownFile: `{`}, 80, 20},
	} {
		t.Run(state.name, func(t *testing.T) {
			home := newHome(t, state.files)
			var screens []string
			for _, page := range pages {
				w := openOn(t, home, state.width, state.height)
				w.goTo(page)
				w.WantNot("Go to", "[General]")
				screens = append(screens, w.String())
			}
			tuitest.Golden(t, "pages-"+state.name, strings.Join(screens, "\n"))
		})
	}
}

func TestEachPageIsListed(t *testing.T) {
	w := openOn(t, newHome(t, nil), 80, 24)
	// One sends an alert, and the other shows the test's own folders.
	listed := append([]string{"Test alert", "Paths"}, pages...)
	for _, to := range w.app.settings.Destinations() {
		if to.Open != nil && !slices.Contains(listed, to.Label) {
			t.Errorf("add %q to pages", to.Label)
		}
	}
}

func TestThePaletteUncoversASetting(t *testing.T) {
	w := openOn(t, newHome(t, usualFiles), 80, 24)
	w.goTo("Presets")
	w.goTo("Fast mode")
	w.Want("› Fast mode")

	w.goTo("Allow rules")
	w.Press("enter", "delete")
	w.goTo("Language")
	w.Want("Discard changes?")
	w.Press("y")
	w.Want("› Language")

	w.goTo("Paths") // and not "Paths counted as outside"
	w.Want("─ Paths ─")
}

func TestThePaletteOpensAVariableInItsFile(t *testing.T) {
	const localFile = "shop/.claude/settings.local.json"
	w := openOn(t, newHome(t, files{
		userFile:                       `{"env": {"ANTHROPIC_MODEL": "opus"}}`,
		localFile:                      `{"env": {"A": "1", "ANTHROPIC_MODEL": "haiku"}}`,
		"policy/managed-settings.json": `{"env": {"COMPANY": "1"}}`,
	}), 80, 24)
	w.goTo("ANTHROPIC_MODEL")
	w.Want("Saved in Local", "› ANTHROPIC_MODEL")
	w.Press("delete", "ctrl+s")
	w.Want("Saved.", "Save to: User")
	if got, _ := os.ReadFile(filepath.Join(w.home, localFile)); string(got) != `{"env": {"A": "1"}}` {
		t.Errorf("the Local file holds %s", got)
	}

	w.goTo("$COMPANY")
	w.Want("Saved in Managed", "Read-only")
	w.goTo("CLAUDE_CODE_EFFORT_LEVEL") // which no file sets
	w.Want("› Default effort")
}

func TestAnEmptyKeyHidesNoPage(t *testing.T) {
	w := openOn(t, newHome(t, files{userFile: `{"": {}}`}), 80, 24)
	w.goTo("Take back a change")
	w.Want("─ History ─")
}

func TestProposalsAskAboutALinkedUserFile(t *testing.T) {
	for page, keys := range map[string][]string{
		"Presets":           {"enter"},
		"Audit this set-up": {"enter"},
		"Tidy rules":        {"enter"},
		"Problems":          {"a"},
		"All hooks":         {"space"},
		"Setup":             {"enter"},
	} {
		t.Run(page, func(t *testing.T) {
			home := newHome(t, files{"dotfiles/settings.json": usualUser, ".claude/CLAUDE.md": ""})
			if err := os.Symlink("../dotfiles/settings.json", filepath.Join(home, userFile)); err != nil {
				t.Fatal(err)
			}
			w := openOn(t, home, 80, 24)
			w.goTo(page)
			w.Press(keys...)
			w.Press("y")
			w.Want("The User file is a link")
		})
	}
}

func TestAnEditorSaysThatItsSaveIsNotInForce(t *testing.T) {
	w := openOn(t, newHome(t, nil), 80, 24)
	w.goTo("Allow rules")
	w.Press("s", "enter", "a")
	w.Paste("Bash(make *)")
	w.Press("enter", "ctrl+s", "y")
	w.Want("! Saved.", "trust")
}

func TestSettingsShowAllTheirDetailsOnRequest(t *testing.T) {
	w := openOn(t, newHome(t, nil), 80, 24)
	w.goTo("Default permission mode")
	w.WantNot("Only reads and plans")
	w.Press("v", "end")
	w.Want("Only reads and plans")
}

func TestContextOffersTheLastScopeAgain(t *testing.T) {
	const skill = "---\ndescription: A skill\n---\n"
	w := openOn(t, newHome(t, files{".claude/skills/a/SKILL.md": skill, ".claude/skills/b/SKILL.md": skill}), 80, 24)
	w.goTo("Context")
	w.Press("space")
	w.Want("› In all your projects")
	w.Press("home", "enter", "home", "space")
	w.Want("b: turn off", "› In this project, for you")
}

func TestEachKindOfChangeCanBeTakenBack(t *testing.T) {
	const skill = "---\ndescription: A skill\n---\n"
	for name, c := range map[string]struct {
		files files
		page  string
		keys  string
	}{
		"a renamed file":   {files{".claude/skills/a/skill.md": skill}, "Problems", "f y"},
		"an edited header": {files{".claude/agents/a.md": "---\nname: a\ndescription: A\nallowed-tools: Read\n---\n"}, "Problems", "f y"},
		"a mended file":    {files{userFile: `{"model": "opus",}`}, "Problems", "f y"},
		"a mended server":  {files{"shop/.mcp.json": `{"mcpServers": {"a": {"url": "https://a.invalid"}}}`}, "Problems", "f y"},
		"a skill":          {files{".claude/skills/a/SKILL.md": skill}, "Context", "space enter"},
		"a hook":           {usualFiles, "All hooks", "space y"},
		"a preset":         {nil, "Presets", "enter y"},
		"dropped rules":    {usualFiles, "Tidy rules", "enter y"},
		"closed gaps":      {usualFiles, "Audit this set-up", "enter y"},
		"the setup":        {nil, "Setup", "a y"},
		"a profile":        {usualFiles, "Profiles", "a w enter"},
		"a gate rule":      {nil, "Gate rules", "a x ctrl+s y"},
	} {
		t.Run(name, func(t *testing.T) {
			w := openOn(t, newHome(t, c.files), 100, 30)
			w.goTo(c.page)
			w.Press(strings.Fields(c.keys)...)
			w.Press("u")
			if strings.Contains(w.String(), "y yes") {
				w.Press("y")
			}
			w.Want("Undid: ")
			for name, want := range c.files {
				if got, err := os.ReadFile(filepath.Join(w.home, name)); string(got) != want {
					t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
				}
			}
		})
	}
}

func TestThePaletteFindsWhatWasMeant(t *testing.T) {
	w := openOn(t, newHome(t, nil), 80, 24)
	w.goTo("permision mode")
	w.Want("› Default permission mode")
	w.goTo("old session")
	w.Want("[Sessions]")
}

func TestTryHooksKeepsTheCallForAnotherEvent(t *testing.T) {
	w := openOn(t, newHome(t, nil), 80, 24)
	w.goTo("Try hooks")
	w.Paste("Edit(a.js)")
	for _, c := range [][2]string{{"PostToolUse", "Edit(a.js)"}, {"UserPromptSubmit", "a prompt"}} {
		w.Press("ctrl+t")
		w.Paste(c[0])
		w.Press("enter")
		w.Want(c[0] + " › " + c[1])
	}
}

func TestAllHooksFoldsThoseOfCcdial(t *testing.T) {
	w := openOn(t, newHome(t, usualFiles), 80, 24)
	w.goTo("All hooks")
	w.Want("Problem: " + program + " does not exist") // one that is amiss has its own row

	files := maps.Clone(usualFiles)
	files[userFile] = strings.Replace(files[userFile], "{", `{"x-ccdial-silence": ["script"],`, 1)
	w = openOn(t, newHome(t, files), 80, 24)
	w.goTo("All hooks")
	w.Want("echo done", "1 hook of its own")
	w.WantNot(program)
	w.Press("end", "enter")
	w.Want(program + " hook")
}

func TestAnswersScrollByThePage(t *testing.T) {
	w := openOn(t, newHome(t, nil), 60, 12)
	w.goTo("Check a call")
	w.WantNot("mcp__github")
	w.Press("pgdown")
	w.Want("mcp__github")
}

// A binding of a name that the decoder never gives, such as "pageup", does nothing.
func TestBoundKeysExist(t *testing.T) {
	binding := regexp.MustCompile(`\b(?:Key\(|Key: +|IgnoreInput\()"([^"]+)"(?:, "|,\s+(?:Label|help)|\))`)
	name := regexp.MustCompile(`^(ctrl\+)?(alt\+)?(shift\+)?` +
		`(.|space|enter|esc|tab|backspace|delete|insert|up|down|left|right|home|end|pgup|pgdown)$`)
	sources, _ := filepath.Glob("*/*.go")
	found := 0
	for _, path := range sources {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range binding.FindAllStringSubmatch(string(source), -1) {
			for key := range strings.FieldsSeq(match[1]) {
				found++
				if !name.MatchString(key) {
					t.Errorf("%s binds %q, which is no key", path, key)
				}
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d bindings were found", found)
	}
}

package settings

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/tui/loop"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const (
	user    = "home/.claude/settings.json"
	project = "home/shop/.claude/settings.json"
	local   = "home/shop/.claude/settings.local.json"
	managed = "home/policy/managed-settings.json"
)

type fixture struct {
	*tuitest.Screen
	t    *testing.T
	root string
	tab  *Tab
}

func open(t *testing.T, files map[string]string) fixture {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	f := fixture{t: t, root: root}
	f.put("home/shop/README", "")
	for name, text := range files {
		f.put(name, text)
	}
	home := filepath.Join(root, "home")
	places, err := config.Locate(config.Env{"HOME=" + home, "CCDIAL_MANAGED_DIR=" + home + "/policy"}, home+"/shop")
	if err != nil {
		t.Fatal(err)
	}
	ws := workspace.New(config.Load(places), time.Now)
	f.tab = NewTab(ws, Options{Edit: func(s schema.Setting) widget.View { return &widget.Message{Heading: "Editing " + s.Key()} }})
	f.Screen = tuitest.Open(t, 80, 24, loop.Options{Tabs: []widget.View{f.tab}, Start: ws.Start})
	return f
}

func (f fixture) put(name, text string) {
	path := filepath.Join(f.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) wantFile(name, text string) {
	f.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(f.root, name)); string(got) != text {
		f.t.Errorf("%s holds %s, want %s", name, got, text)
	}
}

func (f fixture) goTo(key string) {
	f.t.Helper()
	if !f.tab.Reveal(strings.Split(key, ".")) {
		f.t.Fatalf("no row for %s", key)
	}
	f.Settle()
}

func TestLayouts(t *testing.T) {
	f := open(t, map[string]string{
		user:    `{"model": "sonnet", "editorMode": "vim", "env": {"API_TOKEN": "abcdef0123456789", "A": "1"}}`,
		project: "{\n\"model\": \"opus\"}",
	})
	f.goTo("model")
	f.Golden("general")
	f.Resize(120, 30)
	f.Golden("general-wide")
	f.goTo("env")
	f.Want("API_TOKEN = [redacted-secret]")
	f.Resize(40, 14)
	f.Golden("general-narrow")
	f.Resize(80, 24)
	for _, pane := range PaneNames()[1:] {
		f.Press("]")
		f.Golden(pane)
	}
}

func TestContextLine(t *testing.T) {
	f := open(t, map[string]string{
		user:    `{"language": "French", "model": "sonnet", "theme": 7, "permissions": {"deny": ["Read"]}}`,
		project: `{"model": "opus", "agent": "a", "dialogExpiry": "60s", "permissions": {"deny": ["Edit"], "ask": ["Bash"], "allow": ["Read"]}}`,
		local:   `{"fastMode": "yes"}`,
	})
	for key, want := range map[string]string{
		"language":          "Saved in User · Applies to new sessions",
		"model":             "User value: sonnet · Overridden by Project",
		"agent":             "From Project · Not set in User",
		"autoScrollEnabled": "Using Default · Applies immediately",
		"theme":             "Saved in User · Not loaded",
		"permissions.deny":  "Saved in User · Also supplied by Project",
		"permissions.ask":   "Not set in User · Also supplied by Project",
		"permissions.allow": "has not been told to trust",
		"dialogExpiry":      "Saved in Project, but does nothing: works only in User",
		"fastMode":          "Local is not loaded: .claude/settings.local.json:1:14: fastMode: expected",
	} {
		f.goTo(key)
		f.Want(want)
	}
}

func TestFocusAndSearch(t *testing.T) {
	f := open(t, map[string]string{user: `{"env": {"NEEDLE": "1"}}`})
	f.Press("down", "down", "/")
	f.Type("SPINNER tip")
	f.Want("Custom tips", "› Show tips")
	f.Press("enter", "esc")
	f.Want("› Default effort")

	f.Press("/")
	f.Type("prUrl")
	f.Press("down", "enter")
	f.Want("Pull request link · User")
	f.Press("esc")
	f.Want("› Pull request link", "Show all")

	f.Press("/")
	f.Type("needle")
	f.Want("No setting in this pane matches")
	f.Press("up", "right")
	f.Want("[Memory]", "Auto compact")
	f.Press("enter", "end", "]", "[")
	f.Want("› Show all")
	f.Press("enter")
	f.Want("Managed instructions")
	f.Press("home", "up", "esc")
	if !f.App.Done() {
		t.Error("Esc in an empty search did not close the screen")
	}
}

func TestChanging(t *testing.T) {
	f := open(t, map[string]string{user: `{"model": "my-model"}`, project: "{}"})
	f.goTo("autoScrollEnabled")
	f.Press("space")
	f.Want("Saved.")
	f.wantFile(user, `{"model": "my-model", "autoScrollEnabled": false}`)
	f.Press("delete")

	f.goTo("model")
	f.Press("right", "left")
	f.wantFile(user, `{"model": "my-model"}`)
	f.Press("right", "down", "down", "right", "right")
	f.wantFile(user, `{"model": "opus", "modelSettings": {"opus": {"effortLevel": "medium"}}}`)
	f.Press("home", "right", "down", "down")
	f.Want("modelSettings.sonnet.effortLevel", "Using Default")

	// A scope skips the choices that would do nothing there, and is read-only for what it cannot hold.
	f.Press("s")
	f.goTo("permissions.defaultMode")
	f.Press("left")
	f.Want("Don't ask")
	f.Press("delete", "y")
	f.goTo("dialogExpiry")
	f.Press("space")
	f.Want("Read-only: it works only in User settings")
	f.wantFile(project, "{}")

	f.goTo("permissions.deny")
	f.Press("enter")
	f.Want("Editing permissions.deny")
}

func TestTextEditor(t *testing.T) {
	f := open(t, map[string]string{user: `{"cleanupPeriodDays": 7}`})
	f.goTo("cleanupPeriodDays")
	f.Press("space", "backspace", "0", "enter")
	f.Golden("invalid-number")

	// Another program's change is not overwritten unseen, and the draft is kept.
	f.put(user, `{"cleanupPeriodDays": 8}`)
	f.Press("backspace", "9", "enter")
	f.Want("another program has changed it to 8")
	f.wantFile(user, `{"cleanupPeriodDays": 8}`)
	f.Press("enter")
	f.wantFile(user, `{"cleanupPeriodDays": 9}`)

	f.Press("space", "ctrl+r")
	f.wantFile(user, "{}")
}

func TestResettingAListAsksFirst(t *testing.T) {
	const rules = `{"permissions": {"allow": ["Read", "Edit"]}}`
	f := open(t, map[string]string{user: rules})
	f.goTo("permissions.allow")
	f.Press("delete")
	f.Want("This removes 2 entries from User")
	f.wantFile(user, rules)
	f.Press("y")
	f.wantFile(user, "{}")
	f.Press("u", "y")
	f.wantFile(user, rules)
}

func TestPolicyAndBrokenFiles(t *testing.T) {
	f := open(t, map[string]string{project: "{,}", managed: `{"allowManagedPermissionRulesOnly": true}`})
	f.goTo("permissions.allow")
	f.Want("Read-only: managed settings set allowManagedPermissionRulesOnly", "Enter view")
	f.goTo("verbose")
	f.Press("s", "space")
	f.Want("Project is not loaded: .claude/settings.json:1:2")
	f.wantFile(project, "{,}")

	f.put(project, `{"verbose": true}`)
	f.Advance(time.Second)
	f.Want("Saved in Project")
}

func TestPickerUsesWhatClaudeCodeOffers(t *testing.T) {
	f := open(t, map[string]string{user: `{"a": 1}`})
	f.tab.Ask = func(context.Context) (Offers, error) {
		return Offers{Models: []Offer{{Value: "plain", Description: "Has no effort"}}}, nil
	}
	f.goTo("model")
	f.Press("p")
	f.Want("Has no effort", "Other…")
	f.Press("enter", "down", "down")
	f.wantFile(user, `{"a": 1, "model": "plain"}`)
	f.Want("Read-only: plain has no effort levels")
}

func TestAFileThatTakesNoChangeSaysSoFirst(t *testing.T) {
	f := open(t, map[string]string{user: `{"fastMode": true}`, project: `{}`})
	if err := errors.Join(
		os.Chmod(filepath.Join(f.root, user), 0o400),
		os.Symlink(filepath.Join(f.root, project), filepath.Join(f.root, local)),
	); err != nil {
		t.Skip(err)
	}
	f.Press("r")
	f.goTo("fastMode")
	f.Want("! Read-only: ~/.claude/settings.json")
	f.Press("s")
	f.WantNot("Read-only")
	f.Press("s")
	f.Want("! Read-only: .claude/settings.local.json", "link")
}

func TestAPaneKeepsARowThatASearchFound(t *testing.T) {
	f := open(t, nil)
	f.Press("/")
	f.Type("verbose")
	f.Press("up", "right", "left", "enter")
	f.Want("› Verbose")
}

// A signal ends the loop, and the screen then only waits for its saves.
func TestQueuedSavesNeedNoLoop(t *testing.T) {
	f := open(t, nil)
	turns, release := make(chan int, 3), make(chan struct{})
	for turn := range cap(turns) {
		f.tab.ws.Write(f.tab.host, func(store.Store) (store.Result, error) {
			<-release
			turns <- turn
			return store.Result{}, nil
		}, nil)
	}
	close(release)
	for want := range cap(turns) {
		if got := <-turns; got != want {
			t.Fatalf("save %d ran in place of %d", got, want)
		}
	}
	f.Settle()
	f.Want("Nothing has changed.")
}

func TestASearchStartsOnTheLikeliestRow(t *testing.T) {
	for query, label := range map[string]string{"environment": "Environment variables", "model": "Default model"} {
		f := open(t, nil)
		f.Press("/")
		f.Type(query)
		f.Want("› " + label)
	}
}

func TestKeysTypedWhileClaudeCodeIsAskedGoToThePicker(t *testing.T) {
	f := open(t, map[string]string{user: `{"model": "opus"}`})
	answer := make(chan struct{})
	f.tab.Ask = func(context.Context) (Offers, error) {
		<-answer
		return Offers{Models: []Offer{{Value: "opus"}, {Value: "sonnet"}}}, nil
	}
	f.goTo("model")
	for _, key := range []string{"enter", "s", "o", "n", "enter"} {
		f.App.Handle(term.Press(key))
	}
	f.Want("Asking Claude Code", "Save to: User")
	close(answer)
	f.Settle()
	f.Press("enter")
	f.wantFile(user, `{"model": "sonnet"}`)
	f.Press("enter", "enter")
	f.Want("Nothing has changed")
}

func TestTheSecondEnterOpensASearchResult(t *testing.T) {
	f := open(t, nil)
	f.Press("/")
	f.Type("environ\r\r")
	f.Want("Editing env")
}

func TestASearchFindsASettingByItsVariable(t *testing.T) {
	f := open(t, nil)
	f.Press("/")
	f.Type("ANTHROPIC_MODEL")
	f.Want("› Default model")
}

func TestALongSourceIsCutAndNotDropped(t *testing.T) {
	f := open(t, map[string]string{user: `{"model": "opus", "env": {"CLAUDE_CODE_EFFORT_LEVEL": "max"}}`})
	row := regexp.MustCompile(`Default effort +[Mm]ax +\$CLAUDE`)
	for width := 60; width <= 160; width++ {
		f.Resize(width, 24)
		if !row.MatchString(f.String()) {
			t.Fatalf("at %d columns the row does not name its variable:\n%s", width, f)
		}
	}
}

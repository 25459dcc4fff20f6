package settings

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/tui/loop"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

type files map[string]string

// A world is an open editor and the folder that holds its files.
type world struct {
	*tuitest.Screen
	t      testing.TB
	root   string
	editor *Editor
}

func openEditor(t testing.TB, key string, scope schema.Scope, contents files, env ...string) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, root: root}
	w.write("home/shop/README", "")
	for name, text := range contents {
		w.write(name, text)
	}
	home := filepath.Join(root, "home")
	places, err := config.Locate(append(env, "HOME="+home, "USERPROFILE="+home, "CCDIAL_MANAGED_DIR="+filepath.Join(home, "policy"),
		"CCDIAL_CONFIG_DIR="+filepath.Join(root, "config"), "CCDIAL_STATE_DIR="+filepath.Join(root, "state")), filepath.Join(home, "shop"))
	if err != nil {
		t.Fatal(err)
	}
	space := workspace.New(config.Load(places), time.Now)
	space.Scope = scope
	w.editor = NewEditor(space, schema.Newest().Known(strings.Split(key, ".")...))
	w.Screen = tuitest.Open(t, 80, 24, loop.Options{Tabs: []widget.View{tuitest.Blank{}}, Start: func(host widget.Host) {
		space.Start(host)
		host.Push(w.editor)
	}})
	return w
}

func (w *world) write(name, text string) {
	w.t.Helper()
	path := filepath.Join(w.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// holds checks a file's value, key order included. No file is "".
func (w *world) holds(name, want string) {
	w.t.Helper()
	data, _ := os.ReadFile(filepath.Join(w.root, name))
	if value, _ := jsonedit.ParseValue(string(data)); value.String() != want {
		w.t.Fatalf("%s holds\n%s, want\n%s\n%s", name, value, want, w)
	}
}

func TestEditsStayInTheDraftUntilSaved(t *testing.T) {
	w := openEditor(t, "claudeMdExcludes", schema.User, nil)
	w.Golden("editor-empty")
	w.Type("a**/vendor/**\r")
	w.holds(user, "")
	w.Press("esc")
	w.Want("Discard changes?")
	w.Press("n", "a")
	w.Paste("one\n\n  two\none\n")
	w.Press("enter", "ctrl+down", "ctrl+s")
	w.holds(user, `{"claudeMdExcludes":["**/vendor/**","two","one"]}`)
	w.Want("Saved.")
	w.WantNot("Excluded instructions")
}

func TestAnEmptyListIsNotAReset(t *testing.T) {
	start := files{user: `{"worktree":{"sparsePaths":["a"]},"x":1}`}
	w := openEditor(t, "worktree.sparsePaths", schema.User, start)
	w.Press("delete", "ctrl+s")
	w.holds(user, `{"worktree":{"sparsePaths":[]},"x":1}`)

	w = openEditor(t, "worktree.sparsePaths", schema.User, start)
	w.Press("ctrl+r")
	w.holds(user, `{"x":1}`)

	w = openEditor(t, "allowedHttpHookUrls", schema.User, nil)
	w.Press("ctrl+s")
	w.Golden("editor-save-empty")
	w.Press("y")
	w.holds(user, `{"allowedHttpHookUrls":[]}`)
}

func TestJSONView(t *testing.T) {
	const start = `{"permissions":{"allow":["Read"]}}`
	w := openEditor(t, "permissions.allow", schema.User, files{user: start})
	w.Press("ctrl+j", "ctrl+u")
	w.Paste(`["Read", "bash"`)
	w.Press("ctrl+f")
	w.Golden("editor-json-invalid")
	w.Press("esc")
	w.Want("Discard changes?")
	w.Press("n", "]", "ctrl+s")
	w.Want(`Not saved: allow[1]: "bash": a tool's name`)
	w.Press("ctrl+f", "down")
	w.Golden("editor-rejected")
	w.holds(user, start)
	w.Press("enter", "home", "delete", "B", "enter", "ctrl+s", "y")
	w.holds(user, `{"permissions":{"allow":["Read","Bash"]}}`)
}

func TestAChangeOnDisk(t *testing.T) {
	w := openEditor(t, "permissions.deny", schema.User, files{user: `{"permissions":{"deny":["Edit"]}}`})
	w.write(user, `{"permissions":{"deny":["Edit","Write"]}}`)
	w.Advance(time.Second)
	w.Want("Write", "1/2")

	w.Type("aWebFetch\r")
	const theirs = `{"permissions":{"deny":["Edit","Write","Bash(rm *)"]}}`
	w.write(user, theirs)
	w.Advance(time.Second)
	w.Press("ctrl+s")
	w.Golden("editor-conflict")
	w.holds(user, theirs)
	w.Press("ctrl+s")
	w.holds(user, `{"permissions":{"deny":["Edit","Write","WebFetch","Bash(rm *)"]}}`)
}

func TestAFailedSaveKeepsTheDraft(t *testing.T) {
	w := openEditor(t, "permissions.deny", schema.User, nil)
	w.Type("aEdit\r")
	w.write(user, `{"model": }`)
	w.Press("ctrl+s")
	w.Want("settings.json:1:11", "› Edit", "unsaved")
}

func TestReadOnlyScopesCanBeInspected(t *testing.T) {
	const rules = `{"permissions":{"allow":["Bash(ls *)"]}}`
	w := openEditor(t, "permissions.allow", schema.User, files{
		user:    rules,
		managed: `{"allowManagedPermissionRulesOnly":true,"permissions":{"allow":["Bash(make *)"]}}`,
	})
	w.Press("a", "delete", "m", "ctrl+s", "ctrl+r")
	w.Golden("editor-read-only")
	w.Press("ctrl+j", "x")
	w.Want(`"Bash(ls *)"`)
	w.Press("esc", "o", "enter")
	w.Want("Bash(make *)", "Read-only: this is managed policy")
	w.holds(user, rules)
}

func TestAValueOfTheWrongKindCanBeReplaced(t *testing.T) {
	w := openEditor(t, "permissions.allow", schema.User, files{user: `{"permissions":{"allow":"Read"}}`})
	w.Want("Not loaded", "! invalid")
	w.Press("delete")
	w.Type("aRead\r\x13y")
	w.holds(user, `{"permissions":{"allow":["Read"]}}`)
}

// Any keys in the editor of any setting, from any start, at worst leave a draft
// that cannot be saved: never a panic, nor a file that Claude Code would fault.
func TestRandomKeysWriteOnlyWhatLoads(t *testing.T) {
	keys := strings.Fields("a a a enter enter enter enter down down up x x 7 space delete n m esc ctrl+up ctrl+j ctrl+f / y")
	random := rand.New(rand.NewPCG(3, 4))
	for _, setting := range schema.Newest().Settings() {
		if !setting.Structured() || setting.Scopes&schema.User == 0 {
			continue
		}
		w := openEditor(t, setting.Key(), schema.User, nil)
		w.Resize(30+random.IntN(100), 12+random.IntN(9))
		for i := 0; i < 120 && !w.editor.host.Leaving(); i++ {
			w.Press(keys[random.IntN(len(keys))])
		}
		if draft := w.editor.form.Draft(); w.editor.form.Finish() == nil && draft != nil {
			root := jsonedit.NewObject().With(w.editor.form.Draft(), setting.Path...)
			if issues := schema.Newest().Check(root, schema.User).Issues; len(issues) > 0 {
				t.Errorf("%s passed the form, but: %v", root, issues[0])
			}
		}
	}
}

func TestAnEmptyNameIsNoItemOfAList(t *testing.T) {
	w := openEditor(t, "env", schema.User, files{user: `{"env": {"": "a"}}`})
	w.Press("enter")
	w.Want("Enter accept")
}

func TestAdviceWaitsForAPauseInQuickKeys(t *testing.T) {
	const rules = `{"permissions": {"allow": ["Bash(a)", "Bash(b)", "Write(./c)"]}}`
	w := openEditor(t, "permissions.allow", schema.User, files{user: rules})
	w.Want("Write(./c)  !")
	for range 2 {
		w.App.Handle(term.Press("delete"))
		w.App.Draw()
	}
	w.Settle()
	w.WantNot("Write(./c)  !")
	w.Advance(time.Second)
	w.Want("Write(./c)  !")
}

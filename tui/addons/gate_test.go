package addons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
	"ccdial/tui/loop"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

const rules = `{"gate": {"rules": [
  {"tool": "Bash", "literal": "git fetch", "action": "allow"},
  {"name": "no force pushes", "tool": "Bash", "regex": "^git push.*--force", "action": "deny"},
  {"tool": "Edit|Write", "glob": "*.lock", "cwd": "~/work/*", "action": "ask", "dryRun": true},
  {"tool": "Bash", "literal": "deploy --token=abcdef0123456789", "action": "allow", "enabled": false}
]}}`

var now = time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)

type fixture struct {
	*tuitest.Screen
	places config.Places
}

func openGate(t *testing.T, width, height int, preferences string) fixture {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	project := filepath.Join(home, "work", "shop")
	os.MkdirAll(project, 0o700)
	places, err := config.Locate(config.Env{"HOME=" + home, "USERPROFILE=" + home, "CCDIAL_CONFIG_DIR=" + home + "/own",
		"CCDIAL_STATE_DIR=" + home + "/state", "CCDIAL_MANAGED_DIR=" + home + "/managed"}, project)
	if err != nil {
		t.Fatal(err)
	}
	os.MkdirAll(places.ConfigDir, 0o700)
	os.WriteFile(places.PreferencesFile().Path, []byte(preferences), 0o600)
	f := fixture{places: places}
	for i, typed := range []string{"git fetch", "npm test", "Edit(go.lock)", "git fetch", "login --password=hunter2hunter2", "git push --force"} {
		f.call(typed, now.Add(time.Duration(i-9)*time.Minute))
	}
	ws := workspace.New(config.Load(places), func() time.Time { return now })
	f.Screen = tuitest.Open(t, width, height, loop.Options{Tabs: []widget.View{tuitest.Blank{}}, Start: func(host widget.Host) {
		ws.Start(host)
		host.Post(func() { host.Push(NewRules(ws, "/opt/ccdial")) })
	}})
	f.Settle()
	return f
}

func (f fixture) call(typed string, at time.Time) {
	g := gate.Load(f.places)
	call, _ := permit.ParseCall(typed)
	call.Cwd = f.places.Dir
	g.Record(call, g.Decide(call, policy.GateSession(config.Load(f.places))), "43641ada", at)
}

func (f fixture) wantRules(t *testing.T, want string) {
	t.Helper()
	var got []string
	for _, r := range gate.Load(f.places).Rules {
		got = append(got, r.Title()+" "+r.State())
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("the rules are %q", got)
	}
}

func TestRulesFiltersAndPlayground(t *testing.T) {
	f := openGate(t, 80, 24, rules)
	f.Golden("gate-rules")
	f.Press("right", "right")
	f.WantNot("git fetch")
	f.Press("t")
	f.Type("Write(Cargo.lock)")
	f.Golden("gate-playground")
	f.Resize(40, 14)
	f.Golden("gate-narrow")
	f.Resize(120, 20)
	f.Press("esc")
	f.Golden("gate-wide")
}

func TestSwitchMoveDeleteAndUndo(t *testing.T) {
	f := openGate(t, 80, 24, rules)
	f.Press("J", "J", "space", "down", "d", "up", "up", "delete", "y")
	f.wantRules(t, "no force pushes on, Bash(git fetch) off, Bash(deploy --token=abcdef0123456789) off")
	f.Press("u", "x", "y")
	f.Want("*.lock", "The gate is off")
}

func TestANewDenyGoesFirstAndAMoveBehindAnAllowAsks(t *testing.T) {
	f := openGate(t, 80, 24, `{"gate": {"rules": [{"tool": "Bash", "glob": "git *", "action": "allow"}]}}`)
	f.Press("a")
	f.Type("git push *")
	f.Press("tab", "tab", "tab", "right", "right", "ctrl+enter")
	f.wantRules(t, "Bash(git push *) on, Bash(git *) on")
	f.Press("J")
	f.Want("Loosen permissions?", "Bash(git push x) in spite of rule 2")
	f.Press("enter")
	f.wantRules(t, "Bash(git push *) on, Bash(git *) on")
	f.Press("J", "y")
	f.wantRules(t, "Bash(git *) on, Bash(git push *) on")
}

func TestFormKeepsItsDraftAndAMaskedSecret(t *testing.T) {
	f := openGate(t, 80, 24, rules)
	f.Press("a", "ctrl+enter")
	f.Want("Type a pattern")
	f.Type("(")
	f.Press("tab", "right", "ctrl+enter")
	f.Golden("gate-form")
	f.Press("esc")
	f.Want("Discard")
	f.Press("y", "end", "enter")
	f.WantNot("abcdef")
	f.Press("tab", "tab", "tab", "tab", "tab", "right", "ctrl+enter", "y")
	f.wantRules(t, "Bash(git fetch) on, no force pushes on, Edit|Write(*.lock) dry-run, Bash(deploy --token=abcdef0123456789) on")
}

func TestLogSearchesFollowsAndPromotes(t *testing.T) {
	f := openGate(t, 80, 24, rules)
	f.Press("l")
	f.Golden("gate-log")
	f.Press("/")
	f.Type("NPM")
	f.Press("enter")
	f.call("npm ci", now)
	f.Advance(refreshInterval)
	f.Want("npm ci", "2/2")
	f.Press("p", "ctrl+enter", "esc", "esc")
	f.Want("Gate rules", "Bash(npm test)")
	if promoted := gate.Load(f.places).Rules[4]; promoted.State() != "dry-run" {
		t.Errorf("the promoted rule is %s", promoted.State())
	}
}

func TestABrokenRuleIsShownAndCanBeDeleted(t *testing.T) {
	f := openGate(t, 80, 24, `{"gate": {"rules": [{"tool": "Bash", "regex": "(", "action": "deny"}]}}`)
	f.Want("Every call asks", "broken: the regex is not valid")
	f.Press("delete", "y")
	f.Want("No rules yet")
}

package settings

import (
	"context"
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/tui/widget"
)

func TestSteppingPassesOverLaxModes(t *testing.T) {
	for _, key := range []string{"left", "right", "space"} {
		f := open(t, map[string]string{user: "{}"})
		f.goTo("permissions.defaultMode")
		for range 8 {
			f.Press(key)
			f.Want("Saved.")
			mode := f.tab.ws.Config.File(schema.User).Saved("permissions", "defaultMode").Str()
			if mode != "default" && mode != "plan" && mode != "dontAsk" {
				t.Fatalf("%s saved the mode %q", key, mode)
			}
		}
	}
}

// Whatever the catalogue says can loosen permissions, no single key on its row does it.
func TestNoKeyAloneLoosensAnything(t *testing.T) {
	const strict = `{"permissions": {"defaultMode": "plan", "deny": ["Read"], "disableAutoMode": "disable",
		"blockReadsOutsideWorkingDirectories": true}, "sandbox": {"enabled": true, "allowUnsandboxedCommands": false}}`
	f := open(t, map[string]string{user: strict})
	for _, setting := range f.tab.ws.Config.Catalogue.Settings() {
		if setting.Stake&(schema.Grants|schema.Protects|schema.Limits) == 0 && setting.Lax == nil {
			continue
		}
		for _, key := range []string{"left", "right", "space", "delete"} {
			f.tab.Reveal(setting.Path)
			before := f.tab.ws.Config
			f.Press(key)
			for _, q := range before.Catalogue.Consequences(nil, before.Merged(), f.tab.ws.Config.Merged()) {
				if q.Loosens() {
					t.Errorf("%s on %s loosened %v", key, setting.Key(), q.Path)
				}
			}
			if !strings.Contains(f.String(), "Esc close") {
				f.Press("esc")
			}
		}
	}
}

func TestALaxChoiceTakesThePickerAndAYes(t *testing.T) {
	const bypass = `{"a": 1, "permissions": {"defaultMode": "bypassPermissions"}}`
	f := open(t, map[string]string{user: `{"a": 1}`})
	f.goTo("permissions.defaultMode")
	f.Press("p", "end", "enter")
	f.Golden("loosen")
	f.Press("enter")
	f.Want("Nothing was saved.")
	f.wantFile(user, `{"a": 1}`)

	f.Press("p", "end", "enter", "y")
	f.wantFile(user, bypass)

	// Nor does an undo bring it back unasked.
	f.Press("right", "u")
	f.Want("Undo, and loosen permissions?", "set permissions.defaultMode", "bypassPermissions")
	f.Press("n", "u", "y")
	f.Want("Undid", "permissions.defaultMode: default →")
	f.wantFile(user, bypass)
}

func TestAResetThatUncoversALaxValueAsks(t *testing.T) {
	const plan = `{"permissions": {"defaultMode": "plan"}}`
	f := open(t, map[string]string{user: `{"permissions": {"defaultMode": "bypassPermissions"}}`, project: plan})
	f.goTo("permissions.defaultMode")
	f.Press("s", "delete")
	f.Want("Loosen permissions?", "bypassPermissions")
	f.wantFile(project, plan)
}

func TestAYesCoversOnlyWhatItNamed(t *testing.T) {
	f := open(t, map[string]string{user: `{"permissions": {"deny": ["Read"]}}`})
	unset := store.Unset(f.tab.ws.Config.UserFile(), []string{"permissions", "deny"})
	f.tab.ws.ProposeEdits(f.tab.host, "unset", []store.Edit{unset})
	f.Settle()

	const more = `{"permissions": {"deny": ["Read", "Edit"]}}`
	f.put(user, more)
	f.Press("y")
	f.Want("Deny rules will no longer have Edit")
	f.WantNot("no longer have Read")
	f.wantFile(user, more)
	f.Press("y")
	f.wantFile(user, "{}")
}

func TestAResetThatDeletesTranscriptsAsks(t *testing.T) {
	f := open(t, map[string]string{user: `{"cleanupPeriodDays": 365}`})
	f.goTo("cleanupPeriodDays")
	f.Press("delete")
	f.Want("Make this change?", "cleanupPeriodDays")
	f.wantFile(user, `{"cleanupPeriodDays": 365}`)
}

func TestASecretForTheSharedFileAsks(t *testing.T) {
	f := open(t, map[string]string{project: "{}"})
	token := jsonedit.NewString("ghp_" + strings.Repeat("a1B2c3", 6))
	set := store.Set(f.tab.ws.Config.File(schema.Project).Target, []string{"env", "GH_TOKEN"}, token)
	f.tab.ws.Save(f.tab.host, "set", []store.Edit{set}, nil)
	f.Settle()
	f.Want("Share a secret?")
	f.wantFile(project, "{}")
	f.Press("y")
	f.Want("Saved.")
}

func TestTheFirstModelOnOfferMeansUnset(t *testing.T) {
	for _, keys := range [][]string{
		{"p", "home", "enter"},
		{"p", "esc", "left"},
		{"p", "end", "enter", "ctrl+u", "d", "e", "f", "a", "u", "l", "t", "enter"},
	} {
		f := open(t, map[string]string{user: `{"model": "opus"}`})
		f.tab.Ask = func(context.Context) (Offers, error) {
			return Offers{Models: []Offer{{Value: "default"}, {Value: "opus"}}}, nil
		}
		f.goTo("model")
		f.Press(keys...)
		f.wantFile(user, "{}")
	}
}

func TestASaveTellsWhatMayNeedSettingUp(t *testing.T) {
	f := open(t, nil)
	f.tab.AfterSave = func(host widget.Host, s schema.Setting) { host.Warn("after " + s.Key()) }
	f.goTo("verbose")
	f.Press("space")
	f.Want("after verbose")
}

package schema

import (
	"slices"
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

func TestCatalogueIsWellFormed(t *testing.T) {
	labels := make(map[string]string)
	for _, s := range Newest().Settings() {
		if s.Label == "" || !strings.HasSuffix(s.Help, ".") {
			t.Errorf("%s needs a label, and help that ends in a full stop", s.Key())
		}
		if other, taken := labels[s.Pane.String()+s.Label]; taken {
			t.Errorf("%s has the label of %s", s.Key(), other)
		}
		labels[s.Pane.String()+s.Label] = s.Key()
	}
	for _, s := range Newest().Everything() {
		if found, err := Newest().Lookup(s.Key()); err != nil || found.Field != s.Field {
			t.Errorf("%s cannot be looked up: %v", s.Key(), err)
		}
		if s.ChoiceLabels != nil && len(s.ChoiceLabels) != len(s.Choices) {
			t.Errorf("%s has a different number of choices and labels", s.Key())
		}
		if _, err := jsonedit.ParseValue(s.Strictest); s.Strictest != "" && err != nil {
			t.Errorf("%s: Strictest: %v", s.Key(), err)
		}
		if s.Default != "" && (s.DefaultValue() == nil || s.mismatch(s.DefaultValue()).Kind != 0) {
			t.Errorf("%s: the default %q does not fit", s.Key(), s.Default)
		}
		for _, key := range append([]string{s.LockedBy, s.Needs, s.TurnedOffBy, s.FixedBy}, s.StoppedBy...) {
			if _, err := Newest().Lookup(key); key != "" && err != nil {
				t.Errorf("%s names another setting: %v", s.Key(), err)
			}
		}
		for _, choice := range s.Lax {
			if choice != "" && !slices.Contains(s.Choices, choice) {
				t.Errorf("%s: the lax value %q is not among the choices", s.Key(), choice)
			}
		}
	}
}

func TestOneEntryAddsAnEvent(t *testing.T) {
	added := append(slices.Clone(events), Event{Name: "PreLaunch", Guard: true})
	later := newCatalogue(Catalogue{Events: added}, hookKeys(added))
	file, _ := jsonedit.ParseValue(`{"hooks": {"PreLaunch": [{"hooks": [{"type": "command"}]}]}}`)
	if later.Check(file, User).Value != nil {
		t.Error("a malformed guard does not drop the file")
	}
	if Newest().Check(file, User).Value == nil {
		t.Error("the event has leaked into the newest catalogue")
	}
}

func TestMeantTool(t *testing.T) {
	for typed, want := range map[string]string{
		"Bsah": "Bash", "Shell": "Bash", "read_file": "Read", "GrepTool": "Grep",
		"MultiEdit": "Edit", "TodoWrit": "TodoWrite", "TodoRead": "", "Cat": "",
	} {
		if got := Newest().MeantTool(typed); got != want {
			t.Errorf("%s is taken for %q, want %q", typed, got, want)
		}
	}
}

func TestLookup(t *testing.T) {
	for key, want := range map[string][]string{
		"env.A.B":                              {"env", "A.B"},
		"enabledPlugins.lint@example.com":      {"enabledPlugins", "lint@example.com"},
		"modelSettings.claude-3.5.effortLevel": {"modelSettings", "claude-3.5", "effortLevel"},
		"hooks.Stop":                           {"hooks", "Stop"},
	} {
		if s, err := Newest().Lookup(key); err != nil || !slices.Equal(s.Path, want) {
			t.Errorf("Lookup(%q) = %q, %v", key, s.Path, err)
		}
	}
	for key, nearest := range map[string]string{
		"Model": "model", "default_mode": "permissions.defaultMode", "permission.alow": "permissions.allow",
		"permissions.allow.0": "permissions.allow", "modelSettings.opus.efortLevel": "effortLevel", "env.": "env", "zebra": "",
	} {
		if _, err := Newest().Lookup(key); err == nil || err.(*UnknownKeyError).Nearest != nearest {
			t.Errorf("Lookup(%q) = %v, want a hint of %q", key, err, nearest)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ key, typed, want string }{
		{"verbose", "On", "true"}, {"verbose", "0", "false"}, {"verbose", "maybe", ""},
		{"cleanupPeriodDays", " 30 ", "30"}, {"cleanupPeriodDays", "+07", "7"}, {"cleanupPeriodDays", "NaN", ""},
		{"language", "true", `"true"`}, {"env.PORT", "80", `"80"`}, {"env.X", `{"a"}`, `"{\"a\"}"`},
		{"permissions.defaultMode", "acceptedits", `"acceptEdits"`}, {"dialogExpiry", "5 minutes", `"5m"`},
		{"attribution", "off", "false"}, {"permissions.allow", `["Read"]`, `["Read"]`}, {"permissions.allow", "Read", ""},
		{"modelSettings.opus.autoCompactWindow", "200000", "200000"}, {"modelSettings.opus.autoCompactWindow", "auto", `"auto"`},
	} {
		s, _ := Newest().Lookup(c.key)
		if got, err := s.Parse(c.typed); got.String() != c.want {
			t.Errorf("%s: %q gave %s, %v; want %s", c.key, c.typed, got, err, c.want)
		}
	}
}

// FuzzCheck asks that what survives loading loads again unchanged, and that every issue can be located.
func FuzzCheck(f *testing.F) {
	f.Add(`{"permissions": {"allow": ["Read", 1], "deny": 1}, "env": {"A": [1]}, "attribution": false}`)
	f.Add(`{"hooks": {"PreToolUse": [{"hooks": [{"type": "http"}]}], "Stop": [{}]}, "a": {"hooks": [1]}}`)
	f.Add(`{"additionalMarketplaces": {"a": {"source": {"source": "x"}}}, "sandbox": {"credentials": {"files": [{"mode": "mask"}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := jsonedit.ParseValue(text)
		if err != nil || root.Kind != jsonedit.Object {
			return
		}
		for _, scope := range []Scope{User, Project, Managed, Preferences} {
			result := Newest().Check(root, scope)
			dropped := false
			for _, issue := range result.Issues {
				if dropped = dropped || issue.Effect == FileDropped; issue.Value.Line() == 0 || len(issue.Path) == 0 {
					t.Errorf("%s: %v has no place", scope, issue)
				}
			}
			if dropped != (result.Value == nil) {
				t.Fatalf("%s: the value is %s, with the issues %v", scope, result.Value, result.Issues)
			}
			if !dropped && scope != Managed && !jsonedit.Equal(Newest().Check(result.Value, scope).Value, result.Value) {
				t.Errorf("%s: %s changes when it is loaded again", scope, result.Value)
			}
		}
	})
}

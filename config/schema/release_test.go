package schema

import (
	"slices"
	"testing"

	"ccdial/internal/jsonedit"
)

func parse(t *testing.T, text string) *jsonedit.Value {
	t.Helper()
	v, err := jsonedit.ParseValue(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOnlyAnOlderReleaseIsDerived(t *testing.T) {
	for _, release := range []string{"", "nonsense", Newest().Release, "2.2.0", "10.0.0"} {
		if For(release) != Newest() {
			t.Errorf("%q has a catalogue of its own", release)
		}
	}
	oldest := For("1.0.0") // undoes all of the history, so each of its keys has to exist
	if oldest != For("1.0.0") || !oldest.IsOlder() || oldest.Has(HookArguments) {
		t.Error("1.0.0 is not derived once, as an older release")
	}
	for _, s := range Newest().Everything() {
		if s.Since != "" {
			t.Errorf("deriving has changed %s in the newest catalogue", s.Key())
		}
	}
}

func TestOlderReleasesLoad(t *testing.T) {
	const (
		blockWrites = `{"permissions":{"blockWritesOutsideWorkingDirectories":true}}`
		blockWrong  = `{"permissions":{"blockWritesOutsideWorkingDirectories":1}}`
		brokenHook  = `{"hooks":{"Stop":[{"command":"true"}]}}`
		dropped     = ""
	)
	for _, c := range []struct{ release, file, want string }{
		{"2.1.280", `{"attribution":true}`, dropped},
		{"2.1.281", `{"attribution":true}`, `{"attribution":{}}`},
		{"2.1.198", `{"permissions":{"defaultMode":"manual"}}`, dropped},
		{"2.1.198", `{"spinnerTipsOverride":{}}`, dropped},
		{"2.1.198", brokenHook, dropped},
		{"2.1.287", brokenHook, `{"hooks":{"Stop":[]}}`},
		{"2.1.287", blockWrites, `{"permissions":{}}`},
		{"2.1.287", blockWrong, `{"permissions":{}}`},
		{"2.1.300", blockWrites, `{"permissions":{}}`}, // it may lack the key,
		{"2.1.300", blockWrong, dropped},               // and it may have it
		{"2.1.317", blockWrites, blockWrites},
		{"2.1.328", `{"verbose":true,"hooks":{"PreSkillShellCommand":1}}`, `{"verbose":true}`},
		{"2.1.330", `{"verbose":true,"hooks":{"PreSkillShellCommand":1}}`, dropped},
		{"2.1.126", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a","args":["b"]}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a"}]}]}}`},
	} {
		got := For(c.release).Check(parse(t, c.file), User).Value
		if (got == nil) != (c.want == dropped) || (got != nil && !jsonedit.Equal(got, parse(t, c.want))) {
			t.Errorf("%s reads %s as %s, want %s", c.release, c.file, got, c.want)
		}
	}
}

func TestOlderReleasesTakeNoOtherSpellingInPolicy(t *testing.T) {
	const (
		quotedLock = `{"allowManagedHooksOnly":"true"}`
		quotedOff  = `{"allowManagedMcpServersOnly":"false"}`
		falseBan   = `{"permissions":{"disableBypassPermissionsMode":false,"deny":["Bash"]}}`
	)
	for _, c := range []struct{ release, file, want string }{
		{"2.1.198", quotedLock, `{}`},
		{"2.1.287", quotedLock, `{"allowManagedHooksOnly":true}`},
		{"2.1.198", quotedOff, `{"allowManagedMcpServersOnly":true}`},
		{"2.1.287", quotedOff, `{"allowManagedMcpServersOnly":false}`},
		{"2.1.198", falseBan, `{}`},
		{"2.1.287", falseBan, `{"permissions":{"deny":["Bash"]}}`},
	} {
		got := For(c.release).Check(parse(t, c.file), Managed)
		if !jsonedit.Equal(got.Value, parse(t, c.want)) || len(got.Issues) != 1 {
			t.Errorf("%s reads %s as %s, with the issues %v", c.release, c.file, got.Value, got.Issues)
		}
	}
}

func TestRespell(t *testing.T) {
	for _, c := range []struct{ release, old, new, want string }{
		{"2.1.198", `{}`, `{"attribution":false}`, `{"attribution":{"commit":"","pr":"","sessionUrl":false}}`},
		{"2.1.160", `{}`, `{"attribution":false}`, `{"attribution":{"commit":"","pr":""}}`},
		{"2.1.287", `{}`, `{"attribution":false}`, `{"attribution":false}`},
		{"2.1.198", `{}`, `{"permissions":{"defaultMode":"manual"}}`, `{"permissions":{"defaultMode":"default"}}`},
		{"2.1.198", `{"attribution":false}`, `{"attribution":false,"a":1}`, `{"attribution":false,"a":1}`},
	} {
		got := For(c.release).Root(User).Respell(parse(t, c.old), parse(t, c.new))
		if !jsonedit.Equal(got, parse(t, c.want)) {
			t.Errorf("%s gets %s as %s", c.release, c.new, got)
		}
	}
}

func TestOlderEventsAndAliases(t *testing.T) {
	c := For("2.1.328")
	if c.Event("Interrupt").Known() || !c.Event("PreModelSwitch").Known() {
		t.Error("the events are not those of 2.1.328")
	}
	got := []string{c.ModelID("sonnet"), c.DefaultModel().ID()}
	if want := []string{"claude-sonnet-5-5", "claude-opus-5-5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkDerive(b *testing.B) {
	for b.Loop() {
		derive("2.1.198")
	}
}

func TestAnOlderPolicyLosesAWholeKey(t *testing.T) {
	policy, _ := jsonedit.ParseValue(`{"model": "opus", "allowManagedHooksOnly": 5, "availableModels": 5,
		"permissions": {"defaultMode": 5, "deny": ["Read(a)"]}}`)
	for release, want := range map[string]string{
		"2.1.198": `{"model":"opus","availableModels":[]}`,
		"2.1.287": `{"model":"opus","allowManagedHooksOnly":true,"availableModels":[],` +
			`"permissions":{"defaultMode":"default","deny":["Read(a)"]}}`,
	} {
		if got := For(release).Check(policy, Managed).Value.String(); got != want {
			t.Errorf("%s keeps %s, want %s", release, got, want)
		}
	}
}

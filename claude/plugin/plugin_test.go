package plugin

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/testhome"
)

func TestMain(m *testing.M) { fake.TestMain(m) }

const userSettings = "{\n\t\"permissions\": {\"allow\": [\"Bash(\"]}\n}\n"

func newManager(t *testing.T, files map[string]string) *Manager {
	places := fake.Project(t, files)
	if err := fake.WriteMarketplace(filepath.Join(places.Home, "demo")); err != nil {
		t.Fatal(err)
	}
	environ, _ := fake.Environ(t, testhome.Environ(places.Home)...)
	client := claude.New(environ, places.Dir, func(dir string) claude.Folder { return claude.Folder{Dir: dir} })
	t.Cleanup(client.Close)
	return &Manager{Client: client, Places: places}
}

func apply(t *testing.T, m *Manager, change Change) (Outcome, error) {
	return m.Apply(t.Context(), store.Store{Now: time.Now}, change)
}

func TestRoundTripLeavesTheFileAsItWas(t *testing.T) {
	m := newManager(t, map[string]string{".claude/settings.json": userSettings})
	for i, change := range []Change{
		{Verb: AddMarketplace, Name: "~/demo", Scope: schema.User},
		{Verb: Install, Name: "greeter@demo", Scope: schema.User},
		{Verb: Disable, Name: "greeter@demo", Scope: schema.User},
		{Verb: RemoveMarketplace, Name: "demo"},
	} {
		if outcome, err := apply(t, m, change); err != nil || outcome.ID != i+1 || len(outcome.Changes) != 1 || outcome.Warning != "" {
			t.Fatalf("%v: got %+v, %v", change, outcome, err)
		}
	}
	if got, _ := os.ReadFile(m.Places.UserFile().Path); string(got) != userSettings {
		t.Errorf("got %q", got)
	}
}

func TestOverrideIsPointedOut(t *testing.T) {
	m := newManager(t, map[string]string{"project/.claude/settings.json": `{"enabledPlugins":{"a.b@m":true}}`})
	outcome, err := apply(t, m, Change{Verb: Disable, Name: "a.b@m", Scope: schema.User})
	if want := "Saved in User, but Project keeps a.b@m on"; err != nil || outcome.Warning != want {
		t.Errorf("got %q, %v", outcome.Warning, err)
	}
}

func TestClaudeIsNotSentThroughALink(t *testing.T) {
	m := newManager(t, map[string]string{"elsewhere": "{}", "project/.claude/README": ""})
	if err := os.Symlink("../../elsewhere", filepath.Join(m.Places.Dir, ".claude", "settings.json")); err != nil {
		t.Skip(err)
	}
	if _, err := apply(t, m, Change{Verb: AddMarketplace, Name: "~/demo", Scope: schema.Project}); !store.IsSymlink(err) {
		t.Errorf("got %v", err)
	}
	if got, _ := os.ReadFile(filepath.Join(m.Places.Home, "elsewhere")); string(got) != "{}" {
		t.Errorf("the target holds %s", got)
	}
}

func TestCommandNeedsConsent(t *testing.T) {
	m := newManager(t, map[string]string{"tools/.claude-plugin/marketplace.json": `{"name":"tools","plugins":[{"name":"built","source":{"command":"make"}}]}`})
	apply(t, m, Change{Verb: AddMarketplace, Name: "~/tools", Scope: schema.User})
	change := Change{Verb: Install, Name: "built@tools", Scope: schema.Local}
	_, err := apply(t, m, change)
	consent, ok := errors.AsType[*ConsentError](err)
	if !ok || consent.Command != "make" {
		t.Fatalf("got %v", err)
	}
	change.Accept = consent.Digest
	if outcome, err := apply(t, m, change); err != nil || !strings.Contains(outcome.Headline(), "installed") {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

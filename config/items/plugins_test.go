package items_test

import (
	"fmt"
	"slices"
	"testing"

	"ccdial/config/items"
)

func TestRecordedPlugins(t *testing.T) {
	for _, r := range recordings(t, "plugins.jsonl") {
		var got []string
		for _, item := range items.Read(r.load(t), items.Options{}).Items {
			if item.State != items.NotLoaded && item.State != items.Shadowed {
				got = append(got, fmt.Sprint(item.Kind.Group(), " ", item.Name, " ", item.State))
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, r.Want) {
			t.Errorf("%s: got %q, want %q", r.Name, got, r.Want)
		}
	}
}

func TestALostDependencyStopsAllThatNeedIt(t *testing.T) {
	files := map[string]string{}
	for name, needs := range map[string]string{"a": "b", "b": "gone", "c": "d", "d": "c"} {
		manifest := fmt.Sprintf(`{"name": %q, "dependencies": [%q]}`, name, needs)
		files["home/.claude/skills/"+name+"/.claude-plugin/plugin.json"] = manifest
	}
	var got []string
	for _, p := range items.ReadPlugins(recording{Files: files}.load(t)).All {
		got = append(got, p.Fault.Subject)
	}
	if want := []string{"b@skills-dir", "gone@skills-dir", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVariablesAreFilledIn(t *testing.T) {
	c := recording{Files: map[string]string{
		"home/.claude/settings.json": `{"env": {"SET": "1", "EMPTY": ""}}`,
		"home/.claude.json": `{"mcpServers": {"a": {"command": "a${SET}${SET}",
			"args": ["${EMPTY:-x}", "${GONE:-x}", "${GONE}", "$SET", "${SET"]}}}`,
	}}.load(t)
	server := items.ReadServers(c).All[0]
	got := server.Expanded().CommandLine()
	if want := []string{"a11", "", "x", "${GONE}", "$SET", "${SET"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []items.UnsetVariable{{Name: "GONE", Line: 2}}; !slices.Equal(server.Unset, want) {
		t.Errorf("unset: got %v", server.Unset)
	}
}

func TestAnInstalledPluginKeepsTheServersThatWereRecorded(t *testing.T) {
	for recorded, want := range map[string][]string{
		``: {"new"},
		`, "entryDeclarations": {"strict": true}`:                          nil,
		`, "entryDeclarations": {"mcpServers": {"s": {"command": "old"}}}`: {"old"},
	} {
		c := recording{Files: map[string]string{
			"home/.claude/settings.json": `{"enabledPlugins": {"a@m": true}}`,
			"home/.claude/plugins/known_marketplaces.json": `{"m": {"installLocation": "/home/user/m",
				"source": {"source": "github", "repo": "a/m"}}}`,
			"home/.claude/plugins/installed_plugins.json": `{"version": 2, "plugins": {"a@m": [
				{"scope": "user", "installPath": "/home/user/a"` + recorded + `}]}}`,
			"home/m/.claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "o"}, "plugins": [
				{"name": "a", "source": "./a", "mcpServers": {"s": {"command": "new"}}}]}`,
			"home/a/README.md": "",
		}}.load(t)
		var got []string
		for _, server := range items.ReadServers(c).All {
			got = append(got, server.CommandLine()...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q: got %q, want %q", recorded, got, want)
		}
	}
}

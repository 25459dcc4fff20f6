//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

func measureContext(b *bench) {
	w := b.withItems(20, 200)
	ours := w.ccdial("`ccdial context`", "context").expecting("200 loaded")
	theirs := w.rival("`claude -p /context`", b.peer("claude"), "-p", "/context").expecting("skill199")
	theirs.env = []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	b.compare("20 plugins, 200 skills, 20 agents and 11 instruction files", 15, ours, w.floor(), theirs)

	usual := w.ccdial("200 skills", "context")
	large := b.withItems(200, 2000).ccdial("2,000 skills", "context").expecting("2,000 loaded")
	b.compare("`context` with more plugins and skills", 7, usual, large)
}

// withItems returns a world whose plugins have an agent each, and half of its skills.
func (b *bench) withItems(plugins, skills int) *world {
	w := b.newWorld()
	prose := strings.Repeat("Run the tests, then read what `make check` prints before going on.\n", 60)
	markdown := func(name string) string {
		const description = "Does one job from start to end. Use when the user asks for that job by name."
		return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s", name, description, prose)
	}
	w.write("project/CLAUDE.md", prose)
	for i := range 10 {
		w.write(fmt.Sprintf("project/.claude/rules/rule%d.md", i), prose)
	}

	const market = "home/.claude/plugins/marketplaces/market"
	folder := func(plugin int) string {
		return fmt.Sprintf("home/.claude/plugins/cache/market/plugin%d/1.0.0", plugin)
	}
	var listed, installed, enabled []string
	for i := range plugins {
		manifest := w.write(folder(i)+"/.claude-plugin/plugin.json", fmt.Sprintf(`{"name": "plugin%d"}`, i))
		w.write(folder(i)+"/agents/helper.md", markdown("helper"))
		listed = append(listed, fmt.Sprintf(`{"name": "plugin%d", "source": "./plugin%[1]d"}`, i))
		enabled = append(enabled, fmt.Sprintf(`"plugin%d@market": true`, i))
		installed = append(installed, fmt.Sprintf(
			`"plugin%d@market": [{"scope": "user", "version": "1.0.0", "installPath": %q}]`,
			i, filepath.Dir(filepath.Dir(manifest))))
	}
	for i := range skills {
		owner := "home/.claude"
		if i%2 == 1 {
			owner = folder(i / 2 % plugins)
		}
		name := fmt.Sprintf("skill%d", i)
		w.write(owner+"/skills/"+name+"/SKILL.md", markdown(name))
	}
	listing := w.write(market+"/.claude-plugin/marketplace.json",
		`{"name": "market", "owner": {"name": "Bench"}, "plugins": [`+strings.Join(listed, ",")+`]}`)
	w.write("home/.claude/plugins/known_marketplaces.json", fmt.Sprintf(
		`{"market": {"source": {"source": "github", "repo": "bench/market"}, "installLocation": %q,
		"lastUpdated": "2026-01-01T00:00:00Z"}}`, filepath.Dir(filepath.Dir(listing))))
	w.write("home/.claude/plugins/installed_plugins.json",
		`{"version": 2, "plugins": {`+strings.Join(installed, ",")+`}}`)
	w.write("home/.claude/settings.json", `{"enabledPlugins": {`+strings.Join(enabled, ",")+`}}`)
	return w
}

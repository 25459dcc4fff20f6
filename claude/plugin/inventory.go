// Package plugin lists and changes Claude Code's plugins and marketplaces.
//
// Fetching and removing are left to claude's own commands. Those rewrite a
// settings file whole, in their own layout and without the entries that they
// ignore, so the user's text is put back and only the real change is saved.
package plugin

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

const maxManifest = 1 << 20

// An Inventory is what is installed for this project, and what could be.
type Inventory struct {
	Installed    []Installed   `json:"installed"`
	Available    []Available   `json:"available"`
	Marketplaces []Marketplace `json:"marketplaces"`
}

// Installed is one installation. A plugin may have one in each scope.
type Installed struct {
	ID          string   `json:"id"` // name@marketplace
	Enabled     bool     `json:"enabled"`
	Scope       string   `json:"scope"`
	Version     string   `json:"version"`
	Description string   `json:"description"`
	Author      string   `json:"author,omitempty"`
	Path        string   `json:"installPath"`
	Project     string   `json:"projectPath,omitempty"`
	Notes       []string `json:"notes,omitempty"`
	Errors      []string `json:"errors,omitempty"`

	// Only a built-in plugin has these.
	DisplayName string `json:"displayName,omitempty"`
	Summary     string `json:"summary,omitempty"`
}

// BuiltIn reports whether the plugin is part of Claude Code. It can only be turned on and off.
func (p Installed) BuiltIn() bool { return isBuiltIn(p.ID) }

func isBuiltIn(id string) bool { return strings.HasSuffix(id, "@builtin") }

// Available is a plugin that a marketplace offers.
type Available struct {
	ID          string `json:"id"`
	Marketplace string `json:"marketplace"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description"`
	Source      string `json:"source"`
}

// A Marketplace is a catalogue of plugins.
type Marketplace struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`   // github, git, url, directory…
	Source  string `json:"source"` // masked
	Plugins int    `json:"plugins"`
}

// List asks claude for the inventory. It starts no session.
func (m *Manager) List(ctx context.Context) (Inventory, error) {
	var plugins struct {
		Installed []Installed       `json:"installed"`
		Available []*jsonedit.Value `json:"available"`
	}
	listed := make(chan error, 1)
	go func() {
		listed <- m.Client.Run(
			ctx, claude.Quick, []string{"plugin", "list", "--json", "--available"}, &plugins,
		)
	}()
	markets, err := m.Marketplaces(ctx)
	if err := cmp.Or(<-listed, err); err != nil {
		return Inventory{}, err
	}
	if plugins.Installed == nil {
		return Inventory{}, claude.UnknownShape("plugin list")
	}

	inventory := Inventory{[]Installed{}, []Available{}, markets}
	seen := map[string]bool{}
	counts := map[string]int{}
	count := func(id string) (first bool) {
		first = !seen[id]
		if first {
			seen[id] = true
			counts[marketplaceOf(id)]++
		}
		return first
	}
	for _, plugin := range plugins.Installed {
		if plugin.Project == "" || m.isThisProject(plugin.Project) {
			plugin.complete()
			inventory.Installed = append(inventory.Installed, plugin)
			count(plugin.ID)
		}
	}
	for _, entry := range plugins.Available {
		if id := entry.Get("pluginId").Str(); count(id) {
			inventory.Available = append(inventory.Available, Available{id, marketplaceOf(id),
				entry.Get("version").Str(), entry.Get("description").Str(), describeSource(entry.Get("source"))})
		}
	}
	for i := range markets {
		markets[i].Plugins = counts[markets[i].Name]
	}
	slices.SortStableFunc(inventory.Installed, ownFirst)
	slices.SortStableFunc(inventory.Available, func(a, b Available) int {
		return strings.Compare(a.ID, b.ID)
	})
	return inventory, nil
}

// ownFirst orders the user's plugins before Claude Code's, and each group by id.
func ownFirst(a, b Installed) int {
	switch {
	case a.BuiltIn() == b.BuiltIn():
		return strings.Compare(a.ID, b.ID)
	case a.BuiltIn():
		return 1
	}
	return -1
}

// Marketplaces lists them without a count of their plugins. It reads Claude
// Code's own record where that is in its usual place, which saves a process.
func (m *Manager) Marketplaces(ctx context.Context) ([]Marketplace, error) {
	markets := []Marketplace{}
	add := func(name string, source *jsonedit.Value) {
		markets = append(
			markets,
			Marketplace{Name: name, Kind: source.Get("source").Str(), Source: describeSource(source)},
		)
	}
	moved := slices.ContainsFunc(m.Places.Env, func(entry string) bool {
		return strings.HasPrefix(entry, "CLAUDE_CODE_PLUGIN_")
	})
	if known := readJSON(m.Places.ClaudeDir, "plugins", "known_marketplaces.json"); known != nil && !moved {
		for _, market := range known.Fields() {
			add(market.Name, market.Value.Get("source"))
		}
		return markets, nil
	}
	var listed []*jsonedit.Value
	err := m.Client.Run(ctx, claude.Quick, []string{"plugin", "marketplace", "list", "--json"}, &listed)
	for _, market := range listed {
		add(market.Get("name").Str(), market)
	}
	return markets, err
}

func marketplaceOf(id string) string { return id[strings.LastIndexByte(id, '@')+1:] }

// describeSource says where something comes from, whichever field holds that.
func describeSource(source *jsonedit.Value) string {
	if command := source.Get("command"); command != nil {
		return "the output of " + command.Str()
	}
	return cmp.Or(
		source.Get("repo"), source.Get("url"), source.Get("package"), source.Get("path"), source,
	).Str()
}

// complete adds what the list leaves out, and masks what may quote a source. A plugin need not have a manifest.
func (p *Installed) complete() {
	var manifest *jsonedit.Value
	if p.Path != "" { // or the project's own manifest would be read
		manifest = readJSON(p.Path, ".claude-plugin", "plugin.json")
	}
	p.Description = cmp.Or(manifest.Get("description").Str(), p.Summary)
	p.Author = manifest.Get("author", "name").Str()
	if p.BuiltIn() && p.Version == "unknown" {
		p.Version = ""
	}
}

// readJSON returns nil for a file that is missing or damaged.
func readJSON(path ...string) *jsonedit.Value {
	data, _ := safefile.Read(filepath.Join(path...), maxManifest)
	doc, err := jsonedit.Parse("", data)
	if err != nil {
		return nil
	}
	return doc.Root
}

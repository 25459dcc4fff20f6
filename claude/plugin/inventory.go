// Package plugin lists and changes Claude Code's plugins and marketplaces.
//
// Lists come from the files. Fetching and removing are left to claude's own commands. Those
// rewrite a settings file whole, in their own layout and without the entries that they ignore,
// so the user's text is put back and only the real change is saved.
package plugin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
)

// An Inventory is what is installed for this project, and what could be.
type Inventory struct {
	Installed    []Installed   `json:"installed"`
	Available    []Available   `json:"available"`
	Marketplaces []Marketplace `json:"marketplaces"`

	// Problems are files that cannot be read, and plugins that are enabled and not there.
	Problems []string `json:"problems,omitempty"`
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

	// Folder is where it is read, which for a marketplace in a folder is not Path.
	Folder string `json:"-"`
}

// BuiltIn reports whether the plugin is part of Claude Code.
func (p Installed) BuiltIn() bool { return items.MarketplaceOf(p.ID) == items.BuiltIn }

// CheckFetched says why a plugin cannot be installed, updated or uninstalled, if it cannot.
func CheckFetched(id string) error {
	switch items.MarketplaceOf(id) {
	case items.BuiltIn:
		return fmt.Errorf("%s is part of Claude Code, and can only be enabled or disabled", id)
	case items.InSkillsFolder:
		return fmt.Errorf("%s is a folder in skills/, and can only be enabled or disabled", id)
	}
	return nil
}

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
	Kind    string `json:"kind"` // github, git, url, directory…
	Source  string `json:"source"`
	Plugins int    `json:"plugins"`
}

// List reads the inventory, and starts nothing. The user's own plugins come first.
func List(c *config.Config) Inventory {
	found := items.ReadPlugins(c)
	inventory := Inventory{Installed: []Installed{}, Available: []Available{}, Marketplaces: []Marketplace{}}
	for _, problem := range found.Problems {
		inventory.Problems = append(inventory.Problems, c.Shorten(problem))
	}

	listed := map[string]bool{}
	for _, p := range found.All {
		if p.Installations == nil && p.Dir == "" {
			inventory.Problems = append(inventory.Problems, p.ID+": "+Explain(c, p.Fault))
			continue
		}
		listed[p.ID] = true
		inventory.Installed = append(inventory.Installed, installations(c, p)...)
	}
	slices.SortStableFunc(inventory.Installed, func(a, b Installed) int {
		return strings.Compare(a.ID, b.ID)
	})
	for _, p := range c.Catalogue.BuiltInPlugins() {
		inventory.Installed = append(inventory.Installed, Installed{
			ID:          p.ID,
			Enabled:     !c.Merged().Get(items.EnabledPluginsKey, p.ID).False(),
			Scope:       string(items.User),
			Description: p.Summary,
			DisplayName: p.Label,
			Summary:     p.Summary,
		})
	}

	for _, market := range found.Marketplaces {
		inventory.addMarketplace(c, market, listed)
	}
	slices.SortStableFunc(inventory.Available, func(a, b Available) int {
		return strings.Compare(a.ID, b.ID)
	})
	return inventory
}

func installations(c *config.Config, p *items.PluginInfo) (all []Installed) {
	records := p.Installations
	if records == nil {
		records = []items.Installation{{Scope: p.Scope, Path: p.Dir}}
	}
	for _, record := range records {
		entry := Installed{
			ID:          p.ID,
			Enabled:     p.Enabled,
			Scope:       string(record.Scope),
			Version:     cmp.Or(record.Version, p.Field("version").Str()),
			Description: p.Field("description").Str(),
			Author:      p.Field("author", "name").Str(),
			Path:        record.Path,
			Project:     record.Project,
			Folder:      p.Dir,
		}
		if p.Enabled && !p.Loads() {
			entry.Errors = []string{"Not loaded: " + Explain(c, p.Fault)}
		}
		if note := overrideNote(c, entry); note != "" {
			entry.Notes = []string{note}
		}
		all = append(all, entry)
	}
	return all
}

// overrideNote names the higher scope that undoes the choice in an installation's own.
func overrideNote(c *config.Config, p Installed) string {
	var own *config.File
	note := ""
	for _, file := range c.Files {
		choice := file.Value.Get(items.EnabledPluginsKey, p.ID)
		switch {
		case choice == nil:
		case file.Scope == p.Layer() && choice.True() != p.Enabled:
			own = file
		case own != nil && p.Enabled:
			note = fmt.Sprintf("It is off in %s, but %s turns it on", own.Scope.Title(), file.Scope.Title())
		case own != nil:
			note = fmt.Sprintf("It is on in %s, but %s turns it off", own.Scope.Title(), file.Scope.Title())
		}
	}
	return note
}

// addMarketplace adds a marketplace, and those of its plugins that are not listed yet.
func (inventory *Inventory) addMarketplace(
	c *config.Config, market *items.Marketplace, listed map[string]bool,
) {
	inventory.Marketplaces = append(inventory.Marketplaces, Marketplace{
		Name:    market.Name,
		Kind:    market.Kind(),
		Source:  items.DescribeSource(market.Source),
		Plugins: len(market.Entries()),
	})
	problem := ""
	switch listing := market.Listing(); {
	case market.ForbiddenBy != "":
		problem = market.ForbiddenBy + " rules it out"
	case listing == nil:
		problem = "its list is gone; `ccdial plugins marketplace update` fetches it again"
	case listing.Err != nil:
		problem = c.Shorten(listing.Err)
	}
	if problem != "" {
		inventory.Problems = append(inventory.Problems, "marketplace "+market.Name+": "+problem)
		return
	}
	for _, entry := range market.Entries() {
		name := entry.Get("name").Str()
		id := name + "@" + market.Name
		if name == "" || listed[id] {
			continue
		}
		listed[id] = true
		inventory.Available = append(inventory.Available, Available{
			ID:          id,
			Marketplace: market.Name,
			Version:     entry.Get("version").Str(),
			Description: entry.Get("description").Str(),
			Source:      items.DescribeSource(entry.Get("source")),
		})
	}
}

// Explain words what is wrong with a plugin, with the place to change.
func Explain(c *config.Config, cause items.Cause) string {
	words := cause.Words(c.Short)
	if cause.Other == "" {
		return words
	}
	return fmt.Sprintf("%s (%s:%d)", words, c.Short(cause.Other), max(cause.Line, 1))
}

package report

import (
	"encoding/json"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Plugins lists what is installed for a project, what could be, and the marketplaces.
type Plugins struct {
	plugin.Inventory

	// Width is that of the terminal, or 0.
	Width int `json:"-"`

	// ShowBuiltIn gives each of Claude Code's own plugins a row. JSON always has them.
	ShowBuiltIn bool `json:"-"`

	places config.Places
}

// NewPlugins describes an inventory.
func NewPlugins(inventory plugin.Inventory, places config.Places) Plugins {
	return Plugins{Inventory: inventory, places: places}
}

// Lines gives a table for each of the three lists.
func (p Plugins) Lines() []rich.Line {
	var installed, available []rich.Line
	folded := 0
	for _, entry := range p.Installed {
		if p.Folds(entry) {
			folded++
			continue
		}
		state := rich.Muted("off")
		if len(entry.Errors) > 0 {
			state = rich.Bad("error")
		} else if entry.Enabled {
			state = rich.Good("on")
		}
		installed = append(installed, rich.Row(
			rich.Plain("  "+entry.ID),
			state,
			rich.Plain(entry.Scope),
			rich.Plain(entry.Version),
			p.summary(entry.Description),
		))
	}
	for _, entry := range p.Available {
		available = append(available, rich.Row(rich.Plain("  "+entry.ID), p.summary(entry.Description)))
	}
	return slices.Concat(
		pluginSection("Installed", append(installed, foldedLine("  ", folded)...)),
		pluginSection("Available", available),
		Marketplaces{p}.Lines(),
	)
}

// Folds reports whether a plugin gets no row: it is Claude Code's own, and as it comes.
func (p Plugins) Folds(entry plugin.Installed) bool {
	return entry.BuiltIn() && entry.Enabled && !p.ShowBuiltIn
}

func foldedLine(indent string, count int) []rich.Line {
	if count == 0 {
		return nil
	}
	return []rich.Line{{rich.Muted(indent + "+ " + human.Number(count) + " built in (--all lists them)")}}
}

// Cautions gives what is wrong with each plugin, once for all its scopes.
func (p Plugins) Cautions() []string {
	cautions := slices.Clone(p.Problems)
	sameID := func(a, b plugin.Installed) bool { return a.ID == b.ID }
	for _, entry := range slices.CompactFunc(slices.Clone(p.Installed), sameID) {
		for _, remark := range slices.Concat(entry.Errors, entry.Notes) {
			cautions = append(cautions, entry.ID+": "+remark)
		}
	}
	return cautions
}

// summary returns the first line of a description, for the last column of a table.
func (p Plugins) summary(description string) rich.Span {
	line, _, _ := strings.Cut(description, "\n")
	return rich.Muted(line).Max(p.Width / 2)
}

func pluginSection(title string, rows []rich.Line) []rich.Line {
	if len(rows) == 0 {
		rows = []rich.Line{{rich.Muted("  none")}}
	}
	return append([]rich.Line{{rich.Strong(title)}}, rows...)
}

// InstalledDetails describes an installed plugin, what is wrong with it first.
func (p Plugins) InstalledDetails(entry plugin.Installed) (lines []rich.Line) {
	for _, message := range entry.Errors {
		lines = append(lines, rich.Failure(message))
	}
	for _, message := range entry.Notes {
		lines = append(lines, rich.Warning(message))
	}
	return append(lines, rich.Facts(
		rich.NewFact("Name", rich.Plain(entry.DisplayName)),
		rich.NewFact("About", rich.Plain(entry.Description)),
		rich.NewFact("Version", rich.Plain(entry.Version)),
		rich.NewFact("Author", rich.Plain(entry.Author)),
		rich.NewFact("Folder", rich.Plain(p.places.Tilde(entry.Folder))),
	)...)
}

// AvailableDetails describes a plugin that is on offer.
func (p Plugins) AvailableDetails(entry plugin.Available) []rich.Line {
	return rich.Facts(
		rich.NewFact("About", rich.Plain(entry.Description)),
		rich.NewFact("Version", rich.Plain(entry.Version)),
		rich.NewFact("Source", rich.Plain(entry.Source)),
	)
}

// MarketplaceDetails describes a marketplace, and names the plugins installed from it.
func (p Plugins) MarketplaceDetails(m plugin.Marketplace) []rich.Line {
	var names []string
	for _, entry := range p.Installed {
		if name, ok := strings.CutSuffix(entry.ID, "@"+m.Name); ok {
			names = append(names, name)
		}
	}
	return rich.Facts(
		rich.NewFact("Source", rich.Plain(p.places.Tilde(m.Source))),
		rich.NewFact("Kind", rich.Plain(m.Kind)),
		rich.NewFact("In use", rich.Plain(strings.Join(names, ", "))),
	)
}

// Marketplaces is that part of [Plugins] alone. Its JSON is a list.
type Marketplaces struct{ plugins Plugins }

// NewMarketplaces takes the marketplaces of an inventory.
func NewMarketplaces(plugins Plugins) Marketplaces { return Marketplaces{plugins} }

// MarshalJSON gives the list.
func (m Marketplaces) MarshalJSON() ([]byte, error) { return json.Marshal(m.plugins.Marketplaces) }

// Lines gives each marketplace a row.
func (m Marketplaces) Lines() []rich.Line {
	var rows []rich.Line
	for _, entry := range m.plugins.Marketplaces {
		count := human.Count(entry.Plugins, "plugin")
		source := m.plugins.places.Tilde(entry.Source)
		rows = append(rows, rich.Row(rich.Plain("  "+entry.Name), rich.Plain(count), rich.Muted(source)))
	}
	return pluginSection("Marketplaces", rows)
}

// LoadedPlugins are those that a session has loaded.
type LoadedPlugins struct {
	Plugins []LoadedPlugin `json:"plugins"`
	Errors  int            `json:"errors"` // parts that did not load

	ShowBuiltIn bool `json:"-"`
}

// A LoadedPlugin is one of them, with the commands and subagents that it adds.
type LoadedPlugin struct {
	claude.LoadedPlugin
	Adds []string `json:"adds"`
}

// NewLoadedPlugins describes a reload: all of it, or only the local folders on trial.
func NewLoadedPlugins(reload claude.Reload, onlyTrials bool) LoadedPlugins {
	result := LoadedPlugins{Plugins: []LoadedPlugin{}, Errors: reload.Errors}
	for _, p := range reload.Plugins {
		if p.Attached() || !onlyTrials {
			result.Plugins = append(result.Plugins, LoadedPlugin{p, List(reload.Additions(p))})
		}
	}
	return result
}

// Lines gives each plugin a row, and then the command that uses each one on trial.
func (l LoadedPlugins) Lines() []rich.Line {
	var rows, commands []rich.Line
	folded := 0
	for _, p := range l.Plugins {
		if items.MarketplaceOf(p.Source) == items.BuiltIn && !l.ShowBuiltIn {
			folded++
			continue
		}
		rows = append(
			rows,
			rich.Row(rich.Plain(p.Source), rich.Plain(p.Version), rich.Muted(strings.Join(p.Adds, ", "))),
		)
		if p.Attached() {
			commands = append(
				commands,
				rich.Unwrapped(rich.Muted("To use it:  "), rich.Accent(plugin.TrialCommand(p.Path))),
			)
		}
	}
	return slices.Concat(rows, foldedLine("", folded), commands)
}

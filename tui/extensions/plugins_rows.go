package extensions

import (
	"ccdial/claude/plugin"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

func (t *PluginsTab) described() report.Plugins {
	described := report.NewPlugins(t.listing.Value, t.ws.Config.Places)
	described.ShowBuiltIn = t.showBuiltIn
	return described
}

func (t *PluginsTab) installedRows() (rows []row) {
	for _, p := range t.listing.Value.Installed {
		if t.described().Folds(p) {
			continue
		}
		state := rich.Muted("○ Off")
		if len(p.Errors) > 0 {
			state = rich.Bad("✗ Error")
		} else if p.Enabled {
			state = rich.Good("● On")
		}
		rows = append(rows, row{
			name:     p.ID,
			state:    state,
			scope:    rich.Capitalize(p.Scope),
			summary:  p.Description,
			hasFiles: !p.BuiltIn(),
			actions:  func() []widget.Action { return t.installedActions(p) },
			details:  func() []rich.Line { return t.described().InstalledDetails(p) },
		})
	}
	return rows
}

func (t *PluginsTab) installedActions(p plugin.Installed) []widget.Action {
	scope := p.Layer()
	update := widget.Action{
		Key:   "f",
		Label: "fetch update",
		Do:    func() { t.askUpdate(plugin.Change{Verb: plugin.Update, Name: p.ID, Scope: scope}) },
	}
	if scope == schema.Managed { // the organisation's to turn off or remove
		return []widget.Action{update}
	}
	toggle := plugin.Change{Verb: plugin.Enable, Name: p.ID}
	if p.Enabled {
		toggle.Verb = plugin.Disable
	}
	toggle.Scope = toggle.DecidingScope(t.ws.Config, scope)
	label := verbWords(toggle.Verb)
	if toggle.Scope != scope {
		label += " in " + toggle.Scope.Title()
	}
	toggles := []widget.Action{
		{Key: "space", Label: label, Do: t.applier(toggle)},
		{
			Key:   "s",
			Label: "on or off by scope",
			Quiet: true,
			Do:    func() { t.pickScope(p.ID, plugin.Enable, plugin.Disable) },
		},
	}
	if plugin.CheckFetched(p.ID) != nil {
		return toggles
	}
	return append(toggles, []widget.Action{
		update,
		{Key: "i", Label: "add to a scope", Quiet: true, Do: func() { t.pickScope(p.ID, plugin.Install) }},
		{Key: "delete", Label: "uninstall", Quiet: true, Do: func() {
			t.confirm(plugin.Change{Verb: plugin.Uninstall, Name: p.ID, Scope: scope}, "Uninstall",
				"It leaves the "+scope.Title()+" scope. "+
					"If no other scope has it, Claude Code also deletes its options and data.")
		}},
	}...)
}

func (t *PluginsTab) availableRows() (rows []row) {
	for _, p := range t.listing.Value.Available {
		install := widget.Key("enter i", "install", func() { t.pickScope(p.ID, plugin.Install) })
		rows = append(rows, row{name: p.ID, summary: p.Description, open: install, hasFiles: true,
			details: func() []rich.Line { return t.described().AvailableDetails(p) },
		})
	}
	return rows
}

func (t *PluginsTab) marketplaceRows() (rows []row) {
	for _, m := range t.listing.Value.Marketplaces {
		source := t.ws.Config.Tilde(m.Source)
		rows = append(rows, row{
			name:    m.Name,
			state:   rich.Muted(human.Count(m.Plugins, "plugin")),
			summary: source,
			actions: func() []widget.Action {
				return []widget.Action{
					{
						Key:   "f",
						Label: "fetch update",
						Do:    t.applier(plugin.Change{Verb: plugin.UpdateMarketplace, Name: m.Name}),
					},
					{Key: "delete", Label: "remove", Quiet: true, Do: func() {
						t.confirm(plugin.Change{Verb: plugin.RemoveMarketplace, Name: m.Name}, "Remove",
							"Claude Code also uninstalls every plugin that came from it, with their options and data.")
					}},
				}
			},
			details: func() []rich.Line { return t.described().MarketplaceDetails(m) },
		})
	}
	return rows
}

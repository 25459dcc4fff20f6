package report

import (
	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/rich"
)

// A PluginUpdate tells what an update makes a plugin run and grant that its installed copy does not.
type PluginUpdate struct {
	// Before is as much as can be told without fetching.
	Before []rich.Line

	id      string
	scope   items.Scope
	seen    map[string]bool
	isKnown bool // the new files were on this machine
}

// NewPluginUpdate compares the installed copy with what is on offer. It runs nothing.
func NewPluginUpdate(c *config.Config, change plugin.Change) *PluginUpdate {
	u := &PluginUpdate{id: change.Name, scope: items.Scope(change.Scope.String()), seen: map[string]bool{}}
	plugins := items.ReadPlugins(c)
	if installed := plugins.Recorded(u.id, u.scope); installed.Dir != "" {
		installed.Entry = nil // the marketplace may have changed it since
		NewPluginContents(c, installed).unseenRuns(u.seen)
	}
	offered := plugins.Offered(u.id)
	u.isKnown = offered != nil && offered.Dir != ""
	if !u.isKnown {
		const note = "What the new version runs is not known until it is fetched. That is listed afterwards."
		u.Before = []rich.Line{rich.Warning(note)}
		return u
	}
	note := "If the update fetches more than this, that is listed afterwards."
	if inUse, err := plugin.Find(c, u.id); err == nil && inUse.Dir == offered.Dir {
		note = "Claude Code reads it from " + c.Tilde(offered.Dir) + ", so changes there count without an update."
	}
	runs := NewPluginContents(c, offered).unseenRuns(u.seen)
	u.Before = append(pluginSection("Runs, new or changed", runs), rich.Line{rich.Muted(note)})
	return u
}

// After lists what the update has brought beyond Before. It is nil if Before told all.
func (u *PluginUpdate) After(c *config.Config) []rich.Line {
	updated := items.ReadPlugins(c).Recorded(u.id, u.scope)
	if updated.Dir == "" {
		return []rich.Line{rich.Warning("Its new files were not found, so what they run is not known.")}
	}
	runs := NewPluginContents(c, updated).unseenRuns(u.seen)
	if runs == nil && u.isKnown {
		return nil
	}
	return pluginSection("Runs from the next session, new or changed", runs)
}

// A MarketplaceUpdate tells what fetching a marketplace again makes the installed plugins run.
// An entry can declare hooks and servers, which earlier releases take from the newest listing.
type MarketplaceUpdate struct {
	seen map[string]map[string]bool // by plugin
}

// NewMarketplaceUpdate notes what the plugins run before the update.
func NewMarketplaceUpdate(c *config.Config) MarketplaceUpdate {
	u := MarketplaceUpdate{seen: map[string]map[string]bool{}}
	u.After(c)
	return u
}

// After lists what is new or changed in each plugin, or returns nil.
func (u MarketplaceUpdate) After(c *config.Config) (lines []rich.Line) {
	for _, info := range items.ReadPlugins(c).All {
		if !info.Loads() {
			continue
		}
		if u.seen[info.ID] == nil {
			u.seen[info.ID] = map[string]bool{}
		}
		if runs := NewPluginContents(c, info).unseenRuns(u.seen[info.ID]); runs != nil {
			lines = append(lines, pluginSection(info.ID+" runs from the next session, new or changed", runs)...)
		}
	}
	return lines
}

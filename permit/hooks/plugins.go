package hooks

import (
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
)

// A Plugin is what a hook needs to know of the plugin that brings it.
type Plugin struct {
	ID      string // name@marketplace
	Root    string
	DataDir string
}

// ofPlugins returns the hooks of the plugins that load.
func ofPlugins(c *config.Config, plugins *items.Plugins) []*Hook {
	var all []*Hook
	for _, info := range plugins.All {
		if !info.Loads() {
			continue
		}
		from := Hook{Scope: enablingScope(c, info), Plugin: &Plugin{ID: info.ID, Root: info.Dir}}
		from.Plugin.DataDir = info.Placeholder(c, "CLAUDE_PLUGIN_DATA")
		switch setting := info.WhyNoHooks(c); setting {
		case "":
		case disableAll:
			scope := c.Resolve(c.Catalogue.Known(disableAll)).Sources()
			from.Idle = notInForce(config.Reason{Kind: config.HooksDisabled, Scope: scope})
		case c.HooksStopped().Name:
			from.Idle = notInForce(c.HooksStopped())
		default:
			from.Idle = notInForce(config.Reason{Kind: config.Locked, Name: setting})
		}
		declared, _ := info.Hooks(c.Catalogue) // the doctor reports the flaws
		for _, one := range declared {
			h := from
			h.Event = c.Catalogue.Event(one.Event)
			h.Matcher = one.Group.Get("matcher").Str()
			h.setHandler(c.Catalogue, one.Handler)
			h.File = one.Handler.Doc.Name
			if h.Runs() {
				h.Idle.Kind = h.fault(true)
			}
			all = append(all, &h)
		}
	}
	return all
}

// enablingScope says whose choice a plugin is. One that lies in the project is the project's,
// whoever enables it.
func enablingScope(c *config.Config, plugin *items.PluginInfo) schema.Scope {
	if plugin.Scope == items.Project {
		return schema.Project
	}
	scope := schema.User
	for _, file := range c.Distinct() {
		if !file.Value.Get(items.EnabledPluginsKey, plugin.ID).True() {
			continue
		}
		if file.Scope&schema.Repository == 0 {
			return file.Scope
		}
		scope = file.Scope
	}
	return scope
}

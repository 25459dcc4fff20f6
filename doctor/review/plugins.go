package review

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// minPluginBytes is what a plugin counts towards maxJSONBytes at the least, which bounds their number.
const minPluginBytes = 8 << 10

// ElsewherePart is the Part of a plugin whose files are fetched from outside its marketplace.
const ElsewherePart = "source"

// plugins reviews the plugins in some folders, and those that marketplaces there list.
func (r *reviewer) plugins(dirs []string) {
	// A marketplace comes before its plugins, so that what it adds to them counts.
	slices.Sort(dirs)
	reviewed := map[string]bool{}
	for _, dir := range slices.Compact(dirs) {
		if r.isOwn(dir) {
			continue
		}
		plugins, listing := r.reader.Plugins(dir)
		r.isRead(listing)
		for plugin := range plugins {
			if !r.hasRoom() {
				return
			}
			if plugin.Entry == nil && reviewed[plugin.Dir] {
				continue
			}
			reviewed[plugin.Dir] = true
			r.plugin(plugin)
		}
	}
}

// isOnlyPlugin reports whether a folder is a plugin, in which no session is about to start.
func (r *reviewer) isOnlyPlugin(dir string) bool {
	manifest := filepath.Join(dir, pluginFolder, "plugin.json")
	return !paths.IsInside(dir, r.start) && safefile.Exists(manifest)
}

// pluginOrigin says what it takes for a plugin to load.
func (r *reviewer) pluginOrigin(plugin *items.PluginInfo) origin {
	from := origin{dir: plugin.Dir, owner: "plugin " + plugin.Name}
	from.serverPrefix = "plugin:" + plugin.Name + ":"
	project := filepath.Dir(filepath.Dir(filepath.Dir(plugin.Dir)))
	switch {
	case filepath.Dir(plugin.Dir) == filepath.Join(project, claudeFolder, "skills"):
		from.folder = r.originIn(project, "").folder
		from.asksForServers = true
	case !r.enabled[plugin.Name] && !r.enabled[plugin.Entry.Get("name").Str()]:
		from.gate = schema.Route{When: "once it is enabled", Onset: schema.OnRequest}
	}
	if plugin.Dir == r.Root {
		from.gate.Onset = schema.AtOnce // enabling it is what is being considered
	}
	return from
}

func (r *reviewer) plugin(plugin *items.PluginInfo) {
	from := r.pluginOrigin(plugin)
	at := func(value *jsonedit.Value) origin {
		from.file = value.Position().File
		return from
	}
	r.isRead(plugin.Manifest)
	r.pluginLinks(from, plugin)
	r.jsonBytes += max(plugin.DeclaredBytes(), minPluginBytes)
	if source := plugin.Entry.Get("source"); source.IsContainer() {
		route := schema.Route{When: "fetched from elsewhere, and not reviewed"}
		value := items.DescribeSource(source)
		r.add(at(source), source, Risk{Kind: Runs, Subject: ElsewherePart, Value: value, Route: route})
	}

	parts, flaws := r.reader.Parts(plugin)
	for _, flaw := range flaws {
		switch flaw.Reason {
		case items.BrokenJSON, items.WrongEncoding, items.BrokenHooks, items.TooLarge, items.Unreadable:
			r.unread(flaw.Other, flaw.Words(r.config.Short))
		}
	}
	serverRoute := schema.Route{When: whenSessionStarts}
	if from.asksForServers {
		serverRoute = schema.Route{When: "once you approve it", Onset: schema.AfterConsent}
	}
	for _, part := range parts {
		switch {
		case part.Hook != nil:
			r.hook(at(part.Hook.Handler), part.Hook.Event, part.Hook.Group, part.Hook.Handler)
		case part.Server != nil:
			name := strings.TrimPrefix(part.Name, from.serverPrefix)
			declaration := part.Server.Declaration
			r.server(at(declaration), jsonedit.Member{Name: name, Value: declaration}, serverRoute)
		default:
			r.item(from, part, nil)
		}
	}
	// A server may come as a bundle: an archive in the plugin, or at an address.
	servers := plugin.Field("mcpServers")
	for _, entry := range append(slices.Clip(servers.List()), servers) {
		if ending := filepath.Ext(entry.Str()); ending == ".mcpb" || ending == ".dxt" {
			r.add(at(entry), entry, Risk{Kind: Runs, Subject: "MCP bundle", Value: entry.Text, Route: serverRoute})
		}
	}
	r.pluginSettings(from, plugin)
	for _, program := range plugin.Programs() {
		from.file = program.File
		r.add(from, nil, Risk{
			Kind:    Runs,
			Subject: joinFilled(" ", program.Kind, program.Name),
			Part:    program.Kind,
			Name:    program.Name,
			Value:   cmp.Or(program.Command, program.Name),
			Route:   schema.Route{When: "during a session", Onset: schema.InNormalUse},
			Line:    program.Line,
		})
	}
}

// pluginSettings lists what a plugin sets for the whole session.
func (r *reviewer) pluginSettings(from origin, plugin *items.PluginInfo) {
	all, file := plugin.Settings()
	r.isRead(file)
	for _, settings := range all {
		add := func(route schema.Route, path ...string) {
			if value := settings.Get(path...); value.Str() != "" {
				from.file = value.Position().File
				r.add(from, value, Risk{Kind: Runs, Subject: path[0], Value: value.Text, Route: route})
			}
		}
		statusLine := []string{"subagentStatusLine", "command"}
		add(r.config.Catalogue.Route(statusLine), statusLine...)
		add(schema.Route{When: "each session starts as that agent, with its prompt"}, "agent")
	}
}

// listedPlugin returns the starting folder as the plugin that a marketplace above it lists, or nil.
// The marketplace's entry can add parts, and can stand in for the manifest.
func listedPlugin(c *config.Config) *items.PluginInfo {
	reader := items.NewFolderReader(c.Places)
	for _, dir := range paths.Upward(c.Dir)[1:] {
		if !safefile.Exists(filepath.Join(dir, pluginFolder, "marketplace.json")) {
			continue
		}
		plugins, _ := reader.Plugins(dir)
		for plugin := range plugins {
			if plugin.Dir == c.Dir {
				return plugin
			}
		}
	}
	return nil
}

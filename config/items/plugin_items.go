package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// readPlugins lists the plugins, the parts of those that load, and the MCP servers of every scope.
func (r *reader) readPlugins() {
	plugins := r.Plugins.All
	r.inParallel(len(plugins), func(fork *reader, i int) {
		item := fork.addPlugin(plugins[i])
		if plugins[i].Loads() {
			item.Flaws = fork.readParts(plugins[i])
		}
	})
	r.Servers = r.Plugins.Servers()
	r.addServers(r.Servers)
	r.switchOff(r.Of(MCPServer))
}

// Parts reads all that a plugin brings, whether or not it loads here, and what is wrong with its
// own files. The states say only what is wrong with a part itself.
func (p *PluginInfo) Parts(c *config.Config) (parts []*Item, flaws []Cause) {
	return newReader(c, Options{Disk: p.disk}).parts(p)
}

func (r *reader) parts(p *PluginInfo) (parts []*Item, flaws []Cause) {
	first := len(r.Items)
	flaws = r.readParts(p)
	servers := &Servers{}
	servers.addPlugin(p)
	for i := range servers.All {
		server := &servers.All[i]
		server.expand(r.config)
		server.Reason = server.Flaw()
		server.State = server.Reason.state()
	}
	r.addServers(servers)
	parts = r.Items[first:]
	shadow((&Inventory{Items: parts}).Of(Skill))
	return parts, flaws
}

func (r *reader) addPlugin(p *PluginInfo) *Item {
	item := r.add(source{scope: p.Scope}, PluginKind, p.ID, cmp.Or(p.Dir, p.Fault.Other))
	item.PluginInfo = p
	item.Description = p.Field("description").Str()
	item.stop(p.Cause())
	return item
}

func (r *reader) addServers(servers *Servers) {
	for i := range servers.All {
		server := &servers.All[i]
		from := source{scope: server.Scope}
		if server.Plugin != nil {
			from.plugin = server.Plugin.ID
		}
		item := r.add(from, MCPServer, server.Name, server.File)
		item.Line = server.Line()
		item.Server = server
		item.stop(Cause{Reason: server.Reason, Setting: server.StoppedBy})
		if program := server.missingProgram(r.config); program != "" && item.Loads() {
			item.flaw(Cause{Reason: NoProgram, Subject: program})
		}
	}
}

// readParts reads all of a plugin's parts but its servers, and returns the flaws of its own files.
func (r *reader) readParts(p *PluginInfo) (flaws []Cause) {
	from := source{scope: Plugin, dir: p.Dir, plugin: p.ID, prefix: p.Name + ":"}
	if p.Dir != "" {
		r.pluginCommands(p, from) // first, as a command beats a skill
		r.pluginSkills(p, from)
		for _, path := range p.partPaths("agents", "agents") {
			if r.isFolder(path) {
				r.agentsIn(from, path)
			} else {
				r.agent(from, path)
			}
		}
		for _, path := range p.partPaths("outputStyles", "output-styles") {
			if r.isFolder(path) {
				r.stylesIn(from, path)
			} else {
				r.style(from, path)
			}
		}
		flaws = p.missingParts()
	}

	hooks, hookFlaws := p.Hooks(r.config.Catalogue)
	for i, hook := range hooks {
		position := hook.Handler.Position()
		item := r.add(source{scope: Plugin, plugin: p.ID}, PluginHook, p.ID+" "+hook.Event, position.File)
		item.Line = position.Line
		item.Hook = &hooks[i]
		if setting := p.WhyNoHooks(r.config); setting != "" {
			item.stop(Cause{Reason: HooksOff, Subject: setting})
		}
	}
	for _, d := range p.serverDeclarations() {
		if d.file != nil && d.file.Err != nil {
			flaws = append(flaws, fileFault(d.file))
		}
	}
	return append(flaws, hookFlaws...)
}

// partPaths returns what a field names, and the usual folder unless the plugin's own field
// replaces that.
func (p *PluginInfo) partPaths(key, usual string) (found []string) {
	entries := p.declared(key)
	if p.ownField(key) == nil {
		entries = slices.Insert(entries, 0, jsonedit.NewString(usual))
	}
	return p.existing(entries)
}

// existing returns the paths of those entries that the plugin has, each once.
func (p *PluginInfo) existing(entries []*jsonedit.Value) (found []string) {
	seen := map[string]bool{"": true}
	for _, entry := range entries {
		if path := p.pathOf(entry); !seen[path] {
			seen[path] = true
			found = append(found, path)
		}
	}
	return found
}

// missingParts names the paths of the manifest that Claude Code skips.
func (p *PluginInfo) missingParts() (flaws []Cause) {
	for _, key := range partKeys {
		for _, entry := range p.declared(key) {
			if entry.Is(jsonedit.String) && p.pathOf(entry) == "" {
				flaws = append(flaws, at(entry, Cause{Reason: MissingPart, Subject: entry.Text}))
			}
		}
	}
	return flaws
}

func (r *reader) pluginCommands(p *PluginInfo, from source) {
	for _, path := range p.partPaths("commands", "commands") {
		if r.isFolder(path) {
			r.commandsIn(from, path)
		} else {
			r.skill(from, Command, strings.TrimSuffix(filepath.Base(path), ".md"), path)
		}
	}
	for _, byName := range p.declared("commands") {
		for _, command := range byName.Fields() {
			r.namedCommand(p, from, command)
		}
	}
}

// namedCommand reads an entry such as "deploy": {"source": "./x.md", "description": "…"}. With
// "content" in place of "source", the manifest holds its text.
func (r *reader) namedCommand(p *PluginInfo, from source, command jsonedit.Member) {
	var item *Item
	switch path := p.pathOf(command.Value.Get("source")); {
	case path != "":
		item = r.skill(from, Command, command.Name, path)
	case command.Value.Get("content") != nil:
		item = r.add(from, Command, command.Name, command.Position().File)
		item.Line = command.Position().Line
		item.Markdown = ParseMarkdown(item.Path, command.Value.Get("content").Str())
		item.Menu = true
	default:
		return
	}
	item.AllowedTools = cmp.Or(command.Value.Get("allowedTools"), item.Header.Get("allowed-tools"))
	if description := command.Value.Get("description").Str(); description != "" {
		item.Description = description
		item.Listed = !schema.IsOn(scalarText(item.Header.Get("disable-model-invocation")))
		item.Flaws = slices.DeleteFunc(item.Flaws, func(c Cause) bool { return c.Reason == NoDescription })
	}
}

// pluginSkills reads skills/ and the folders that the manifest adds, each of which is a skill or
// holds some. With none of these, the plugin itself may be one.
func (r *reader) pluginSkills(p *PluginInfo, from source) {
	entries := p.declared("skills")
	// Plugins that share their marketplace's folder pick their skills from it.
	picks := p.Entry.Get("skills") != nil && p.Entry.Get("source").Is(jsonedit.String) &&
		filepath.Clean(p.Entry.Get("source").Text) == "."
	if !picks {
		entries = slices.Insert(entries, 0, jsonedit.NewString("skills"))
	}
	folders := p.existing(entries)
	if folders == nil && p.Marketplace() != InSkillsFolder { // there it is an ordinary skill
		if path := p.pathOf(jsonedit.NewString(SkillFile)); path != "" {
			folders = []string{p.Dir}
		}
	}

	read := map[string]bool{} // the folders of skills
	for _, folder := range folders {
		path := filepath.Join(folder, SkillFile)
		switch {
		case !r.exists(path):
			read[folder] = true
			r.skillsIn(from, folder)
		case !read[filepath.Dir(folder)]:
			item := r.skill(from, Skill, filepath.Base(folder), path)
			if name := scalarText(item.Header.Get("name")); name != "" {
				item.Name = from.prefix + name
			}
		}
	}
}

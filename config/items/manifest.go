package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ccdial/internal/jsonedit"
)

// partKeys are the fields by which a manifest, or a marketplace's entry, lists parts.
var partKeys = []string{"commands", "agents", "skills", "hooks", "outputStyles"}

func (d *Disk) hasManifest(dir string) bool {
	return d.exists(filepath.Join(dir, manifestFolder, "plugin.json"))
}

// readManifest reads plugin.json, which may be missing, and notes what loses the whole plugin.
func (p *PluginInfo) readManifest() {
	p.Manifest = p.disk.readJSON(Plugin, p.Dir, manifestFolder, "plugin.json")
	if p.Manifest == nil {
		return
	}
	p.Fault = manifestFault(p.Manifest)
	if p.Fault.Reason != NoReason {
		p.Fault.Other = p.Manifest.Path
		return
	}
	p.Name = p.Manifest.Root().Get("name").Str()
	listsParts := slices.ContainsFunc(partKeys, func(key string) bool { return p.Entry.Get(key) != nil })
	if strict := p.Entry.Get("strict"); strict.False() && listsParts {
		p.Fault = at(strict, Cause{Reason: TwoManifests})
	}
}

func manifestFault(manifest *File) Cause {
	if manifest.Err != nil {
		return fileFault(manifest)
	}
	name := manifest.Root().Get("name")
	isBlank := func(r rune) bool { return r == ' ' || unicode.IsControl(r) }
	if name.Str() == "" || strings.ContainsFunc(name.Str(), isBlank) {
		meant := strings.ToLower(strings.Join(strings.Fields(name.Str()), "-"))
		return at(name, Cause{Reason: BadPluginName, Subject: name.Str(), Meant: meant})
	}
	for _, field := range manifest.Root().Fields() {
		if wanted := wantedInManifest(field.Name, field.Value); wanted != "" {
			return at(field.Value, Cause{Reason: BadManifestField, Field: field.Name, Subject: wanted})
		}
	}
	for _, key := range append([]string{"mcpServers"}, partKeys...) {
		for _, path := range oneOrMany(manifest.Root().Get(key)) {
			isBundle := key == "mcpServers" && strings.Contains(path.Str(), "://")
			isRoot := key == "skills" && path.Str() == "."
			switch {
			case !path.Is(jsonedit.String) || isBundle || isRoot:
			case !strings.HasPrefix(path.Text, "./"):
				return at(path, Cause{Reason: BadPartPath, Subject: path.Text, Meant: "./" + path.Text})
			case key == "agents" && !strings.HasSuffix(path.Text, ".md"):
				return at(path, Cause{Reason: AgentsFolder, Subject: path.Text})
			}
		}
	}
	return Cause{}
}

// wantedInManifest says what a field has to be, if its value loses the plugin, or returns "".
// A wrong author, license or the like is only ignored.
func wantedInManifest(name string, v *jsonedit.Value) string {
	isPaths := v.Is(jsonedit.String) || onlyText(v, jsonedit.Array)
	isIncomplete := func(option jsonedit.Member) bool {
		lacks := func(field string) bool { return !option.Value.Get(field).Is(jsonedit.String) }
		return slices.ContainsFunc([]string{"type", "title", "description"}, lacks)
	}
	switch {
	case name == "version" && !v.Is(jsonedit.String):
		return "text"
	case name == "dependencies" && !v.Is(jsonedit.Array):
		return "a list of plugins"
	case name == "commands" && !isPaths && !v.Is(jsonedit.Object),
		slices.Contains([]string{"agents", "skills", "outputStyles"}, name) && !isPaths:
		return "a path, or a list of paths"
	case name == "userConfig" && slices.ContainsFunc(v.Fields(), isIncomplete):
		return "options that each have a type, a title and a description"
	}
	return ""
}

// fileFault says why a JSON file gave nothing.
func fileFault(file *File) Cause {
	cause := ReadFailure(file.Err)
	cause.Other = file.Path
	return cause
}

// declared returns the entries of a field such as "skills": the manifest's, and then those of the
// marketplace's entry.
func (p *PluginInfo) declared(key string) []*jsonedit.Value {
	return slices.Concat(oneOrMany(p.Manifest.Root().Get(key)), oneOrMany(p.Entry.Get(key)))
}

// ownField returns a field of the manifest. Without one, the marketplace's entry stands in for it.
func (p *PluginInfo) ownField(key string) *jsonedit.Value {
	return cmp.Or(p.Manifest.Root(), p.Entry).Get(key)
}

// pathOf returns the file or folder that an entry names, or "" if the plugin has no such thing.
func (p *PluginInfo) pathOf(entry *jsonedit.Value) string {
	path := filepath.Join(p.Dir, entry.Str())
	if p.Dir == "" || !filepath.IsLocal(entry.Str()) || !p.disk.exists(path) {
		return ""
	}
	return path
}

// A declaration is JSON that declares hooks or servers: a file of its own, or part of a manifest.
type declaration struct {
	file  *File // nil for part of a manifest
	value *jsonedit.Value
}

// declarations reads entries that are each a declaration or the path of one, and the usual file.
func (p *PluginInfo) declarations(entries []*jsonedit.Value, usual string) (all []declaration) {
	seen := map[string]bool{"": true}
	for _, entry := range append(slices.Clip(entries), jsonedit.NewString(usual)) {
		if entry.Is(jsonedit.Object) {
			all = append(all, declaration{value: entry})
			continue
		}
		path := p.pathOf(entry)
		if seen[path] {
			continue
		}
		seen[path] = true
		if file := p.disk.readPlainJSON(path); file != nil {
			all = append(all, declaration{file: file, value: file.Root()})
		}
	}
	return all
}

// A Program is something other than a hook or an MCP server that a plugin has run.
type Program struct {
	Kind    string // language server, monitor, hook module or executable
	Name    string
	Command string
	File    string
	Line    int
}

// Programs lists them. An executable is on the PATH of Claude's commands.
func (p *PluginInfo) Programs() (programs []Program) {
	add := func(kind, name string, entry *jsonedit.Value) {
		words := append([]string{cmp.Or(entry.Get("command"), entry).Str()}, entry.Get("args").Strings()...)
		position := entry.Position()
		programs = append(programs, Program{kind, name, strings.Join(words, " "), position.File, position.Line})
	}
	for _, d := range p.declarations(p.declared("lspServers"), ".lsp.json") {
		for _, server := range d.value.Fields() {
			add("language server", server.Name, server.Value)
		}
	}
	monitors := append(p.declared("monitors"), oneOrMany(p.Field("experimental", "monitors"))...)
	for _, d := range p.declarations(monitors, "monitors/monitors.json") {
		for _, monitor := range oneOrMany(d.value) {
			add("monitor", monitor.Get("name").Str(), monitor)
		}
	}
	for _, d := range p.declarations(p.declared("hooks"), hooksFile) {
		for _, module := range d.value.Get("modules").List() {
			add("hook module", filepath.Base(module.Str()), module)
		}
	}
	if bin := p.pathOf(jsonedit.NewString("bin")); bin != "" {
		for _, entry := range p.disk.list(bin) {
			path := filepath.Join(bin, entry.Name())
			programs = append(programs, Program{"executable", entry.Name(), "bin/" + entry.Name(), path, 1})
		}
	}
	return programs
}

// Settings returns the settings that the plugin brings, in its manifest or in its settings.json,
// and that file if there is one. Claude Code takes only agent and subagentStatusLine from them.
func (p *PluginInfo) Settings() (all []*jsonedit.Value, file *File) {
	for _, d := range p.declarations(p.declared("settings"), "settings.json") {
		all = append(all, d.value)
		file = cmp.Or(d.file, file)
	}
	return all, file
}

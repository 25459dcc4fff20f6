package items

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// A FolderReader reads what folders offer, whoever opens them: no setting and no approval of the
// user's counts, and no item shadows another. Its limits hold for all the folders together.
type FolderReader struct{ reader *reader }

// NewFolderReader returns a reader for the folders below places.Dir. Whatever an import or a rule
// finds outside that folder is listed, but not opened.
func NewFolderReader(places config.Places) FolderReader {
	places.GlobalFile = ""
	return FolderReader{newReader(config.LoadOnly(places, config.Target{}), Options{})}
}

// Project returns the instruction files, skills, commands, agents and styles of one folder,
// and its .mcp.json or nil.
func (f FolderReader) Project(dir string) ([]*Item, *File) {
	r := f.reader
	first := len(r.Items)
	r.folderInstructions(dir)
	r.agentsInstructions(dir, nil)
	from := source{scope: Project, dir: filepath.Join(dir, ".claude")}
	r.skillsIn(from, filepath.Join(from.dir, "skills"))
	r.commandsIn(from, filepath.Join(from.dir, "commands"))
	r.agentsIn(from, filepath.Join(from.dir, "agents"))
	r.stylesIn(from, filepath.Join(from.dir, "output-styles"))
	return r.Items[first:], r.readJSON(Project, dir, ".mcp.json")
}

// Skill returns the skill in any folder.
func (f FolderReader) Skill(dir string) *Item {
	from := source{scope: Project, dir: filepath.Dir(dir)}
	return f.reader.skill(from, Skill, filepath.Base(dir), filepath.Join(dir, SkillFile))
}

// LoadsFolder reports whether a session loads a folder such as "skills" from a project's .claude.
func LoadsFolder(c *config.Config, claudeDir, folder string) bool {
	sources := newReader(c, Options{}).projectSources(folder)
	return slices.ContainsFunc(sources, func(from source) bool { return from.dir == claudeDir })
}

// ScheduledTasks returns the file with the prompts that a session in a folder submits by the
// clock, or nil.
func (f FolderReader) ScheduledTasks(dir string) *File {
	return f.reader.readJSON(Project, dir, ".claude", "scheduled_tasks.json")
}

// Plugins returns the plugin in a folder, or else those that the folder's marketplace lists, and
// that marketplace's file or nil. A plugin that lies elsewhere has no Dir.
func (f FolderReader) Plugins(dir string) (plugins iter.Seq[*PluginInfo], listing *File) {
	all := &Plugins{config: f.reader.config, disk: f.reader.Disk}
	market := all.newMarketplace("", jsonedit.NewObject().With(jsonedit.NewString(dir), "installLocation"))
	market.Name = market.Listing().Root().Get("name").Str()
	all.Marketplaces = []*Marketplace{market}
	return func(yield func(*PluginInfo) bool) {
		isListed := false
		for _, entry := range market.Entries() {
			plugin := all.Offered(entry.Get("name").Str() + "@" + market.Name)
			if plugin == nil {
				continue
			}
			isListed = isListed || plugin.Dir == dir
			if !yield(plugin) {
				return
			}
		}
		if own := all.Folder(dir); !isListed && (own.Manifest != nil || market.Listing() == nil) {
			yield(own)
		}
	}, market.Listing()
}

// Parts is [PluginInfo.Parts], within the reader's limits.
func (f FolderReader) Parts(p *PluginInfo) ([]*Item, []Cause) { return f.reader.parts(p) }

// NamedPaths returns the files and folders that a field of the manifest or the marketplace names.
func (p *PluginInfo) NamedPaths(field string) []string {
	var entries []*jsonedit.Value
	for _, entry := range p.declared(field) {
		entries = append(entries, entry)
		for _, command := range entry.Fields() {
			entries = append(entries, command.Value.Get("source"))
		}
	}
	return p.existing(entries)
}

// DeclaredBytes returns the size of the JSON files from which a plugin's parts are read.
func (p *PluginInfo) DeclaredBytes() (size int) {
	entries := jsonedit.NewStrings(hooksFile, ".mcp.json", ".lsp.json", "monitors/monitors.json").Items
	for _, key := range []string{"hooks", "mcpServers", "lspServers", "monitors"} {
		entries = append(entries, p.declared(key)...)
	}
	for _, path := range p.existing(entries) {
		if info, err := os.Stat(path); err == nil {
			size += int(min(info.Size(), MaxFileSize))
		}
	}
	return size
}

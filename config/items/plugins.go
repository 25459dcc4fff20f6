package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

const (
	// EnabledPluginsKey is the setting that turns each plugin on or off.
	EnabledPluginsKey = "enabledPlugins"

	// These stand in for the marketplace in the ID of a plugin that has none.
	InSkillsFolder = "skills-dir"
	BuiltIn        = "builtin"
	Inline         = "inline" // any other folder

	manifestFolder = ".claude-plugin"
)

// A PluginInfo is one plugin: where it lies, and whether it loads. Its parts are read on request.
type PluginInfo struct {
	ID    string // NAME@MARKETPLACE
	Name  string // which prefixes its parts
	Scope Scope  // of its installation, or of the skills folder that holds it
	Dir   string // what Claude Code reads; "" if it is not on disk

	Installations []Installation  // those for the user and for this project
	Manifest      *File           // nil if it has none
	Entry         *jsonedit.Value // what its marketplace says of it

	Enabled bool

	// Fault is what keeps it from loading, or would if it were enabled. Other is the file to change.
	Fault Cause

	turnedOff Cause // if a file has false for it
	dataDir   string
	disk      *Disk
}

// An Installation is one record of installed_plugins.json.
type Installation struct {
	Scope   Scope
	Path    string
	Version string
	Project string

	declared *jsonedit.Value // see [Installation.entry]
}

// Cause returns why the plugin does not load, or the zero Cause.
func (p *PluginInfo) Cause() Cause {
	if !p.Enabled {
		return cmp.Or(p.turnedOff, Cause{Reason: PluginOff})
	}
	return p.Fault
}

// Loads reports whether a session here has the plugin.
func (p *PluginInfo) Loads() bool { return p.Cause().Reason == NoReason }

// Marketplace returns the part of the ID after the @.
func (p *PluginInfo) Marketplace() string { return MarketplaceOf(p.ID) }

// MarketplaceOf returns the part of a plugin's ID after the @.
func MarketplaceOf(id string) string { return id[strings.LastIndexByte(id, '@')+1:] }

// Field returns a field of the manifest, or else of the marketplace's entry.
func (p *PluginInfo) Field(path ...string) *jsonedit.Value {
	return cmp.Or(p.Manifest.Root().Get(path...), p.Entry.Get(path...))
}

// Plugins is all that the files say about the plugins of a folder.
type Plugins struct {
	// All are those that are installed for the user or this project, that lie in a skills folder,
	// or that the settings enable. Of two with one name, the parts of the first win.
	All []*PluginInfo

	Marketplaces []*Marketplace
	Problems     []error // Claude Code's own records that cannot be read

	config *config.Config
	disk   *Disk
	dir    string

	brokenRecord Cause // of one of the Problems
}

// ReadPlugins finds the plugins and works out which ones load. It reads none of their parts.
func ReadPlugins(c *config.Config) *Plugins { return newReader(c, Options{}).findPlugins() }

func (r *reader) findPlugins() *Plugins {
	c := r.config
	moved, _ := c.Variable("CLAUDE_CODE_PLUGIN_CACHE_DIR")
	p := &Plugins{config: c, disk: r.Disk, dir: filepath.Join(c.ClaudeDir, "plugins")}
	if moved.Value != "" {
		p.dir = c.Abs(moved.Value)
	}
	for _, known := range p.record("known_marketplaces.json").Fields() {
		p.Marketplaces = append(p.Marketplaces, p.newMarketplace(known.Name, known.Value))
	}

	records := p.record("installed_plugins.json").Get("plugins")
	installed := records.Index()
	settings := c.Merged().Get(EnabledPluginsKey)
	choices := settings.Index()
	seen := map[string]bool{}
	for _, entry := range slices.Concat(settings.Fields(), records.Fields()) {
		id := entry.Name
		market := MarketplaceOf(id)
		if seen[id] || market == id || slices.Contains([]string{BuiltIn, InSkillsFolder, Inline}, market) {
			continue
		}
		seen[id] = true
		installations := installationsHere(c, installed[id])
		if installations != nil || choices[id].True() {
			p.All = append(p.All, p.fromMarketplace(id, installations, choices[id]))
		}
	}
	// Unlike skills, such plugins are not inherited from the folders above.
	isAbove := func(from source) bool { return filepath.Dir(from.dir) != c.Dir }
	here := slices.DeleteFunc(r.projectSources("skills"), isAbove)
	p.addFromSkillsFolders(append([]source{r.userSource()}, here...), choices)
	p.checkDependencies()
	return p
}

func (p *Plugins) record(name string) *jsonedit.Value {
	file := p.disk.readPlainJSON(p.dir, name)
	if file != nil && file.Err != nil {
		p.Problems = append(p.Problems, file.Err)
		p.brokenRecord = fileFault(file)
	}
	return file.Root()
}

// Marketplace returns the known marketplace of a name, or nil.
func (p *Plugins) Marketplace(name string) *Marketplace {
	for _, market := range p.Marketplaces {
		if market.Name == name {
			return market
		}
	}
	return nil
}

// installationsHere leaves out the records of other projects. The first format had one record
// for a plugin, and no scope.
func installationsHere(c *config.Config, records *jsonedit.Value) (here []Installation) {
	folders := []string{c.Dir, c.Git.Checkout, c.Git.Root}
	for _, record := range oneOrMany(records) {
		project := record.Get("projectPath").Str()
		if project == "" || slices.Contains(folders, project) || slices.Contains(folders, paths.Real(project)) {
			here = append(here, Installation{
				Scope:   Scope(cmp.Or(record.Get("scope").Str(), string(User))),
				Path:    record.Get("installPath").Str(),
				Version: record.Get("version").Str(),
				Project: project,

				declared: record.Get("entryDeclarations"),
			})
		}
	}
	return here
}

// entry returns a marketplace's entry as it counts for this copy. Recent releases record the hooks
// and servers that it declared at the time, and go by those. Earlier ones follow the marketplace.
func (i Installation) entry(listed *jsonedit.Value) *jsonedit.Value {
	if i.declared == nil || listed == nil {
		return listed
	}
	for _, key := range []string{"hooks", "mcpServers"} {
		switch recorded := i.declared.Get(key); {
		case recorded == nil && listed.Get(key) != nil:
			listed = listed.Without(key)
		case !jsonedit.Equal(recorded, listed.Get(key)):
			listed = listed.With(recorded, key)
		}
	}
	return listed
}

// oneOrMany returns the entries of a list, or any other value as a list of one.
func oneOrMany(value *jsonedit.Value) []*jsonedit.Value {
	if value == nil || value.Is(jsonedit.Array) {
		return value.List()
	}
	return []*jsonedit.Value{value}
}

// turnedOffBy names the file of a plugin's entry in enabledPlugins, if the entry is false.
func (p *Plugins) turnedOffBy(choice *jsonedit.Value) Cause {
	if !choice.False() {
		return Cause{}
	}
	scope := p.config.TargetAt(choice.Position().File).Scope
	return Cause{Reason: PluginTurnedOff, Subject: scope.Title(), Setting: choice}
}

// fromMarketplace takes the plugin's entry in enabledPlugins as choice.
func (p *Plugins) fromMarketplace(
	id string, installations []Installation, choice *jsonedit.Value,
) *PluginInfo {
	plugin := p.newPlugin(id)
	plugin.Installations = installations
	plugin.Enabled = choice.True()
	plugin.turnedOff = p.turnedOffBy(choice)
	plugin.Scope = p.scopeThatNames(id)
	if installations != nil {
		plugin.Scope = installations[0].Scope
		plugin.Dir = installations[0].Path
	}
	market := p.Marketplace(plugin.Marketplace())
	if market == nil {
		market = p.declaredFolder(plugin.Marketplace())
	}
	if market != nil {
		plugin.Entry = market.entries()[plugin.Name]
		// Such a plugin loads once it is enabled, installed or not.
		if market.isReadInPlace() {
			plugin.Dir = cmp.Or(market.folderOf(plugin.Entry), plugin.Dir)
		} else if installations != nil {
			plugin.Entry = installations[0].entry(plugin.Entry)
		}
	}

	fault := Cause{Subject: plugin.Marketplace()}
	forbidding := DeclaredForbiddenBy(p.config, plugin.Marketplace())
	switch {
	case market == nil && forbidding != "":
		fault = Cause{Reason: MarketplaceForbidden, Subject: forbidding}
	case market == nil:
		fault.Reason = UnknownMarketplace
	case market.ForbiddenBy != "":
		fault = Cause{Reason: MarketplaceForbidden, Subject: market.ForbiddenBy}
	case market.Listing().Root() == nil:
		fault.Reason = MarketplaceUnreadable
	case plugin.Entry == nil:
		fault.Reason = Delisted
	case plugin.Dir == "":
		fault.Reason = NotInstalled
	case !filepath.IsAbs(plugin.Dir) || !p.disk.exists(plugin.Dir):
		fault.Reason = PluginGone
		plugin.Dir = ""
	}
	if filepath.IsAbs(plugin.Dir) {
		plugin.readManifest()
	}
	isUnrecorded := fault.Reason == UnknownMarketplace || fault.Reason == NotInstalled
	if broken := p.brokenRecord; isUnrecorded && broken.Reason != NoReason {
		plugin.Fault = Cause{Reason: BrokenRecord, Other: broken.Other, Line: broken.Line}
		plugin.Fault.Subject = broken.Words(p.config.Short)
	} else if fault.Reason != NoReason {
		plugin.Fault = at(choice, fault)
	}
	return plugin
}

func (p *Plugins) newPlugin(id string) *PluginInfo {
	return &PluginInfo{
		ID:      id,
		Name:    strings.TrimSuffix(id, "@"+MarketplaceOf(id)),
		dataDir: filepath.Join(p.dir, "data", ascii.ToName(id, "_", '-')),
		disk:    p.disk,
	}
}

// scopeThatNames returns the highest scope whose enabledPlugins has the plugin.
func (p *Plugins) scopeThatNames(id string) Scope {
	for _, file := range slices.Backward(p.config.Files) {
		if file.Value.Get(EnabledPluginsKey, id) != nil {
			return Scope(file.Scope.String())
		}
	}
	return User
}

// at places a cause where a value is written.
func at(value *jsonedit.Value, cause Cause) Cause {
	if value != nil {
		cause.Other = value.Position().File
		cause.Line = value.Line()
	}
	return cause
}

// Offered returns a plugin as it would be once installed, or nil if no marketplace lists it.
// It has a Dir only if its files lie within the marketplace.
func (p *Plugins) Offered(id string) *PluginInfo {
	plugin := p.newPlugin(id)
	market := p.Marketplace(plugin.Marketplace())
	if market == nil || market.entries()[plugin.Name] == nil {
		return nil
	}
	plugin.Entry = market.entries()[plugin.Name]
	if dir := market.folderOf(plugin.Entry); dir != "" && p.disk.exists(dir) {
		plugin.Dir = dir
		plugin.readManifest()
	}
	return plugin
}

// Recorded returns the copy that was made when a plugin was installed or last updated in a scope.
// It has no Dir if there is none.
func (p *Plugins) Recorded(id string, scope Scope) *PluginInfo {
	plugin := p.newPlugin(id)
	if offered := p.Offered(id); offered != nil {
		plugin.Entry = offered.Entry
	}
	records := p.record("installed_plugins.json").Get("plugins", id)
	for _, record := range installationsHere(p.config, records) {
		if record.Scope == scope && filepath.IsAbs(record.Path) {
			plugin.Dir = record.Path
			plugin.Entry = record.entry(plugin.Entry)
			plugin.readManifest()
			break
		}
	}
	return plugin
}

// Folder returns the plugin in any folder, as `claude --plugin-dir` would load it.
func (p *Plugins) Folder(dir string) *PluginInfo { return p.inFolder(dir, Inline) }

func (p *Plugins) inFolder(dir, marketplace string) *PluginInfo {
	named := &PluginInfo{Name: filepath.Base(dir), Dir: dir, disk: p.disk}
	named.readManifest()
	plugin := p.newPlugin(named.Name + "@" + marketplace)
	plugin.Dir = dir
	plugin.Manifest = named.Manifest
	plugin.Fault = named.Fault
	plugin.Enabled = true
	return plugin
}

// addFromSkillsFolders adds the folders of skills/ that have a manifest. They are on by default.
func (p *Plugins) addFromSkillsFolders(sources []source, choices map[string]*jsonedit.Value) {
	c := p.config
	kind := jsonedit.NewObject().With(jsonedit.NewString(InSkillsFolder), "source")
	for _, from := range sources {
		skills := filepath.Join(from.dir, "skills")
		for _, entry := range p.disk.list(skills) {
			dir := filepath.Join(skills, entry.Name())
			if !p.disk.hasManifest(dir) {
				continue
			}
			plugin := p.inFolder(dir, InSkillsFolder)
			plugin.Scope = from.scope
			plugin.Enabled = !choices[plugin.ID].False()
			plugin.turnedOff = p.turnedOffBy(choices[plugin.ID])
			switch key := forbiddenBy(c, kind); {
			case key != "":
				plugin.Fault = Cause{Reason: MarketplaceForbidden, Subject: key}
			case from.scope == Project && c.Trust() == config.Untrusted:
				plugin.Fault = Cause{Reason: NeedsTrust}
			}
			p.All = append(p.All, plugin)
		}
	}
}

// checkDependencies stops each plugin that needs one which does not load, and then those that
// need it. The versions that they ask for are not compared.
func (p *Plugins) checkDependencies() {
	type need struct {
		plugin *PluginInfo
		entry  *jsonedit.Value
	}
	loads := map[string]bool{}
	needs := map[string][]need{}
	var missing []string
	for _, plugin := range p.All {
		loads[plugin.ID] = loads[plugin.ID] || plugin.Loads()
	}
	for _, plugin := range p.All {
		for _, entry := range plugin.Field("dependencies").List() {
			id := plugin.dependencyID(entry)
			if needs[id] == nil && !loads[id] {
				missing = append(missing, id)
			}
			needs[id] = append(needs[id], need{plugin, entry})
		}
	}
	for i := 0; i < len(missing); i++ {
		for _, n := range needs[missing[i]] {
			if n.plugin.Loads() {
				n.plugin.Fault = at(n.entry, Cause{Reason: MissingDependency, Subject: missing[i]})
				missing = append(missing, n.plugin.ID)
			}
		}
	}
}

// Dependencies returns the IDs of the plugins that this one needs.
func (p *PluginInfo) Dependencies() (ids []string) {
	for _, entry := range p.Field("dependencies").List() {
		ids = append(ids, p.dependencyID(entry))
	}
	return ids
}

// dependencyID reads "base", "base@shop" or {"name": "base", "marketplace": "shop"}.
func (p *PluginInfo) dependencyID(entry *jsonedit.Value) string {
	id, _, _ := strings.Cut(cmp.Or(entry.Get("name"), entry).Str(), "@^") // a version may follow
	if strings.Contains(id, "@") {
		return id
	}
	return id + "@" + cmp.Or(entry.Get("marketplace").Str(), p.Marketplace())
}

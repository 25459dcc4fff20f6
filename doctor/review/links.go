package review

// This file lists the symbolic links through which Claude Code would read a file outside the
// repository. It goes by where a link lies, since its target may exist only on another machine.

import (
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

const (
	withFirstPrompt = "with the first prompt"
	asDescription   = "unasked, as its description; whole once it is used"

	stylesFolder = "output-styles"
	skillFile    = "SKILL.md"

	anyDepth = math.MaxInt
)

// A place is a file or folder in a project, its .claude folder or a plugin.
type place struct {
	names []string
	depth int    // how many levels of it Claude Code reads
	only  string // the one name that it reads on the last level, or ""

	// sent says on what terms the model gets the text. It is "" for what is not sent as it is.
	sent       string
	onset      schema.Onset
	isReadLate bool // a session also loads it from a subfolder, once a file there is read
}

var places = []place{
	{names: instructionFiles, sent: "unasked", isReadLate: true},
	{names: []string{claudeFolder}, sent: "unasked", isReadLate: true},
	{names: []string{"rules"}, depth: anyDepth, sent: "once you approve it", isReadLate: true,
		onset: schema.AfterConsent},
	{names: []string{stylesFolder}, depth: anyDepth, sent: "unasked, if it is the style in use"},
	{names: []string{"skills"}, depth: 2, only: skillFile, sent: asDescription, isReadLate: true},
	{names: []string{"commands", "agents", "workflows"}, depth: anyDepth, sent: asDescription},
	{names: []string{"loop.md"}, sent: "or a later one, on /loop", onset: schema.OnRequest},
}

// placeNamed takes what it does not know, such as settings.json or hooks/, for something that loads.
func placeNamed(name string) place {
	for _, known := range places {
		if isNamed(name, known.names...) {
			return known
		}
	}
	return place{depth: 1}
}

// topLinks lists the links that lie directly in a project's folder.
func (r *reviewer) topLinks(from origin) {
	for _, name := range append([]string{".mcp.json"}, instructionFiles...) {
		r.linksAt(from, filepath.Join(from.dir, name), placeNamed(name), "")
	}
}

// claudeLinks lists the links in those entries of a project's .claude folder that load.
// The files are the session's settings.
func (r *reviewer) claudeLinks(from origin, files []*config.File, loads func(name string) bool) {
	claudeDir := filepath.Join(from.dir, claudeFolder)
	if r.leadsOutside(claudeDir) {
		r.link(from, claudeDir, placeNamed(claudeFolder), "")
		return
	}
	for _, entry := range r.list(claudeDir) {
		name := entry.Name()
		if !loads(name) {
			continue
		}
		terms := ""
		if isNamed(name, stylesFolder) { // choosing a style can put an old link to use
			for _, file := range files {
				terms += contents(file).Get(items.StyleKey).Str()
			}
		}
		r.linksAt(from, filepath.Join(claudeDir, name), placeNamed(name), terms)
	}
}

// pluginPlaces are a plugin's usual files and folders, each with the field that can name more.
var pluginPlaces = []struct{ name, field string }{
	{"skills", "skills"},
	{"commands", "commands"},
	{"agents", "agents"},
	{"workflows", "workflows"},
	{stylesFolder, "outputStyles"},
	{"hooks", "hooks"},
	{".mcp.json", "mcpServers"},
	{".lsp.json", "lspServers"},
	{"monitors", "monitors"},
	{name: pluginFolder},
	{name: "settings.json"},
	{name: "bin"},
}

func (r *reviewer) pluginLinks(from origin, plugin *items.PluginInfo) {
	switch {
	case plugin.Dir == "":
		return
	case r.leadsOutside(plugin.Dir):
		r.link(from, plugin.Dir, place{}, "")
		return
	}
	r.linksAt(from, filepath.Join(plugin.Dir, skillFile), placeNamed("skills"), "")
	for _, usual := range pluginPlaces {
		for _, path := range append(plugin.NamedPaths(usual.field), filepath.Join(plugin.Dir, usual.name)) {
			r.linksAt(from, path, placeNamed(usual.name), "")
		}
	}
}

// linksAt lists the outward links at and below a path. It follows those that stay inside.
func (r *reviewer) linksAt(from origin, path string, at place, terms string) {
	entered := map[string]int{} // the depth that was left, by real path
	var visit func(path string, depth int)
	visit = func(path string, depth int) {
		if r.leadsOutside(path) {
			r.link(from, path, at, terms)
			return
		}
		real := r.real.Real(path)
		if depth <= entered[real] {
			return
		}
		entered[real] = depth
		if depth != anyDepth {
			depth--
		}
		for _, entry := range r.list(path) {
			isRead := depth > 0 || at.only == "" || isNamed(entry.Name(), at.only)
			if isRead && !entry.Type().IsRegular() {
				visit(filepath.Join(path, entry.Name()), depth)
			}
		}
	}
	visit(path, at.depth)
}

// list returns a folder's entries by name, while the review is within its limits.
func (r *reviewer) list(dir string) []fs.DirEntry {
	if !r.hasRoom() {
		return nil
	}
	entries, _ := safefile.List(dir, maxEntries-r.entryCount)
	r.entryCount += len(entries)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// link lists a path that leads out of the repository, once.
func (r *reviewer) link(from origin, path string, at place, terms string) {
	if r.links[path] {
		return
	}
	r.links[path] = true
	from.file = path
	risk := Risk{
		Kind:    Runs,
		Subject: "link to an outside file",
		Value:   r.outsidePath(r.real.Real(path)),
		Route:   schema.Route{When: "whenever it is loaded", Onset: schema.InNormalUse, Headless: true},
		terms:   terms,
	}
	if at.sent != "" {
		risk.Kind = Sends
		risk.Route = r.sentRoute(&from, at)
	}
	r.add(from, nil, risk)
}

// sentRoute says when the model gets what lies at a place.
func (r *reviewer) sentRoute(from *origin, at place) schema.Route {
	route := schema.Route{When: withFirstPrompt}
	if at.isReadLate && from.folder != "" && from.owner == "" {
		route = r.lateRoute(from.folder)
		from.folder = ""
	}
	route.When += ", " + at.sent
	route.Onset = max(route.Onset, at.onset)
	route.Headless = at.onset != schema.AfterConsent
	return route
}

// lateRoute says when a session above a folder loads its instructions and skills.
func (r *reviewer) lateRoute(folder string) schema.Route {
	name := filepath.ToSlash(r.relative(folder))
	when := "once a file in " + strings.TrimPrefix(name, "/") + " is read"
	return schema.Route{When: when, Onset: schema.InNormalUse}
}

func (r *reviewer) outsidePath(path string) string {
	return r.config.Tilde(strings.TrimPrefix(path, r.copyDir))
}

package items

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// The settings that say which marketplaces may be used.
const (
	allowedMarketplacesKey = "strictKnownMarketplaces"
	blockedMarketplacesKey = "blockedMarketplaces"
)

// A Marketplace is a list of plugins that Claude Code knows of.
type Marketplace struct {
	Name   string
	Source *jsonedit.Value // as in extraKnownMarketplaces
	Dir    string          // where the paths in its list start

	// ForbiddenBy is the managed setting that rules it out, or "".
	ForbiddenBy string

	listing func() *File
	entries func() map[string]*jsonedit.Value
}

func (p *Plugins) newMarketplace(name string, record *jsonedit.Value) *Marketplace {
	m := &Marketplace{Name: name, Source: record.Get("source")}
	m.ForbiddenBy = forbiddenBy(p.config, m.Source)
	location := record.Get("installLocation").Str()
	m.Dir = location
	path := filepath.Join(location, manifestFolder, "marketplace.json")
	if kind := m.Kind(); kind == "url" || kind == "settings" || filepath.Ext(location) == ".json" {
		path = location
		m.Dir = filepath.Dir(filepath.Dir(location))
	}
	m.listing = sync.OnceValue(func() *File {
		if !filepath.IsAbs(location) {
			return nil
		}
		return p.disk.readJSON(Plugin, path)
	})
	m.entries = sync.OnceValue(func() map[string]*jsonedit.Value {
		entries := map[string]*jsonedit.Value{}
		for _, entry := range slices.Backward(m.Entries()) {
			entries[entry.Get("name").Str()] = entry
		}
		return entries
	})
	return m
}

// DeclaredMarketplacesKey is the setting that declares marketplaces, by name.
const DeclaredMarketplacesKey = "extraKnownMarketplaces"

// DeclaredSource returns the source that the settings give for a marketplace, or nil.
// Claude Code adds such a one at its next start.
func DeclaredSource(c *config.Config, name string) *jsonedit.Value {
	return c.Merged().Get(DeclaredMarketplacesKey, name, "source")
}

// declaredFolder returns a marketplace on this machine that the next session adds by itself, or nil.
func (p *Plugins) declaredFolder(name string) *Marketplace {
	source := p.config.InForce(DeclaredMarketplacesKey).Get(name, "source")
	path := LocalPath(source)
	if path == "" || !p.disk.exists(path) {
		return nil
	}
	record := jsonedit.NewObject().With(source, "source").With(jsonedit.NewString(path), "installLocation")
	return p.newMarketplace(name, record)
}

// DeclaredForbiddenBy returns the managed setting that rules out the [DeclaredSource], or "".
func DeclaredForbiddenBy(c *config.Config, name string) string {
	source := DeclaredSource(c, name)
	if source == nil {
		return ""
	}
	return forbiddenBy(c, source)
}

// LocalPath returns the absolute path that a source names on this machine, or "".
func LocalPath(source *jsonedit.Value) string {
	path := source.Get("path").Str()
	if !isLocal(source.Get("source").Str()) || !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// Kind returns github, git, url, directory or another kind of source.
func (m *Marketplace) Kind() string { return m.Source.Get("source").Str() }

// Listing returns its marketplace.json, or nil if that is gone.
func (m *Marketplace) Listing() *File { return m.listing() }

// Entries returns what its list says of each plugin.
func (m *Marketplace) Entries() []*jsonedit.Value { return m.Listing().Root().Get("plugins").List() }

// isReadInPlace reports whether its plugins load from its own folder, and not from a copy.
func (m *Marketplace) isReadInPlace() bool { return isLocal(m.Kind()) }

func isLocal(kind string) bool { return kind == "directory" || kind == "file" }

// folderOf returns the folder of a plugin that lies within the marketplace, or "".
func (m *Marketplace) folderOf(entry *jsonedit.Value) string {
	path := entry.Get("source").Str()
	if path != "" && !strings.HasPrefix(path, ".") {
		path = filepath.Join(m.Listing().Root().Get("metadata", "pluginRoot").Str(), path)
	}
	if !filepath.IsLocal(path) {
		return ""
	}
	return filepath.Join(m.Dir, path)
}

// forbiddenBy returns the managed setting that rules a source of plugins out, or "".
func forbiddenBy(c *config.Config, source *jsonedit.Value) string {
	for _, entry := range c.InForce(blockedMarketplacesKey).List() {
		if matchesPattern(entry, source) || blocks(c, entry, source) {
			return blockedMarketplacesKey
		}
	}
	allowed := c.InForce(allowedMarketplacesKey)
	allows := func(entry *jsonedit.Value) bool {
		return matchesPattern(entry, source) || isSameSource(entry, source)
	}
	if allowed != nil && !slices.ContainsFunc(allowed.List(), allows) {
		return allowedMarketplacesKey
	}
	return ""
}

// matchesPattern reports whether an entry stands for many sources, this one among them.
func matchesPattern(entry, source *jsonedit.Value) bool {
	kind := entry.Get("source").Str()
	host, _, _ := strings.Cut(addressOf(source), "/")
	subject := host
	switch {
	case kind == "github":
		owner, isWildcard := strings.CutSuffix(addressOf(entry), "*")
		return isWildcard && strings.HasPrefix(addressOf(source), owner)
	case kind == "pathPattern" && host == "":
		subject = source.Get("path").Str()
	case kind != "hostPattern":
		return false
	}
	matched, _ := regexp.MatchString(entry.Get(kind).Str(), subject)
	return matched && subject != ""
}

func isSameSource(entry, source *jsonedit.Value) bool {
	differs := func(field string) bool { return entry.Get(field).Str() != source.Get(field).Str() }
	return !slices.ContainsFunc([]string{"source", "repo", "url", "package", "path", "ref", "name"}, differs)
}

// blocks is wider than [isSameSource]: a repository is blocked by any of its addresses, and with
// every branch and folder unless the entry names one. A local path is blocked in any spelling,
// though not through a link.
func blocks(c *config.Config, entry, source *jsonedit.Value) bool {
	kind := entry.Get("source").Str()
	if isLocal(kind) && c.Catalogue.Has(schema.BlockedPathInAnySpelling) {
		pathOf := func(v *jsonedit.Value) string {
			return filepath.Clean(paths.Expand(c.Home, v.Get("path").Str()))
		}
		return kind == source.Get("source").Str() && strings.EqualFold(pathOf(entry), pathOf(source))
	}
	if addressOf(entry) == "" {
		return isSameSource(entry, source)
	}
	narrows := func(field string) bool {
		return entry.Get(field) != nil && entry.Get(field).Str() != source.Get(field).Str()
	}
	return addressOf(entry) == addressOf(source) && !narrows("ref") && !narrows("path")
}

// addressOf gives a remote source one spelling, such as github.com/owner/name. A local one has none.
func addressOf(source *jsonedit.Value) string {
	address := source.Get("url").Str()
	if repo := source.Get("repo").Str(); repo != "" {
		address = "https://github.com/" + repo
	}
	if !strings.Contains(address, "://") { // git@github.com:owner/name
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	path := strings.TrimSuffix(strings.TrimSuffix(parsed.Path, "/"), ".git")
	return strings.ToLower(parsed.Hostname() + path)
}

// DescribeSource says where a marketplace or a plugin comes from, whichever field holds that.
func DescribeSource(source *jsonedit.Value) string {
	if command := source.Get("command"); command != nil {
		return "the output of " + command.Str()
	}
	return cmp.Or(
		source.Get("repo"), source.Get("url"), source.Get("package"), source.Get("path"), source,
	).Str()
}

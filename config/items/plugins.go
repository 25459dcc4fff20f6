package items

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// A plugin is one that is enabled, and installed for the user or for this project.
type plugin struct {
	name     string // which prefixes its parts
	dir      string
	manifest *File // nil if it has none
}

func enabledPlugins(c *config.Config) []plugin {
	enabled := c.Merged().Get("enabledPlugins").Fields()
	if len(enabled) == 0 {
		return nil
	}
	installed := readFile(Plugin, c.ClaudeDir, "plugins", "installed_plugins.json").Root()
	marketplaces := readFile(Plugin, c.ClaudeDir, "plugins", "known_marketplaces.json").Root()

	var plugins []plugin
	for _, entry := range enabled {
		name, marketplace, _ := strings.Cut(entry.Name, "@")
		dir := installDir(c, installed.Get("plugins", entry.Name))
		if !entry.Value.True() || dir == "" || marketplaces.Get(marketplace) == nil {
			continue
		}
		dir = cmp.Or(sourceDir(marketplaces.Get(marketplace), name), dir)
		manifest := readFile(Plugin, dir, ".claude-plugin", "plugin.json")
		if manifest != nil {
			name = manifest.Root().Get("name").Str()
		}
		if name != "" && !strings.Contains(name, " ") {
			plugins = append(plugins, plugin{name, dir, manifest})
		}
	}
	return plugins
}

// installDir returns the folder of the installation that applies here, or "".
func installDir(c *config.Config, installations *jsonedit.Value) string {
	for _, installation := range installations.List() {
		project := installation.Get("projectPath").Str()
		if project == "" || project == c.Dir || project == c.Git.Root {
			return installation.Get("installPath").Str()
		}
	}
	return ""
}

// sourceDir returns a plugin's folder in a directory marketplace, which is read in place, or "".
func sourceDir(marketplace *jsonedit.Value, name string) string {
	if marketplace.Get("source", "source").Str() != "directory" {
		return ""
	}
	dir := marketplace.Get("installLocation").Str()
	listing := readFile(Plugin, dir, ".claude-plugin", "marketplace.json").Root()
	for _, entry := range listing.Get("plugins").List() {
		if entry.Get("name").Str() == name && entry.Get("source").Is(jsonedit.String) {
			return filepath.Join(dir, entry.Get("source").Text)
		}
	}
	return ""
}

package fake

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
)

// state is what Claude Code's two records of plugins hold.
type state struct {
	Marketplaces []marketplace
	Installed    []installed
}

type marketplace struct {
	Name string
	Path string
}

type installed struct {
	ID          string `json:"-"`
	Scope       string `json:"scope"`
	InstallPath string `json:"installPath"`
	Version     string `json:"version"`
	ProjectPath string `json:"projectPath,omitempty"`
}

// pluginCommand answers in the shapes that Claude Code does. Only folders can
// be marketplaces.
func pluginCommand(args []string) int {
	s := readState()
	operand := args[len(args)-1]
	scope := option(args, "--scope", "user")
	verb := args[0]
	if verb == "marketplace" {
		verb += " " + args[1]
	}

	var result object
	switch verb {
	case "marketplace add":
		result = s.addMarketplace(operand, scope)
	case "marketplace update":
		result = ok("Validating local marketplace\nSuccessfully updated marketplace: %s", operand)
	case "marketplace remove":
		result = s.removeMarketplace(operand)
	case "install":
		result = s.install(operand, scope, option(args, "--accept-command", ""))
	case "uninstall", "update":
		result = s.change(verb, operand, scope)
	}
	s.write()
	succeeded := result["outcome"] == "ok"
	switch {
	case slices.Contains(args, "--json"):
		emit(result)
	case succeeded:
		fmt.Println("Working…✔", result["message"])
	default:
		fmt.Fprintln(os.Stderr, "✘", result["message"])
	}
	if !succeeded {
		return 1
	}
	return 0
}

func ok(format string, args ...any) object {
	return object{"outcome": "ok", "message": fmt.Sprintf(format, args...)}
}

func failed(code, format string, args ...any) object {
	return object{"outcome": "failed", "failureCode": code, "message": fmt.Sprintf(format, args...)}
}

func (s *state) addMarketplace(dir, scope string) object {
	dir, _ = filepath.Abs(dir)
	name := readCatalog(dir).Get("name").Str()
	if name == "" {
		return failed("not_found", "Path does not exist: %s", dir)
	}
	s.Marketplaces = append(s.Marketplaces, marketplace{name, dir})
	rewriteSettings(
		scope,
		toValue(object{"source": object{"source": "directory", "path": dir}}),
		"extraKnownMarketplaces",
		name,
	)
	return ok("Successfully added marketplace: %s (declared in %s settings)", name, scope)
}

func (s *state) removeMarketplace(name string) object {
	i := slices.IndexFunc(s.Marketplaces, func(m marketplace) bool { return m.Name == name })
	if i < 0 {
		return failed("not_found", "Marketplace '%s' not found", name)
	}
	s.Marketplaces = slices.Delete(s.Marketplaces, i, i+1)
	for _, plugin := range slices.Clone(s.Installed) {
		if strings.HasSuffix(plugin.ID, "@"+name) {
			s.change("uninstall", plugin.ID, plugin.Scope)
		}
	}
	for _, scope := range []string{"user", "project", "local"} {
		rewriteSettings(scope, nil, "extraKnownMarketplaces", name)
	}
	return ok("Successfully removed marketplace: %s", name)
}

func (s *state) install(id, scope, accepted string) object {
	name, marketName, _ := strings.Cut(id, "@")
	for _, market := range s.Marketplaces {
		for _, entry := range readCatalog(market.Path).Get("plugins").List() {
			if entry.Get("name").Str() != name || cmp.Or(marketName, market.Name) != market.Name {
				continue
			}
			id = name + "@" + market.Name
			command := entry.Get("source", "command").Str()
			if digest := fmt.Sprintf("%x", sha256.Sum256([]byte(command))); command != "" && accepted != digest {
				fmt.Printf("%q is installed by running a command:\n  %s\n", name, command)
				result := failed(
					"command_source_refused",
					"%s is installed by running a command that has not been reviewed yet",
					id,
				)
				result["shownCommand"] = object{
					"kind": "command_source", "command": command, "sha256": digest,
				}
				return result
			}
			dir := filepath.Join(market.Path, entry.Get("source").Str())
			plugin := installed{
				ID:          id,
				Scope:       scope,
				InstallPath: dir,
				Version:     readManifest(dir).Get("version").Str(),
			}
			if scope != "user" {
				plugin.ProjectPath, _ = os.Getwd()
			}
			s.Installed = append(s.Installed, plugin)
			rewriteSettings(scope, jsonedit.NewBool(true), "enabledPlugins", id)
			return ok("Successfully installed plugin: %s (scope: %s)", id, scope)
		}
	}
	return failed("not_found", "Plugin %q not found in marketplace %q.", name, marketName)
}

// change uninstalls or updates a plugin.
func (s *state) change(verb, id, scope string) object {
	i := slices.IndexFunc(s.Installed, func(p installed) bool { return p.ID == id && p.Scope == scope })
	if i < 0 {
		return failed("not_installed_at_scope", "Plugin %q is not installed in %s scope.", id, scope)
	}
	name, _, _ := strings.Cut(id, "@")
	if verb == "uninstall" {
		s.Installed = slices.Delete(s.Installed, i, i+1)
		rewriteSettings(scope, nil, "enabledPlugins", id)
		return ok("Successfully uninstalled plugin: %s (scope: %s)", name, scope)
	}
	plugin := &s.Installed[i]
	old := plugin.Version
	plugin.Version = readManifest(plugin.InstallPath).Get("version").Str()
	return ok(
		"Plugin %q updated from %s to %s for scope %s. Restart to apply changes.",
		name,
		old,
		plugin.Version,
		scope,
	)
}

// rewriteSettings sets or removes a value as carelessly as Claude Code does: in
// its own layout, and without the allow rules that it skips at load.
func rewriteSettings(scope string, value *jsonedit.Value, path ...string) {
	settings := cmp.Or(readJSON(settingsPath(scope)), jsonedit.NewObject())
	switch {
	case value != nil:
		settings = settings.With(value, path...)
	case settings.Get(path...) != nil:
		settings = settings.Without(path...)
	default:
		return
	}
	if allow := settings.Get("permissions", "allow"); allow != nil {
		unbalanced := func(rule string) bool { return strings.Count(rule, "(") != strings.Count(rule, ")") }
		kept := slices.DeleteFunc(allow.Strings(), unbalanced)
		settings = settings.With(jsonedit.NewStrings(kept...), "permissions", "allow")
	}
	writeFile(settingsPath(scope), settings)
}

func enabled(id string) bool {
	var value *jsonedit.Value
	for _, scope := range []string{"local", "project", "user"} {
		value = cmp.Or(value, readJSON(settingsPath(scope)).Get("enabledPlugins", id))
	}
	return value.True()
}

func configDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

func settingsPath(scope string) string {
	switch scope {
	case "project":
		return filepath.Join(".claude", "settings.json")
	case "local":
		return filepath.Join(".claude", "settings.local.json")
	}
	return filepath.Join(configDir(), "settings.json")
}

func recordPath(name string) string { return filepath.Join(configDir(), "plugins", name) }

func readState() (s state) {
	for _, known := range readJSON(recordPath("known_marketplaces.json")).Fields() {
		s.Marketplaces = append(s.Marketplaces, marketplace{known.Name, known.Value.Get("installLocation").Str()})
	}
	for _, plugin := range readJSON(recordPath("installed_plugins.json")).Get("plugins").Fields() {
		for _, record := range plugin.Value.List() {
			installation := installed{ID: plugin.Name}
			json.Unmarshal([]byte(record.String()), &installation)
			s.Installed = append(s.Installed, installation)
		}
	}
	return s
}

func (s *state) write() {
	known := object{}
	for _, market := range s.Marketplaces {
		source := object{"source": "directory", "path": market.Path}
		known[market.Name] = object{"source": source, "installLocation": market.Path}
	}
	writeFile(recordPath("known_marketplaces.json"), toValue(known))

	plugins := map[string][]installed{}
	for _, plugin := range s.Installed {
		plugins[plugin.ID] = append(plugins[plugin.ID], plugin)
	}
	writeFile(recordPath("installed_plugins.json"), toValue(object{"version": 2, "plugins": plugins}))
}

func readCatalog(dir string) *jsonedit.Value {
	return readJSON(filepath.Join(dir, ".claude-plugin", "marketplace.json"))
}

func readManifest(dir string) *jsonedit.Value {
	return readJSON(filepath.Join(dir, ".claude-plugin", "plugin.json"))
}

func readJSON(path string) *jsonedit.Value {
	data, _ := os.ReadFile(path)
	doc, _ := jsonedit.Parse(path, data)
	return doc.Root
}

func writeFile(path string, value *jsonedit.Value) {
	os.MkdirAll(filepath.Dir(path), 0o755)
	os.WriteFile(path, []byte(value.Indent()+"\n"), 0o644)
}

func toValue(value any) *jsonedit.Value {
	data, _ := json.Marshal(value)
	return parse(string(data))
}

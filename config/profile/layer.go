package profile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// A Layer is a profile as one session gets it, through claude --settings.
type Layer struct {
	File *config.File // its values know their lines in the profile's own settings.json
	Env  config.Env   // for the session

	Blanked []string // the provider values that this machine has, and the session will not
	Missing []string // the profile's files and servers that a layer cannot bring
	Staying []string // the User settings beyond the profile, which a layer cannot take away
}

// Layer works out the layer. A profile with a gateway and no key of its own is refused, as Claude
// Code would send the machine's sign-in there, unless withLogin allows that.
func (p Profile) Layer(c *config.Config, withLogin bool) (Layer, error) {
	if err := p.checkProvider(c, withLogin); err != nil {
		return Layer{}, err
	}
	layer := Layer{Env: append(slices.Clone(c.Env), Variable+"="+p.Name)}
	keepsShell := !p.choosesProvider() && hasOnlyShellKey(c)

	// A running session follows the files, and the machine may be switched meanwhile. So values are
	// blanked that nothing sets yet, except a cloud's own, where empty may not mean unset.
	settings, _ := p.blanked(c, func(v schema.ProviderValue) bool {
		isFromShell := c.Env.Get(v.Name) != ""
		return !(keepsShell && isFromShell) && (v.Cloud == "" || v.Role == schema.Cloud || inFiles(c, v))
	})
	for _, v := range schema.ProviderValues {
		if keepsShell {
			break
		}
		if !p.has(v) && (inFiles(c, v) || outsideFiles(c, v) != "") {
			layer.Blanked = append(layer.Blanked, v.Name)
		}
		layer.Env = slices.DeleteFunc(layer.Env, func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return strings.EqualFold(name, v.Name)
		})
	}

	// It is checked as a User file first, since the installed release is asked about those.
	doc := p.Source.Document(store.AnchorRules(c.Catalogue, settings, c.ClaudeDir))
	for _, scope := range (schema.User | schema.Flag).Each() {
		layer.File = c.CheckFile(config.Target{Scope: scope, Path: filepath.Join(p.Dir, sets.SettingsFile)}, doc)
		if problem := layer.File.Problem(); problem != nil {
			return Layer{}, p.problem(fmt.Sprintf("would not load: %v", problem))
		}
	}
	for _, v := range schema.ProviderValues {
		if settings.Get(v.Path()...) != nil && layer.File.Value.Get(v.Path()...) == nil {
			return Layer{}, p.problem("has a value for " + v.Name + " that Claude Code would ignore")
		}
	}
	layer.Missing = p.missing(c)
	layer.Staying = p.staying(c, settings)
	return layer, nil
}

// hasOnlyShellKey reports whether nothing but the shell has a provider value, and that names no
// other provider. Such a key goes to Anthropic, under any profile that has none.
func hasOnlyShellKey(c *config.Config) bool {
	isInFiles := func(v schema.ProviderValue) bool { return inFiles(c, v) }
	isOwn := c.Env.Get(Variable) == "" // and not that of the session in which ccdial runs
	isDirect := c.Provider().Name == schema.Anthropic
	return isOwn && isDirect && !slices.ContainsFunc(schema.ProviderValues, isInFiles)
}

func (p Profile) missing(c *config.Config) (names []string) {
	for _, file := range p.Source.Files {
		present, err := safefile.Read(filepath.Join(c.ClaudeDir, file.Path), items.MaxFileSize)
		if err != nil || !bytes.Equal(present, file.Contents) {
			names = append(names, file.Path)
		}
	}
	for _, server := range p.Source.Servers.Fields() {
		global, _ := c.Global()
		if !store.SameServer(global.Get("mcpServers", server.Name), server.Value) {
			names = append(names, "server "+server.Name)
		}
	}
	return names
}

func (p Profile) staying(c *config.Config, settings *jsonedit.Value) (keys []string) {
	field := c.Catalogue.Root(schema.User)
	given := make(map[string]bool)
	for _, leaf := range store.Leaves(field, settings) {
		given[leaf.Key()] = true
	}
	for _, leaf := range store.Leaves(field, c.User().Saved()) {
		key := schema.PathKey(leaf.Path)
		if !given[leaf.Key()] && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func layersDir(places config.Places) string { return filepath.Join(places.StateDir, "layers") }

func layerPath(places config.Places, pid int) string {
	return filepath.Join(layersDir(places), strconv.Itoa(pid)+".json")
}

// Write puts the layer in a private file, so that no secret is in an argument. The caller removes
// the file when the session ends, or has [RemoveWhenEnded] do so.
func (l Layer) Write(places config.Places) (path string, err error) {
	RemoveEndedLayers(places)
	path = layerPath(places, os.Getpid())
	return path, safefile.WriteState(path, []byte(l.File.Saved().Indent()+"\n"))
}

// RemoveWhenEnded waits until this process's parent has ended, and then removes its layer.
func RemoveWhenEnded(places config.Places, parent int) {
	const interval = 100 * time.Millisecond
	path := layerPath(places, parent)
	for os.Getppid() == parent && safefile.Exists(path) {
		time.Sleep(interval)
	}
	os.Remove(path)
}

// RemoveEndedLayers removes the files that killed sessions have left.
func RemoveEndedLayers(places config.Places) {
	entries, _ := os.ReadDir(layersDir(places)) // there may be none
	for _, entry := range entries {
		pid, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		if err != nil {
			continue
		}
		process, err := os.FindProcess(pid)
		if err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			os.Remove(filepath.Join(layersDir(places), entry.Name()))
		}
	}
}

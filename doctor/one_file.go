package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// OneFile returns the subject for settings that hold this file alone. The rules and scripts of a
// project's file start from that project, wherever ccdial was started.
func OneFile(settings *config.Config, file *config.File) Subject {
	subject := Subject{Config: settings, Alone: true, ViewedFrom: settings.Dir}
	folder := filepath.Dir(file.Path)
	if file.Scope&schema.Repository != 0 && filepath.Base(folder) == ".claude" {
		subject.Config = settings.With()
		subject.Dir = filepath.Dir(folder)
		subject.Git = config.FindRepository(subject.Dir)
	}
	return subject
}

const serversName = ".mcp.json"

// itemFolders are the folders of .claude that hold Markdown files.
var itemFolders = []string{"skills", "agents", "commands", "rules", "output-styles"}

// FolderOf returns the folder shaped like .claude that a path is, or that holds the Markdown file
// or the list of servers at the path. It returns "" for any other file, which is taken for settings.
func FolderOf(path string) (string, error) {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return path, nil
	case err == nil && slices.Contains([]string{config.ManagedServersName, serversName}, filepath.Base(path)):
		return filepath.Dir(path), nil
	case err != nil || !strings.EqualFold(filepath.Ext(path), ".md"):
		return "", nil
	}
	for _, dir := range paths.Upward(filepath.Dir(path)) {
		if slices.Contains(itemFolders, filepath.Base(dir)) {
			return filepath.Dir(dir), nil
		}
	}
	if filepath.Base(path) == "CLAUDE.md" {
		return filepath.Dir(path), nil
	}
	return "", fmt.Errorf("%s is no CLAUDE.md, and lies in no folder such as skills or agents", path)
}

// IsProject reports whether a folder keeps its settings in a .claude folder, and is not shaped like one.
func IsProject(folder string) bool {
	has := func(name string) bool { return safefile.Exists(filepath.Join(folder, name)) }
	return has(".claude") && !has("settings.json") && !has(config.ManagedSettingsName)
}

// SettingsIn lists the settings files of a folder that is shaped like .claude, or like the folder
// of the managed settings. The first lies in the folder itself, and may be missing.
// It is an error if the folder holds nothing to examine.
func SettingsIn(places config.Places, folder string) ([]config.Target, error) {
	has := func(name string) bool { return safefile.Exists(filepath.Join(folder, name)) }
	own := places.TargetAt(filepath.Join(folder, "settings.json"))
	targets := []config.Target{own}
	if own.Scope == schema.Project && has("settings.local.json") {
		targets = append(targets, places.TargetAt(filepath.Join(folder, "settings.local.json")))
	}
	places.ManagedDir = folder
	isOther := func(t config.Target) bool { return t.Scope != schema.Managed }
	policy := slices.DeleteFunc(places.Targets(), isOther)
	switch {
	case len(policy) > 1, has(config.ManagedSettingsName), has(config.ManagedServersName):
		if !has("settings.json") {
			return policy, nil
		}
		return append(targets, policy...), nil
	case len(targets) > 1, has("settings.json"), has("CLAUDE.md"), has("keybindings.json"), has(serversName),
		slices.ContainsFunc(itemFolders, has):
		return targets, nil
	}
	for _, name := range namesIn(folder) {
		if properName(name) != "" {
			return nil, fmt.Errorf("%s has nothing to examine: Claude Code does not read %s", folder, name)
		}
	}
	return nil, fmt.Errorf("%s has nothing to examine: no settings.json, managed-settings.json, "+
		"CLAUDE.md or folder such as skills", folder)
}

// OneFolder is [OneFile] for the settings of the [FolderOf] a path. It adds the folder's items,
// or leaves only the one that the path names.
func OneFolder(settings *config.Config, file *config.File, path string) Subject {
	subject := OneFile(settings, file)
	subject.Folder = filepath.Dir(file.Path)
	if path != subject.Folder {
		subject.onlyItem = paths.Real(path)
	}
	if filepath.Base(path) == serversName {
		subject.namesServers = true
		subject.Config = settings.With()
		subject.Dir = subject.Folder // where its servers start
		subject.Git = config.FindRepository(subject.Dir)
	}
	return subject
}

// isPolicyFolder reports whether the Folder stands for that of the managed settings.
func (s Subject) isPolicyFolder() bool {
	isManaged := func(file *config.File) bool { return file.Scope == schema.Managed }
	return s.Folder != "" && !s.namesServers && slices.ContainsFunc(s.Files, isManaged)
}

// hasOwnServers reports whether a .mcp.json counts in the Folder: it does in a project, and in a
// source for apply, but not in a .claude folder that Claude Code reads.
func (s Subject) hasOwnServers() bool {
	return s.namesServers || (s.Folder != "" && s.Folder != s.ClaudeDir && s.Files[0].Scope == schema.User)
}

// asPolicy returns the places with the Folder as that of the managed settings.
func (s Subject) asPolicy() config.Places {
	places := s.Places
	places.ManagedDir = s.Folder
	return places
}

// brought returns the Folder's own copy of a file below some .claude, or else the path itself.
// A folder of user settings stands for ~/.claude, so what is installed there does not make up for
// a file that it lacks. Only plugins come from elsewhere.
func (s Subject) brought(path string) string {
	_, below, isBelow := strings.Cut(filepath.ToSlash(path), "/.claude/")
	if s.Folder == "" || !isBelow {
		return path
	}
	own := filepath.Join(s.Folder, below)
	isOwed := s.Files[0].Scope == schema.User && path == filepath.Join(s.Home, ".claude", below) &&
		!strings.HasPrefix(below, "plugins/")
	if isOwed || exists(own) {
		return own
	}
	return path
}

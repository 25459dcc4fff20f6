package review

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/safefile"
)

// maxEntries is how many files and folders are searched, nearest first.
const maxEntries = 2_000_000

const (
	claudeFolder = ".claude"
	pluginFolder = ".claude-plugin"
)

// instructionFiles are sent to the model from any folder.
var instructionFiles = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"}

// findings are the places that a search has found worth reading.
type findings struct {
	projects []string // folders with something that a session there loads
	plugins  []string // folders that are a plugin or a marketplace
	skills   []string // folders with a SKILL.md, wherever they lie
	unread   []Unread
}

// search goes through every folder below root, hidden and ignored ones too. It follows no link.
func search(ctx context.Context, root string) (findings, error) {
	found := findings{projects: []string{root}}
	if isPlugin(root) {
		found.plugins = []string{root}
	}
	repository := config.FindRepository(root)
	queue := []string{root}
	left := maxEntries
	for ; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		dir := queue[0]
		entries, err := safefile.List(dir, left+1)
		if err != nil {
			found.unread = append(found.unread, Unread{dir, causeOf(err)})
		}
		left -= len(entries)
		if left < 0 {
			reason := "the search stopped after " + human.Number(maxEntries) + " files"
			found.unread = append(found.unread, Unread{root, reason})
			break
		}
		if dir == root || !isOtherWorktree(repository, dir, entries) {
			queue = append(queue, found.note(dir, entries)...)
		}
	}
	slices.Sort(found.projects)
	found.projects = slices.Compact(found.projects)
	return found, nil
}

// note records what a folder holds, and returns its subfolders.
func (f *findings) note(dir string, entries []fs.DirEntry) (subfolders []string) {
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name != ".git" {
			subfolders = append(subfolders, filepath.Join(dir, name))
		}
		switch {
		case isNamed(name, claudeFolder):
			f.projects = append(f.projects, dir)
			f.plugins = append(f.plugins, skillPlugins(dir)...)
		case isNamed(name, pluginFolder):
			f.plugins = append(f.plugins, dir)
		case name == items.SkillFile:
			f.skills = append(f.skills, dir)
		case isNamed(name, ".mcp.json"), isNamed(name, instructionFiles...):
			f.projects = append(f.projects, dir)
		}
	}
	return subfolders
}

// isOtherWorktree reports whether a folder is a second checkout of the same repository.
func isOtherWorktree(repository config.Repository, dir string, entries []fs.DirEntry) bool {
	isGitFile := func(entry fs.DirEntry) bool { return entry.Name() == ".git" && entry.Type().IsRegular() }
	if !slices.ContainsFunc(entries, isGitFile) {
		return false
	}
	other := config.FindRepository(dir)
	return other.Root != other.Checkout && other.CommonDir == repository.CommonDir
}

// isPlugin reports whether a folder is a plugin or a marketplace. A plugin needs no manifest.
func isPlugin(dir string) bool {
	return safefile.Exists(filepath.Join(dir, pluginFolder)) ||
		safefile.Exists(filepath.Join(dir, "hooks", "hooks.json"))
}

// isOnlySkill reports whether a folder is a skill, with nothing that a session in it would load.
func isOnlySkill(dir string) bool {
	has := func(name string) bool { return safefile.Exists(filepath.Join(dir, name)) }
	return has(items.SkillFile) && !has(claudeFolder) && !has(".mcp.json") && !slices.ContainsFunc(instructionFiles, has)
}

// skillPlugins returns the plugins in a project's skills folder, which may lie behind links.
func skillPlugins(dir string) []string {
	skills := filepath.Join(dir, claudeFolder, "skills")
	entries, _ := safefile.List(skills, maxEntries)
	var plugins []string
	for _, entry := range entries {
		if folder := filepath.Join(skills, entry.Name()); safefile.Exists(filepath.Join(folder, pluginFolder)) {
			plugins = append(plugins, folder)
		}
	}
	return plugins
}

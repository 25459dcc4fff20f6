package review

// This file lists what a session loads from folders outside the one that is searched.

import (
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// inherited reviews the folders above the root, and the main checkout of a worktree.
func (r *reviewer) inherited() {
	dirs := paths.Upward(r.Root)[1:]
	if main := r.config.Git.Root; main != "" && !paths.IsInside(main, r.Root) {
		dirs = append(dirs, main)
	}
	for _, dir := range dirs {
		if r.isUsersFolder(dir) || !r.hasRoom() {
			continue
		}
		// With a root of its own, a link or an import that stays in that folder is no risk.
		outer := newReviewer(r.config, dir, r.start)
		outer.maxRisks = r.maxRisks - len(r.Risks)
		outer.inheritedSettings()
		outer.inheritedItems()
		if !outer.hasRoom() {
			outer.unread(dir, pastLimits)
		}
		r.Risks = append(r.Risks, outer.Risks...)
		r.Unread = append(r.Unread, outer.Unread...)
	}
}

// isUsersFolder reports whether what a folder holds is the user's own set-up.
func (r *reviewer) isUsersFolder(dir string) bool {
	own := r.real.Real(r.config.ClaudeDir)
	return dir == r.real.Real(r.config.Home) || paths.IsInside(own, dir) ||
		filepath.Join(dir, claudeFolder) == own
}

// sessionFiles returns the project and local settings of a session in the starting folder.
func (r *reviewer) sessionFiles() []*config.File {
	isOthers := func(file *config.File) bool { return file.Scope&schema.Repository == 0 }
	return slices.DeleteFunc(slices.Clone(r.config.Files), isOthers)
}

// inheritedSettings reviews the root's local settings, if the session loads them.
func (r *reviewer) inheritedSettings() {
	for _, file := range r.sessionFiles() {
		if filepath.Dir(file.Path) == filepath.Join(r.Root, claudeFolder) {
			from := origin{file: file.Path, dir: r.Root}
			r.settingsFile(from, file)
			r.defusedGuards(from, []*config.File{file})
		}
	}
}

// inheritedItems reviews the root's servers, instructions, skills and the like that the session loads.
// It does not load the plugins in another folder's skills.
func (r *reviewer) inheritedItems() {
	from := origin{dir: r.Root}
	files := r.sessionFiles()
	claudeDir := filepath.Join(r.Root, claudeFolder)
	isAbove := paths.IsInside(r.Root, r.start)
	loads := func(folder string) bool { return items.LoadsFolder(r.config, claudeDir, folder) }

	var names []string // in claudeDir
	if isAbove {
		names = append([]string{"rules"}, instructionFiles...)
		r.topLinks(from)
	}
	for _, name := range []string{"skills", "commands", "agents", "workflows", stylesFolder} {
		if loads(name) {
			names = append(names, name)
		}
	}
	r.claudeLinks(from, files, func(name string) bool { return isNamed(name, names...) })

	found, servers := r.reader.Project(r.Root)
	isLoaded := map[items.Kind]bool{
		items.Memory:      isAbove,
		items.Rule:        isAbove,
		items.Skill:       loads("skills"),
		items.Command:     loads("commands"),
		items.Agent:       loads("agents"),
		items.OutputStyle: loads(stylesFolder),
	}
	for _, item := range found {
		if isLoaded[item.Kind] {
			r.item(from, item, files)
		}
	}
	if isAbove {
		r.servers(from, servers, files)
	}
}

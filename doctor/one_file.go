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

// itemFolders are the folders of .claude that hold Markdown files.
var itemFolders = []string{"skills", "agents", "commands", "rules", "output-styles"}

// FolderOf returns the folder shaped like .claude that a path is, or that holds the Markdown file
// at the path. It returns "" for any other file, which is taken for settings.
func FolderOf(path string) (string, error) {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return path, nil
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

// OneFolder is [OneFile] for the settings of the [FolderOf] a path. It adds the folder's items,
// or leaves only the one that the path names.
func OneFolder(settings *config.Config, file *config.File, path string) Subject {
	subject := OneFile(settings, file)
	subject.Folder = filepath.Dir(file.Path)
	if path != subject.Folder {
		subject.onlyItem = paths.Real(path)
	}
	return subject
}

// brought returns the Folder's own copy of a file below some .claude, or else the path itself.
func (s Subject) brought(path string) string {
	_, below, isBelow := strings.Cut(filepath.ToSlash(path), "/.claude/")
	if own := filepath.Join(s.Folder, below); s.Folder != "" && isBelow && exists(own) {
		return own
	}
	return path
}

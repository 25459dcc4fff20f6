package config

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"ccdial/internal/jsonedit"
)

// Projects lists, in order, the folders that Claude Code has been started in and that still exist.
// The error is that of a .claude.json which cannot be read.
func (c *Config) Projects() ([]string, error) {
	global, err := c.global.whole()
	var folders []string
	for _, project := range global.Get("projects").Fields() {
		folder := filepath.FromSlash(project.Name)
		if info, err := os.Stat(folder); err == nil && info.IsDir() && filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders, err
}

// LoadAt reads the settings of a session that starts in another folder, with the same Claude Code.
// However many folders are loaded, .claude.json is parsed once.
func (c *Config) LoadAt(dir string) (*Config, error) {
	places, err := c.start.At(dir)
	if err != nil {
		return nil, err
	}
	there := Load(places)
	if there.GlobalFile == c.GlobalFile {
		there.global = c.global.sharedWith(there.Places)
	}
	return there, nil
}

// sharedWith returns the state for another starting folder, which takes its part of this one's.
func (g *globalState) sharedWith(p Places) *globalState {
	shared := &globalState{path: g.path, stamp: g.stamp, whole: g.whole}
	shared.searches.Store(cheapSearches)
	shared.parsed = sync.OnceValues(func() (*jsonedit.Value, error) {
		root, err := g.whole()
		projects := root.Get("projects")
		if !projects.Is(jsonedit.Object) {
			return root, err
		}
		concerns := p.concerningProjects()
		var kept []jsonedit.Member
		for _, project := range projects.Members {
			if concerns(project.Name) {
				kept = append(kept, project)
			}
		}
		return root.With(jsonedit.NewObject(kept...).At(projects), "projects").At(root), nil
	})
	return shared
}

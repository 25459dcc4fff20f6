package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// AllSwitchedOff returns the hooks of which ccdial has the only copy, whatever project they are
// from. A hook's File is "" if the history no longer tells it.
func AllSwitchedOff(c *config.Config) ([]*Hook, error) {
	folder := filepath.Dir(ledgerOf(c.Places, c.UserFile().Path).Path)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []*Hook
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		records, err := stillOff(c, jsonl.Store[record]{Path: filepath.Join(folder, entry.Name())})
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			file := config.Target{Scope: schema.User}
			changes := store.Store{Config: c}.WithChanges(r.entry(c)).Changes
			if len(changes) > 0 {
				file = config.Target{Scope: changes[0].Scope, Path: changes[0].Path}
			}
			if file.Path == "" || !r.isIn(c.ReadFile(file)) {
				all = append(all, r.hook(c.Catalogue, file))
			}
		}
	}
	return all, nil
}

// Rescue writes hooks that are switched off to a new private file beside the User settings, where
// they do not run, and returns its path. Under the name of each settings file, it has the hooks
// as that file would.
func Rescue(places config.Places, off []*Hook) (string, error) {
	root := jsonedit.NewObject()
	for _, h := range off {
		path := []string{cmp.Or(h.File, "unknown"), "hooks", h.kept.Event}
		groups := append(slices.Clip(root.Get(path...).List()), h.kept.Group)
		root = root.With(jsonedit.NewArray(groups...), path...)
	}
	path := filepath.Join(places.ClaudeDir, "switched-off-hooks.json")
	for n := 2; safefile.Exists(path); n++ {
		path = filepath.Join(places.ClaudeDir, fmt.Sprintf("switched-off-hooks-%d.json", n))
	}
	change := safefile.Change{Path: path, New: []byte(root.Indent() + "\n"), Private: true}
	return path, safefile.Replace(change)
}

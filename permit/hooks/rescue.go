package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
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
	isLedger := regexp.MustCompile(`^[0-9a-f]{32}\.jsonl$`).MatchString
	var all []*Hook
	for _, entry := range entries {
		if !isLedger(entry.Name()) {
			continue
		}
		off, err := switchedOffIn(c, filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("the hooks that are switched off cannot be read: %w", err)
		}
		all = append(all, off...)
	}
	return all, nil
}

func switchedOffIn(c *config.Config, ledger string) (off []*Hook, err error) {
	records, err := jsonl.Store[record]{Path: ledger}.All()
	if err != nil {
		return nil, err
	}
	seen := make(map[string]bool)
	for _, r := range slices.Backward(records) {
		if r.Version > ledgerVersion {
			return nil, errors.New(ledger + " was written by a newer ccdial; update this one")
		}
		if r.Group.Get("hooks", "0") == nil {
			continue
		}
		identity := r.hook(c.Catalogue, c.UserFile()).ID()
		entry := r.entry(c)
		if !seen[identity] && r.Off != entry.Undone {
			file := config.Target{Scope: schema.User}
			if len(entry.Changes) > 0 {
				file = config.Target{Scope: entry.Changes[0].Scope, Path: entry.Changes[0].Path}
			}
			off = append(off, r.hook(c.Catalogue, file))
		}
		seen[identity] = true
	}
	return off, nil
}

// Rescue writes hooks that are switched off to a new private file beside the User settings, where
// they do not run, and returns its path. Under the name of each settings file, it has the hooks
// as that file would.
func Rescue(places config.Places, off []*Hook) (string, error) {
	root := jsonedit.NewObject()
	for _, h := range off {
		file := h.File
		if file == "" {
			file = "unknown"
		}
		path := []string{file, "hooks", h.kept.Event}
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

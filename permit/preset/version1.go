package preset

import (
	"path/filepath"

	"ccdial/config"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// A version1Event is one line of the log in which the first release noted what presets did to a
// file. The log is only read, and only counts for a preset that has no record as a set yet.
type version1Event struct {
	Version int    `json:"version"`
	ID      int    `json:"id"` // in the history
	Title   string `json:"title"`
	Added   []Rule `json:"added"`
	Removed []Rule `json:"removed"`
	Flipped []struct {
		Key string          `json:"key"`
		Was *jsonedit.Value `json:"was"`
	} `json:"flipped"`
	Restored []string `json:"restored"` // the keys of switches that were flipped earlier
}

// version1Holdings are what that log comes to.
type version1Holdings struct {
	rules    map[Rule]bool
	switches map[string]*jsonedit.Value // what each was before, by key
}

// readVersion1 replays the log, less the saves that have been undone.
func readVersion1(s store.Store, f *config.File) version1Holdings {
	held := version1Holdings{rules: map[Rule]bool{}, switches: map[string]*jsonedit.Value{}}
	path := filepath.Join(s.Config.StateDir, "presets", safefile.Key(f.Path)+".jsonl")
	events, _ := jsonl.Store[version1Event]{Path: path}.All() // without a log, nothing is held
	if len(events) == 0 {
		return held
	}
	undone := map[int]string{}
	for entry := range s.Headings() {
		if entry.Undone {
			undone[entry.ID] = entry.Title
		}
	}
	for _, e := range events {
		if e.Version != 1 || undone[e.ID] == e.Title {
			continue
		}
		for _, r := range e.Added {
			held.rules[r] = true
		}
		for _, r := range e.Removed {
			delete(held.rules, r)
		}
		for _, flip := range e.Flipped {
			held.switches[flip.Key] = flip.Was
		}
		for _, key := range e.Restored {
			delete(held.switches, key)
		}
	}
	return held
}

func (held version1Holdings) holdingsOf(p Preset) (holdings []sets.Holding) {
	for _, r := range p.everyRule() {
		if held.rules[r] {
			holdings = append(holdings, sets.Holding{Leaf: r.leaf()})
		}
	}
	for _, s := range p.Switches {
		if was, flipped := held.switches[s.Key]; flipped {
			leaf := store.Leaf{Path: s.path(), Value: jsonedit.NewBool(s.On)}
			holdings = append(holdings, sets.Holding{Leaf: leaf, Was: was})
		}
	}
	return holdings
}

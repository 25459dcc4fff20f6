package preset

import (
	"fmt"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

const ledgerVersion = 1

// A ledger remembers what presets have done to one settings file.
type ledger struct {
	jsonl.Store[event]
	target config.Target
	places config.Places
}

// An event is one line of a ledger: what one save did.
type event struct {
	Version  int      `json:"version"`
	ID       int      `json:"id"` // in the history
	Title    string   `json:"title"`
	Added    []Rule   `json:"added,omitempty"`
	Removed  []Rule   `json:"removed,omitempty"`
	Flipped  []flip   `json:"flipped,omitempty"`
	Restored []string `json:"restored,omitempty"` // the keys of earlier flips
}

// A flip is a switch that a preset changed.
type flip struct {
	Key string `json:"key"`
	Was *bool  `json:"was"` // nil if it was unset
}

func (f flip) replaced() *jsonedit.Value {
	if f.Was == nil {
		return nil
	}
	return jsonedit.NewBool(*f.Was)
}

func ledgerOf(s store.Store, f *config.File) ledger {
	path := filepath.Join(s.Config.StateDir, "presets", safefile.Key(f.Path)+".jsonl")
	return ledger{jsonl.Store[event]{Path: path}, f.Target, s.Config.Places}
}

// Record notes in the ledger what committing the change did.
func (c Change) Record(result store.Result) error {
	ours := func(saved store.Change) bool { return saved.Scope == c.ledger.target.Scope }
	i := slices.IndexFunc(result.Changes, ours)
	if i < 0 {
		return nil
	}
	saved := result.Changes[i]
	before := ContentsOf(c.ledger.places.ParseFile(c.ledger.target, saved.Before))
	after := ContentsOf(c.ledger.places.ParseFile(c.ledger.target, saved.After))
	e := event{Version: ledgerVersion, ID: result.ID, Title: c.Title}
	for _, p := range c.presets {
		for _, r := range slices.Concat(p.Rules(), p.retired()) {
			if after.rules[r] && !before.rules[r] {
				e.Added = append(e.Added, r)
			} else if before.rules[r] && !after.rules[r] {
				e.Removed = append(e.Removed, r)
			}
		}
		for _, s := range p.Switches {
			if !c.adds {
				e.Restored = append(e.Restored, s.Key)
			} else if was, wasSet := before.switchAt(s); !wasSet {
				e.Flipped = append(e.Flipped, flip{Key: s.Key})
			} else if was != s {
				e.Flipped = append(e.Flipped, flip{s.Key, &was.On})
			}
		}
	}
	if _, _, err := c.ledger.Append(e); err != nil {
		const problem = "the change is saved, but not which rules it made, so a removal will keep them"
		return fmt.Errorf("%s: %w", problem, err)
	}
	return nil
}

// holdings are what presets have put in a file. Whatever is not among them counts as the user's.
type holdings struct {
	rules map[Rule]bool
	flips map[string]flip // by key
}

// holdings replays the ledger, less the saves that have been undone.
func (l ledger) holdings(s store.Store) holdings {
	undone := map[int]string{}
	for entry := range s.History() {
		if entry.Undone {
			undone[entry.ID] = entry.Title
		}
	}
	held := holdings{rules: map[Rule]bool{}, flips: map[string]flip{}}
	events, _ := l.All() // without a ledger, nothing is removed
	for _, e := range events {
		if e.Version != ledgerVersion || undone[e.ID] == e.Title {
			continue
		}
		for _, r := range e.Added {
			held.rules[r] = true
		}
		for _, r := range e.Removed {
			delete(held.rules, r)
		}
		for _, f := range e.Flipped {
			held.flips[f.Key] = f
		}
		for _, key := range e.Restored {
			delete(held.flips, key)
		}
	}
	return held
}

package preset

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// A Change adds presets to a file or takes them out. Commit its Edits under its
// Title, and pass the result to Record.
type Change struct {
	Title string
	Edits []store.Edit
	Kept  []Rule // left in place by a removal, because no preset put them there

	ledger string
}

// Add returns the change that gives a file the rules that it lacks.
func Add(s store.Store, f *config.File, presets ...Preset) Change {
	change := Change{Title: title("add", presets), ledger: ledgerOf(s, f)}
	for _, p := range presets {
		for _, rule := range p.Rules() {
			change.Edits = append(change.Edits, store.Add(f.Target, policy.ListPath(rule.List), jsonedit.NewString(rule.Text)))
		}
	}
	return change
}

// Remove returns the change that takes out the rules that adding the presets
// put in a file, or with all, every rule of theirs.
func Remove(s store.Store, f *config.File, all bool, presets ...Preset) Change {
	change := Change{Title: title("remove", presets), ledger: ledgerOf(s, f)}
	ours, present, dropped := added(s, change.ledger), ContentsOf(f), Contents{}
	for _, p := range presets {
		for _, rule := range p.Rules() {
			if all || ours[rule] {
				dropped[rule] = true
			} else if present[rule] {
				change.Kept = append(change.Kept, rule)
			}
		}
	}
	change.Edits = []store.Edit{store.Transform(f.Target, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		for list := permit.Allow; list <= permit.Deny; list++ {
			root = without(root, list, dropped)
		}
		return root, nil
	})}
	return change
}

// without takes one copy of each rule out of a list, the last, and the list
// itself if that empties it.
func without(root *jsonedit.Value, list permit.List, rules Contents) *jsonedit.Value {
	path, seen := policy.ListPath(list), Contents{}
	var kept []*jsonedit.Value
	for _, item := range slices.Backward(root.Get(path...).List()) {
		if rule := (Rule{list, item.Str()}); rules[rule] && !seen[rule] {
			seen[rule] = true
		} else {
			kept = append(kept, item)
		}
	}
	slices.Reverse(kept)
	switch {
	case len(seen) == 0:
		return root
	case len(kept) == 0:
		return root.Prune(path...)
	}
	return root.With(jsonedit.NewArray(kept...), path...)
}

// KeptNote says which rules a removal leaves in place, or is "".
func (c Change) KeptNote() string {
	switch len(c.Kept) {
	case 0:
		return ""
	case 1:
		return c.Kept[0].Text + " stays, as no preset put it there"
	}
	return fmt.Sprintf("%s and %d more stay, as no preset put them there", c.Kept[0].Text, len(c.Kept)-1)
}

func title(verb string, presets []Preset) string {
	words := []string{"preset", verb}
	for _, p := range presets {
		words = append(words, p.Name)
	}
	return strings.Join(words, " ")
}

const (
	ledgerVersion = 1
	largestLedger = 16 << 20
)

// An event is one line of a file's ledger: what one save did.
type event struct {
	Version int    `json:"version"`
	ID      int    `json:"id"` // in the history
	Title   string `json:"title"`
	Added   []Rule `json:"added,omitempty"`
	Removed []Rule `json:"removed,omitempty"`
}

func ledgerOf(s store.Store, f *config.File) string {
	return filepath.Join(s.Config.StateDir, "presets", safefile.Key(f.Path)+".jsonl")
}

// Record notes in the ledger what committing the change did.
func (c Change) Record(result store.Result) error {
	if len(result.Changes) == 0 {
		return nil
	}
	rulesIn := func(data []byte) Contents {
		return ContentsOf(config.ParseFile(config.Target{Scope: result.Changes[0].Scope}, data))
	}
	before, after := rulesIn(result.Changes[0].Before), rulesIn(result.Changes[0].After)
	e := event{Version: ledgerVersion, ID: result.ID, Title: c.Title}
	for _, p := range All {
		for _, rule := range p.Rules() {
			if after[rule] && !before[rule] {
				e.Added = append(e.Added, rule)
			} else if before[rule] && !after[rule] {
				e.Removed = append(e.Removed, rule)
			}
		}
	}
	line, err := json.Marshal(e)
	if err == nil {
		_, err = safefile.AppendLine(c.ledger, line)
	}
	if err != nil {
		return fmt.Errorf("the change is saved, but not which rules it made, so a removal will keep them: %w", err)
	}
	return nil
}

// added replays a ledger, less the saves that have been undone. A rule that it
// cannot account for counts as the user's.
func added(s store.Store, ledger string) Contents {
	data, _ := safefile.Read(ledger, largestLedger)
	undone := map[int]string{}
	for entry := range s.History() {
		if entry.Undone {
			undone[entry.ID] = entry.Title
		}
	}
	rules := Contents{}
	for line := range strings.Lines(string(data)) {
		var e event
		if json.Unmarshal([]byte(line), &e) != nil || e.Version != ledgerVersion || undone[e.ID] == e.Title {
			continue
		}
		for _, rule := range e.Added {
			rules[rule] = true
		}
		for _, rule := range e.Removed {
			delete(rules, rule)
		}
	}
	return rules
}

package policy

import (
	"slices"

	"ccdial/config"
	"ccdial/config/doctor/pattern"
	"ccdial/config/jsonedit"
	"ccdial/config/permit"
	"ccdial/config/store"
)

// A Surplus is a rule that its file could do without.
type Surplus struct {
	permit.Entry
	By *permit.Entry // the rule that covers it; nil for shell debris

	// Caveat says what dropping it could change. Where it is empty, no verdict
	// changes in any project.
	Caveat string

	file  *config.File
	index int // in its list
}

// Tidy returns the surplus rules of files, in the order that they are written.
// Any of them can be dropped together: none is covered only by another of them.
func Tidy(c *config.Config, files ...*config.File) []Surplus {
	var found []Surplus
	others := Rules(c)
	for _, f := range files {
		if f.State != config.Loaded {
			continue
		}
		for list := permit.Allow; list <= permit.Deny; list++ {
			t := tidier{config: c, file: f, list: list}
			found = append(found, t.run(others)...)
		}
		// What this file may lose cannot cover for the next one.
		gone := map[permit.Entry]bool{}
		for _, surplus := range found {
			gone[surplus.Entry] = gone[surplus.Entry] || surplus.Caveat != ""
		}
		others = slices.DeleteFunc(others, func(entry permit.Entry) bool { return gone[entry] })
	}
	return found
}

// A tidier goes through one list of one file.
type tidier struct {
	config *config.Config
	file   *config.File
	list   permit.List

	entries []permit.Entry // the list's own, then those of the same list in other files
	indexes []int          // of its own, in the list
	surplus map[*permit.Entry]Surplus
}

func (t *tidier) run(others []permit.Entry) []Surplus {
	for index, item := range t.file.Saved(ListPath(t.list)...).List() {
		if t.entries = appendRules(t.entries, t.config, t.file, t.list, []*jsonedit.Value{item}); len(t.entries) > len(t.indexes) {
			t.indexes = append(t.indexes, index)
		}
	}
	for _, entry := range others {
		if entry.List == t.list && entry.File != t.file.Path {
			t.entries = append(t.entries, entry)
		}
	}
	t.surplus = map[*permit.Entry]Surplus{}
	coverage := permit.NewCoverage(t.entries)

	// Certain drops come first, so that none depends on a rule that is only offered.
	// Going backwards keeps the first of several equal rules.
	for _, find := range [...]func(*permit.Coverage, *permit.Entry) (Surplus, bool){t.certain, t.offered} {
		for i, index := range slices.Backward(t.indexes) {
			entry := &t.entries[i]
			if _, dropped := t.surplus[entry]; dropped {
				continue
			}
			if surplus, ok := find(coverage, entry); ok {
				surplus.Entry, surplus.file, surplus.index = *entry, t.file, index
				t.surplus[entry] = surplus
			}
		}
	}

	var found []Surplus
	for i := range t.indexes {
		if surplus, ok := t.surplus[&t.entries[i]]; ok {
			for next := t.surplus[surplus.By]; next.By != nil && next.Caveat == ""; next = t.surplus[surplus.By] {
				surplus.By = next.By // name a rule that stays
			}
			found = append(found, surplus)
		}
	}
	return found
}

func (t *tidier) certain(coverage *permit.Coverage, entry *permit.Entry) (Surplus, bool) {
	for cover := range coverage.Of(entry) {
		if _, dropped := t.surplus[cover.Entry]; !dropped && cover.File == entry.File && cover.Caveat == "" {
			return Surplus{By: cover.Entry}, true
		}
	}
	return Surplus{}, false
}

func (t *tidier) offered(coverage *permit.Coverage, entry *permit.Entry) (Surplus, bool) {
	folders := &pattern.Folders{Home: t.config.Home, Claude: t.config.ClaudeDir, Start: t.config.Dir}
	if entry.Tool == "Bash" {
		if flaw := pattern.Rule(entry.Text, t.list, folders); flaw != nil && flaw.Problem == pattern.Debris {
			return Surplus{Caveat: "the very same line would be asked about again"}, true
		}
	}
	for cover := range coverage.Of(entry) {
		if _, dropped := t.surplus[cover.Entry]; dropped {
			continue
		}
		if cover.File != entry.File {
			cover.Caveat = "it still counts wherever " + t.config.Short(cover.File) + " does not"
		}
		return Surplus{By: cover.Entry, Caveat: cover.Caveat}, true
	}
	return Surplus{}, false
}

// Drop returns the edits that take rules out of their files. They fail if a
// list has changed since it was read.
func Drop(rules []Surplus) []store.Edit {
	var edits []store.Edit
	for len(rules) > 0 {
		first, dropped := rules[0], map[int]bool{}
		for ; len(rules) > 0 && rules[0].file == first.file && rules[0].List == first.List; rules = rules[1:] {
			dropped[rules[0].index] = true
		}
		path := ListPath(first.List)
		edits = append(edits, store.Expect(first.file.Target, path, first.file.Saved(path...)),
			store.Transform(first.file.Target, func(root *jsonedit.Value) (*jsonedit.Value, error) {
				var kept []*jsonedit.Value
				for index, item := range root.Get(path...).List() {
					if !dropped[index] {
						kept = append(kept, item)
					}
				}
				return root.With(jsonedit.NewArray(kept...), path...), nil
			}))
	}
	return edits
}

package policy

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// A Surplus is a rule that its file could do without.
type Surplus struct {
	permit.Entry
	By *permit.Entry // the rule that covers it; nil for shell debris

	// Caveat says what dropping it could change. Where it is empty, no verdict
	// changes in any project.
	Caveat string
	// Classified holds where auto mode, which these settings do not choose, would
	// set the wider rule aside and leave this one's calls to its classifier.
	Classified bool

	file  *config.File
	index int // in its list
}

// Tidy returns the surplus rules of files, in the order that they are written.
// Any of them can be dropped together, as no two rest on each other.
func Tidy(c *config.Config, files ...*config.File) []Surplus {
	var found []Surplus
	others, auto := Rules(c), usesAuto(c)
	for _, f := range files {
		if f.State != config.Loaded {
			continue
		}
		first := len(found)
		for list := permit.Allow; list <= permit.Deny; list++ {
			t := tidier{config: c, file: f, list: list, auto: auto}
			found = append(found, t.run(others)...)
		}
		// What this file may lose cannot cover for the next one.
		gone := map[permit.Entry]bool{}
		for _, surplus := range found[first:] {
			gone[surplus.Entry] = true
		}
		others = slices.DeleteFunc(others, func(entry permit.Entry) bool { return gone[entry] })
	}
	return found
}

// EditableFiles returns the User, Project and Local files.
func EditableFiles(c *config.Config) []*config.File {
	return slices.DeleteFunc(slices.Clone(c.Distinct()), func(f *config.File) bool { return f.Scope == schema.Managed })
}

// usesAuto reports whether any file chooses auto mode, configures it, or has accepted its first-use question.
func usesAuto(c *config.Config) bool {
	return slices.ContainsFunc(c.Files, func(f *config.File) bool {
		return f.Saved("permissions", "defaultMode").Str() == string(permit.Auto) ||
			f.Saved("autoMode") != nil || f.Saved("skipAutoPermissionPrompt").True()
	})
}

// A tidier goes through one list of one file.
type tidier struct {
	config *config.Config
	file   *config.File
	list   permit.List
	auto   bool // the settings choose auto mode

	entries []permit.Entry // the list's own, then those of the same list in files that reach as far
	indexes []int          // of its own, in the list
	surplus map[*permit.Entry]Surplus
}

func (t *tidier) run(others []permit.Entry) []Surplus {
	for index, item := range t.file.Saved(ListPath(t.list)...).List() {
		if t.entries = appendRules(t.entries, t.config, t.file, t.list, []*jsonedit.Value{item}); len(t.entries) > len(t.indexes) {
			t.indexes = append(t.indexes, index)
		}
	}
	wider := map[string]bool{}
	for _, f := range t.config.Files {
		wider[f.Path] = f.Path != t.file.Path && breadth(f.Scope) >= breadth(t.file.Scope)
	}
	for _, entry := range others {
		if entry.List == t.list && wider[entry.File] {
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
			surplus.Classified = surplus.Caveat == "" && permit.SetAside(surplus.By) && !permit.SetAside(&surplus.Entry)
			found = append(found, surplus)
		}
	}
	return found
}

// breadth orders the scopes by how many of the user's sessions they apply to.
func breadth(scope schema.Scope) int {
	return slices.Index([]schema.Scope{schema.Local, schema.Project, schema.User, schema.Managed}, scope)
}

func (t *tidier) certain(coverage *permit.Coverage, entry *permit.Entry) (Surplus, bool) {
	for cover := range coverage.Of(entry) {
		if _, dropped := t.surplus[cover.Entry]; !dropped && t.caveat(entry, cover) == "" {
			return Surplus{By: cover.Entry}, true
		}
	}
	return Surplus{}, false
}

func (t *tidier) offered(coverage *permit.Coverage, entry *permit.Entry) (Surplus, bool) {
	if entry.Tool == "Bash" {
		if flaw := lint.Rule(entry.Text, t.list, foldersOf(t.config)); flaw != nil && flaw.Problem == lint.Debris {
			return Surplus{Caveat: "the very same line would be asked about again"}, true
		}
	}
	for cover := range coverage.Of(entry) {
		if _, dropped := t.surplus[cover.Entry]; !dropped {
			return Surplus{By: cover.Entry, Caveat: t.caveat(entry, cover)}, true
		}
	}
	return Surplus{}, false
}

func foldersOf(c *config.Config) *lint.Folders {
	return &lint.Folders{Home: c.Home, Claude: c.ClaudeDir, Start: c.Dir}
}

func (t *tidier) caveat(entry *permit.Entry, cover permit.Cover) string {
	switch {
	case cover.File != t.file.Path:
		return "it is needed wherever " + t.config.Short(cover.File) + " does not apply"
	case t.auto && permit.SetAside(cover.Entry) && !permit.SetAside(entry):
		return "auto mode sets the wider rule aside"
	}
	return cover.Caveat
}

// DropTitle names the dropping of rules in the history.
func DropTitle(rules []Surplus) string { return "tidy " + human.Plural(len(rules), "rule", "rules") }

// Drop returns the edits that take rules out of their files. They fail if a
// file's permissions have changed since it was read.
func Drop(rules []Surplus) []store.Edit {
	var edits []store.Edit
	for len(rules) > 0 {
		file, count := rules[0].file, 0
		for count < len(rules) && rules[count].file == file {
			count++
		}
		own := rules[:count]
		rules = rules[count:]
		drop := func(root *jsonedit.Value) (*jsonedit.Value, error) { return withoutSurplus(root, own), nil }
		unchanged := store.Expect(file.Target, []string{"permissions"}, file.Saved("permissions"))
		edits = append(edits, unchanged, store.Transform(file.Target, drop))
	}
	return edits
}

// withoutSurplus returns a file's settings less some of its rules.
func withoutSurplus(root *jsonedit.Value, rules []Surplus) *jsonedit.Value {
	for list := permit.Allow; list <= permit.Deny; list++ {
		items := slices.Clone(root.Get(ListPath(list)...).List())
		for _, rule := range rules {
			if rule.List == list {
				items[rule.index] = nil
			}
		}
		if slices.Contains(items, nil) {
			kept := slices.DeleteFunc(items, func(item *jsonedit.Value) bool { return item == nil })
			root = root.With(jsonedit.NewArray(kept...), ListPath(list)...)
		}
	}
	return root
}

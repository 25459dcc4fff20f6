package policy

import (
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// A Surplus is a rule that its file could do without.
type Surplus struct {
	permit.Entry
	By *permit.Entry // the rule that covers it; nil for shell debris

	Risk       Risk
	Difference string // for ReadDifferently: what treats the two rules differently

	file  *config.File
	index int // in its list
}

// A Risk says how dropping a rule could change a verdict.
type Risk uint8

const (
	NoRisk          Risk = iota // no verdict changes, in any project or mode
	AskedAgain                  // it is shell debris, which still matches that very line
	OtherFile                   // the wider rule is in a file that others may lack
	SetAsideInAuto              // auto mode ignores the wider rule, but not this one
	ReadDifferently             // see [permit.Cover]
)

// Tidy returns the surplus rules of files, in the order that they are written.
// Any of them can be dropped together, as no two rest on each other.
func Tidy(c *config.Config, files ...*config.File) []Surplus {
	var found []Surplus
	others := Rules(c)
	links := permit.New(permit.Session{
		Platform: c.Platform,
		Start:    c.Dir,
		Home:     c.Home,
		Resolve:  paths.Cache{}.Real,
	})
	for _, f := range files {
		if f.State != config.Loaded {
			continue
		}
		first := len(found)
		for list := rule.Allow; list <= rule.Deny; list++ {
			t := tidier{config: c, file: f, list: list, linter: lint.New(c.Places, f.Scope), links: links}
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
	isManaged := func(f *config.File) bool { return f.Scope == schema.Managed }
	return slices.DeleteFunc(slices.Clone(c.Distinct()), isManaged)
}

// A tidier goes through one list of one file.
type tidier struct {
	config *config.Config
	file   *config.File
	list   rule.List
	linter *lint.Linter
	links  *permit.Checker // without rules

	entries  []permit.Entry // the list's own, then those of the same list in files that reach as far
	indexes  []int          // of its own, in the list
	coverage *permit.Coverage
	surplus  map[*permit.Entry]Surplus
}

func (t *tidier) run(others []permit.Entry) []Surplus {
	t.collect(others)
	t.surplus = map[*permit.Entry]Surplus{}
	t.coverage = permit.NewCoverage(t.entries)

	// Certain drops come first, so that none depends on a rule that is only offered.
	t.mark(t.certain)
	t.mark(t.offered)

	var found []Surplus
	for i := range t.indexes {
		if surplus, ok := t.surplus[&t.entries[i]]; ok {
			surplus.By = t.survivor(surplus.By)
			found = append(found, surplus)
		}
	}
	return found
}

// collect reads the list's own rules, then takes those of others that could cover them.
func (t *tidier) collect(others []permit.Entry) {
	for index, item := range t.file.Saved(ListPath(t.list)...).List() {
		if parsed, err := rule.Parse(item.Str(), t.list); err == nil {
			t.entries = append(t.entries, entryAt(t.config, t.file, item, parsed))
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
}

// mark tries find on each rule that is still there. It goes backwards, which
// keeps the first of several equal rules.
func (t *tidier) mark(find func(*permit.Entry) (Surplus, bool)) {
	for i, index := range slices.Backward(t.indexes) {
		entry := &t.entries[i]
		if t.isMarked(entry) {
			continue
		}
		if surplus, ok := find(entry); ok {
			surplus.Entry = *entry
			surplus.file = t.file
			surplus.index = index
			t.surplus[entry] = surplus
		}
	}
}

func (t *tidier) isMarked(entry *permit.Entry) bool {
	_, marked := t.surplus[entry]
	return marked
}

// survivor returns a rule if it may stay, and else the one that stays in its place.
func (t *tidier) survivor(entry *permit.Entry) *permit.Entry {
	for t.isMarked(entry) && t.surplus[entry].Risk == NoRisk {
		entry = t.surplus[entry].By
	}
	return entry
}

// breadth orders the scopes by how many of the user's sessions they apply to.
func breadth(scope schema.Scope) int {
	return slices.Index([]schema.Scope{schema.Local, schema.Project, schema.User, schema.Managed}, scope)
}

// certain finds a cover under which a rule can go without any risk.
func (t *tidier) certain(entry *permit.Entry) (Surplus, bool) {
	for cover := range t.coverage.Of(entry) {
		if t.mayRestOn(entry, cover) && t.risk(entry, cover) == NoRisk {
			return Surplus{By: cover.Entry}, true
		}
	}
	return Surplus{}, false
}

// offered finds any other reason why a rule could go.
func (t *tidier) offered(entry *permit.Entry) (Surplus, bool) {
	if entry.Tool == "Bash" {
		if flaw := t.linter.Rule(entry.Text, t.list); flaw != nil && flaw.Scrap {
			return Surplus{Risk: AskedAgain}, true
		}
	}
	for cover := range t.coverage.Of(entry) {
		if t.mayRestOn(entry, cover) {
			return Surplus{By: cover.Entry, Risk: t.risk(entry, cover), Difference: cover.Caveat}, true
		}
	}
	return Surplus{}, false
}

// mayRestOn reports whether a cover stays, and reaches where the rule's links lead.
func (t *tidier) mayRestOn(entry *permit.Entry, cover permit.Cover) bool {
	return !t.isMarked(cover.Entry) && !t.links.LeavesByLink(entry, cover.Entry)
}

func (t *tidier) risk(entry *permit.Entry, cover permit.Cover) Risk {
	switch {
	case cover.File != t.file.Path:
		return OtherFile
	case permit.SetAside(cover.Entry) && !permit.SetAside(entry):
		return SetAsideInAuto
	case cover.Caveat != "":
		return ReadDifferently
	}
	return NoRisk
}

// DropTitle names the dropping of rules in the history.
func DropTitle(rules []Surplus) string { return "tidy " + human.Count(len(rules), "rule") }

// Drop returns the edits that take rules out of their files. They fail if a
// file's permissions have changed since it was read.
func Drop(rules []Surplus) []store.Edit {
	var edits []store.Edit
	for len(rules) > 0 {
		file := rules[0].file
		count := 0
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
	for list := rule.Allow; list <= rule.Deny; list++ {
		items := slices.Clone(root.Get(ListPath(list)...).List())
		for _, surplus := range rules {
			if surplus.List == list {
				items[surplus.index] = nil
			}
		}
		if slices.Contains(items, nil) {
			kept := slices.DeleteFunc(items, func(item *jsonedit.Value) bool { return item == nil })
			root = root.With(jsonedit.NewArray(kept...), ListPath(list)...)
		}
	}
	return root
}

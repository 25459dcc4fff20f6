package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
)

// A Treatment is the outcome of making repairs in memory.
type Treatment struct {
	Repaired []Finding // each as it was found; without a line if an earlier repair uncovered it
	Left     Report    // what is still wrong

	before, after Patient
	files         []*config.File // those that changed, with their new contents
}

// Edits returns what the store needs to save the treatment. The save
// fails if a file has changed since it was examined.
func (t Treatment) Edits() []store.Edit {
	var edits []store.Edit
	for _, old := range append(t.before.Distinct(), t.before.Preferences()) {
		for _, file := range t.files {
			if file.Target == old.Target {
				edits = append(edits, store.Rewrite(file.Target, old.Doc.Bytes(), file.Doc.Bytes()))
			}
		}
	}
	return edits
}

// Grants lists, once each, what the repairs bring to life.
func (t Treatment) Grants() []string {
	var granted []string
	for _, f := range t.Repaired {
		granted = append(granted, f.Grants...)
	}
	return distinct(granted)
}

// distinct returns texts without its repeats.
func distinct(texts []string) (once []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			seen[text], once = true, append(once, text)
		}
	}
	return once
}

// mostRounds bounds the times that a repair may uncover a further one.
const mostRounds = 12

// Fix makes every repair that it can, including those that only show once
// another is made. Unless grant is set, it leaves out each one that has Grants.
func Fix(p Patient, grant bool) Treatment {
	t := Treatment{Repaired: []Finding{}, Left: Examine(p), before: p, after: p}
	for range mostRounds {
		wanted := slices.DeleteFunc(slices.Clone(t.Left.Findings), func(f Finding) bool { return len(f.Grants) > 0 && !grant })
		if !t.repair(wanted, grant) {
			break
		}
	}
	return t
}

// FixOne makes the repair of one finding of p, whatever it grants. For one
// that keeps a file from loading, it repairs all else that does so too.
func FixOne(p Patient, f Finding) Treatment {
	t := Treatment{before: p, after: p}
	wanted := []Finding{f}
	if f.Effect == FileNotLoaded {
		wanted = Examine(p).causes(f.File)
	}
	for range mostRounds {
		grant := slices.ContainsFunc(wanted, func(f Finding) bool { return f.Grants != nil })
		if !t.repair(wanted, grant) || f.Effect != FileNotLoaded {
			break
		}
		wanted = t.Left.causes(f.File)
	}
	return t
}

// repair makes one round of repairs, and reports whether any file changed.
func (t *Treatment) repair(findings []Finding, grant bool) (changed bool) {
	for _, file := range append(t.after.Distinct(), t.after.Preferences()) {
		var repairs []*repair
		for _, f := range findings {
			if f.Fixable && f.File == file.Path {
				repairs = append(repairs, f.repair)
			}
		}
		if repairs == nil {
			continue
		}
		doc, made, err := applyAll(file.Doc, repairs)
		if err != nil || doc.Text == file.Doc.Text {
			continue
		}
		next := config.CheckFile(file.Target, doc)
		if !isSafe(file, next, grant) {
			continue
		}
		for _, f := range findings {
			if made[f.repair] {
				if slices.Contains(t.files, file) {
					f.Line, f.Column = 0, 0 // they are those of a text that nobody has seen
				}
				t.Repaired = append(t.Repaired, f)
			}
		}
		t.files = append(slices.DeleteFunc(t.files, func(f *config.File) bool { return f.Target == next.Target }), next)
		t.after.Config, changed = t.after.With(next), true
		if next.Scope == schema.User {
			// In the home folder the same file is the project's as well.
			t.after.Config = t.after.With(config.CheckFile(config.Target{Scope: schema.Project, Path: next.Path}, doc))
		}
	}
	if changed {
		t.Left = Examine(t.after)
	}
	return changed
}

// isSafe holds the outcome of a round to the two promises that each repair
// makes for itself: no file stops loading, and nothing is granted unasked.
func isSafe(before, after *config.File, grant bool) bool {
	if after.State == config.NotLoaded && before.State != config.NotLoaded {
		return false
	}
	if grant {
		return true
	}
	had := distinct(grants(nil, before.Value))
	return len(distinct(append(had, grants(nil, after.Value)...))) == len(had)
}

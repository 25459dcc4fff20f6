package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/config/store"
)

// maxRounds bounds the times that a repair may uncover a further one.
const maxRounds = 12

// A Plan is the outcome of making repairs in memory.
type Plan struct {
	Repaired []Finding // each as it was found; without a line if an earlier repair uncovered it
	Left     Report    // what is still wrong

	before, after Subject
	files         []*config.File // those that changed, with their new contents
	fileEdits     []store.Edit   // for the files that are not settings
}

// Edits returns what the store needs to save the plan. The save
// fails if a file has changed since it was examined.
func (p Plan) Edits() []store.Edit {
	var edits []store.Edit
	for _, old := range p.before.repairableFiles() {
		for _, file := range p.files {
			if file.Target == old.Target {
				edits = append(edits, store.Rewrite(file.Target, old.Doc.Bytes(), file.Doc.Bytes()))
			}
		}
	}
	return append(edits, p.fileEdits...)
}

// IsForecast reports whether Left may be incomplete, because a file other than
// settings can have faults that only show once its repair has been saved.
func (p Plan) IsForecast() bool { return len(p.fileEdits) > 0 }

// Grants lists, once each, what the repairs would turn on.
func (p Plan) Grants() []string {
	var granted []string
	for _, f := range p.Repaired {
		granted = append(granted, f.Grants...)
	}
	return distinct(granted)
}

// Fix makes every repair that it can, including those that only show once
// another is made. Unless grant is set, it leaves out each one that has Grants.
// It may wait for Claude Code, which judges the repaired files.
func Fix(subject Subject, grant bool) Plan {
	subject.Config = subject.Asking(config.AskAlways)
	plan := Plan{Repaired: []Finding{}, Left: examine(subject), before: subject, after: subject}
	for range maxRounds {
		wanted := plan.Left.Findings
		if !grant {
			wanted = slices.DeleteFunc(slices.Clone(wanted), Finding.NeedsGrant)
		}
		if !plan.repair(wanted, grant) {
			break
		}
	}
	return plan.folded()
}

// FixOne makes the repair of one of the subject's findings, whatever it grants.
// For one that keeps a file from loading, it repairs all else that does so too.
func FixOne(subject Subject, f Finding) Plan {
	subject.Config = subject.Asking(config.AskAlways)
	plan := Plan{before: subject, after: subject}
	if f.Effect != FileNotLoaded {
		plan.repair(f.Unfolded(), f.NeedsGrant())
		return plan.folded()
	}
	wanted := examine(subject).causes(f.File)
	for range maxRounds {
		if !plan.repair(wanted, slices.ContainsFunc(wanted, Finding.NeedsGrant)) {
			break
		}
		wanted = plan.Left.causes(f.File)
	}
	return plan.folded()
}

// NeedsGrant reports whether the repair takes a deliberate yes.
func (f Finding) NeedsGrant() bool { return len(f.Grants) > 0 }

func (s Subject) repairableFiles() []*config.File {
	return append(s.Distinct(), s.Preferences())
}

// repair makes one round of repairs, and reports whether any file changed.
func (p *Plan) repair(findings []Finding, grant bool) (changed bool) {
	for _, file := range p.after.repairableFiles() {
		if p.repairFile(file, findings, grant) {
			changed = true
		}
	}
	if p.repairOtherFiles(findings) {
		changed = true
	}
	if changed {
		p.Left = examine(p.after)
	}
	return changed
}

func (p *Plan) repairFile(file *config.File, findings []Finding, grant bool) (changed bool) {
	var repairs []*repair
	for _, f := range findings {
		if f.Fixable && f.File == file.Path {
			repairs = append(repairs, f.repair)
		}
	}
	if repairs == nil {
		return false
	}
	doc, made, err := applyAll(file.Doc, repairs)
	if err != nil || doc.Text == file.Doc.Text {
		return false
	}
	repaired := p.after.CheckFile(file.Target, doc)
	if !p.after.isSafe(file, repaired, grant) {
		return false
	}

	changedBefore := slices.Contains(p.files, file)
	for _, f := range findings {
		if !made[f.repair] {
			continue
		}
		if changedBefore {
			// The place is in a text that nobody has seen.
			f.Line = 0
			f.Column = 0
		}
		p.Repaired = append(p.Repaired, f)
	}
	p.files = slices.DeleteFunc(p.files, func(other *config.File) bool { return other == file })
	p.files = append(p.files, repaired)
	p.after = p.after.after([]*config.File{repaired}, p.after.repaired)
	return true
}

// isSafe holds the outcome of a round to the two promises that each repair
// makes for itself: no file stops loading, and nothing is granted unasked.
func (s Subject) isSafe(before, after *config.File, grant bool) bool {
	if after.State == config.NotLoaded && before.State != config.NotLoaded {
		return false
	}
	if grant {
		return true
	}
	judge := &survey{Subject: s}
	had := judge.grants(nil, before.Value)
	has := distinct(slices.Concat(had, judge.grants(nil, after.Value)))
	return len(has) == len(had)
}

// distinct returns texts without its repeats.
func distinct[T comparable](all []T) []T {
	var once []T
	seen := map[T]bool{}
	for _, one := range all {
		if !seen[one] {
			seen[one] = true
			once = append(once, one)
		}
	}
	return once
}

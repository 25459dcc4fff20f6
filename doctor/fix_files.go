package doctor

// This file makes the repairs of the files that are not settings. Each gets one round.

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// A splice puts text in the place of a stretch of a file.
type splice struct {
	start, end int
	text       string
}

// applyTo returns the text with the splice made.
func (s splice) applyTo(text string) string { return text[:s.start] + s.text + text[s.end:] }

// scopeToSave returns the scope under which the store may change an item's file, or 0.
// A project's file has to lie in the project, and no file may be a link.
func (s *survey) scopeToSave(scope items.Scope, path string) schema.Scope {
	real := paths.Real(path)
	if real != filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path)) {
		return 0
	}
	isInProject := paths.IsInside(paths.Real(cmp.Or(s.Git.Checkout, s.Dir)), real)
	switch {
	case scope == items.User:
		return schema.User
	case scope == items.Project && isInProject:
		return schema.Project
	case scope == items.Local && isInProject:
		return schema.Local
	}
	return 0
}

// isRepaired reports whether the plan that the subject is the outcome of has dealt with a finding.
func (s Subject) isRepaired(f Finding) bool {
	return slices.ContainsFunc(s.repaired[f.File], func(other Finding) bool {
		return other.offset == f.offset && other.Message == f.Message
	})
}

// repairOtherFiles adds the repairs of the files that are not settings, and reports whether there were any.
func (p *Plan) repairOtherFiles(findings []Finding) (changed bool) {
	var files []string
	byFile := map[string][]Finding{}
	for _, f := range findings {
		if !f.Fixable || f.saveAs == 0 {
			continue
		}
		if byFile[f.File] == nil {
			files = append(files, f.File)
		}
		byFile[f.File] = append(byFile[f.File], f)
	}
	taken := map[string]bool{} // two files may both belong at one path
	for _, edit := range p.fileEdits {
		taken[edit.Target().Path] = true
	}
	isTaken := func(edit store.Edit) bool { return taken[edit.Target().Path] }
	repaired := map[string][]Finding{}
	maps.Copy(repaired, p.after.repaired)
	for _, path := range files {
		edits, made := editsFor(byFile[path])
		if edits == nil || slices.ContainsFunc(edits, isTaken) {
			continue
		}
		for _, edit := range edits {
			taken[edit.Target().Path] = true
		}
		p.fileEdits = append(p.fileEdits, edits...)
		p.Repaired = append(p.Repaired, made...)
		repaired[path] = made
		changed = true
	}
	p.after.repaired = repaired
	return changed
}

// editsFor returns the edits that repair one file, and the findings that they deal with.
func editsFor(findings []Finding) (edits []store.Edit, made []Finding) {
	first := findings[0]
	var repaired *jsonedit.Document
	switch {
	case first.repair.relocation != nil:
		return first.repair.relocation, findings[:1]
	case first.repair.plainText:
		repaired = &jsonedit.Document{Text: first.doc.Text}
		made = findings[:1]
	case first.repair.splice != nil:
		repaired, made = spliceAll(first.doc, findings)
	default:
		repaired, made = patchAll(first.doc, findings)
	}
	if repaired == nil {
		return nil, nil
	}
	target := config.Target{Scope: first.saveAs, Path: first.File}
	return []store.Edit{store.WriteFile(target, first.doc.Bytes(), repaired.Bytes(), 0)}, made
}

// spliceAll leaves out a splice that overlaps another.
func spliceAll(doc *jsonedit.Document, findings []Finding) (*jsonedit.Document, []Finding) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.repair.splice == nil })
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Compare(a.repair.splice.start, b.repair.splice.start)
	})
	var made []Finding
	var text []byte
	copied := 0
	for _, f := range findings {
		if s := f.repair.splice; s.start >= copied {
			text = append(append(text, doc.Text[copied:s.start]...), s.text...)
			copied = s.end
			made = append(made, f)
		}
	}
	return &jsonedit.Document{Text: string(text) + doc.Text[copied:], Encoding: doc.Encoding}, made
}

func patchAll(doc *jsonedit.Document, findings []Finding) (*jsonedit.Document, []Finding) {
	var repairs []*repair
	for _, f := range findings {
		repairs = append(repairs, f.repair)
	}
	patched, made, err := applyAll(doc, repairs)
	if err != nil {
		return nil, nil
	}
	return patched, slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !made[f.repair] })
}

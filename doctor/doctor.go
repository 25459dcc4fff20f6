// Package doctor finds what in Claude Code's settings does not load, is
// ignored, never matches or leaks, and works out the repairs.
//
// [Examine] turns loaded settings into findings, which are data. [Fix] turns
// findings into new file contents, for the caller to show and save. Nothing
// here writes, and nothing that the settings name is run.
//
// A finding is a certain fault. What is only likely to be one is a note.
package doctor

import (
	"cmp"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Report is the outcome of an examination. Each list has dead protections first.
type Report struct {
	Findings []Finding `json:"findings"`
	Notes    []Finding `json:"notes"`
}

// A Patient is what is examined.
type Patient struct {
	*config.Config
	// Alone says that the settings are one file that the user has named,
	// perhaps from another machine. What depends on this one is then a note at most.
	Alone bool
}

// An exam collects the findings on one file.
type exam struct {
	Patient
	file  *config.File
	root  *jsonedit.Value // as written; nil unless the file is a JSON object
	look  finder
	found []Finding
}

// Examine runs every check. It looks at the file system, and may ask git.
func Examine(p Patient) Report {
	var exams []*exam
	for _, file := range p.Distinct() {
		e := &exam{Patient: p, file: file, root: file.Saved(), look: finder{}}
		e.checkReadable()
		e.checkSecrets()
		if e.root != nil {
			e.checkRepeats(e.root, nil)
			e.checkIssues()
			e.checkStanding()
			e.checkRules()
			e.checkHooks()
			e.checkHelpers()
			e.checkVariables()
			e.checkLists()
			e.checkServers()
		}
		exams = append(exams, e)
	}
	checkShadows(p, exams)
	if !p.Alone || len(p.Files) == 0 {
		exams = append(exams, checkPreferences(p))
	}
	if !p.Alone {
		exams = append(append(exams, checkStrays(p)...), checkGlobal(p), checkServerFile(p))
	}

	report := Report{Findings: []Finding{}, Notes: []Finding{}}
	for _, e := range exams {
		for _, f := range e.finish() {
			if f.note {
				report.Notes = append(report.Notes, f)
			} else {
				report.Findings = append(report.Findings, f)
			}
		}
	}
	byUrgency := func(a, b Finding) int { return cmp.Compare(a.urgency(), b.urgency()) }
	slices.SortStableFunc(report.Findings, byUrgency)
	slices.SortStableFunc(report.Notes, byUrgency)
	return report
}

// Cause returns the first finding that keeps the file at path from loading.
func (r Report) Cause(path string) (Finding, bool) {
	if causes := r.causes(path); len(causes) > 0 {
		return causes[0], true
	}
	return Finding{}, false
}

func (r Report) causes(path string) (causes []Finding) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.File == path && f.Effect == FileNotLoaded {
			causes = append(causes, *f)
		}
	}
	return causes
}

func (e *exam) add(f Finding) { e.found = append(e.found, f) }

// note adds something that may be meant as it is.
func (e *exam) note(f Finding) {
	f.note = true
	e.add(f)
}

// writable reports whether ccdial may save a repair to the file.
func (e *exam) writable() bool {
	if e.file.Scope == schema.Local {
		return !e.Shared(e.file)
	}
	_, isPolicy := config.Inside(e.ManagedDir, e.file.Path)
	return e.file.Scope != 0 && !isPolicy
}

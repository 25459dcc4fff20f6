package doctor

import (
	"slices"

	"ccdial/config/schema"
)

// checkRelease reports what only the installed program has found.
func (e *exam) checkRelease() {
	for _, issue := range e.file.Issues {
		if issue.Kind == schema.Overruled {
			e.addOverruled(issue)
		}
	}

	// An older release drops a file over faults that the other checks take to cost less.
	dropsFile := func(f Finding) bool { return f.Effect == FileNotLoaded && !f.note }
	if !e.Release.IsOlder() || slices.ContainsFunc(e.found, dropsFile) {
		return
	}
	for _, issue := range e.file.Issues {
		if issue.Effect == schema.FileDropped {
			e.addOverruled(issue)
			return
		}
	}
}

func (e *exam) addOverruled(issue schema.Issue) {
	f := e.faultFinding(loadFault{Issue: issue})
	f.Fix = correctIt
	if e.Release.IsOlder() {
		f.Fix = "update Claude Code, or change or delete it"
	}
	e.add(f)
}

// judge names the release whose word stands behind the file's issues.
func (e *exam) judge() string {
	if e.file.Unverified == nil && e.file.Scope != schema.Managed {
		return e.Release.Version
	}
	return e.Catalogue.Release
}

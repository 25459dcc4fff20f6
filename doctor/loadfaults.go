package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// A loadFault is an issue that the loader found, and that is worth a finding of its own.
type loadFault struct {
	schema.Issue
	// hidesGuard says that a guard hook lies out of place inside the value, which drops the file.
	hidesGuard bool
}

// findLoadFaults picks from the file's issues. One slip often makes
// several; it is reported once, where it has to be changed.
func (e *exam) findLoadFaults() []loadFault {
	misplaced := misplacedGuards{}
	incomplete := map[*jsonedit.Value]bool{} // the objects that lack a field
	for _, issue := range e.file.Issues {
		switch issue.Kind {
		case schema.MisplacedHook:
			misplaced[issue.Path[0]] = append(misplaced[issue.Path[0]], issue)
		case schema.MissingField:
			incomplete[issue.Value] = true
		}
	}

	var faults []loadFault
	reported := map[*jsonedit.Value]bool{}
	for _, issue := range e.file.Issues {
		parent := issue.Path[:max(0, len(issue.Path)-1)]
		var atFault []string // the path of what has to change, if that can hide a guard
		switch issue.Kind {
		case schema.MisplacedHook:
			continue
		case schema.UnknownKey:
			if incomplete[e.index.get(e.root, parent...)] {
				continue // most likely it is the missing field, misspelt
			}
			atFault = issue.Path
		case schema.MissingField:
			if reported[issue.Value] {
				continue
			}
			reported[issue.Value] = true
			atFault = parent
		case schema.WrongValue, schema.FailedCheck:
			if _, isRule := ruleList(issue.Path); isRule && issue.Value.Is(jsonedit.String) {
				continue // the text of a rule has a check of its own
			}
			atFault = issue.Path
		}
		hidesGuard := misplaced.take(atFault) && e.file.State == config.NotLoaded
		faults = append(faults, loadFault{issue, hidesGuard})
	}
	for _, unexplained := range misplaced {
		for _, issue := range unexplained {
			faults = append(faults, loadFault{Issue: issue})
		}
	}
	return faults
}

// misplacedGuards holds, by top-level key, the misplaced guard hooks that no other fault explains yet.
type misplacedGuards map[string][]schema.Issue

// take removes those that lie within path, and reports whether there were any.
func (m misplacedGuards) take(path []string) bool {
	if len(path) == 0 || m[path[0]] == nil {
		return false
	}
	before := len(m[path[0]])
	m[path[0]] = slices.DeleteFunc(m[path[0]], func(guard schema.Issue) bool {
		return schema.Within(guard.Path, path)
	})
	return len(m[path[0]]) < before
}

// faultFinding starts the finding for a fault, with what it costs.
func (e *exam) faultFinding(fault loadFault) Finding {
	f := Finding{
		Effect: EntryIgnored, Path: fault.Path, offset: fault.Value.Start, Message: fault.Error(),
		FromLoader: true,
	}
	// A managed file that has nothing left without its hooks stops Claude Code from starting.
	isFatal := e.file.State == config.NotLoaded && e.file.Scope == schema.Managed &&
		slices.Equal(fault.Lost, []string{"hooks"})
	switch lost := schema.PathKey(fault.Lost); {
	case fault.hidesGuard, isFatal, fault.Effect == schema.FileDropped:
		f.Effect = FileNotLoaded
	case fault.Effect == schema.StandsIn:
		f.Loses = "Claude Code reads the strictest value in place of " + lost
		if value := e.file.Value.Get(fault.Lost...); value != nil {
			f.Loses += ": " + human.Brief(value.Inline())
		}
	default:
		f.Loses = "Claude Code leaves out " + lost
		f.Protection = e.protects(fault.Lost, e.index.get(e.root, fault.Lost...))
	}
	return f
}

// weighDroppedFile makes the findings that cost a whole settings file say so. The first of their
// repairs also names all that the file would grant, since it cannot load without that one.
func (e *exam) weighDroppedFile() {
	if e.file.State != config.NotLoaded || e.root == nil {
		return
	}
	loses := e.lostUnlessLoaded(e.root)
	protection := e.protects(nil, e.root)
	granted := e.grants(nil, e.root)
	for i := range e.found {
		f := &e.found[i]
		if f.Effect != FileNotLoaded {
			continue
		}
		f.Loses = loses
		f.Protection = protection
		if f.repair != nil && granted != nil {
			f.repair.grants = distinct(slices.Concat(granted, f.repair.grants))
			granted = nil
		}
	}
}

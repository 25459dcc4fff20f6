package doctor

import (
	"fmt"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

const correctIt = "correct it, or delete it"

// checkValues words the wrong values that the loader found outside hooks, and adds the repairs.
func (e *exam) checkValues() {
	for _, fault := range e.loadFaults() {
		switch {
		case fault.Cause.Kind == schema.InQuotes:
			f := e.faultFinding(fault)
			f.Fix = "write " + fault.Cause.Name
			e.note(f)
		case fault.Kind == schema.Unwise:
			f := e.faultFinding(fault)
			f.Fix = correctIt
			e.note(f)
		case !fault.isInHook():
			e.reportValue(fault)
		}
	}
}

// checkHookShapes does the same inside hooks, and for hooks that stand elsewhere.
func (e *exam) checkHookShapes() {
	for _, fault := range e.loadFaults() {
		switch {
		case fault.Kind == schema.MisplacedHook:
			f := e.faultFinding(fault)
			f.offset = nameStart(fault.Value)
			f.Fix = `put it under "hooks", in the list of its event`
			e.add(f)
		case fault.isInHook():
			e.reportValue(fault)
		}
	}
}

func (fault loadFault) isInHook() bool { return len(fault.Path) > 1 && fault.Path[0] == "hooks" }

// reportValue passes over the kinds of fault that are not about a value.
func (e *exam) reportValue(fault loadFault) {
	switch fault.Kind {
	case schema.WrongValue, schema.FailedCheck:
		e.add(e.wrongValue(fault))
	case schema.MissingField:
		e.add(e.missingField(fault))
	}
}

func (e *exam) wrongValue(fault loadFault) Finding {
	f := e.faultFinding(fault)
	f.Fix = valueAdvice(fault.Issue)
	v := fault.Value
	_, isRule := ruleList(fault.Path)
	meansUnset := v.Kind == jsonedit.Null || (v.False() && onlyDisables(fault.Field))
	olderForm := fault.Field.Respell(nil, v)
	switch fitted := e.fit(fault.Field, v); {
	case olderForm != v:
		f.Message += "; only a later Claude Code takes that"
		f.Fix = "write " + spell(fault.Path, olderForm) + ", which means the same"
		f.repair = e.reviving(fault.Path, v, olderForm)
	case meansUnset:
		if !fault.Field.Required {
			f.Fix = "delete it, which is how a setting is left unset"
			f.repair = e.reviving(fault.Path, v, v)
			f.repair.edits[0].with = nil
		}
		costsOnlyItself := fault.Effect == schema.LeftOut && f.Effect != FileNotLoaded &&
			len(fault.Lost) == len(fault.Path)
		if costsOnlyItself {
			f.note = !isRule
			f.Protection = false
		}
	case isRule && len(v.Items) > 0 && len(v.Strings()) == len(v.Items):
		f.Fix = "take away the inner [ ]"
		f.repair = e.replacing(fault.Path, v, v.Items...)
	case fitted != nil && !isRule:
		f.Fix = "write " + spell(fault.Path, fitted)
		f.repair = e.reviving(fault.Path, v, fitted)
	}
	return f
}

// spell writes the value at a path for a sentence.
func spell(path []string, v *jsonedit.Value) string {
	return human.Brief(config.Redact(path[len(path)-1], v).Inline())
}

// valueAdvice is for a wrong value that has no one repair.
func valueAdvice(issue schema.Issue) string {
	_, isRule := ruleList(issue.Path)
	field := issue.Field
	isEffort := field.Holds == schema.EffortLevel || field.Holds == schema.ModelEffort
	switch {
	case isRule:
		return `write the rule as text, such as "Bash(make *)"`
	case field.Stake == schema.Deletes && field.Range.Min == "1":
		return "write a number of days from 1 up; 3650 keeps transcripts for ten years"
	case isEffort && issue.Value.Str() == "max":
		return `write "xhigh", or set env.CLAUDE_CODE_EFFORT_LEVEL to "max"`
	case field.Name == "permissions":
		return `write { "allow": [ … ], "deny": [ … ] }`
	case field.Holds == schema.HookDefinitions:
		return `write { "Event": [ { "matcher": "…", ` +
			`"hooks": [ { "type": "command", "command": "…" } ] } ] }`
	case issue.Kind == schema.FailedCheck:
		return correctIt
	}
	return "write " + issue.Field.Expects()
}

func (e *exam) missingField(fault loadFault) Finding {
	path := fault.Path[:len(fault.Path)-1]
	name := fault.Path[len(fault.Path)-1]
	object := fault.Value
	f := e.faultFinding(fault)
	f.Path = path
	f.Message = fmt.Sprintf("%s has no %q", schema.PathKey(path), name)
	f.Fix = fmt.Sprintf("add %q: %s", name, fault.Field.Expects())
	if fault.Field.Is(schema.HookGroup().Child("hooks")) {
		f.Message = `a hook has to stand in a group's "hooks" list, not directly under its event`
		f.Fix = `write { "hooks": [ { "type": "command", "command": "…" } ] }`
	}
	if i := slipFor(name, object.Members); i >= 0 {
		slip := object.Members[i]
		f.offset = slip.Start
		f.Message = fmt.Sprintf("%s has %q where it needs %q", schema.PathKey(path), slip.Name, name)
	}
	if fitted := e.fit(e.fieldAt(path), object); fitted != nil {
		f.Fix = "write " + spell(path, fitted)
		f.repair = e.reviving(path, object, fitted)
	}
	return f
}

// checkScopes reports the values that are right, but not honoured in their file.
func (e *exam) checkScopes() {
	for _, fault := range e.loadFaults() {
		if fault.Kind == schema.OutOfScope {
			e.add(e.outOfScope(fault.Issue))
		}
	}
}

func (e *exam) outOfScope(issue schema.Issue) Finding {
	f := Finding{
		Effect: EntryIgnored, Path: issue.Path, offset: nameStart(issue.Value),
		Message:    issue.Error(),
		Loses:      "it does nothing in " + e.file.Scope.Title() + " settings",
		Protection: e.protects(issue.Path, issue.Value),
		Fix:        "delete it",
		// A file that was only named may be bound for any scope.
		note: e.Alone && e.file.Scope == schema.User && e.file.Path != e.UserFile().Path,
	}
	switch {
	case issue.Cause.Kind == schema.TooNew:
		f.Loses = "it does nothing in Claude Code " + e.Catalogue.Release
		f.Fix = "update Claude Code, or delete it"
		f.note = false
	case issue.Cause.WorksIn&schema.User != 0 && e.Shared(e.file) && e.isRisky(issue.Path, issue.Value):
		f.Fix = "delete it; a repository may not decide this for you, and in your own file it would hold in every project"
	case issue.Cause.WorksIn&schema.User != 0:
		f.Fix = "move it to " + e.Tilde(e.UserFile().Path) + ", or delete it"
	case issue.Cause.WorksIn&schema.Managed != 0, issue.Cause.Kind == schema.LockedByPolicy:
		f.Fix = "have an administrator put it in " + e.ManagedDir + ", or delete it"
	}
	return f
}

package doctor

// This file looks at what decides whether Claude Code starts, and under which policy.

import (
	"errors"
	"os"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// checkStart reports what keeps Claude Code from starting, unless an earlier check has.
func (s *survey) checkStart() {
	refusal, refuses := errors.AsType[*config.Refusal](s.Refusal())
	if !refuses {
		return
	}
	at := slices.IndexFunc(s.exams, func(e *exam) bool { return e.file.Path == refusal.Path })
	if at < 0 {
		return // a file that was only named is judged without the others
	}
	e := s.exams[at]
	dropsFile := func(f Finding) bool { return f.Effect == FileNotLoaded && !f.note }
	if slices.ContainsFunc(e.found, dropsFile) {
		return
	}
	f := Finding{
		Effect: FileNotLoaded, Message: refusal.Cause(), Loses: refusesToStart, Blocks: true,
		Fix: correctIt,
	}
	value := refusal.Value
	if issue, ok := errors.AsType[schema.Issue](refusal); ok {
		value = issue.Value
		f.Message = issue.Error()
		// One finding is enough for it, and the earlier one understates the cost.
		isSame := func(f Finding) bool { return slices.Equal(f.Path, issue.Path) }
		e.found = slices.DeleteFunc(e.found, isSame)
	}
	if value != nil {
		f.offset = nameStart(value)
		f.Path = pathAt(e.root, value.Start)
	}

	const orPolicy = ", or have an administrator change the policy"
	switch refusal.Kind {
	case config.BrokenGlobalFile:
		f.Fix = "put a plain, readable file in its place"
	case config.ReleaseTooOld, config.ReleaseTooNew:
		f.Fix = "install a release that it allows" + orPolicy
	case config.ProviderNotAllowed:
		f.Fix = "use a provider that it lists" + orPolicy
		f.note = s.Alone
	case config.SignInRequired:
		f.Fix = "unset " + refusal.Name + orPolicy
		f.note = s.Alone
	case config.SandboxUnavailable:
		f.Fix = "install " + refusal.Name
		f.note = s.Alone
	}
	e.add(f)
}

// checkPolicySources notes a managed file that another source outranks, and a setting
// that hides the policy in force. Neither is a fault.
func (s *survey) checkPolicySources() {
	for _, e := range s.exams {
		if e.kind == settingsFile && e.file.Scope == schema.Managed {
			e.checkReplacedProtections()
			e.checkPolicyMode()
		}
		if e.file.State == config.Outranked {
			e.note(Finding{
				offset: e.root.Start, Message: s.Outranking(e.file),
				Fix: `for both to count, set managedSourcesBehavior to "merge" in that policy`,
			})
		}
	}
	hidden, ok := s.HiddenPolicy()
	if !ok || s.Alone {
		return
	}
	at := hidden.Value.Position().File
	e := s.examsByPath[at]
	if e == nil {
		e = s.include(strayFile, otherFile(at, hidden.Doc), hidden.Doc.Root)
	}
	e.note(Finding{
		offset: nameStart(hidden.Value), Message: hidden.Cause(),
		Loses: "what ccdial says is in force may not be",
		Fix:   "see /status in Claude Code for the policy that it uses",
	})
}

// checkReplacedProtections notes a lock of a managed file to which a later drop-in gives another value.
func (e *exam) checkReplacedProtections() {
	for _, l := range e.resolved() {
		r := l.resolution
		isReplaced := l.Reason.Kind == config.HigherFile && !jsonedit.Equal(l.Value, r.Value)
		if !isReplaced || !e.protects(r.Path, l.Value) {
			continue
		}
		last := r.Layers[len(r.Layers)-1]
		e.note(Finding{
			Path: r.Path, offset: nameStart(l.Saved),
			Message: r.Key() + " is replaced by the value in " + e.Short(last.File.Path),
			Fix:     "delete one of the two",
		})
	}
}

// checkPolicyMode notes an installed policy that other users cannot read, or can change.
func (e *exam) checkPolicyMode() {
	info, err := os.Stat(e.file.Path)
	isInstalled := !e.Alone && e.TrialPolicy == "" && paths.IsInside(e.ManagedDir, e.file.Path)
	if err != nil || !isInstalled || !e.Platform.IsNative() || e.Platform.IsWindows() {
		return
	}
	var f Finding
	switch mode := info.Mode().Perm(); {
	case mode&0o002 != 0:
		f.Message = "every user of this machine can change this policy"
	case mode&0o044 == 0:
		f.Message = "only its owner can read this policy, so other users' sessions go without it"
	default:
		return
	}
	f.suggest("run", "chmod 644 "+e.shellWord(e.file.Path))
	e.note(f)
}

package doctor

import (
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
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
		f.Fix = "unset ANTHROPIC_API_KEY" + orPolicy
		f.note = s.Alone
	case config.SandboxUnavailable:
		f.Fix = "install " + refusal.Name
		f.note = s.Alone
	}
	e.add(f)
}

package doctor

import (
	"sync"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit/audit"
)

// checkSandbox reports the limits of a sandbox that is not on, or that cannot start.
func (e *exam) checkSandbox() {
	settings := e.file.Value.Get("sandbox")
	if settings == nil {
		return
	}
	enabled := e.Resolve(e.Catalogue.Known("sandbox", "enabled"))
	switch {
	case !enabled.Value.True() && e.limitsSandbox(settings.Without("enabled")):
		e.add(Finding{
			Effect: NeverMatches, Path: []string{"sandbox"}, offset: nameStart(e.root.Get("sandbox")),
			Message: "these limits hold only in the sandbox, and sandbox.enabled is not on",
			Loses:   "commands run with none of them", Protection: true,
			Fix: `add "enabled": true, or delete them`,
			// Someone has turned it off on purpose, or a file that is not examined may turn it on.
			note: enabled.Value != nil || e.Alone,
		})
	case enabled.Inactive.Kind == config.MissingProgram && settings.Get("enabled").True() && !e.Alone:
		// A session's PATH may be longer than ours.
		e.note(Finding{
			Path: enabled.Path, offset: nameStart(e.root.Get(enabled.Path...)),
			Message: enabled.Inactive.String() + ", so commands are not sandboxed",
			Fix:     "install " + enabled.Inactive.Name,
		})
	case enabled.Value.True() && settings.Get("enabled").True() && e.examinesItems():
		e.trySandbox(enabled.Path)
	}
}

// trySandbox makes only a note, since a session may run outside the container that ccdial is in.
func (e *exam) trySandbox(path []string) {
	isWeaker := e.InForce("sandbox", "enableWeakerNestedSandbox").True()
	once := sync.OnceValue(func() error { return audit.TrySandbox(e.Config) })
	trial, _ := e.shared.sandboxTrials.LoadOrStore(isWeaker, once)
	err := trial.(func() error)()
	if err == nil {
		return
	}
	f := Finding{
		Path: path, offset: nameStart(e.root.Get(path...)),
		Message: "the sandbox cannot start here, so every command fails: " + human.Brief(err.Error()),
		Fix:     "let bubblewrap make namespaces, or turn the sandbox off",
	}
	if !isWeaker {
		f.suggest("in a container, try", "ccdial set sandbox.enableWeakerNestedSandbox true")
	}
	e.note(f)
}

// limitsSandbox reports whether the sandbox's settings keep commands from some file or host.
func (e *exam) limitsSandbox(settings *jsonedit.Value) bool {
	listsHosts := len(settings.Get("network", "allowedDomains").List()) > 0
	return listsHosts || e.protects([]string{"sandbox"}, settings)
}

package doctor

import "ccdial/internal/jsonedit"

// checkSandbox reports the limits of a sandbox that is not on.
func (e *exam) checkSandbox() {
	path := []string{"sandbox"}
	limits := e.file.Value.Get(path...)
	if limits == nil || !e.limitsSandbox(limits.Without("enabled")) {
		return
	}
	enabled := e.Resolve(e.Catalogue.Known("sandbox", "enabled")).Value
	if enabled.True() {
		return
	}
	e.add(Finding{
		Effect: NeverMatches, Path: path, offset: nameStart(e.root.Get(path...)),
		Message: "these limits hold only in the sandbox, and sandbox.enabled is not on",
		Loses:   "commands run with none of them", Protection: true,
		Fix: `add "enabled": true, or delete them`,
		// Someone has turned it off on purpose, or a file that is not examined may turn it on.
		note: enabled != nil || e.Alone,
	})
}

// limitsSandbox reports whether the sandbox's settings keep commands from some file or host.
func (e *exam) limitsSandbox(settings *jsonedit.Value) bool {
	listsHosts := len(settings.Get("network", "allowedDomains").List()) > 0
	return listsHosts || e.protects([]string{"sandbox"}, settings)
}

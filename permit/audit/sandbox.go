package audit

import (
	"slices"

	"ccdial/config"
	"ccdial/permit"
)

// A Confinement says how far the sandbox holds commands.
type Confinement string

const (
	Unconfined  Confinement = "off"
	Unavailable Confinement = "unavailable" // it is switched on, but cannot start here
	Escapable   Confinement = "escapable"   // a command may ask to run outside it
	Sealed      Confinement = "sealed"
)

// unsandboxedField is the input by which a command asks to run outside the sandbox.
const unsandboxedField = "dangerouslyDisableSandbox"

// Unsandboxed reports whether a call asks to run outside the sandbox.
func Unsandboxed(call permit.Call) bool { return call.Input.Get(unsandboxedField) == "true" }

// A sandbox is what Claude Code's sandbox does to commands, as measured on Linux.
type sandbox struct {
	confinement Confinement
	fault       error    // of [TrySandbox]
	approves    bool     // a command in it needs no approval
	excluded    []string // the patterns of commands that run outside it

	reachesAnyHost bool
	hidden         config.HiddenPaths
}

func sandboxOf(c *config.Config) sandbox {
	switch enabled := c.Resolve(c.Catalogue.Known("sandbox", "enabled")); {
	case enabled.Inactive.Kind != 0 && enabled.Value.True():
		return sandbox{confinement: Unavailable}
	case !c.InForce("sandbox", "enabled").True():
		return sandbox{confinement: Unconfined}
	}
	if err := TrySandbox(c); err != nil {
		return sandbox{confinement: Unavailable, fault: err}
	}
	s := sandbox{
		confinement: Escapable,
		approves:    c.InForce("sandbox", "autoAllowBashIfSandboxed").True(),
		excluded:    c.InForce("sandbox", "excludedCommands").Strings(),
	}
	s.reachesAnyHost = slices.Contains(c.InForce("sandbox", "network", "allowedDomains").Strings(), "*")
	if c.InForce("sandbox", "filesystem", "disabled").True() {
		return s
	}
	if c.InForce("sandbox", "allowUnsandboxedCommands").False() {
		s.confinement = Sealed
	}
	s.hidden = c.HiddenPaths()
	return s
}

// excludes reports whether a command always runs outside the sandbox.
func (s sandbox) excludes(call permit.Call) bool {
	return slices.ContainsFunc(s.excluded, func(pattern string) bool {
		return permit.MatchCommand(pattern, call.Subject())
	})
}

// holds reports whether a command has no way out of the sandbox, which limits the files that it
// changes and the hosts that it reaches.
func (s sandbox) holds(call permit.Call) bool { return s.confinement == Sealed && !s.excludes(call) }

package audit

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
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

// standardFolders are what sandbox.credentials.preset hides in the home folder.
const standardFolders = ".ssh .gnupg .aws .azure .config/gcloud .claude/.credentials.json"

// A sandbox is what Claude Code's sandbox does to commands, as measured on Linux.
type sandbox struct {
	confinement Confinement
	fault       error    // of [TrySandbox]
	approves    bool     // a command in it needs no approval
	excluded    []string // the patterns of commands that run outside it

	reachesAnyHost bool
	hidden, shown  []pathPattern
}

// A pathPattern is a glob below a folder.
type pathPattern struct{ folder, glob string }

func (p pathPattern) matches(file string) bool {
	relative, inside := paths.Inside(p.folder, file)
	return inside && permit.MatchPath(p.glob, filepath.ToSlash(relative))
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
	s.hidden = slices.Concat(deniedByRules(c), listedPaths(c, "denyRead"), credentialPaths(c))
	s.shown = listedPaths(c, "allowRead")
	return s
}

// deniedByRules reads Read deny rules as the sandbox does, which is by their spelling: .env is
// only the file at the top, and a glob from the root is passed over.
func deniedByRules(c *config.Config) []pathPattern {
	var patterns []pathPattern
	for _, entry := range policy.Rules(c) {
		if entry.List != rule.Deny || entry.Tool != "Read" || entry.Bare() {
			continue
		}
		spelled := entry.Content()
		switch {
		case strings.HasPrefix(spelled, "//"):
			spelled = spelled[1:]
		case strings.HasPrefix(spelled, "/"):
			patterns = append(patterns, pathPattern{cmp.Or(entry.Base, c.Dir), spelled})
			continue
		}
		if !strings.HasPrefix(spelled, "/*") {
			patterns = append(patterns, patternAt(c, c.Dir, spelled))
		}
	}
	return patterns
}

// listedPaths reads a list under sandbox.filesystem.
func listedPaths(c *config.Config, list string) []pathPattern {
	var patterns []pathPattern
	for _, layer := range c.Resolve(c.Catalogue.Known("sandbox", "filesystem", list)).Layers {
		if layer.Standing != config.InForce {
			continue
		}
		for _, spelled := range layer.Value.Strings() {
			if !strings.HasPrefix(spelled, "/*") {
				patterns = append(patterns, patternAt(c, policy.Base(c, layer.File.Target), spelled))
			}
		}
	}
	return patterns
}

func credentialPaths(c *config.Config) []pathPattern {
	var patterns []pathPattern
	credentials, known := c.Catalogue.At("sandbox", "credentials")
	if !known {
		return nil
	}
	saved := c.Resolve(credentials).Value
	_, hasPreset := c.Catalogue.At("sandbox", "credentials", "preset")
	if hasPreset && saved.Get("preset").Str() != "none" {
		for folder := range strings.FieldsSeq(standardFolders) {
			patterns = append(patterns, pathPattern{c.Home, folder})
		}
	}
	for _, file := range saved.Get("files").List() {
		// A relative path is taken to be the User file's, and so hides nothing of a project.
		patterns = append(patterns, patternAt(c, c.ClaudeDir, file.Get("path").Str()))
	}
	return patterns
}

// patternAt reads a path that is absolute, starts with ~/, or else starts at base.
func patternAt(c *config.Config, base, spelled string) pathPattern {
	if rest, ok := strings.CutPrefix(spelled, "~/"); ok {
		return pathPattern{c.Home, rest}
	}
	if strings.HasPrefix(spelled, "/") {
		return pathPattern{"/", spelled}
	}
	if glob := path.Clean(spelled); glob != "." {
		return pathPattern{base, glob}
	}
	return pathPattern{base, "*"}
}

// hides reports whether a command in the sandbox cannot read a file.
func (s sandbox) hides(file string) bool {
	matches := func(p pathPattern) bool { return p.matches(file) }
	return slices.ContainsFunc(s.hidden, matches) && !slices.ContainsFunc(s.shown, matches)
}

// hidesFromAnywhere is hides for a session in whatever folder, as a relative rule starts there.
func (s sandbox) hidesFromAnywhere(file, start string) bool {
	isRelative := func(p pathPattern) bool { return p.folder == start }
	s.hidden = slices.DeleteFunc(slices.Clone(s.hidden), isRelative)
	return s.hides(file)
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

package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/glob"
	"ccdial/internal/jsonedit"
)

// applyMandate keeps a repository's value from loosening a sandbox that policy guards.
func (c *Config) applyMandate(l *Layer, s schema.Setting) {
	if !c.Catalogue.Has(schema.PolicyGuardsSandbox) {
		return
	}
	if why := c.whyMandated(l, s); why.Kind != 0 {
		l.judge(Ignored, why)
	} else if s.OpensPaths {
		c.dropHiddenPaths(l)
	}
}

// sandboxMandate returns the managed setting under which no repository can loosen the sandbox,
// or "".
func (c *Config) sandboxMandate() string {
	switch {
	case c.managed("sandbox", "allowUnsandboxedCommands").False():
		return "sandbox.allowUnsandboxedCommands"
	case c.managed("sandbox", "network", "allowManagedDomainsOnly").True():
		return "sandbox.network.allowManagedDomainsOnly"
	}
	return ""
}

// whyMandated says why all of a repository's value is ignored, or is the zero Reason.
func (c *Config) whyMandated(l *Layer, s schema.Setting) Reason {
	if !s.UnderMandate || !c.loosens(l, s) {
		return Reason{}
	}
	mandate := c.sandboxMandate()
	if mandate == "" && s.SkipsDomains {
		mandate = c.managedDomainBan()
	}
	if mandate != "" {
		return Reason{Kind: Mandated, Name: mandate, Scope: schema.Managed}
	}
	if s.AlsoMandatedBy != "" {
		if other := c.resolveKey(s.AlsoMandatedBy); other.Value.True() {
			return Reason{Kind: Mandated, Name: s.AlsoMandatedBy, Scope: other.Sources()}
		}
	}
	return Reason{}
}

// managedDomainBan returns a managed setting that shuts a domain, or "".
func (c *Config) managedDomainBan() string {
	for _, list := range []string{"deny", "deniedDomains"} {
		if c.managed("sandbox", "network", list).Len() > 0 {
			return "sandbox.network." + list
		}
	}
	for file, denied := range c.denyRules("WebFetch") {
		if file.Scope == schema.Managed && strings.HasPrefix(denied.Content(), "domain:") {
			return denyRulesKey
		}
	}
	return ""
}

// dropHiddenPaths takes out of a repository's list what Claude Code does, once policy seals the
// sandbox or hides any path: each glob, and each path that a file outside the repository hides.
func (c *Config) dropHiddenPaths(l *Layer) {
	denials := slices.DeleteFunc(c.denials(), func(d denial) bool { return d.from&schema.Repository != 0 })
	guard := c.sandboxMandate()
	for _, d := range denials {
		if d.from == schema.Managed {
			guard = cmp.Or(guard, d.key)
		}
	}
	if guard == "" {
		return
	}
	var kept []*jsonedit.Value
	var dropped []string
	for _, entry := range l.Value.List() {
		opening := c.listedAt(l.File.Target, strings.TrimSuffix(entry.Str(), "/**"))
		isHidden := slices.ContainsFunc(denials, func(d denial) bool {
			return d.matches(filepath.Join(opening.folder, opening.below))
		})
		if isHidden || glob.Has(opening.below) {
			dropped = append(dropped, entry.Str())
		} else {
			kept = append(kept, entry)
		}
	}
	switch {
	case dropped == nil:
	case kept == nil:
		l.judge(Ignored, Reason{Kind: Mandated, Name: guard, Scope: schema.Managed})
	default:
		l.Value = jsonedit.NewArray(kept...).At(l.Value)
		l.Limit = Reason{Kind: SkipsPaths, Name: guard, Text: strings.Join(dropped, ", ")}
	}
}

func (c *Config) loosens(l *Layer, s schema.Setting) bool {
	if s.Stake != schema.Protects {
		return !l.Value.False()
	}
	// A repository may take back what only a repository has switched on.
	return l.Value.False() && slices.ContainsFunc(c.Files, func(f *File) bool {
		return f.Scope&schema.Repository == 0 && f.Value.Get(s.Path...).True()
	})
}

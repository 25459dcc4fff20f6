package config

import (
	"slices"

	"ccdial/config/schema"
)

// SandboxMandate returns the managed setting under which no repository can loosen the sandbox,
// or "".
func (c *Config) SandboxMandate() string {
	switch {
	case !c.Catalogue.Has(schema.PolicyGuardsSandbox):
	case c.managed("sandbox", "allowUnsandboxedCommands").False():
		return "sandbox.allowUnsandboxedCommands"
	case c.managed("sandbox", "network", "allowManagedDomainsOnly").True():
		return "sandbox.network.allowManagedDomainsOnly"
	}
	return ""
}

// whyMandated says why a repository's value may not loosen the sandbox, or is the zero Reason.
func (c *Config) whyMandated(l *Layer, s schema.Setting) Reason {
	if !s.UnderMandate || !c.loosens(l, s) || !c.Catalogue.Has(schema.PolicyGuardsSandbox) {
		return Reason{}
	}
	if mandate := c.SandboxMandate(); mandate != "" {
		return Reason{Kind: Mandated, Name: mandate, Scope: schema.Managed}
	}
	if s.AlsoMandatedBy != "" {
		if other := c.resolveKey(s.AlsoMandatedBy); other.Value.True() {
			return Reason{Kind: Mandated, Name: s.AlsoMandatedBy, Scope: other.Sources()}
		}
	}
	return Reason{}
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

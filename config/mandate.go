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

// brokenMandate returns the [Config.SandboxMandate] that a repository's value goes against, or "".
func (c *Config) brokenMandate(l *Layer, s schema.Setting) string {
	if !s.UnderMandate {
		return ""
	}
	loosens := !l.Value.False()
	if s.Stake == schema.Protects {
		// A repository may still take back what only a repository has switched on.
		switchesOn := func(f *File) bool { return f.Scope&schema.Repository == 0 && f.Value.Get(s.Path...).True() }
		loosens = l.Value.False() && slices.ContainsFunc(c.Files, switchesOn)
	}
	if !loosens {
		return ""
	}
	return c.SandboxMandate()
}

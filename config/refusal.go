package config

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// Refusal says why Claude Code would not start, or is nil. Version limits are held against [schema.Release].
func (c *Config) Refusal() error {
	if _, err := c.Global(); err != nil {
		return err
	}
	var managed *jsonedit.Value
	for _, f := range c.Files {
		if f.fatal {
			return f.Problem()
		}
		if f.Scope != schema.Managed {
			continue
		}
		managed = Merge(schema.Root(schema.Managed), managed, f.Value)
		for _, issue := range f.Issues {
			if issue.Path[0] == "allowedProviders" {
				return fmt.Errorf("%s: %w", issue.Value.Position(), issue)
			}
		}
	}
	if v := managed.Get("requiredMinimumVersion"); semver.Compare(schema.Release, v.Str()) < 0 {
		return fmt.Errorf("%s: Claude Code %s is older than requiredMinimumVersion", v.Position(), schema.Release)
	}
	if v := managed.Get("requiredMaximumVersion"); semver.Compare(schema.Release, v.Str()) > 0 {
		return fmt.Errorf("%s: Claude Code %s is newer than requiredMaximumVersion", v.Position(), schema.Release)
	}
	if v := managed.Get("allowedProviders"); v != nil && !slices.ContainsFunc(v.Strings(), c.mayUseProvider) {
		return fmt.Errorf("%s: allowedProviders does not list the provider in use", v.Position())
	}
	if v := managed.Get("forceLoginOrgUUID"); v != nil {
		if _, set := c.Variable("ANTHROPIC_API_KEY"); set {
			return fmt.Errorf("%s: forceLoginOrgUUID asks for a sign-in, and ANTHROPIC_API_KEY is set", v.Position())
		}
	}
	return nil
}

// mayUseProvider is false only for a provider that has to be switched on and is not, or that another endpoint replaces.
func (c *Config) mayUseProvider(provider string) bool {
	switch provider {
	case "bedrock", "vertex", "foundry":
		_, on := c.Variable("CLAUDE_CODE_USE_" + strings.ToUpper(provider))
		return on
	case "anthropic":
		endpoint, moved := c.Variable("ANTHROPIC_BASE_URL")
		return !moved || strings.Contains(endpoint.Value, "api.anthropic.com")
	}
	return true
}

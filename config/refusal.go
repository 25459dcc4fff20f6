package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// A Refusal is why Claude Code would not start.
type Refusal struct {
	Kind  RefusalKind
	Path  string          // of the file at fault
	Value *jsonedit.Value // the setting at fault; nil where Err says where
	Err   error           // for BrokenGlobalFile and BrokenPolicy
	Name  string          // the release that is too old or too new, the key, or the missing program
}

// A RefusalKind tells refusals apart.
type RefusalKind uint8

const (
	BrokenGlobalFile RefusalKind = iota + 1
	BrokenPolicy
	ReleaseTooOld
	ReleaseTooNew
	ProviderNotAllowed
	SignInRequired
	SandboxUnavailable
)

func (r *Refusal) Unwrap() error { return r.Err }

func (r *Refusal) Error() string {
	if r.Err != nil {
		return r.Err.Error()
	}
	return r.Value.Position().String() + ": " + r.Cause()
}

// Cause words the refusal without its place, where it has a Value.
func (r *Refusal) Cause() string {
	switch r.Kind {
	case ReleaseTooOld:
		return "Claude Code " + r.Name + " is older than requiredMinimumVersion"
	case ReleaseTooNew:
		return "Claude Code " + r.Name + " is newer than requiredMaximumVersion"
	case ProviderNotAllowed:
		return "allowedProviders does not list the provider in use"
	case SignInRequired:
		return "policy asks for a sign-in, and " + r.Name + " is set"
	case SandboxUnavailable:
		return sandboxRequired + " is on, and " + Reason{Kind: MissingProgram, Name: r.Name}.String()
	}
	return r.Err.Error()
}

func refusalAt(v *jsonedit.Value, kind RefusalKind, name string) *Refusal {
	return &Refusal{Kind: kind, Path: v.Position().File, Value: v, Name: name}
}

// Refusal returns a [*Refusal] if Claude Code would not start, and otherwise nil.
// Version limits are held against the release that answers are for.
func (c *Config) Refusal() error {
	if _, err := c.Global(); err != nil {
		return &Refusal{Kind: BrokenGlobalFile, Path: c.GlobalFile, Err: err}
	}
	root := c.Catalogue.Root(schema.Managed)
	for _, f := range c.Files {
		if f.Scope != schema.Managed {
			continue
		}
		if err := stopsStart(root, f); err != nil {
			return &Refusal{Kind: BrokenPolicy, Path: f.Path, Err: err}
		}
	}
	if refusal := cmp.Or(c.unmetPolicy(c.Policy()), c.unmetSandbox()); refusal != nil {
		return refusal
	}
	return nil
}

// Policy returns the managed settings alone, merged, or nil if there are none.
func (c *Config) Policy() (policy *jsonedit.Value) {
	for _, f := range c.Files {
		if f.Scope == schema.Managed {
			policy = Merge(c.Catalogue.Root(schema.Managed), policy, f.Value)
		}
	}
	return policy
}

// stopsStart returns the fault of a managed file that Claude Code does not put up with, or nil.
func stopsStart(root *schema.Field, f *File) error {
	if f.State == Outranked || f.Channel == UserRegistry {
		return nil
	}
	if f.fatal {
		return f.Problem()
	}
	for _, issue := range f.Issues {
		if top := root.Child(issue.Path[0]); top != nil && top.StopsStart {
			return fmt.Errorf("%s: %w", issue.Value.Position(), issue)
		}
	}
	return nil
}

func (c *Config) unmetPolicy(policy *jsonedit.Value) *Refusal {
	release := c.Release.Version
	if v := policy.Get("requiredMinimumVersion"); semver.Compare(release, v.Str()) < 0 {
		return refusalAt(v, ReleaseTooOld, release)
	}
	if v := policy.Get("requiredMaximumVersion"); semver.Compare(release, v.Str()) > 0 {
		return refusalAt(v, ReleaseTooNew, release)
	}
	providers := policy.Get("allowedProviders")
	if providers != nil && !slices.ContainsFunc(providers.Strings(), c.mayUseProvider) {
		return refusalAt(c.managed("allowedProviders"), ProviderNotAllowed, "")
	}
	return c.unmetSignIn()
}

// unmetSignIn finds a key that is no sign-in, where policy says how to sign in.
func (c *Config) unmetSignIn() *Refusal {
	demand := cmp.Or(c.managed("forceLoginOrgUUID"), c.managed("forceLoginMethod"))
	if demand == nil {
		return nil
	}
	for _, key := range c.Credentials() {
		if !key.IsSignIn {
			return refusalAt(demand, SignInRequired, key.Name)
		}
	}
	return nil
}

func (c *Config) unmetSandbox() *Refusal {
	required := c.resolveKey(sandboxRequired).Value
	if !required.True() {
		return nil
	}
	if why := c.resolveKey(sandboxSwitch).Inactive; why.Kind == MissingProgram {
		return refusalAt(required, SandboxUnavailable, why.Name)
	}
	return nil
}

// mayUseProvider is false only for a provider that has to be switched on and is not, or that
// another endpoint replaces.
func (c *Config) mayUseProvider(provider string) bool {
	switch provider {
	case "bedrock", "vertex", "foundry":
		_, on := c.Variable("CLAUDE_CODE_USE_" + strings.ToUpper(provider))
		return on
	case "anthropic":
		return c.Provider().Name != schema.Gateway
	}
	return true
}

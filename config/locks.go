package config

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// managed returns the value of the highest managed file that has the path, or a true that
// holds from an outranked one.
func (c *Config) managed(path ...string) *jsonedit.Value {
	var highest *jsonedit.Value
	for _, f := range slices.Backward(c.Files) {
		v := f.Value.Get(path...)
		switch {
		case v == nil || f.Scope != schema.Managed:
		case f.State != Outranked:
			highest = cmp.Or(highest, v)
		case v.True() && schema.TrueWinsAmongSources(strings.Join(path, ".")):
			return v
		default:
			return cmp.Or(highest, v)
		}
	}
	return highest
}

// Lock returns the managed setting under which only managed values of s count, or "".
func (c *Config) Lock(s schema.Setting) string {
	for depth := range s.Path {
		outer, known := c.Catalogue.At(s.Path[:depth+1]...)
		switch {
		case !known:
		case outer.LockedBy != "" && c.managed(strings.Split(outer.LockedBy, ".")...).True():
			return outer.LockedBy
		case outer.RunsAsHook && c.managed("allowManagedHooksOnly").True():
			return "allowManagedHooksOnly"
		case outer.Holds == schema.HookDefinitions && c.pluginsOnly("hooks"):
			return "strictPluginOnlyCustomization"
		}
	}
	return ""
}

func (c *Config) pluginsOnly(kind string) bool {
	kinds := c.managed("strictPluginOnlyCustomization")
	return kinds.True() || slices.Contains(kinds.Strings(), kind)
}

// Locks lists all managed settings that forbid something, or keep other files' values
// from counting. Permission rules and the sandbox's lists are not among them.
func (c *Config) Locks() []schema.Setting {
	var locks []schema.Setting
	for _, s := range c.Catalogue.Settings() {
		value := c.managed(s.Path...)
		isBan := s.Strictest == "true" || s.Strictest == `"disable"`
		restricts := isOn(value) && (s.Lock || s.Stake == schema.Limits || isBan)
		withdraws := value.False() && s.Strictest == "false" && s.Default == "true"
		if restricts || withdraws {
			locks = append(locks, s)
		}
	}
	return locks
}

// CanWiden reports whether the setting is a list of all that is allowed, to which any file can add
// whatever managed settings put in it.
func (c *Config) CanWiden(s schema.Setting) bool {
	isAllowList := s.Stake == schema.Limits && s.Type == schema.List
	return isAllowList && s.Scopes&schema.Writable != 0 && c.Lock(s) == ""
}

func (c *Config) applyLocksAndTrust(l *Layer, s schema.Setting) {
	top := cmp.Or(c.Catalogue.Root(l.File.Scope).Child(s.Path[0]), s.Field)
	managed := l.File.Scope == schema.Managed
	if lock := c.Lock(s); lock != "" && !managed {
		l.judge(Ignored, Reason{Kind: Locked, Name: lock})
		return
	}
	if top.RunsAsHook {
		off := c.resolveKey("disableAllHooks")
		if off.Value.True() && (!managed || off.Sources() == schema.Managed) {
			l.judge(Ignored, Reason{Kind: HooksDisabled, Scope: off.Sources()})
			return
		}
		if stopped := c.HooksStopped(); stopped.Kind != 0 && !managed {
			l.judge(Ignored, stopped)
			return
		}
	}
	if l.File.Scope&schema.Repository == 0 {
		return
	}
	c.applyMandate(l, s)
	if l.Standing == Ignored {
		return
	}
	needsTrust := s.NeedsTrust || top.NeedsTrust
	startsAtOnce := top.RunsAsHook || top.HoldsVariables() || s.Holds == schema.ShellCommand
	switch {
	case needsTrust && c.Trust() != Trusted && c.Shared(l.File):
		l.judge(WaitsForTrust, Reason{Kind: NotTrusted})
	case startsAtOnce && c.Trust() == Untrusted:
		l.Reason = Reason{Kind: AsksForTrust}
	}
}

// ReadOnly says why a new value for the setting cannot be saved in the scope to any purpose, or is
// "".
func (c *Config) ReadOnly(s schema.Setting, scope schema.Scope) string {
	f := c.FileFor(s, scope)
	switch {
	case s.Since != "":
		return "it " + schema.Cause{Kind: schema.TooNew, Name: s.Since}.String()
	case s.Scopes&f.Scope == 0:
		return "it " + s.Scopes.OnlyIn()
	case f.Err != nil:
		return c.Shorten(f.Err)
	case c.Lock(s) != "":
		return Reason{Kind: Locked, Name: c.Lock(s)}.String()
	}
	return ""
}

// FixedByPolicy reports whether managed settings decide the value, so that no other file can
// change it. Lists and structures add up, and so are never fixed.
func (r Resolution) FixedByPolicy() bool {
	if r.From.Kind == FromSetting && r.From.Name == r.FixedBy {
		return true
	}
	if r.Sources() != schema.Managed || r.Value.IsContainer() {
		return false
	}
	switch r.Use {
	case schema.TrueWins:
		return r.Value.True()
	case schema.FalseWins:
		return r.Value.False()
	case schema.LowestWins:
		return r.Value.Str() == r.Choices[0]
	case schema.RepositoryRestricts:
		return r.Value.String() == r.Strictest
	}
	return true
}

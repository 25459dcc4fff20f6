package config

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// managed returns the value of the highest managed file that has the path.
func (c *Config) managed(path ...string) *jsonedit.Value {
	for _, f := range slices.Backward(c.Files) {
		if v := f.Value.Get(path...); v != nil && f.Scope == schema.Managed {
			return v
		}
	}
	return nil
}

// Lock returns the managed setting under which only managed values of s count, or "".
func (c *Config) Lock(s schema.Setting) string {
	for depth := range s.Path {
		outer, known := schema.At(s.Path[:depth+1]...)
		switch {
		case !known:
		case outer.LockedBy != "" && c.managed(strings.Split(outer.LockedBy, ".")...).True():
			return outer.LockedBy
		case outer.RunsAsHook && c.managed("allowManagedHooksOnly").True():
			return "allowManagedHooksOnly"
		case outer.Key() == "hooks" && c.pluginsOnly("hooks"):
			return "strictPluginOnlyCustomization"
		}
	}
	return ""
}

func (c *Config) pluginsOnly(kind string) bool {
	kinds := c.managed("strictPluginOnlyCustomization")
	return kinds.True() || slices.Contains(kinds.Strings(), kind)
}

// Locks lists the managed settings that keep other files' values from counting.
func (c *Config) Locks() []string {
	var locks []string
	for _, s := range schema.Settings() {
		if s.LockedBy != "" || s.RunsAsHook {
			if lock := c.Lock(s); lock != "" && !slices.Contains(locks, lock) {
				locks = append(locks, lock)
			}
		}
	}
	return locks
}

func (c *Config) applyLocksAndTrust(l *Layer, s schema.Setting) {
	top, _ := schema.At(s.Path[0])
	runsAsHook := top.Field != nil && top.RunsAsHook
	needsTrust := s.NeedsTrust || top.Field != nil && top.NeedsTrust
	managed := l.File.Scope == schema.Managed

	if lock := c.Lock(s); lock != "" && !managed {
		l.Standing, l.Reason = Ignored, "managed settings set "+lock
	} else if off := c.hooksOff(runsAsHook); off != 0 && (!managed || off == schema.Managed) {
		l.Standing, l.Reason = Ignored, "disableAllHooks is on in "+off.Title()
	} else if l.File.Scope&schema.Repository == 0 {
		return
	} else if needsTrust && c.Trust() != Trusted && c.Shared(l.File) {
		l.Standing, l.Reason = WaitsForTrust, "Claude Code has not been told to trust this folder"
	} else if (runsAsHook || s.Path[0] == "env") && c.Trust() == Untrusted {
		l.Reason = "an interactive session asks you to trust this folder first"
	}
}

// hooksOff returns the scope that turns hooks off, if that is of concern.
func (c *Config) hooksOff(concerned bool) schema.Scope {
	if !concerned {
		return 0
	}
	if r := c.Resolve(schema.Known("disableAllHooks")); r.Value.True() {
		return r.Sources()
	}
	return 0
}

// ReadOnly says why a new value for the setting cannot be saved in the scope to any purpose, or is "".
func (c *Config) ReadOnly(s schema.Setting, scope schema.Scope) string {
	f := c.FileFor(s, scope)
	switch {
	case s.Scopes&f.Scope == 0:
		return "it " + s.Scopes.OnlyIn()
	case f.Err != nil:
		return c.Shorten(f.Err)
	case c.Lock(s) != "":
		return "managed settings set " + c.Lock(s)
	}
	return ""
}

// Shorten returns an error's message with the paths of the settings files as [Places.Short] writes them.
func (c *Config) Shorten(err error) string {
	message := err.Error()
	for _, t := range append([]Target{c.PreferencesFile(), {Path: c.GlobalFile}}, c.targets()...) {
		message = strings.ReplaceAll(message, t.Path, c.Short(t.Path))
	}
	return message
}

func (c *Config) targets() []Target {
	targets := make([]Target, len(c.Files))
	for i, f := range c.Files {
		targets[i] = f.Target
	}
	return targets
}

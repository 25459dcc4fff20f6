package config

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A HiddenPolicy is a setting that has Claude Code take its managed settings from where ccdial
// cannot look. Any answer about what is in force may then be wrong.
type HiddenPolicy struct {
	Kind  HiddenKind
	Value *jsonedit.Value    // the setting
	Doc   *jsonedit.Document // of its file
}

// A HiddenKind tells hidden policies apart.
type HiddenKind uint8

const (
	FromHelper  HiddenKind = iota + 1 // a program, which ccdial does not run
	FromWindows                       // the Windows side of WSL, whose registry it does not read
)

// Cause words it without its place.
func (h HiddenPolicy) Cause() string {
	if h.Kind == FromHelper {
		return "the output of policyHelper replaces the managed settings, and ccdial does not run it"
	}
	return "wslInheritsWindowsSettings puts the policy of Windows first, and ccdial does not read that"
}

// HiddenPolicy returns the setting that hides the policy in force, if there is one.
func (c *Config) HiddenPolicy() (HiddenPolicy, bool) {
	chosen := chosenPolicy(c.Files)
	if chosen != nil && (chosen.Channel == Server || chosen.Channel == UserRegistry) {
		return HiddenPolicy{}, false
	}
	for _, f := range slices.Backward(c.windowsFiles()) {
		inherits := f.Saved("wslInheritsWindowsSettings")
		if inherits.True() {
			return HiddenPolicy{FromWindows, inherits, f.Doc}, true
		}
		if inherits != nil {
			break
		}
	}
	for _, f := range slices.Backward(c.Files) {
		if isPolicy(f) && f.Value.Get("policyHelper") != nil {
			return HiddenPolicy{FromHelper, f.Saved("policyHelper"), f.Doc}, true
		}
	}
	return HiddenPolicy{}, false
}

// PolicyCaveat says, with the file and line, why the managed settings are not known, or is "".
func (c *Config) PolicyCaveat() string {
	hidden, ok := c.HiddenPolicy()
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s (%s:%d)", hidden.Cause(), c.Short(hidden.Value.Position().File), hidden.Value.Line())
}

// InWSL reports whether this is Linux inside Windows, whose registry may hold a policy for it.
func (p Places) InWSL() bool { return p.Env.Get("WSL_DISTRO_NAME") != "" && !p.Platform.IsWindows() }

// windowsFiles reads, inside WSL, the managed files of Windows.
func (c *Config) windowsFiles() (files []*File) {
	named := c.Env.Get("CCDIAL_WINDOWS_MANAGED_DIR")
	isMoved := c.Env.Get("CCDIAL_MANAGED_DIR") != "" && named == ""
	if !c.InWSL() || isMoved || c.TrialPolicy != "" {
		return nil
	}
	windows := c.Places
	windows.ManagedDir = c.Abs(cmp.Or(named, "/mnt/c/Program Files/ClaudeCode"))
	for _, target := range windows.Targets() {
		if target.Scope == schema.Managed {
			files = append(files, windows.readFile(target))
		}
	}
	return files
}

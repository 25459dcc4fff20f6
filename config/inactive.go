package config

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

const (
	sandboxSwitch   = "sandbox.enabled"
	sandboxRequired = "sandbox.failIfUnavailable"
)

// markInactive notes that the value that won does nothing, if that is so.
func (c *Config) markInactive(r *Resolution) {
	if r.Value == nil || r.Section {
		return
	}
	r.Inactive = c.WhyInactive(r.Setting, r.Value)
	for _, l := range r.Layers {
		if l.Standing == InForce && l.Reason.Kind == NoSuchSetting {
			r.Inactive = l.Reason
		}
	}
	if r.Inactive.Kind != 0 {
		demote(r.Layers, Inactive, r.Inactive)
	}
}

// WhyInactive says why a value would do nothing even where it wins, or is the zero Reason.
func (c *Config) WhyInactive(s schema.Setting, value *jsonedit.Value) Reason {
	switch {
	case s.Obsolete:
		return Reason{Kind: Obsolete}
	case s.System != "" && s.System != c.Platform.GOOS():
		return Reason{Kind: OtherSystem, Name: s.System}
	case s.Holds == schema.ModelChoice, c.isModelVariable(s):
		return c.whyRuledOut(value.Str())
	case s.Holds == schema.FolderInProject && value.Str() != "" && !c.isInProject(value.Str()):
		return Reason{Kind: LeavesProject}
	case s.Holds == schema.AbsoluteFolder && value.Str() != "" && !c.isAbsolute(value.Str()):
		return Reason{Kind: NotAbsolute}
	case s.Key() == sandboxSwitch && value.True():
		return c.whyNoSandbox()
	}
	if s.Needs != "" && s.Needs != s.Key() {
		needed := c.resolveKey(s.Needs)
		if !isOn(needed.OrDefault()) {
			return Reason{Kind: NeedsSetting, Name: s.Needs}
		}
		// Where the sandbox cannot start, the demand for one is what counts.
		if needed.Inactive.Kind != 0 && s.Key() != sandboxRequired {
			return needed.Inactive
		}
	}
	for _, key := range s.StoppedBy {
		if isOn(c.resolveKey(key).Value) {
			return Reason{Kind: StoppedBy, Name: key}
		}
	}
	return Reason{}
}

func (c *Config) isInProject(folder string) bool {
	start := c.Platform.Portable(c.Dir)
	return paths.IsBelow(start, c.Platform.Join(start, folder))
}

func (c *Config) isAbsolute(folder string) bool {
	return strings.HasPrefix(folder, "~") || c.Platform.IsAbs(folder)
}

// isModelVariable reports whether a setting is the entry of env that chooses the model.
func (c *Config) isModelVariable(s schema.Setting) bool {
	return s.Holds == schema.EnvironmentVariable && s.Key() == "env."+c.Catalogue.Known("model").Variable
}

// isOn reports whether a switch is on, or anything else is set.
func isOn(v *jsonedit.Value) bool { return v != nil && !v.False() }

// whyRuledOut says why a session would pass over a model for the default one. It passes no
// judgement on a name of no known family, such as opusplan, whose model depends on the session.
func (c *Config) whyRuledOut(model string) Reason {
	if c.Catalogue.Family(model) == "" {
		return Reason{}
	}
	covers := func(list Resolution, exact bool) bool {
		return slices.ContainsFunc(list.Value.Strings(), func(entry string) bool {
			return c.Catalogue.CoversModel(entry, model, exact)
		})
	}
	denied := c.resolveKey("deniedModels")
	if covers(denied, false) {
		return Reason{Kind: ModelRuledOut, Name: denied.Key(), Scope: denied.Sources()}
	}
	available := c.resolveKey("availableModels")
	if available.Value != nil && !covers(available, c.InForce("availableModelsMatch").Str() == "exact") {
		return Reason{Kind: ModelRuledOut, Name: available.Key(), Scope: available.Sources()}
	}
	return Reason{}
}

// whyNoSandbox names a program that the sandbox needs on Linux, and that a session would not find.
func (c *Config) whyNoSandbox() Reason {
	path, known := c.Variable("PATH")
	if c.Platform.GOOS() != "linux" || !c.Platform.IsNative() || !known {
		return Reason{}
	}
	for _, program := range []struct{ name, file, key string }{
		{"bubblewrap", "bwrap", "bwrapPath"},
		{"socat", "socat", "socatPath"},
	} {
		file := cmp.Or(c.managed("sandbox", program.key).Str(), program.file)
		if paths.Programs(path.Value, file) == nil {
			return Reason{Kind: MissingProgram, Name: program.name}
		}
	}
	return Reason{}
}

// Dormant says why a setting would do nothing for now, whatever its value. It is the zero Reason
// for one that counts.
func (c *Config) Dormant(s schema.Setting) Reason { return c.WhyInactive(s, nil) }

package config

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// interplay applies the rules by which one setting changes what another means.
func (c *Config) interplay(r *Resolution) {
	switch {
	case r.Section:
		c.assemble(r)
	case r.Holds == schema.PermissionMode:
		c.resolveMode(r)
	case r.Holds == schema.EffortLevel:
		c.limitUserEffort(r)
	case r.Holds == schema.ModelEffort:
		c.resolveModelEffort(r)
	case r.TurnedOffBy != "" && c.resolveKey(r.TurnedOffBy).Value.True():
		r.decidedBy(Origin{Kind: FromSetting, Name: r.TurnedOffBy}, jsonedit.NewBool(false))
	}
}

// applyPolicy applies the rules that hold even against a variable.
func (c *Config) applyPolicy(r *Resolution) {
	if r.FixedBy != "" {
		if fixed := c.resolveKey(r.FixedBy).Value; fixed != nil {
			r.decidedBy(Origin{Kind: FromSetting, Name: r.FixedBy}, fixed)
		}
	}
	if r.Holds == schema.EffortLevel || r.Holds == schema.ModelEffort {
		c.limitToCeiling(r)
	}
}

func (r *Resolution) decidedBy(origin Origin, value *jsonedit.Value) {
	demote(r.Layers, Overridden, Reason{Kind: Beaten, By: origin})
	for i := range r.Layers {
		r.Layers[i].Limit = Reason{}
	}
	r.From = origin
	r.Value = value
}

// DecidedByAgent lets the value in an agent's header beat the files and variables.
func (r *Resolution) DecidedByAgent(name string, value *jsonedit.Value) {
	r.decidedBy(Origin{Kind: FromAgent, Name: name}, value)
	r.Inactive = Reason{}
}

// assemble builds a section from its settings, each of which has rules of its own.
func (c *Config) assemble(r *Resolution) {
	for _, m := range r.Value.Fields() {
		s, known := c.Catalogue.At(append(slices.Clip(r.Path), m.Name)...)
		if !known {
			continue
		}
		if value := c.Resolve(s).Value; value != nil {
			r.Value = r.Value.With(value, m.Name)
		} else {
			r.Value = r.Value.Without(m.Name)
		}
	}
}

// resolveMode puts the default mode in place of one that is banned.
func (c *Config) resolveMode(r *Resolution) {
	r.skipRepositoryAfterRefusal()
	for _, ban := range schema.ModeBans(r.Value.Str()) {
		if c.resolveKey(ban).Value != nil {
			r.decidedBy(Origin{Kind: FromSetting, Name: ban}, jsonedit.NewString("default"))
			return
		}
	}
}

// skipRepositoryAfterRefusal follows Claude Code: where it refuses the mode of a repository's
// highest file, it goes back to the user's mode, past the repository's other files.
func (r *Resolution) skipRepositoryAfterRefusal() {
	winner := slices.IndexFunc(r.Layers, func(l Layer) bool { return l.Standing == InForce })
	if winner < 0 || r.Layers[winner].File.Scope&schema.Repository == 0 {
		return
	}
	above := r.Layers[winner+1:]
	refused := slices.IndexFunc(above, func(l Layer) bool { return l.Standing == Ignored })
	if refused < 0 {
		return
	}
	r.Layers[winner].judge(Overridden, Reason{Kind: HigherFile, Scope: above[refused].File.Scope})
	r.Value = nil
	if user := &r.Layers[0]; user.File.Scope == schema.User && user.Standing == Overridden {
		user.judge(InForce, Reason{})
		r.Value = user.Value
	}
}

// Model returns the model that settings or variables choose, without a context suffix.
// It is "" if none does, or if the choice is ruled out.
func (c *Config) Model() string {
	model := strings.TrimSuffix(c.InForce("model").Str(), "[1m]")
	if model == "default" {
		return ""
	}
	return model
}

package config

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// interplay applies the few rules by which one setting changes what another means.
func (c *Config) interplay(r *Resolution) {
	switch key := r.Key(); {
	case r.Section:
		c.assemble(r)
	case key == "permissions.defaultMode":
		c.resolveMode(r)
	case key == "enableWorkflows" && c.InForce("disableWorkflows").True():
		r.decidedBy("disableWorkflows", jsonedit.NewBool(false))
	case key == "effortLevel":
		c.limitUserEffort(r)
	case len(r.Path) == 3 && r.Path[0] == "modelSettings" && r.Path[2] == "effortLevel":
		c.resolveEffort(r)
	}
}

func (r *Resolution) decidedBy(source string, value *jsonedit.Value) {
	r.overrideLayers(r.Layers, "by "+source)
	r.From, r.Value = source, value
}

// assemble builds a section from its settings, each of which has rules of its own.
func (c *Config) assemble(r *Resolution) {
	for _, m := range r.Value.Fields() {
		if s, known := schema.At(append(slices.Clip(r.Path), m.Name)...); known {
			if value := c.Resolve(s).Value; value != nil {
				r.Value = r.Value.With(value, m.Name)
			} else {
				r.Value = r.Value.Without(m.Name)
			}
		}
	}
}

// resolveMode follows Claude Code in falling back to the default mode, not to a lower file's.
func (c *Config) resolveMode(r *Resolution) {
	banned := ""
	switch {
	case r.Value.Str() == "bypassPermissions" && c.InForce("permissions", "disableBypassPermissionsMode") != nil:
		banned = "permissions.disableBypassPermissionsMode"
	case r.Value.Str() == "auto" && cmp.Or(c.InForce("permissions", "disableAutoMode"), c.InForce("disableAutoMode")) != nil:
		banned = "disableAutoMode"
	}
	for _, l := range slices.Backward(r.Layers) {
		if l.Standing == Ignored {
			banned = "a refused mode in " + l.File.Scope.Title()
		}
		if l.Standing != Rejected {
			break
		}
	}
	if banned != "" {
		r.decidedBy(banned, jsonedit.NewString("default"))
	}
}

// resolveEffort lets a higher file's effortLevel beat a model's own.
func (c *Config) resolveEffort(r *Resolution) {
	for _, l := range slices.Backward(c.generalEffort(r.Path[1])) {
		if l.Standing == InForce && l.File.Scope > r.Sources() {
			r.decidedBy("effortLevel in "+l.File.Scope.Title(), l.Value)
		}
	}
}

// generalEffort returns the layers of effortLevel as they bear on one model.
func (c *Config) generalEffort(model string) []Layer {
	r := Resolution{Setting: schema.Known("effortLevel")}
	for _, f := range c.Distinct() {
		if l, ok := c.layer(f, r.Setting); ok && (f.Scope != schema.User || !c.Catalogue.Model(model).OwnEffort) {
			r.Layers = append(r.Layers, l)
		}
	}
	r.combine()
	return r.Layers
}

// limitUserEffort notes that the User file's effortLevel holds only for older models. With no model set, a session gets a new one.
func (c *Config) limitUserEffort(r *Resolution) {
	model := cmp.Or(c.Model(), "opus")
	for i, l := range r.Layers {
		if l.File.Scope == schema.User && l.Standing == InForce && c.Catalogue.Model(model).OwnEffort {
			r.Layers[i].Limit = "does not reach " + model + " or the other newest models, " +
				"which need modelSettings." + model + ".effortLevel"
		}
	}
}

// Model returns the model that settings or variables choose, without a context suffix, or "" if none does.
func (c *Config) Model() string {
	model := strings.TrimSuffix(c.InForce("model").Str(), "[1m]")
	if model == "default" {
		return ""
	}
	return model
}

// Effort returns the setting that holds a model's effort. An alias and its ID both work as the
// name, so it uses whichever the files already do.
func (c *Config) Effort(model string) schema.Setting {
	if id := schema.ModelID(model); c.Merged().Get("modelSettings", id, "effortLevel") != nil {
		model = id
	}
	return schema.Known("modelSettings", model, "effortLevel")
}

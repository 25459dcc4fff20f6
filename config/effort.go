package config

import (
	"cmp"
	"slices"

	"ccdial/config/schema"
)

// Effort returns the setting that holds a model's effort. An alias and its ID both work as the
// name, so it uses whichever the files already do. An older release has one effort for all models.
func (c *Config) Effort(model string) schema.Setting {
	if c.Catalogue.Known("modelSettings").Since != "" {
		return c.Catalogue.Known("effortLevel")
	}
	id := c.Catalogue.ModelID(model)
	if c.Merged().Get("modelSettings", id, "effortLevel") != nil {
		model = id
	}
	return c.Catalogue.Known("modelSettings", model, "effortLevel")
}

// resolveModelEffort lets the entry under a model's ID beat the one under its alias, and a higher
// file's effortLevel beat both.
func (c *Config) resolveModelEffort(r *Resolution) {
	model := r.Path[1]
	decides := r.Sources()
	if id := c.Catalogue.ModelID(model); id != model {
		byID := c.resolveIn(c.Distinct(), c.Catalogue.Known("modelSettings", id, "effortLevel"))
		if byID.Value != nil && byID.Sources() >= decides {
			decides = byID.Sources()
			r.decidedBy(Origin{Kind: FromSetting, Name: byID.Key()}, byID.Value)
		}
	}
	files := c.Distinct()
	if c.Catalogue.Model(model).OwnEffort {
		files = slices.DeleteFunc(files, func(f *File) bool { return f.Scope == schema.User })
	}
	general := c.resolveIn(files, c.Catalogue.Known("effortLevel"))
	if general.Sources() > decides {
		origin := Origin{Kind: FromSetting, Name: general.Key(), Scope: general.Sources()}
		r.decidedBy(origin, general.Value)
	}
}

// limitUserEffort notes that the User file's effortLevel holds only for older models.
func (c *Config) limitUserEffort(r *Resolution) {
	for i, l := range r.Layers {
		if l.File.Scope != schema.User || l.Standing != InForce {
			continue
		}
		model := cmp.Or(c.Model(), c.Catalogue.DefaultModel().Alias)
		if c.Catalogue.Model(model).OwnEffort {
			r.Layers[i].Limit = Reason{Kind: MissesModel, Name: model}
		}
	}
}

// limitToCeiling notes that an effort is above the maxEffortLevel in force.
func (c *Config) limitToCeiling(r *Resolution) {
	if r.Value == nil {
		return
	}
	ceiling := c.resolveKey("maxEffortLevel")
	rank := func(level string) int { return slices.Index(ceiling.Choices, level) }
	if ceiling.Value == nil || rank(r.Value.Text) <= rank(ceiling.Value.Text) {
		return
	}
	r.limit(Reason{Kind: EffortCeiling, Name: ceiling.Value.Text})
}

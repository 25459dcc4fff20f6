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
	case r.Holds == schema.EnvironmentVariable:
		if instead := c.Catalogue.Variable(r.Path[len(r.Path)-1]).InCommands; instead != "" {
			r.limit(Reason{Kind: MissesCommands, Text: instead})
		}
	case r.TurnedOffBy != "" && c.resolveKey(r.TurnedOffBy).Value.True():
		r.decidedBy(Origin{Kind: FromSetting, Name: r.TurnedOffBy}, jsonedit.NewBool(false))
	case r.OlderSwitch != "" && r.Value.Len() == 0:
		if older := c.resolveKey(r.OlderSwitch); older.Value.False() {
			r.decidedBy(Origin{Kind: FromSetting, Name: r.OlderSwitch}, older.Value)
		}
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
	if r.Holds == schema.ModelChoice && r.Value != nil {
		c.noteRedefinedAlias(r)
		c.limitOldModel(r)
	}
	if r.Holds == schema.FolderInProject && strings.HasPrefix(r.Value.Str(), "~") {
		r.limit(Reason{Kind: LiteralTilde})
	}
	if r.Each != nil && r.Each.Holds == schema.ModelChoice {
		c.limitToOpenModels(r)
	}
	if r.EnforcedBy != "" && r.Value.Len() > 0 && !c.listsDefault(*r) && c.keepsDefault(*r) {
		model := c.Catalogue.DefaultModel().Alias
		r.limit(Reason{Kind: MissesDefault, Name: r.EnforcedBy, Text: model})
	}
}

// listsDefault reports whether a list of models covers the one that a session gets by default.
func (c *Config) listsDefault(list Resolution) bool {
	return slices.ContainsFunc(list.Value.Strings(), func(entry string) bool {
		return c.Catalogue.CoversModel(entry, c.Catalogue.DefaultModel().Alias, false)
	})
}

// keepsDefault reports whether policy leaves a session its default model. The list of available
// ones has a say in that only when it is enforced or exact.
func (c *Config) keepsDefault(available Resolution) bool {
	if c.listsDefault(c.resolveKey("deniedModels")) {
		return false
	}
	isExact := c.Merged().Get("availableModelsMatch").Str() == "exact"
	binds := isExact || c.Merged().Get(available.EnforcedBy).True()
	return !binds || available.Value.Len() == 0 || c.listsDefault(available)
}

// limitToOpenModels names the models of a list that a session would pass over.
func (c *Config) limitToOpenModels(r *Resolution) {
	var skipped, causes []string
	reason := Reason{Kind: SkipsModels}
	for _, model := range r.Value.Strings() {
		if why := c.whyRuledOut(model); why.Kind != 0 {
			skipped = append(skipped, model)
			causes = append(causes, why.Name)
			reason.Scope |= why.Scope
		}
	}
	if len(skipped) > 0 {
		slices.Sort(causes)
		reason.Name = strings.Join(slices.Compact(causes), " or ")
		reason.Text = strings.Join(skipped, ", ")
		r.limit(reason)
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

// remark adds one to the layers that are in force.
func (r *Resolution) remark(reason Reason) { demote(r.Layers, InForce, reason) }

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
	c.followRefusedMode(r)
	for _, ban := range schema.ModeBans(r.Value.Str()) {
		if c.resolveKey(ban).Value != nil {
			r.decidedBy(Origin{Kind: FromSetting, Name: ban}, jsonedit.NewString("default"))
			return
		}
	}
}

// followRefusedMode follows Claude Code where it refuses the mode of a repository's highest file.
// The repository's other files then lose their say, and the user's may too.
func (c *Config) followRefusedMode(r *Resolution) {
	winner := slices.IndexFunc(r.Layers, func(l Layer) bool { return l.Standing == InForce })
	if winner < 0 {
		return
	}
	var refused *Layer
	for i := winner + 1; i < len(r.Layers); i++ {
		if r.Layers[i].Standing == Ignored {
			refused = &r.Layers[i]
		}
	}
	if refused == nil {
		return
	}
	r.Layers[winner].judge(Overridden, Reason{Kind: RefusedAbove, Scope: refused.File.Scope})
	r.Value = nil
	user := &r.Layers[0]
	isUsable := user.File.Scope == schema.User && user.Standing == Overridden
	if isUsable && c.Catalogue.KeepsUserMode(user.Value.Str(), refused.Value.Str()) {
		user.judge(InForce, Reason{})
		r.Value = user.Value
	} else if isUsable {
		user.Reason = r.Layers[winner].Reason
	}
}

// noteRedefinedAlias says so where a variable has an alias stand for another model. That is usual
// with a cloud provider, and a limit only where the model is of another family.
func (c *Config) noteRedefinedAlias(r *Resolution) {
	alias := strings.TrimSuffix(r.Value.Str(), "[1m]")
	v, isSet := c.aliasVariable(alias)
	if !isSet {
		return
	}
	reason := Reason{Kind: AliasRedefined, Name: v.Name, Text: v.Value}
	if family := c.Catalogue.Family(v.Value); family == "" || family == alias {
		r.remark(reason)
	} else {
		r.limit(reason)
	}
}

// limitOldModel notes a model that is served no more. Other providers keep dates of their own.
func (c *Config) limitOldModel(r *Resolution) {
	switch model := c.Catalogue.Model(r.Value.Str()); {
	case model.MigratesTo == "" && model.Retired == "", c.Provider().Name != schema.Anthropic:
	case model.Retired != "":
		r.limit(Reason{Kind: ModelRetired, Text: model.Retired})
	default:
		if keeps, _ := c.Variable("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP"); !keeps.on() {
			r.limit(Reason{Kind: ModelRemapped, Name: model.MigratesTo})
		}
	}
}

// aliasVariable returns the variable that redefines an alias, unless policy rules its model out.
func (c *Config) aliasVariable(alias string) (Variable, bool) {
	if name := c.Catalogue.AliasVariable(alias); name != "" {
		v, isSet := c.Variable(name)
		return v, isSet && c.whyRuledOut(v.Value).Kind == 0
	}
	return Variable{}, false
}

// limit notes on the layers that are in force what their value fails to do.
func (r *Resolution) limit(reason Reason) {
	for i, l := range r.Layers {
		if l.Standing == InForce && l.Limit.Kind == 0 {
			r.Layers[i].Limit = reason
		}
	}
}

// Model returns the model that settings, variables or the agent choose, without a context suffix.
// It is "" if none does, or if the choice is ruled out.
func (c *Config) Model() string {
	model := strings.TrimSuffix(c.InForce("model").Str(), "[1m]")
	if model == "default" {
		return ""
	}
	return model
}

// SessionModel is Model, or else the default one, or else the first that policy has in its place.
// An alias that a variable redefines gives that model. It is "" where that cannot be told.
func (c *Config) SessionModel() string {
	model := c.chosenOrDefaultModel()
	if v, isSet := c.aliasVariable(model); isSet && c.Catalogue.Family(v.Value) != "" {
		return v.Value
	}
	return model
}

func (c *Config) chosenOrDefaultModel() string {
	if model := c.Model(); model != "" {
		return model
	}
	available := c.resolveKey("availableModels")
	if c.keepsDefault(available) {
		return c.Catalogue.DefaultModel().Alias
	}
	for _, model := range available.Value.Strings() {
		if c.whyRuledOut(model).Kind == 0 {
			return model
		}
	}
	return ""
}

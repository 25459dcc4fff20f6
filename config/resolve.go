package config

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Layer is one file's say on a setting.
type Layer struct {
	File     *File
	Saved    *jsonedit.Value // as the file spells it
	Value    *jsonedit.Value // as Claude Code reads it, less the entries that do nothing; nil if it reads none
	Standing Standing
	Reason   Reason // why it is not in force, or a remark if it is
	Limit    Reason // what a value in force fails to do
}

func (l *Layer) judge(standing Standing, reason Reason) {
	l.Standing = standing
	l.Reason = reason
}

// A Resolution is what a new session would use for a setting, and why.
type Resolution struct {
	schema.Setting
	Layers []Layer         // of the files that have the setting, lowest first
	Value  *jsonedit.Value // nil when the built-in default applies
	From   Origin          // what decides, where that is no layer
	// Inactive is why the value does nothing for now, if that is so.
	Inactive Reason
}

// Resolve says what is in force for a setting.
func (c *Config) Resolve(s schema.Setting) Resolution {
	if s.Own() {
		return c.resolveIn([]*File{c.Preferences()}, s)
	}
	r := c.resolveIn(c.Distinct(), s)
	c.interplay(&r)
	c.outsideTheFiles(&r)
	c.applyAgent(&r)
	c.applyPolicy(&r)
	c.markInactive(&r)
	return r
}

// resolveIn goes by the files' values of the setting alone.
func (c *Config) resolveIn(files []*File, s schema.Setting) Resolution {
	r := Resolution{Setting: s}
	for _, f := range files {
		if l, ok := c.layer(f, s); ok {
			r.Layers = append(r.Layers, l)
		}
	}
	r.combine()
	return r
}

// resolveKey resolves a setting that the catalogue names by its key.
func (c *Config) resolveKey(key string) Resolution {
	return c.Resolve(c.Catalogue.Known(strings.Split(key, ".")...))
}

// InForce returns what is in force for the setting at a path of the catalogue. For one that is
// not set, or inactive, that is its default.
func (c *Config) InForce(path ...string) *jsonedit.Value {
	r := c.Resolve(c.Catalogue.Known(path...))
	if r.Inactive.Kind != 0 {
		return r.DefaultValue()
	}
	return r.OrDefault()
}

// OrDefault returns the value, or else the default if there is a fixed one.
func (r Resolution) OrDefault() *jsonedit.Value {
	if r.Value == nil {
		return r.DefaultValue()
	}
	return r.Value
}

// Sources returns the scopes whose values make up the Value.
func (r Resolution) Sources() (scopes schema.Scope) {
	for _, l := range r.Layers {
		if l.Standing == InForce || l.Standing == Inactive {
			scopes |= l.File.Scope
		}
	}
	return scopes
}

// Source names where the value comes from: "User", "User + Project", a variable, or "Default".
func (r Resolution) Source() string {
	if r.From.Kind != 0 {
		return r.From.String()
	}
	return JoinScopes(r.Sources())
}

// JoinScopes names the scopes that add up to a value, or "Default" for none.
func JoinScopes(scopes schema.Scope) string {
	joined := "Default"
	for i, scope := range scopes.Each() {
		if i == 0 {
			joined = scope.Title()
		} else {
			joined += " + " + scope.Title()
		}
	}
	return joined
}

// Layer returns a file's layer, if it has the setting.
func (r Resolution) Layer(f Target) (Layer, bool) {
	for _, l := range r.Layers {
		if l.File.Path == f.Path {
			return l, true
		}
	}
	return Layer{}, false
}

// layer judges one file's value alone. What it calls InForce may yet be overridden.
func (c *Config) layer(f *File, s schema.Setting) (Layer, bool) {
	l := Layer{File: f, Saved: f.Saved(s.Path...), Value: f.Value.Get(s.Path...), Standing: InForce}
	switch {
	case l.Saved == nil && l.Value == nil:
		return l, false
	case l.Saved == nil:
		l.Saved = l.Value
	case f.State == NotLoaded:
		l.judge(Rejected, Reason{Kind: FileDropped, Text: c.Shorten(f.Problem())})
		return l, true
	case f.State == Outranked && l.Value == nil:
		l.judge(Ignored, Reason{Kind: HigherPolicy, Name: c.Short(f.OutrankedBy)})
		return l, true
	case l.Value == nil:
		l.judge(Rejected, Reason{Kind: LeftOut})
	}
	issues := f.issuesUnder(s.Path[0])
	for i := range slices.Backward(issues) {
		issue := &issues[i]
		switch around := schema.Within(s.Path, issue.Lost); {
		case around && issue.Kind == schema.OutOfScope:
			l.judge(Ignored, Reason{Kind: OutOfScope, Issue: issue})
		case around && issue.Kind == schema.UnknownKey:
			l.Reason = Reason{Kind: NoSuchSetting, Name: c.Catalogue.Release}
		case around && issue.Effect != schema.Loads:
			l.Reason = Reason{Kind: Faulty, Issue: issue}
		case issue.Kind == schema.OutOfScope && schema.Within(issue.Path, s.Path):
			l.Value = without(l.Value, *issue, len(s.Path))
		}
	}
	if l.Standing == InForce && !s.Own() {
		c.applyLocksAndTrust(&l, s)
	}
	return l, true
}

// without removes the value of an issue. Loading may have moved it in its list, so there it is
// found by its place in the file.
func without(v *jsonedit.Value, issue schema.Issue, depth int) *jsonedit.Value {
	path := slices.Clone(issue.Path[depth:])
	last := len(path) - 1
	for i, item := range v.Get(path[:last]...).List() {
		if item.Start == issue.Value.Start {
			path[last] = strconv.Itoa(i)
		}
	}
	return v.Without(path...)
}

// combine settles which of the layers that could count do.
func (r *Resolution) combine() {
	var winner *Layer
	for i := range r.Layers {
		l := &r.Layers[i]
		if l.Standing != InForce {
			continue
		}
		switch {
		case winner != nil && r.holdsAgainst(winner, l):
			l.judge(Overridden, Reason{Kind: StricterFile, Scope: winner.File.Scope})
			continue
		case winner != nil && r.addsUp(winner, l):
			r.Value = Merge(r.Field, r.Value, l.Value)
		default:
			demote(r.Layers[:i], Overridden, Reason{Kind: HigherFile, Scope: l.File.Scope})
			r.Value = l.Value
		}
		winner = l
	}
}

// demote gives another standing to the layers that are in force.
func demote(layers []Layer, standing Standing, reason Reason) {
	for i := range layers {
		if layers[i].Standing == InForce {
			layers[i].judge(standing, reason)
		}
	}
}

// holdsAgainst reports whether a lower file's value beats a higher one's, by being stricter.
func (r *Resolution) holdsAgainst(low, high *Layer) bool {
	if low.File.State == Outranked && high.File.State != Outranked && schema.TrueWinsAmongSources(r.Key()) {
		return low.Value.True() && high.Value.False()
	}
	switch r.Use {
	case schema.TrueWins:
		return low.Value.True() && high.Value.False()
	case schema.FalseWins:
		return low.Value.False() && high.Value.True()
	case schema.LowestWins:
		return slices.Index(r.Choices, low.Value.Text) < slices.Index(r.Choices, high.Value.Text)
	case schema.RepositoryRestricts:
		fromRepository := (low.File.Scope|high.File.Scope)&schema.Repository != 0
		return fromRepository && r.Strictness(low.Value) > r.Strictness(high.Value)
	case schema.ProjectRestricts:
		return high.File.Scope == schema.Project && r.Strictness(low.Value) > r.Strictness(high.Value)
	}
	return false
}

func (r *Resolution) addsUp(low, high *Layer) bool {
	overPolicy := high.File.Scope == schema.Managed && low.File.Scope != schema.Managed
	switch {
	case r.Merge == schema.Whole, r.Use == schema.HighestWhole:
		return false
	case r.Merge == schema.ManagedAlone && overPolicy:
		return false
	}
	return high.Value.IsContainer() && low.Value.Kind == high.Value.Kind
}

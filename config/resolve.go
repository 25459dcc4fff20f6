package config

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Standing is what becomes of one file's value.
type Standing string

const (
	InForce       Standing = "in-force"
	Overridden    Standing = "overridden"
	Rejected      Standing = "not-loaded" // the value, or its whole file
	Ignored       Standing = "ignored"    // it loads, but its scope or a lock keeps it from counting
	WaitsForTrust Standing = "waits-for-trust"
)

// Words returns the standing as a sentence would have it.
func (s Standing) Words() string { return strings.ReplaceAll(string(s), "-", " ") }

// A Layer is one file's say on a setting.
type Layer struct {
	File     *File
	Saved    *jsonedit.Value // as the file spells it
	Value    *jsonedit.Value // as Claude Code reads it, less the entries that do nothing; nil if Rejected
	Standing Standing
	Reason   string // why it is not in force, or a remark if it is; unmasked
	Limit    string // what a value in force fails to do: "does not reach opus"
}

// A Resolution is what a new session would use for a setting, and why.
type Resolution struct {
	schema.Setting
	Layers []Layer         // of the files that have the setting, lowest first
	Value  *jsonedit.Value // nil when the built-in default applies
	// From names what decides, where that is no layer: a variable, another setting, or .claude.json.
	From string
}

// Resolve says what is in force for a setting.
func (c *Config) Resolve(s schema.Setting) Resolution {
	r := Resolution{Setting: s}
	files := c.Distinct()
	if s.Own() {
		files = []*File{c.Preferences()}
	}
	for _, f := range files {
		if l, ok := c.layer(f, s); ok {
			r.Layers = append(r.Layers, l)
		}
	}
	r.combine()
	if !s.Own() {
		c.interplay(&r)
		c.outsideTheFiles(&r)
	}
	return r
}

// InForce returns what is in force for the setting at a path of the catalogue, or else its default.
func (c *Config) InForce(path ...string) *jsonedit.Value {
	return c.Resolve(schema.Known(path...)).OrDefault()
}

// OrDefault returns the value, or else the default if there is a fixed one.
func (r Resolution) OrDefault() *jsonedit.Value {
	if r.Value == nil {
		return r.DefaultValue()
	}
	return r.Value
}

// Sources returns the scopes whose values are in force.
func (r Resolution) Sources() (scopes schema.Scope) {
	for _, l := range r.Layers {
		if l.Standing == InForce {
			scopes |= l.File.Scope
		}
	}
	return scopes
}

// Source names where the value comes from: "User", "User + Project", a variable, or "Default".
func (r Resolution) Source() string {
	if r.From != "" {
		return r.From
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
	b := f.branch(s.Path[0])
	l := Layer{File: f, Saved: b.saved.Get(s.Path[1:]...), Value: b.value.Get(s.Path[1:]...), Standing: InForce}
	switch {
	case l.Saved == nil && l.Value == nil:
		return l, false
	case l.Saved == nil:
		l.Saved = l.Value
	case f.State == NotLoaded:
		l.Standing, l.Reason = Rejected, "Claude Code drops the whole file: "+c.Shorten(f.Problem())
		return l, true
	case l.Value == nil:
		l.Standing, l.Reason = Rejected, "Claude Code leaves it out"
	}
	for _, issue := range slices.Backward(b.issues) {
		switch around := schema.Within(s.Path, issue.Lost); {
		case around && issue.Kind == schema.OutOfScope:
			l.Standing, l.Reason = Ignored, issue.Cause
		case around && issue.Kind == schema.UnknownKey:
			l.Reason = "Claude Code " + schema.Release + " has no such setting"
		case around && issue.Effect != schema.Loads:
			l.Reason = issue.Error()
		case issue.Kind == schema.OutOfScope && schema.Within(issue.Path, s.Path):
			l.Value = without(l.Value, issue, len(s.Path))
		}
	}
	if l.Standing == InForce && !s.Own() {
		c.applyLocksAndTrust(&l, s)
	}
	return l, true
}

// without removes the value of an issue. Loading may have moved it in its list, so there it is found by its place in the file.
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
			l.Standing, l.Reason = Overridden, "the stricter value in "+winner.File.Scope.Title()+" holds"
			continue
		case winner != nil && r.addsUp(winner, l):
			r.Value = Merge(r.Field, r.Value, l.Value)
		default:
			r.overrideLayers(r.Layers[:i], "by "+l.File.Scope.Title())
			r.Value = l.Value
		}
		winner = l
	}
}

func (r *Resolution) overrideLayers(layers []Layer, reason string) {
	for i := range layers {
		if layers[i].Standing == InForce {
			layers[i].Standing, layers[i].Reason = Overridden, reason
		}
	}
}

// holdsAgainst reports whether a lower file's value beats a higher one's, by being stricter.
func (r *Resolution) holdsAgainst(low, high *Layer) bool {
	switch r.Use {
	case schema.TrueWins:
		return low.Value.True() && high.Value.False()
	case schema.FalseWins:
		return low.Value.False() && high.Value.True()
	case schema.LowestWins:
		return slices.Index(r.Choices, low.Value.Text) < slices.Index(r.Choices, high.Value.Text)
	case schema.RepositoryRestricts:
		return (low.File.Scope|high.File.Scope)&schema.Repository != 0 && r.Strictness(low.Value) > r.Strictness(high.Value)
	}
	return false
}

func (r *Resolution) addsUp(low, high *Layer) bool {
	alone := r.Merge == schema.Whole || r.Use == schema.HighestWhole ||
		r.Merge == schema.ManagedAlone && high.File.Scope == schema.Managed && low.File.Scope != schema.Managed
	return !alone && high.Value.IsContainer() && low.Value.Kind == high.Value.Kind
}

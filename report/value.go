package report

import (
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A Value is one setting, with each file's say on it. Its lines are the bare value, for scripts.
type Value struct {
	Key    string          `json:"key"`
	Value  *jsonedit.Value `json:"value"`
	Source string          `json:"source"`
	Layers []Layer         `json:"layers"`
	// Inactive says why the value does nothing, if that is so.
	Inactive string `json:"inactive,omitempty"`

	resolution config.Resolution
	secrets    Secrets
	source     string // as people read it
	oneScope   bool
}

// A Layer is one file's say on a setting.
type Layer struct {
	Scope  schema.Scope    `json:"scope"`
	File   string          `json:"file"`
	Line   int             `json:"line"`
	Column int             `json:"column"`
	Value  *jsonedit.Value `json:"value"`
	State  config.Standing `json:"state"`
	Reason string          `json:"reason,omitempty"`
	Limit  string          `json:"limit,omitempty"` // what a value in force fails to do
}

// NewValue reports what is in force for a setting, or else its default.
func NewValue(r config.Resolution, secrets Secrets) Value {
	v := newValue(r, r.OrDefault(), r.Source(), secrets)
	if r.From.Kind != 0 {
		v.Source = r.Source() // the name of a variable or a key keeps its case
	}
	return v
}

// NewSavedValue reports what one file has saved for a setting, whether or not that counts.
func NewSavedValue(r config.Resolution, file *config.File, secrets Secrets) Value {
	saved := config.Resolution{Setting: r.Setting, Value: file.Saved(r.Path...)}
	var source schema.Scope
	if layer, ok := r.Layer(file.Target); ok {
		saved.Layers = []config.Layer{layer}
		source = file.Scope
	}
	v := newValue(saved, saved.Value, config.JoinScopes(source), secrets)
	v.oneScope = true
	return v
}

func newValue(r config.Resolution, value *jsonedit.Value, source string, secrets Secrets) Value {
	v := Value{
		Key:        r.Key(),
		Value:      secrets.Setting(r, value),
		Source:     strings.ToLower(source),
		Layers:     []Layer{},
		Inactive:   r.Inactive.String(),
		resolution: r,
		secrets:    secrets,
		source:     source,
	}
	for _, l := range r.Layers {
		position := l.Saved.Position()
		shown := v.Value // masking a long list once is enough
		if l.Saved != value {
			shown = secrets.Setting(r, l.Saved)
		}
		v.Layers = append(v.Layers, Layer{
			Scope:  l.File.Scope,
			File:   l.File.Path,
			Line:   position.Line,
			Column: position.Column,
			Value:  shown,
			State:  l.Standing,
			Reason: l.Reason.String(),
			Limit:  l.Limit.String(),
		})
	}
	return v
}

// Lines gives text bare, anything else as JSON, and nothing where there is no value.
func (v Value) Lines() []rich.Line {
	switch {
	case v.Value == nil:
		return nil
	case v.Value.IsContainer():
		return jsonLines(v.Value, v.secrets)
	}
	return []rich.Line{rich.Verbatim(bare(v.Value))}
}

// Cautions says so if the value does nothing.
func (v Value) Cautions() []string {
	if v.Inactive == "" {
		return nil
	}
	return []string{v.Key + " does nothing: " + v.Inactive}
}

// bare writes a value as set would read it.
func bare(v *jsonedit.Value) string {
	if v.Is(jsonedit.String) {
		return v.Text
	}
	return v.Inline()
}

// jsonLines masks string by string, so that what is printed is still JSON.
func jsonLines(v *jsonedit.Value, secrets Secrets) []rich.Line {
	source := v.Indent()
	if secrets == Masked {
		source = secret.MaskJSON(source)
	}
	return []rich.Line{{{Text: text.EscapeJSON(source), Form: rich.Data, Public: true}}}
}

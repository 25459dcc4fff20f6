package sessions

import (
	"cmp"
	"fmt"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// An Overview is what applies in one folder, with secrets masked. The status
// command prints it too.
type Overview struct {
	Dir       string     `json:"directory"`
	Trust     string     `json:"trust"`
	Refusal   string     `json:"refusal,omitempty"` // why Claude Code would not start
	Files     []File     `json:"files"`
	Locks     []string   `json:"locks"`
	Variables []Variable `json:"variables"`
	Problems  int        `json:"problems"`

	places config.Places
}

// A File is the state of one settings file.
type File struct {
	Scope   string       `json:"scope"`
	Path    string       `json:"path"`
	State   config.State `json:"state"`
	Keys    int          `json:"keys"`
	Problem string       `json:"problem,omitempty"`
}

// A Variable overrides a setting.
type Variable struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// Survey describes the settings, given the doctor's count of their problems.
func Survey(c *config.Config, problems int) Overview {
	o := Overview{
		Dir: c.Dir, Trust: c.Trust().String(), Problems: problems, places: c.Places,
		Locks: append([]string{}, c.Locks()...), Variables: []Variable{},
	}
	explain := func(err error) string {
		if err == nil {
			return ""
		}
		return secret.Mask(c.Shorten(err))
	}
	o.Refusal = explain(c.Refusal())
	for _, f := range append(c.Distinct(), c.Preferences()) {
		o.Files = append(o.Files, File{strings.ToLower(f.Scope.String()), f.Path, f.State, f.Value.Len(), explain(f.Problem())})
	}
	for _, v := range c.Overrides() {
		o.Variables = append(o.Variables, Variable{v.Name, secret.MaskValue(v.Name, v.Value), v.Source})
	}
	return o
}

func fact(label string, value ...rich.Span) rich.Line {
	return append(rich.Line{rich.Label(label, 13)}, value...)
}

// Lines lays the overview out.
func (o Overview) Lines() []rich.Line {
	trust := fact("Trust", rich.Plain(rich.Capitalize(o.Trust)))
	if o.Trust != config.Trusted.String() {
		trust = append(trust, rich.Muted(" · the project's allow rules wait for trust"))
	}
	doctor := fact("Doctor", rich.Good("No problems"))
	if o.Problems > 0 {
		doctor = fact("Doctor", rich.Warn(human.Count(o.Problems, "problem")), rich.Muted(" · see ccdial doctor"))
	}
	lines := []rich.Line{fact("Folder", rich.Plain(o.places.Tilde(o.Dir))), trust, doctor}
	if o.Refusal != "" {
		lines = append(lines, fact("Refused", rich.Bad(o.Refusal)))
	}

	var variables []string
	for _, v := range o.Variables {
		variables = append(variables, fmt.Sprintf("%s=%s, from %s", v.Name, v.Value, v.Source))
	}
	lines = append(lines, listed("Locks", o.Locks)...)
	lines = append(lines, listed("Overrides", variables)...)

	lines = append(lines, nil, rich.Line{rich.Strong("Settings files")})
	for _, f := range o.Files {
		const stateWidth = 18
		state := rich.Muted(text.Pad(string(f.State), stateWidth))
		switch f.State {
		case config.Loaded:
			state = rich.Plain(text.Pad("loaded, "+human.Count(f.Keys, "key"), stateWidth))
		case config.NotLoaded:
			state = rich.Bad(text.Pad("not loaded", stateWidth))
		}
		lines = append(lines, fact(rich.Capitalize(f.Scope), state, rich.Plain(o.places.Short(f.Path))))
		if f.Problem != "" {
			lines = append(lines, fact("", rich.Bad(f.Problem)))
		}
	}
	return lines
}

func listed(label string, values []string) []rich.Line {
	if len(values) == 0 {
		return []rich.Line{fact(label, rich.Muted("None"))}
	}
	var lines []rich.Line
	for _, value := range values {
		lines, label = append(lines, fact(label, rich.Plain(value))), ""
	}
	return lines
}

// A Forecast is what a new session would run with.
type Forecast struct {
	Version string         `json:"version"`
	Account claude.Account `json:"account"`
	Model   string         `json:"model,omitempty"`
	Effort  string         `json:"effort,omitempty"`

	// Saved marks a model and effort that come from the files and not from Claude Code.
	Saved bool `json:"asSaved,omitempty"`
}

// NewForecast takes what Claude Code has said. In a folder that is not trusted
// it was asked without the folder's own files, which a real session reads.
func NewForecast(info claude.Info, c *config.Config) *Forecast {
	f := &Forecast{Version: info.Version, Account: info.Account, Model: info.Model, Effort: info.Effort}
	model := c.Resolve(schema.Known("model"))
	if own := schema.Project | schema.Local; c.Trust() != config.Trusted {
		if model.Sources()&own != 0 {
			f.Model, f.Effort, f.Saved = c.Model(), "", true
		}
		for _, setting := range [...]schema.Setting{schema.Known("effortLevel"), c.Effort(f.Model)} {
			if effort := c.Resolve(setting); effort.Value != nil && (f.Saved || effort.Sources()&own != 0) {
				f.Effort, f.Saved = effort.Value.Str(), true
			}
		}
	}
	return f
}

// Lines lays the forecast out.
func (f *Forecast) Lines() []rich.Line {
	model := fact("Model", rich.Plain(cmp.Or(f.Model, "Default")))
	if f.Effort != "" {
		model = append(model, rich.Plain(" · "+f.Effort+" effort"))
	}
	if f.Saved {
		model = append(model, rich.Muted(" · as saved in this folder"))
	}
	return forecastLines(fact("Version", rich.Plain(f.Version)), fact("Account", rich.Plain(f.Account.String())), model)
}

func forecastLines(lines ...rich.Line) []rich.Line {
	return append([]rich.Line{nil, {rich.Strong("A new session here")}}, lines...)
}

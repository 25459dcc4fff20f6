package report

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/profile"
	"ccdial/config/schema"
	"ccdial/doctor"
	"ccdial/doctor/review"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// Status is the answer of the status command. The Status tab shows its parts as they arrive.
type Status struct {
	Attention
	Overview
	Claude *Forecast `json:"claude,omitempty"` // nil unless Claude Code was asked
	Sessions
}

// Lines puts the parts one below the other, with what needs the user last, where the eye is.
func (s Status) Lines() []rich.Line {
	lines := s.Overview.Lines()
	if s.Claude != nil {
		lines = append(lines, s.Claude.Lines()...)
	}
	heading := []rich.Line{nil, {rich.Strong("Sessions")}}
	return slices.Concat(lines, heading, s.Sessions.Lines(), s.Attention.Lines())
}

// An Overview is what applies in one folder.
type Overview struct {
	Dir       string             `json:"directory"`
	Trust     string             `json:"trust"`
	Profile   string             `json:"profile,omitempty"`
	Provider  schema.Provider    `json:"provider"`
	Host      string             `json:"host"` // this machine
	Release   Release            `json:"release"`
	Refusal   string             `json:"refusal,omitempty"` // why Claude Code would not start
	Caveat    string             `json:"caveat,omitempty"`  // why the managed settings are not known
	Files     []OverviewFile     `json:"files"`
	Locks     []string           `json:"locks"`
	Widenable []string           `json:"widenable"` // the Locks that are lists to which any file can add
	Variables []OverviewVariable `json:"variables"`
	Problems  int                `json:"problems"`
	ReviewDue bool               `json:"reviewDue"` // it is not trusted, and would run, send or grant something
	Silenced  int                `json:"silenced"`  // findings that their files keep out of Problems

	places config.Places
	trust  config.Trust
	notes  int // of the doctor
}

// An OverviewFile is the state of one settings file.
type OverviewFile struct {
	Scope   string       `json:"scope"`
	Path    string       `json:"path"`
	State   config.State `json:"state"`
	Keys    int          `json:"keys"`
	Problem string       `json:"problem,omitempty"`
	Remark  string       `json:"remark,omitempty"` // what outranks it

	label string
	state rich.Span
}

// An OverviewVariable overrides a setting.
type OverviewVariable struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// NewOverview describes the settings, and sums up the doctor's report on them.
func NewOverview(c *config.Config, examined doctor.Report) Overview {
	explain := func(err error) string {
		if err == nil {
			return ""
		}
		return c.Shorten(err)
	}
	o := Overview{
		Dir:       c.Dir,
		Trust:     c.Trust().String(),
		Profile:   profile.OfSession(c.Places),
		Provider:  c.Provider(),
		Release:   NewRelease(c),
		Refusal:   explain(c.Refusal()),
		Caveat:    c.PolicyCaveat(),
		Locks:     []string{},
		Widenable: []string{},
		Variables: []OverviewVariable{},
		Problems:  len(examined.Findings),
		notes:     len(examined.Notes),
		Silenced:  len(examined.Silenced),
		ReviewDue: review.IsDue(context.Background(), c),
		places:    c.Places,
		trust:     c.Trust(),
	}
	o.Host, _ = os.Hostname() // an unknown one is not shown
	o.addLocks(c)
	for _, f := range append(c.Distinct(), c.Preferences()) {
		o.Files = append(o.Files, OverviewFile{
			Scope:   strings.ToLower(f.Scope.String()),
			Path:    f.Path,
			State:   f.State,
			Keys:    f.Value.Len(),
			Problem: explain(f.Problem()),
			Remark:  c.Outranking(f),
			label:   fileLabel(f.Scope),
			state:   fileState(f),
		})
	}
	for _, v := range c.Overrides() {
		o.Variables = append(o.Variables, OverviewVariable{v.Name, secret.MaskValue(v.Name, v.Value), v.Source})
	}
	return o
}

// statusLine keeps the values of all of the status in one column, though its parts are built apart.
func statusLine(label string, value ...rich.Span) rich.Line {
	const labelWidth = 14
	return append(rich.Line{rich.Label(label, labelWidth)}, value...)
}

func (o *Overview) addLocks(c *config.Config) {
	for _, lock := range c.Locks() {
		o.Locks = append(o.Locks, lock.Key())
		if c.CanWiden(lock) {
			o.Widenable = append(o.Widenable, lock.Key())
		}
	}
	if c.HasManagedServers() {
		o.Locks = append(o.Locks, config.ManagedServersName)
	}
}

func (o Overview) lockLines() []rich.Line {
	lines := statusList("Policy locks", o.Locks)
	for i, lock := range o.Locks {
		switch {
		case slices.Contains(o.Widenable, lock):
			lines[i] = append(lines[i], rich.Warn(" · any settings file can add to it"))
		case lock == config.ManagedServersName:
			lines[i] = append(lines[i], rich.Muted(" · only its servers start"))
		}
	}
	return lines
}

func statusList(label string, values []string) []rich.Line {
	if len(values) == 0 {
		return []rich.Line{statusLine(label, rich.Muted("None"))}
	}
	var lines []rich.Line
	for _, value := range values {
		lines = append(lines, statusLine(label, rich.Plain(value)))
		label = ""
	}
	return lines
}

// Lines lays the overview out.
func (o Overview) Lines() []rich.Line {
	trust := statusLine("Trust", rich.Plain(rich.Capitalize(o.Trust)))
	switch o.trust {
	case config.Untrusted:
		trust = append(trust, rich.Muted(" · the allow rules that git brings wait for trust"))
	case config.TrustedAbove:
		trust = append(trust, rich.Muted(" · its hooks run unasked, and its allow rules wait for trust"))
	}
	problems := statusLine("Doctor", rich.Good("No problems"))
	if o.notes > 0 {
		problems = statusLine("Doctor", rich.Plain(human.Count(o.notes, "note")), rich.Muted(" · see ccdial doctor"))
	}
	if o.Problems > 0 {
		count := human.Count(o.Problems, "problem")
		problems = statusLine("Doctor", rich.Warn(count), rich.Muted(" · see ccdial doctor"))
	}
	if o.Silenced > 0 {
		problems = append(problems, rich.Warn(" · "+human.Number(o.Silenced)+" silenced"))
	}
	lines := []rich.Line{statusLine("Folder", rich.Plain(o.places.Tilde(o.Dir))), trust}
	lines = append(lines, statusLine("Claude Code", o.Release.Line()...), problems)
	if o.Profile != "" {
		lines = append(lines, statusLine("Profile", rich.Accent(o.Profile)))
	}
	if o.Provider.Name != schema.Anthropic || o.Profile != "" {
		lines = append(lines, statusLine("Provider", rich.Plain(o.Provider.String())))
	}
	if o.Host != "" && (o.Profile != "" || o.places.Env.Get("SSH_CONNECTION") != "") {
		lines = append(lines, statusLine("Host", rich.Plain(o.Host)))
	}
	if o.ReviewDue {
		due := rich.Warn("Its files run, send or grant something")
		lines = append(lines, statusLine("Review", due, rich.Muted(" · see ccdial review")))
	}
	if o.Refusal != "" {
		lines = append(lines, statusLine("Refused", rich.Bad(o.Refusal)))
	}
	if o.Caveat != "" {
		lines = append(lines, statusLine("Policy", rich.Warn("Unknown: "+o.Caveat)))
	} else if o.places.InWSL() {
		const unread = "ccdial does not read the Windows registry, where a policy could be extended to WSL"
		lines = append(lines, statusLine("Policy", rich.Muted(unread)))
	}

	var variables []string
	for _, v := range o.Variables {
		variables = append(variables, fmt.Sprintf("%s=%s, from %s", v.Name, v.Value, v.Source))
	}
	lines = append(lines, o.lockLines()...)
	lines = append(lines, statusList("Overrides", variables)...)

	lines = append(lines, nil, rich.Line{rich.Strong("Settings files")})
	for _, f := range o.Files {
		const stateWidth = 18
		f.state.Text = text.Pad(f.state.Text, stateWidth)
		lines = append(lines, statusLine(f.label, f.state, rich.Plain(o.places.Short(f.Path))))
		if f.Problem != "" {
			lines = append(lines, statusLine("", rich.Bad(f.Problem)))
		}
		if f.Remark != "" {
			lines = append(lines, statusLine("", rich.Muted(f.Remark)))
		}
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

	// OtherAccount means that the project's settings may choose another account or provider.
	OtherAccount bool `json:"projectMayChangeAccount,omitempty"`
}

// NewForecast takes what Claude Code has said. In a folder that is not trusted, or whose settings
// could run code, it was asked without the folder's own files, which a real session reads.
func NewForecast(info claude.Info, c *config.Config) *Forecast {
	f := &Forecast{Version: info.Version, Account: info.Account, Model: info.Model, Effort: info.Effort}
	if c.Trust() == config.Trusted && !info.WithoutProject {
		return f
	}
	for _, file := range c.Distinct() {
		isSet := func(v schema.ProviderValue) bool { return file.Value.Get(v.Path()...) != nil }
		if file.Scope&schema.Repository != 0 && slices.ContainsFunc(schema.ProviderValues, isSet) {
			f.OtherAccount = true
		}
	}
	model := c.Resolve(c.Catalogue.Known("model"))
	if model.Sources()&schema.Repository != 0 || model.From.Kind == config.FromAgent {
		f.Model = c.Model()
		f.Effort = ""
		f.Saved = true
	}
	for _, setting := range [...]schema.Setting{c.Catalogue.Known("effortLevel"), c.Effort(f.Model)} {
		effort := c.Resolve(setting)
		if effort.Value != nil && (f.Saved || effort.Sources()&schema.Repository != 0) {
			f.Effort = effort.Value.Str()
			f.Saved = true
		}
	}
	return f
}

// Lines lays the forecast out.
func (f *Forecast) Lines() []rich.Line {
	model := statusLine("Model", rich.Plain(cmp.Or(f.Model, "Default")))
	if f.Effort != "" {
		model = append(model, rich.Plain(" · "+f.Effort+" effort"))
	}
	if f.Saved {
		model = append(model, rich.Muted(" · as saved in this folder"))
	}
	account := statusLine("Account", rich.Plain(f.Account.String()))
	if f.OtherAccount {
		account = append(account, rich.Muted(" · before this folder's own sign-in settings"))
	}
	return ForecastSection(
		statusLine("Version", rich.Plain(f.Version)),
		account,
		model,
	)
}

// ForecastSection puts lines under the forecast's heading.
func ForecastSection(lines ...rich.Line) []rich.Line {
	return append([]rich.Line{nil, {rich.Strong("A new session here")}}, lines...)
}

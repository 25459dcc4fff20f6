package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Variable is an environment variable as a session would see it.
type Variable struct {
	Name, Value string
	Source      string // "the shell", ".claude.json", or the scope whose env sets it
}

// Variable looks a name up in the settings' env, which beats .claude.json's, which beats the shell.
// An empty value counts as none.
func (c *Config) Variable(name string) (Variable, bool) {
	v := Variable{name, c.Env.Get(name), "the shell"}
	if r := c.Resolve(c.Catalogue.Known("env", name)); r.Value != nil {
		v.Value = r.Value.Text
		v.Source = r.Source()
	}
	return v, v.Value != ""
}

// ShellDiffers reports whether r is a variable that the shell gives another value.
func (c *Config) ShellDiffers(r Resolution) bool {
	if r.Holds != schema.EnvironmentVariable {
		return false
	}
	value, set := c.Env.Lookup(r.Path[len(r.Path)-1])
	return set && (r.Value == nil || value != r.Value.Text)
}

// Overrides lists the variables that are set and beat a setting.
func (c *Config) Overrides() []Variable {
	var variables []Variable
	for _, s := range c.Catalogue.Settings() {
		if v, value := c.override(s); value != nil && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	return variables
}

// override returns the variable that beats a setting, and the value that it gives it.
func (c *Config) override(s schema.Setting) (Variable, *jsonedit.Value) {
	for _, name := range s.AlsoDisabledBy {
		if v, _ := c.Variable(name); v.on() {
			return v, disabled(s)
		}
	}
	if s.Variable == "" {
		return Variable{}, nil
	}
	switch v, isSet := c.Variable(s.Variable); {
	case !isSet:
	case (s.Holds == schema.EffortLevel || s.Holds == schema.ModelEffort) && !schema.IsEffort(v.Value):
	case !s.VariableDisables:
		return v, v.as(s)
	case v.on():
		return v, disabled(s)
	case v.off() && s.VariableEnables:
		return v, jsonedit.NewBool(!s.Inverted)
	}
	return Variable{}, nil
}

// disabled returns what a setting comes to while a variable turns its feature off.
func disabled(s schema.Setting) *jsonedit.Value {
	if s.Type == schema.Switch {
		return jsonedit.NewBool(s.Inverted)
	}
	strictest, _ := jsonedit.ParseValue(s.Strictest)
	return cmp.Or(strictest, jsonedit.NewString("off"))
}

// HooksStopped says which variable stops all hooks but the managed ones, or is the zero Reason.
func (c *Config) HooksStopped() Reason {
	for _, known := range c.Catalogue.Variables {
		if !known.StopsHooks {
			continue
		}
		if v, _ := c.Variable(known.Name); v.on() {
			return Reason{Kind: HooksStopped, Name: v.Name, Text: v.Source}
		}
	}
	return Reason{}
}

// CostlyVariables lists the variables that raise the bill. Their entries in the catalogue say how.
func (c *Config) CostlyVariables() (costly []Variable) {
	for _, known := range c.Catalogue.Variables {
		if known.Cost == "" {
			continue
		}
		v, isSet := c.Variable(known.Name)
		if v.on() || (isSet && known.NamesModel && c.isDearerThanSession(v.Value)) {
			costly = append(costly, v)
		}
	}
	return costly
}

func (c *Config) isDearerThanSession(model string) bool {
	session := c.Catalogue.DefaultModel()
	if chosen := c.Model(); chosen != "" {
		session = c.Catalogue.Model(chosen)
	}
	return session.Known() && c.Catalogue.Model(model).Price.Output > session.Price.Output
}

// DefersTools reports whether tool search keeps Claude Code's rarer tools out of the context.
// MCP tools are not counted towards the share of the window at which "auto" turns it on.
func (c *Config) DefersTools(sizing schema.Sizing) bool {
	noBetas, _ := c.Variable("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS")
	if noBetas.on() || slices.Contains(c.InForce("permissions", "deny").Strings(), "ToolSearch") {
		return false
	}
	search, _ := c.Variable("ENABLE_TOOL_SEARCH")
	mode, share, _ := strings.Cut(search.Value, ":")
	if mode != "auto" {
		return !search.off()
	}
	percent, err := strconv.Atoi(share)
	if err != nil {
		percent = 10
	}
	return sizing.Deferred >= sizing.Window/100*min(percent, 100)
}

func (v Variable) on() bool { return schema.IsOn(v.Value) }

func (v Variable) off() bool {
	return slices.Contains([]string{"0", "false", "no", "off"}, strings.ToLower(strings.TrimSpace(v.Value)))
}

// as turns the variable into a value of the setting that it beats, as nearly as it can.
func (v Variable) as(s schema.Setting) *jsonedit.Value {
	if s.Type == schema.Switch {
		return jsonedit.NewBool(v.off() == s.Inverted)
	}
	if value, err := s.Parse(v.Value); err == nil {
		return value
	}
	return jsonedit.NewString(v.Value)
}

// outsideTheFiles lets variables beat the files, and .claude.json stand in for them.
func (c *Config) outsideTheFiles(r *Resolution) {
	if v, value := c.override(r.Setting); value != nil {
		r.decidedBy(Origin{Kind: FromVariable, Name: v.Name}, value)
		return
	}
	if r.Value != nil || !r.GlobalFallback {
		return
	}
	if value := c.global.get(r.Path...); value != nil && r.Type.Allows(value.Kind) {
		r.Value = value
		r.From = Origin{Kind: FromGlobalFile}
	}
}

// Provider says where a session would send its requests.
func (c *Config) Provider() schema.Provider {
	return schema.ProviderOf(func(name string) string {
		variable, _ := c.Variable(name)
		return variable.Value
	})
}

// Credentials returns the keys and helpers in force for Anthropic's API, or for a gateway to it.
func (c *Config) Credentials() (found []schema.ProviderValue) {
	for _, v := range schema.ProviderValues {
		if v.Role != schema.Credential || v.Cloud != "" {
			continue
		}
		_, isSet := c.Variable(v.Name)
		if v.IsSetting {
			isSet = c.InForce(v.Name).Str() != ""
		}
		if isSet {
			found = append(found, v)
		}
	}
	return found
}

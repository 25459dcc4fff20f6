package items

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// expandedFields are those of a server's declaration in which Claude Code fills in variables.
var expandedFields = []string{"command", "args", "env", "url", "headers"}

// Expanded returns the server as Claude Code starts it, with each ${VARIABLE} filled in. Those
// are often secrets, of any shape, so show it only on request.
func (s Server) Expanded() Server {
	if s.expanded != nil {
		s.Declaration = s.expanded
	}
	return s
}

// expand fills in the declaration, and notes the variables that are not set.
func (s *Server) expand(c *config.Config) {
	s.expanded = s.Declaration
	for _, field := range expandedFields {
		if value := s.Declaration.Get(field); strings.Contains(value.String(), "${") {
			s.expanded = s.expanded.With(s.expandValue(c, value), field)
		}
	}
}

func (s *Server) expandValue(c *config.Config, value *jsonedit.Value) *jsonedit.Value {
	switch {
	case value.Is(jsonedit.String):
		return jsonedit.NewString(s.expandText(c, value)).At(value)
	case value.Is(jsonedit.Array):
		items := slices.Clone(value.Items)
		for i, item := range items {
			items[i] = s.expandValue(c, item)
		}
		return jsonedit.NewArray(items...).At(value)
	case value.Is(jsonedit.Object):
		members := slices.Clone(value.Fields())
		for i, member := range members {
			members[i].Value = s.expandValue(c, member.Value)
		}
		return jsonedit.NewObject(members...).At(value)
	}
	return value
}

// expandText replaces ${NAME} and ${NAME:-default}. One that is not set stays as it is written.
func (s *Server) expandText(c *config.Config, value *jsonedit.Value) string {
	var text strings.Builder
	rest := value.Text
	for {
		before, after, opens := strings.Cut(rest, "${")
		reference, after, closes := strings.Cut(after, "}")
		if !opens || !closes {
			return text.String() + rest
		}
		rest = after
		name, fallback, hasFallback := strings.Cut(reference, ":-")
		filled, isSet := s.variable(c, name)
		option, isOption := strings.CutPrefix(name, "user_config.")
		switch {
		case isOption && s.Plugin != nil && s.Plugin.Field("userConfig") != nil:
			filled = s.option(c, option)
		case isSet:
		case hasFallback:
			filled = fallback
		default:
			filled = "${" + reference + "}"
			s.Unset = append(s.Unset, UnsetVariable{Name: name, Line: value.Line()})
		}
		text.WriteString(before)
		text.WriteString(filled)
	}
}

// option returns the value of one of the options of the server's plugin.
func (s *Server) option(c *config.Config, name string) string {
	declared := s.Plugin.Field("userConfig", name)
	if declared.Get("sensitive").True() {
		return "${user_config." + name + "}" // it is in Claude Code's store of secrets
	}
	value := cmp.Or(c.InForce("pluginConfigs").Get(s.Plugin.ID, "options", name), declared.Get("default"))
	if declared == nil || (value == nil && declared.Get("required").True()) {
		s.lacksOption = true
		return "${user_config." + name + "}"
	}
	return cmp.Or(scalarText(value), strings.Join(value.Strings(), ","))
}

// An UnsetVariable is a ${NAME} that the server gets as that text.
type UnsetVariable struct {
	Name string
	Line int
}

func (s *Server) variable(c *config.Config, name string) (value string, isSet bool) {
	if s.Plugin != nil {
		if value := s.Plugin.Placeholder(c, name); value != "" {
			return value, true
		}
	}
	if variable, ok := c.Variable(name); ok {
		return variable.Value, true
	}
	_, inShell := c.Env.Lookup(name)
	return "", inShell || c.Merged().Get("env", name) != nil
}

// Placeholder returns what a name such as CLAUDE_PLUGIN_ROOT stands for in the plugin, or "".
func (p *PluginInfo) Placeholder(c *config.Config, name string) string {
	switch name {
	case "CLAUDE_PLUGIN_ROOT":
		return p.Dir
	case "CLAUDE_PLUGIN_DATA":
		return p.dataDir
	case "CLAUDE_PROJECT_DIR":
		return c.Dir
	}
	return ""
}

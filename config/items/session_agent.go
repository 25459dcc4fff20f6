package items

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
)

// SessionAgent returns the agent that the "agent" setting or a plugin makes a session run as, or nil.
// Without that setting and without plugins it reads nothing.
func SessionAgent(c *config.Config) *Item {
	if c.InForce("agent").Str() == "" && c.Merged().Get(EnabledPluginsKey).Len() == 0 {
		return nil
	}
	return ReadPlugins(c).SessionAgent()
}

// SessionAgent is [SessionAgent] for a caller that has read the plugins.
func (p *Plugins) SessionAgent() *Item {
	r := newReader(p.config, Options{Disk: p.disk})
	r.Plugins = p
	if r.sessionAgentName() == "" || p.config.HooksStopped().Kind != 0 { // those variables leave agents out too
		return nil
	}
	r.readAllAgents()
	return r.sessionAgent()
}

// AgentNames lists the agents that a session has, the denied ones too.
func AgentNames(c *config.Config) []string {
	r := newReader(c, Options{})
	r.Plugins = r.findPlugins()
	r.readAllAgents()
	names := slices.Clone(builtInAgents)
	for _, item := range r.Of(Agent) {
		if item.isKnownAgent() {
			names = append(names, item.Name)
		}
	}
	return names
}

func (r *reader) readAllAgents() {
	r.readAgents()
	r.readPlugins()
	r.settleAgents()
}

// isKnownAgent holds for a denied agent too, as that only keeps the model from starting it.
func (item *Item) isKnownAgent() bool { return item.Loads() || item.Cause.Reason == AgentDenied }

func (r *reader) sessionAgentName() string {
	name := r.config.InForce("agent").Str()
	for _, plugin := range r.Plugins.All {
		if name != "" || !plugin.Loads() {
			continue
		}
		all, _ := plugin.Settings()
		for _, settings := range all {
			name = cmp.Or(name, settings.Get("agent").Str())
		}
	}
	return name
}

// sessionAgent takes a plugin's agent by its short name, if no other has that name.
func (r *reader) sessionAgent() (found *Item) {
	name := r.sessionAgentName()
	for _, item := range r.Of(Agent) {
		switch {
		case name == "" || !item.isKnownAgent():
		case item.Name == name:
			return item
		case strings.HasSuffix(item.Name, ":"+name):
			found = cmp.Or(found, item)
		}
	}
	return found
}

// unlistWithoutTool tells the model of no skills, or no agents, where it lacks the tool to use them.
func (r *reader) unlistWithoutTool() {
	agent := r.sessionAgent()
	for kind, tool := range map[Kind]string{Skill: "Skill", Agent: "Agent"} {
		isWithheld := agent != nil && agent.Withholds(r.config, tool) != ""
		if !isWithheld && !r.isDeniedWhole(tool) {
			continue
		}
		for _, item := range r.Of(kind) {
			item.Listed = false
			item.Sent = ""
		}
	}
}

func (r *reader) isDeniedWhole(tool string) bool {
	return slices.ContainsFunc(r.config.InForce("permissions", "deny").Strings(), func(text string) bool {
		if !strings.HasPrefix(text, tool) {
			return false
		}
		denial, err := rule.Parse(text, rule.Deny)
		return err == nil && denial.Tool == tool && denial.Bare()
	})
}

// AgentOf is [SessionAgent] for [config.Places.WithAgents].
func AgentOf(c *config.Config) *config.Agent {
	item := SessionAgent(c)
	if item == nil {
		return nil
	}
	agent := &config.Agent{
		Name:            item.Name,
		Place:           fmt.Sprintf("%s:%d", c.Short(item.Path), item.FieldLine("model")),
		Tools:           item.tools,
		DisallowedTools: ToolList(item.Header.Get("disallowedTools")),
	}
	if item.Model != "inherit" {
		agent.Model = item.Model
	}
	return agent
}

// Withholds names the field of an agent's header that takes a tool from it, or returns "".
// An entry with a pattern, such as Bash(rm *), stands for the whole tool.
func (item *Item) Withholds(c *config.Config, tool string) string {
	server, _, isMCP := rule.SplitMCP(tool)
	names := func(entry string) bool {
		name, _, _ := strings.Cut(entry, "(")
		if isMCP {
			return name == tool || strings.TrimSuffix(name, "__*") == "mcp__"+server
		}
		return name == tool || c.Catalogue.Tool(name).Name == tool
	}
	if slices.ContainsFunc(ToolList(item.Header.Get("disallowedTools")), names) {
		return "disallowedTools"
	}
	if item.tools != nil && !slices.ContainsFunc(item.tools, names) {
		return "tools"
	}
	return ""
}

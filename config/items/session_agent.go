package items

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
)

// SessionAgent returns the agent that the "agent" setting makes a session run as, or nil.
// Without that setting it reads nothing.
func SessionAgent(c *config.Config) *Item {
	if c.InForce("agent").Str() == "" || c.HooksStopped().Kind != 0 { // those variables leave agents out too
		return nil
	}
	r := newReader(c, Options{})
	r.Plugins = r.findPlugins()
	r.readAgents()
	r.readPlugins()
	r.settleAgents()
	return r.sessionAgent()
}

func (r *reader) sessionAgent() *Item {
	name := r.config.InForce("agent").Str()
	for _, item := range r.Of(Agent) {
		// A deny rule only keeps the model from starting it.
		if item.Name == name && (item.Loads() || item.Cause.Reason == AgentDenied) {
			return item
		}
	}
	return nil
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

package items

import (
	"fmt"

	"ccdial/config"
)

// AgentOf is [SessionAgent] for [config.Places.WithAgents].
func AgentOf(c *config.Config) *config.Agent {
	item := SessionAgent(c)
	if item == nil {
		return nil
	}
	agent := &config.Agent{
		Name:            item.Name,
		Place:           fmt.Sprintf("%s:%d", c.Short(item.Path), item.FieldLine("model")),
		Tools:           ToolList(item.Header.Get("tools")),
		DisallowedTools: ToolList(item.Header.Get("disallowedTools")),
	}
	if item.Model != "inherit" {
		agent.Model = item.Model
	}
	return agent
}

package hooks

import (
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
)

// ofSessionAgent returns the hooks in the header of the agent that every session runs as.
func ofSessionAgent(c *config.Config, plugins *items.Plugins) []*Hook {
	agent := plugins.SessionAgent()
	if agent == nil || agent.Scope == items.Plugin { // Claude Code passes over the hooks of a plugin's agent
		return nil
	}
	from := Hook{File: agent.Path, Scope: schema.User, Agent: agent.Name}
	switch agent.Scope {
	case items.Project:
		from.Scope = schema.Project
	case items.Managed:
		from.Scope = schema.Managed
	}
	disabler := c.Resolve(c.Catalogue.Known(disableAll))
	switch lock := c.Lock(c.Catalogue.Known("hooks")); {
	case disabler.Value.True():
		from.Idle = notInForce(config.Reason{Kind: config.HooksDisabled, Scope: disabler.Sources()})
	case lock != "" && from.Scope != schema.Managed:
		from.Idle = notInForce(config.Reason{Kind: config.Locked, Name: lock})
	}
	return read(c.Catalogue, from, agent.Hooks, agent.Hooks)
}

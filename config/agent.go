package config

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// An Agent is the one that the "agent" setting makes a session run as.
type Agent struct {
	Name  string
	Model string // "" where it leaves the model to the settings
	Place string // of the model, with its file and line

	Tools, DisallowedTools []string
}

// WithAgents returns places whose settings allow for the session's agent. The function reads its
// file, which this package cannot, and returns nil if there is none.
func (p Places) WithAgents(find func(*Config) *Agent) Places {
	p.findAgent = find
	return p
}

func (c *Config) readAgent() *Agent {
	if c.findAgent == nil {
		return nil
	}
	filesAlone := *c // since reading agents may ask for the model
	filesAlone.agent = func() *Agent { return nil }
	return c.findAgent(&filesAlone)
}

// applyAgent lets the agent's model beat the files and variables, and notes on the setting that
// names the agent what else it decides.
func (c *Config) applyAgent(r *Resolution) {
	if !r.AgentBeats && (r.Holds != schema.AgentName || r.Value == nil) {
		return
	}
	switch agent := c.agent(); {
	case agent == nil:
	case !r.AgentBeats:
		if decides := agent.decides(); decides != "" {
			r.remark(Reason{Kind: AgentDecides, Text: decides})
		}
	case agent.Model != "":
		r.decidedBy(Origin{Kind: FromAgent, Name: agent.Name, Place: agent.Place}, jsonedit.NewString(agent.Model))
	}
}

func (a *Agent) decides() string {
	var clauses []string
	if a.Model != "" {
		clauses = append(clauses, "runs on "+a.Model)
	}
	if len(a.Tools) > 0 && !slices.Contains(a.Tools, "*") {
		clauses = append(clauses, "has only the tools "+strings.Join(a.Tools, ", "))
	}
	if len(a.DisallowedTools) > 0 {
		clauses = append(clauses, "lacks the tools "+strings.Join(a.DisallowedTools, ", "))
	}
	return strings.Join(clauses, ", and ")
}

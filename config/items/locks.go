package items

// This file applies the variables and the managed setting that turn off whole kinds of item.

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
)

const simpleVariable = "CLAUDE_CODE_SIMPLE" // which claude --bare sets

// offSwitches are the variables that keep items from loading.
var offSwitches = []struct {
	variable string
	kinds    []Kind
	scope    Scope // "" for all
}{
	{variable: "CLAUDE_CODE_DISABLE_CLAUDE_MDS", kinds: []Kind{Memory, Rule}},
	{variable: "CLAUDE_CODE_DISABLE_POLICY_SKILLS", kinds: []Kind{Skill}, scope: Managed},
	{variable: simpleVariable, kinds: []Kind{Memory, Rule, Skill, Command, Agent, MCPServer}},
	{variable: "CLAUDE_CODE_SAFE_MODE",
		kinds: []Kind{Memory, Rule, Skill, Command, Agent, MCPServer, OutputStyle}},
}

// switchOff stops the items that a variable turns off.
func (r *reader) switchOff(items []*Item) {
	if len(items) == 0 {
		return
	}
	for _, off := range offSwitches {
		if !r.isSet(off.variable) {
			continue
		}
		for _, item := range items {
			if slices.Contains(off.kinds, item.Kind) && (off.scope == "" || off.scope == item.Scope) {
				item.stop(Cause{Reason: TurnedOff, Subject: off.variable})
			}
		}
	}
}

// isSet reports whether a variable that acts as a switch is on.
func (r *reader) isSet(variable string) bool {
	v, _ := r.config.Variable(variable)
	return schema.IsOn(v.Value)
}

// isPluginsOnly reports whether strictPluginOnlyCustomization covers "skills", "agents" or "mcp".
func isPluginsOnly(c *config.Config, word string) bool {
	lock := c.InForce("strictPluginOnlyCustomization")
	return lock.True() || slices.Contains(lock.Strings(), word)
}

// lockOut stops the user's and the project's items, if only plugins may bring such.
func (r *reader) lockOut(items []*Item, word string) {
	if !isPluginsOnly(r.config, word) {
		return
	}
	for _, item := range items {
		if item.Scope != Managed && item.Scope != Plugin {
			item.stop(Cause{Reason: PluginsOnly})
		}
	}
}

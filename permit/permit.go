// Package permit predicts whether Claude Code allows a tool call, asks about
// it or denies it. Rules and a call go in; a verdict and its reasons come out.
// It reads no settings: package policy finds the rules that are in force.
package permit

import "ccdial/config/rule"

// A Rule is one entry of a list.
type Rule = rule.Rule

// A List is one of the three lists of rules, and also a decision on a call.
type List = rule.List

// The decisions, from the weakest.
const (
	Allow = rule.Allow
	Ask   = rule.Ask
	Deny  = rule.Deny
)

// Parse is [rule.Parse].
func Parse(text string, list List) (Rule, error) { return rule.Parse(text, list) }

// ListNamed is [rule.ListNamed].
func ListNamed(name string) (List, bool) { return rule.ListNamed(name) }

// CurrentName returns what a tool is called today. Rules may use its old name.
func CurrentName(tool string) string {
	switch tool {
	case "Task":
		return "Agent"
	case "KillShell", "KillBash":
		return "TaskStop"
	case "ListPeers":
		return "ListAgents"
	case "Brief":
		return "SendUserMessage"
	case "ProposeGoal":
		return "SetGoal"
	case "Eval":
		return "REPL"
	case "ListMcpResources", "ReadMcpResource", "ReadMcpResourceDir":
		return tool + "Tool"
	}
	return tool
}

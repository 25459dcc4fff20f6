package items

import "ccdial/config/schema"

// builtInAgents are those that come with Claude Code.
var builtInAgents = []string{
	"claude", "general-purpose", "Explore", "Plan", "statusline-setup", "claude-code-guide",
}

// KindNamedBy returns the kind of item whose name a setting holds, or "".
func KindNamedBy(field *schema.Field) Kind {
	switch field.Holds {
	case schema.AgentName:
		return Agent
	case schema.OutputStyleName:
		return OutputStyle
	}
	return ""
}

// A Choice is a name that a setting can hold.
type Choice struct{ Name, Description string }

// BuiltInChoices returns the agents or styles of Claude Code's own that a setting can name.
func BuiltInChoices(field *schema.Field) []string {
	if KindNamedBy(field) == Agent {
		return builtInAgents
	}
	return field.Suggestions
}

// Choices returns the agents or styles that a setting can name: the built-in ones, then those that load.
func (inventory *Inventory) Choices(field *schema.Field) []Choice {
	var choices []Choice
	places := map[string]int{}
	for _, name := range BuiltInChoices(field) {
		places[name] = len(choices)
		choices = append(choices, Choice{Name: name})
	}
	for _, item := range inventory.Of(KindNamedBy(field)) {
		switch i, isBuiltIn := places[item.Name]; {
		case !item.Loads():
		case isBuiltIn:
			choices[i].Description = item.Description
		default:
			choices = append(choices, Choice{item.Name, item.Description})
		}
	}
	return choices
}

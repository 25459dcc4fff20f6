package schema

// A BuiltInPlugin is a part of Claude Code that enabledPlugins can turn off. Each is on by default.
type BuiltInPlugin struct {
	ID      string
	Label   string
	Summary string
}

// BuiltInPlugins lists them. Only the newest release is known to list any.
func (c *Catalogue) BuiltInPlugins() []BuiltInPlugin {
	if c.IsOlder() {
		return nil
	}
	return []BuiltInPlugin{
		{"cc-plugin-agents-md@builtin", "AGENTS.md", "Reads AGENTS.md where there is no CLAUDE.md"},
		{"cc-plugin-flag-gate@builtin", "Plugin feature flags", "Keeps feature flags from other plugins"},
		{"cc-plugin-flag@builtin", "Steady feature flags", "Holds each feature flag for a whole session"},
		{AuthoringSkillOwner, "Plugin authoring", "A skill for making plugins"},
		{"cc-plugin-privacy@builtin", "Privacy", "Keeps your email address from identifying a client"},
		{"cc-plugin-telemetry@builtin", "Plugin telemetry", "Records plugins' analytics events"},
		{"cc-plugin-verbs@builtin", "Spinner verbs", "Words that show while Claude works"},
	}
}

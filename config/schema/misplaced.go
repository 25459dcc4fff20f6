package schema

import (
	"slices"

	"ccdial/internal/jsonedit"
)

// Claude Code would rather drop a file than run without a guard hook that its author put in the
// wrong place, so it searches the whole file for anything that looks like one.

const hookSearchDepth = 4

// misplacedHooks reports whether the file has such a thing outside hooks, and inside.
// A managed file is searched only inside.
func (c *checker) misplacedHooks(root *jsonedit.Value) (outside, inside bool) {
	if !c.managed {
		c.searchHooks(root.Without("hooks"), false)
		outside = len(c.issues) > 0
	}
	mark := len(c.issues)
	hooks := root.Get("hooks")
	c.enter("hooks")
	defer c.leave()
	if slices.ContainsFunc(hooks.List(), func(v *jsonedit.Value) bool { return v.Kind == jsonedit.Object }) {
		c.report(MisplacedHook, FileDropped, &c.catalogue.root, hooks, Cause{Kind: HooksAsList})
	} else if hasHandlers(hooks) {
		c.reportMisplaced(hooks)
	}
	for _, m := range hooks.Fields() {
		if !c.catalogue.Event(m.Name).Guard {
			c.enter(m.Name)
			c.searchHooks(m.Value, c.catalogue.Event(m.Name).Known() || m.Value.Kind == jsonedit.Array)
			c.leave()
		}
	}
	return outside, len(c.issues) > mark
}

// searchHooks looks inside v. Under an event's name, a group of handlers is no cause for alarm.
func (c *checker) searchHooks(v *jsonedit.Value, underEvent bool) {
	if len(c.steps) > hookSearchDepth {
		return
	}
	if len(c.steps) > 0 && !underEvent && hasHandlers(v) {
		c.reportMisplaced(v)
		return
	}
	for i, item := range v.Items {
		if item.IsContainer() {
			c.steps = append(c.steps, step{index: i})
			c.searchHooks(item, underEvent)
			c.leave()
		}
	}
	for _, m := range v.Fields() {
		c.enter(m.Name)
		switch {
		case c.catalogue.Event(m.Name).Guard && !isVacant(m.Value):
			c.reportMisplaced(m.Value)
		case m.Value.IsContainer() && !hasFreeNames(m.Name):
			c.searchHooks(m.Value, c.catalogue.Event(m.Name).Known())
		}
		c.leave()
	}
}

// isVacant reports whether a value is null or an empty list.
func isVacant(v *jsonedit.Value) bool {
	return v.Is(jsonedit.Null) || (v.Is(jsonedit.Array) && v.Len() == 0)
}

func hasHandlers(v *jsonedit.Value) bool { return len(v.Get("hooks").List()) > 0 }

func hasFreeNames(key string) bool {
	switch key {
	case "env", "enabledPlugins", "skillOverrides", "pluginConfigs", "mcpServers", "managedMcpServers",
		"extraKnownMarketplaces", "additionalMarketplaces":
		return true
	}
	return false
}

func (c *checker) reportMisplaced(v *jsonedit.Value) {
	c.report(MisplacedHook, FileDropped, &c.catalogue.root, v, Cause{Kind: LooksLikeHook})
}

package items

import (
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

const hooksFile = "hooks/hooks.json"

// A Hook is one handler that a plugin declares. Its values know their file and line.
type Hook struct {
	Event   string
	Group   *jsonedit.Value // the entry of the event's list, with the matcher
	Handler *jsonedit.Value
}

// Hooks returns the handlers that Claude Code takes from the plugin, and why it skips any others.
// [PluginInfo.WhyNoHooks] says whether they run.
func (p *PluginInfo) Hooks(catalogue *schema.Catalogue) (hooks []Hook, flaws []Cause) {
	for _, d := range p.declarations(p.declared("hooks"), hooksFile) {
		events := d.value.Get("hooks")
		switch {
		case d.file == nil && events == nil:
			events = d.value
		case d.file != nil && d.file.Err != nil:
			flaws = append(flaws, fileFault(d.file))
		case events == nil && d.value.Get("modules") == nil:
			flaws = append(flaws, Cause{Reason: NoHooksWrapper, Other: d.file.Path, Line: 1})
		}
		if events == nil {
			continue
		}
		settings := jsonedit.NewObject().With(events, "hooks").At(events)
		result := catalogue.Check(settings, schema.User)
		for _, issue := range result.Issues {
			cause := Cause{Reason: HookIgnored, Subject: issue.Error()}
			if issue.Effect == schema.FileDropped {
				cause.Reason = BrokenHooks
			}
			flaws = append(flaws, at(issue.Value, cause))
		}
		for _, event := range result.Value.Get("hooks").Fields() {
			for _, group := range event.Value.List() {
				for _, handler := range group.Get("hooks").List() {
					hooks = append(hooks, Hook{Event: event.Name, Group: group, Handler: handler})
				}
			}
		}
	}
	return hooks, flaws
}

// WhyNoHooks names the setting or variable that keeps the hooks of a plugin which loads from
// running, or is "". The plugins that managed settings enable count as managed.
func (p *PluginInfo) WhyNoHooks(c *config.Config) string {
	var isManaged, managedStopsAll bool
	for _, file := range c.Files {
		if file.Scope == schema.Managed {
			isManaged = isManaged || file.Value.Get(EnabledPluginsKey, p.ID).True()
			managedStopsAll = managedStopsAll || file.Value.Get("disableAllHooks").True()
		}
	}
	switch {
	case isManaged && !managedStopsAll:
		return ""
	case c.InForce("disableAllHooks").True():
		return "disableAllHooks"
	case c.InForce("allowManagedHooksOnly").True():
		return "allowManagedHooksOnly"
	}
	return c.HooksStopped().Name
}

package claude

import (
	"context"
	"slices"
	"strings"
)

type localPlugin struct {
	Type string `json:"type"`
	Path string `json:"path"`
}

// A LoadedPlugin is a plugin that the shared child has loaded.
type LoadedPlugin struct {
	Name    string `json:"name"`
	Path    string `json:"path"`   // "builtin" for Claude Code's own
	Source  string `json:"source"` // name@marketplace, or name@inline for a local folder
	Version string `json:"version,omitempty"`
}

// Attached reports whether the plugin is a local folder that only this child has.
func (p LoadedPlugin) Attached() bool { return strings.HasSuffix(p.Source, "@inline") }

// A Reload is the outcome of loading the plugins again.
type Reload struct {
	Plugins  []LoadedPlugin `json:"plugins"`
	Commands []Command      `json:"commands"`
	Agents   []Agent        `json:"agents"`
	Errors   int            `json:"error_count"` // components that did not load

	// Held means that nothing was changed, because of Impact.
	Held   bool `json:"held"`
	Impact struct {
		Added   []string `json:"mcp_servers_added"`
		Removed []string `json:"mcp_servers_removed"`
		LSP     string   `json:"lsp_tool_change"`
	} `json:"cache_impact"`
}

// Additions names the commands and subagents that a plugin brought.
func (r Reload) Additions(plugin LoadedPlugin) (names []string) {
	for _, command := range r.Commands {
		if strings.HasPrefix(command.Name, plugin.Name+":") {
			names = append(names, "/"+command.Name)
		}
	}
	for _, agent := range r.Agents {
		if strings.HasPrefix(agent.Name, plugin.Name+":") {
			names = append(names, "subagent "+agent.Name)
		}
	}
	return names
}

// ReloadPlugins has the shared child load its plugins again, together with the
// given absolute folders. Those that load stay for the life of the client. With
// hold, a reload that would invalidate the prompt cache is only described.
func (c *Client) ReloadPlugins(ctx context.Context, hold bool, folders ...string) (Reload, error) {
	if err := c.RestartIfStale(ctx); err != nil {
		return Reload{}, err
	}
	request := Request{Subtype: "reload_plugins", Pace: Remote, HoldOnCacheImpact: hold}
	for _, dir := range folders {
		request.AddPlugins = append(request.AddPlugins, localPlugin{"local", dir})
	}
	var reload Reload
	if err := c.Do(ctx, request, &reload); err != nil || reload.Held {
		return reload, err
	}
	s, err := c.connect(ctx)
	if err != nil {
		return Reload{}, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	s.info.Commands = reload.Commands
	s.info.Agents = reload.Agents
	for _, plugin := range reload.Plugins {
		if plugin.Attached() && !slices.Contains(c.attached, plugin.Path) {
			c.attached = append(c.attached, plugin.Path)
		}
	}
	return reload, nil
}

// Attach has each child from now on start with a plugin folder, and ends the one that runs.
func (c *Client) Attach(dir string) {
	c.mu.Lock()
	c.attached = append(c.attached, dir)
	c.mu.Unlock()
	c.Restart()
}

// Detach forgets a folder added by [Client.ReloadPlugins]. No request unloads
// one, so the child is ended.
func (c *Client) Detach(dir string) {
	c.mu.Lock()
	c.attached = slices.DeleteFunc(c.attached, func(attached string) bool { return attached == dir })
	c.mu.Unlock()
	c.Restart()
}

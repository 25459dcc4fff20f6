package items

import "path/filepath"

// readPlugins lists the parts of the enabled plugins, and the MCP servers of every scope.
func (r *reader) readPlugins() {
	for _, p := range enabledPlugins(r.config) {
		from := source{scope: Plugin, dir: p.dir, plugin: p.name, prefix: p.name + ":"}
		r.commandsIn(from, filepath.Join(p.dir, "commands"))
		r.skillsIn(from, filepath.Join(p.dir, "skills"))
		r.agentsIn(from, filepath.Join(p.dir, "agents"))
		r.stylesIn(from, filepath.Join(p.dir, "output-styles"))
	}

	r.Servers = ReadServers(r.config)
	for i := range r.Servers.All {
		server := &r.Servers.All[i]
		item := r.add(source{scope: server.Scope}, MCPServer, server.Name, server.File)
		item.Line = server.Line()
		item.Server = server
		item.stop(Cause{Reason: server.Reason})
	}
	r.lockOut(r.Of(MCPServer), "")
}

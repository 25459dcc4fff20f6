package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
)

// includeServerFiles adds each .mcp.json that a session here reads, and managed-mcp.json.
func (s *survey) includeServerFiles() {
	switch {
	case s.isPolicyFolder():
		s.servers = items.ReadPolicyServers(s.Config, s.Folder)
	case s.hasOwnServers():
		s.servers = items.ReadServerFile(s.Config, filepath.Join(s.Folder, serversName))
	case s.examinesItems():
		s.servers = s.inventory().Servers
	default:
		s.servers = s.plugins().Servers()
	}
	for _, declared := range s.servers.Files {
		if declared.Scope == items.Plugin {
			continue // its plugin has the finding
		}
		file := otherFile(declared.Path, declared.Doc)
		file.Err = declared.Err
		e := s.include(serverFile, file, declared.Root())
		e.owner = declared.Scope
	}
	for _, server := range s.servers.All {
		s.serverNames = append(s.serverNames, rule.MCPName(server.Name))
	}
}

// toolVerbs begin the names of MCP tools. With one, as in mcp__github_create_issue, an
// underscore is missing. Without, as in mcp__github_work, it is more likely another server.
var toolVerbs = []string{
	"get", "list", "read", "search", "create", "add", "write", "update", "delete", "run",
}

// checkServerName reports an MCP rule that has nearly the name of one of the
// servers. Any other name may be a plugin's, a connector's or a colleague's.
func (e *exam) checkServerName(entry ruleEntry) {
	servers := e.serverNames
	server, tool, isMCP := rule.SplitMCP(entry.Text)
	isName := server != "" && len(server) <= maxNameLength && rule.MCPName(server) == server
	if !isMCP || !isName || slices.Contains(servers, server) {
		return
	}
	f := entry.finding()
	if near := schema.Nearest(server, servers); near != "" {
		meant := "mcp__" + near + strings.TrimPrefix(entry.Text, "mcp__"+server)
		f.sayOf(entry.Text, "the server that is set up is called "+near)
		f.Fix = "write " + meant
		f.note = folded(near) != folded(server)
		if !f.note {
			e.rewriteRule(&f, entry.Value, []string{meant})
		}
		e.add(f)
		return
	}
	for _, name := range servers {
		rest, startsWithName := strings.CutPrefix(server, name+"_")
		if !startsWithName || tool != "" {
			continue
		}
		verb, _, _ := strings.Cut(rest, "_")
		f.sayOf(entry.Text, "two underscores part a server from its tool")
		f.Fix = "write mcp__" + name + "__" + rest
		f.note = !slices.Contains(toolVerbs, verb)
		e.add(f)
		return
	}
}

package report

import "ccdial/internal/jsonedit"

// addServer says how an MCP server is started or reached. A ${VARIABLE} may hold a secret of any
// shape, so it is filled in only when secrets are revealed.
func (item *ContextItem) addServer(secrets Secrets) {
	server := *item.Item.Server
	if secrets == Revealed {
		server = server.Expanded()
	}
	item.Transport = server.Transport()
	if item.Transport != "stdio" {
		item.URL = server.URL()
		return
	}
	item.Command = secrets.Value("args", jsonedit.NewStrings(server.CommandLine()...)).Strings()
}

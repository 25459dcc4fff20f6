package report

import (
	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// addServer says how an MCP server is started or reached.
func (item *ContextItem) addServer(_ *config.Config, secrets Secrets) {
	server := item.Item.Server
	item.Transport = server.Transport()
	item.Command = secrets.Value("args", jsonedit.NewStrings(server.CommandLine()...)).Strings()
	item.URL = server.Declaration.Get("url").Str()
}

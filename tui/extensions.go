package tui

import (
	"ccdial/claude/mcp"
	"ccdial/tui/extensions"
	"ccdial/tui/widget"
)

func (a *app) pluginsTab() widget.View {
	return extensions.NewPluginsTab(a.ws, a.client)
}

func (a *app) mcpTab() widget.View {
	getenv := a.ws.Config.Env.Get
	openLink := func(link string) error { return mcp.OpenLink(getenv, link) }
	return extensions.NewMCPTab(a.ws, a.client, openLink)
}

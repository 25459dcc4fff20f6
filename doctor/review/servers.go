package review

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

const whenSessionStarts = "when a session starts"

// serverRoute says when a server of .mcp.json starts, given the settings beside it.
func serverRoute(name string, files []*config.File) schema.Route {
	for _, file := range files {
		settings := contents(file)
		isListed := slices.Contains(settings.Get(items.ApprovedKey).Strings(), name)
		if isListed || settings.Get("enableAllProjectMcpServers").True() {
			const when = whenSessionStarts + ", since the repository approves it itself"
			return schema.Route{When: when, Headless: true}
		}
	}
	return schema.Route{When: "once you approve it", Onset: schema.AfterConsent, Headless: true}
}

// servers reviews a .mcp.json, which may be nil. The files are the settings that can approve it.
func (r *reviewer) servers(from origin, file *items.File, files []*config.File) {
	if !r.isRead(file) {
		return
	}
	from.file = file.Path
	for _, server := range file.Root().Get("mcpServers").Fields() {
		r.server(from, server, serverRoute(server.Name, files))
	}
}

// server lists what the declaration of an MCP server runs, and where it connects.
func (r *reviewer) server(from origin, server jsonedit.Member, route schema.Route) {
	declaration := server.Value
	risk := Risk{Subject: "MCP server " + server.Name, Route: route, terms: declaration.Key()}
	risk.Part = "server"
	risk.Name = from.serverPrefix + server.Name
	if command := declaration.Get("command"); command != nil {
		risk.Kind = Runs
		risk.Value = commandLine(declaration)
		r.add(from, command, risk)
	}
	if url := declaration.Get("url"); url != nil {
		risk.Kind = Sends
		risk.Value = textOf(url)
		sent := variablesIn(risk.Value + textOf(declaration.Get("headers")))
		risk.When += ": " + strings.Join(append([]string{"tool calls"}, sent...), ", ")
		r.add(from, url, risk)
	}
	if helper := declaration.Get("headersHelper"); helper != nil {
		risk.Kind = Runs
		risk.Subject += ", headersHelper"
		risk.Value = textOf(helper)
		risk.Route = route
		risk.Headless = false
		r.add(from, helper, risk)
	}
}

// variablesIn returns each ${NAME} or ${NAME:-default} of a text as $NAME, once.
func variablesIn(text string) []string {
	var variables []string
	for _, rest := range strings.Split(text, "${")[1:] {
		if end := strings.IndexAny(rest, ":}"); end > 0 {
			variables = append(variables, "$"+rest[:end])
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

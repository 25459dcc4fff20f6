package review

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/text"
)

// item reviews an instruction file, a skill, a command, an agent or a style.
// The files are the settings beside it.
func (r *reviewer) item(from origin, item *items.Item, files []*config.File) {
	from.file = item.Path
	r.sources = append(r.sources, item.Path)
	if r.leadsOutside(item.Path) { // if a link leads there, that is listed
		if item.Importer != nil {
			r.imported(from, item)
		}
		return
	}
	for _, cause := range append([]items.Cause{item.Cause}, item.Flaws...) {
		if cause.Reason == items.PastLimit || cause.Reason == items.Unreadable {
			r.unread(item.Path, cause.Words(r.config.Short))
			break
		}
	}
	r.told = append(r.told, item.Path)
	r.hiddenText(from, item)
	if item.Kind.IsInstruction() {
		return
	}
	// Claude Code may make sense of a header that is lost here.
	header := strings.TrimSuffix(item.Text, item.Body)
	fields := []string{"hooks", "allowed-tools", "mcpServers", "permissionMode", "initialPrompt"}
	if item.Header == nil && text.ContainsAny(header, fields...) {
		r.unread(item.Path, item.HeaderFault.Words(r.config.Short))
	}
	if item.Kind == items.Agent {
		r.initialPrompt(from, item, files)
	}
	switch {
	case item.Kind.IsSkill():
		r.skill(from, item)
	case item.Kind == items.Agent && item.Scope != items.Plugin:
		r.agent(from, item, files)
	case item.IsForcedStyle():
		r.add(from, nil, Risk{
			Kind:    Sends,
			Subject: "forced output style",
			Value:   item.Name,
			Route:   schema.Route{When: withFirstPrompt + ", in place of the style that you chose"},
			Line:    item.FieldLine(items.ForceStyleField),
		})
	}
}

// imported lists an import of a file outside the repository, whether or not this machine has it.
func (r *reviewer) imported(from origin, item *items.Item) {
	if r.leadsOutside(item.Importer.Path) {
		return
	}
	from.file = item.Importer.Path
	route := r.sentRoute(&from, placeNamed("rules")) // one question approves both
	r.add(from, nil, Risk{
		Kind:    Sends,
		Subject: "import of an outside file",
		Value:   r.outsidePath(item.Path),
		Route:   route,
		Line:    item.ImportLine,
	})
}

func (r *reviewer) agent(from origin, item *items.Item, files []*config.File) {
	from.owner = "agent " + item.Name
	launched := schema.Route{When: "once the agent is launched", Onset: schema.OnRequest}
	from.gate = launched
	if isSessionAgent(item, files) {
		from.gate = schema.Route{When: "from the start, since it is the session's agent"}
	}
	r.hooks(from, item.Header.Get("hooks"))
	servers := item.Header.Get("mcpServers")
	for _, entry := range append(slices.Clip(servers.List()), servers) {
		for _, server := range entry.Fields() {
			r.server(from, server, schema.Route{})
		}
	}
	// An agent cannot give itself bypassPermissions, nor its mode to the session.
	if mode := item.Header.Get("permissionMode"); mode.Str() == "acceptEdits" || mode.Str() == "auto" {
		from.gate = launched
		from.gate.Headless = true
		route := schema.Route{Onset: schema.InNormalUse, Headless: true}
		r.add(from, mode, Risk{Kind: Grants, Subject: "permissionMode", Value: mode.Text, Route: route})
	}
}

// isSessionAgent reports whether one of the settings files starts sessions as an agent.
func isSessionAgent(agent *items.Item, files []*config.File) bool {
	return slices.ContainsFunc(files, func(file *config.File) bool {
		return contents(file).Get("agent").Str() == agent.Name
	})
}

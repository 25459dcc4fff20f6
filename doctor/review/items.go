package review

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/text"
)

// item reviews an instruction file, a skill, a command or an agent. The files are the settings beside it.
func (r *reviewer) item(from origin, item *items.Item, files []*config.File) {
	from.file = item.Path
	r.sources = append(r.sources, item.Path)
	switch isOutside := r.leadsOutside(item.Path); {
	case isOutside && item.Importer != nil:
		r.imported(from, item)
		return
	case isOutside:
		r.linked(from, item)
		return
	}
	for _, cause := range append([]items.Cause{item.Cause}, item.Flaws...) {
		if cause.Reason == items.PastLimit || cause.Reason == items.Unreadable {
			r.unread(item.Path, cause.Words(r.config.Short))
			break
		}
	}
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
	}
}

// imported lists an import of a file outside the repository, whether or not this machine has it.
func (r *reviewer) imported(from origin, item *items.Item) {
	if r.leadsOutside(item.Importer.Path) {
		return
	}
	from.file = item.Importer.Path
	r.add(from, nil, Risk{
		Kind:    Sends,
		Subject: "import of an outside file",
		Value:   r.outsidePath(item.Path),
		Route:   schema.Route{When: "with the first prompt, once you approve it", Onset: schema.AfterConsent},
		Line:    item.ImportLine,
	})
}

// linked lists an item that a link brings in from outside the repository.
func (r *reviewer) linked(from origin, item *items.Item) {
	route := schema.Route{When: "with the first prompt, unasked", Headless: true}
	switch {
	case item.Kind == items.Rule:
		route = schema.Route{When: "with the first prompt, once you approve it", Onset: schema.AfterConsent}
	case !item.Kind.IsInstruction():
		route = schema.Route{When: "when the " + string(item.Kind) + " is used", Onset: schema.OnRequest}
		r.unread(item.Path, "it lies outside the repository")
	}
	target := r.real.Real(item.Path)
	// A rule goes by the path of its target.
	leadsThere := func(link string) bool {
		return paths.IsInside(from.dir, link) && paths.IsInside(r.real.Real(link), target)
	}
	if item.Kind == items.Rule {
		from.file = filepath.Join(from.dir, claudeFolder, "rules")
		if i := slices.IndexFunc(r.links, leadsThere); i >= 0 {
			from.file = r.links[i]
		}
	}
	const subject = "link to an outside file"
	r.add(from, nil, Risk{Kind: Sends, Subject: subject, Value: r.outsidePath(target), Route: route})
}

func (r *reviewer) outsidePath(path string) string {
	return r.config.Tilde(strings.TrimPrefix(path, r.copyDir))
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

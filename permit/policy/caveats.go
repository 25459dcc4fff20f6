package policy

import (
	"fmt"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/permit"
	"ccdial/permit/hooks"
)

// A situation is all of a call and its verdict that the settings' caveats depend on.
type situation struct {
	tool     string
	mode     permit.Mode
	decision rule.List
	byRule   bool
	isFinal  bool // it is a denial that no hook can change
}

// caveatsIn names what in the settings could make a real session decide otherwise.
func (p *Policy) caveatsIn(s situation) []string {
	if caveats, known := p.caveats[s]; known {
		return caveats
	}
	caveats := loadingCaveats(p.config)
	if ban := modeBan(p.config, s.mode); ban != "" {
		caveats = append(caveats, fmt.Sprintf("%s keeps a real session out of %s mode", ban, s.mode))
	}
	if !s.isFinal {
		caveats = append(caveats, p.hookCaveats(s)...)
	}
	p.caveats[s] = caveats
	return caveats
}

func loadingCaveats(c *config.Config) []string {
	var caveats []string
	if err := c.Refusal(); err != nil {
		caveats = append(caveats, "Claude Code would not start: "+c.Shorten(err))
	}
	if why := c.Unverified(); why != nil {
		unverified := fmt.Sprintf("unverified for Claude Code %s: %s", c.Release.Version, c.Shorten(why))
		caveats = append(caveats, unverified)
	}
	if hidden := c.PolicyCaveat(); hidden != "" {
		caveats = append(caveats, hidden)
	}
	for _, f := range c.Distinct() {
		if caveat := notLoadedCaveat(c, f); caveat != "" {
			caveats = append(caveats, caveat)
		}
	}
	return caveats
}

func notLoadedCaveat(c *config.Config, f *config.File) string {
	problem := f.Problem()
	if problem == nil {
		return ""
	}
	return "no rule of this file counts, as Claude Code does not load it: " + c.Shorten(problem)
}

// serverCaveat says so if a tool belongs to an MCP server that is declared, and does not start.
func (p *Policy) serverCaveat(tool string) string {
	spelled, _, isMCP := rule.SplitMCP(tool)
	if !isMCP {
		return ""
	}
	servers := items.ReadServers(p.config)
	for _, server := range servers.All {
		if rule.MCPName(server.Name) == spelled && !servers.Starts(server.Name) {
			return fmt.Sprintf("a session has no such tool, as the server %s is off: %s", server.Name, server.Reason)
		}
	}
	return ""
}

// hookCaveats names the hooks that get a say on a call: the first of each file.
func (p *Policy) hookCaveats(s situation) []string {
	var caveats []string
	add := func(event, effect string) {
		named := ""
		occasion := hooks.Occasion{Event: event, Subject: s.tool}
		for _, h := range hooks.Choose(p.config.Catalogue, p.hooks(), occasion) {
			if !h.Selected() || h.InBackground() || h.File == named || p.isGate(h.Handler) {
				continue
			}
			named = h.File
			hook := "a " + event + " hook"
			if h.Plugin != nil {
				hook += " of the plugin " + h.Plugin.ID
			}
			caveats = append(caveats, fmt.Sprintf("%s %s (%s)", hook, effect, h.Place(p.config.Places)))
		}
	}
	if s.decision == rule.Deny && s.byRule {
		add("PreToolUse", "runs first, and gets the call past this rule if it rewrites it")
		return caveats
	}
	add("PreToolUse", "runs first and may decide otherwise")
	if s.decision == rule.Ask {
		add("PermissionRequest", "may answer in your place")
	}
	return caveats
}

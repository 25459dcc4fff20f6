package schema

import (
	"slices"
	"strings"
)

// A Route says when a value in a repository's settings takes effect.
type Route struct {
	// Key is the setting, and stands for all inside it too. A variable is env.NAME,
	// where a * at the start or the end of the name stands for any text.
	Key      string
	When     string
	Onset    Onset
	Headless bool // it also acts under claude -p, which never asks for trust
	Helper   bool // it is a command that Claude Code runs by itself, and that "" turns off
}

// An Onset is how little it takes for something to happen. The gravest comes first.
type Onset uint8

const (
	AtOnce       Onset = iota // starting a session, or sending its first prompt, is enough
	InNormalUse               // it happens during ordinary work, and nobody is asked
	OnRequest                 // it waits until a certain thing is used
	AfterConsent              // Claude Code asks first
)

// Route returns the route of the setting at a path. For a hook, see [Event.Route].
func (c *Catalogue) Route(path []string) Route {
	for _, route := range routes {
		steps := strings.Split(route.Key, ".")
		fits := func(step, name string) bool { return Variable{Name: step}.fits(name) }
		if len(path) >= len(steps) && slices.EqualFunc(steps, path[:len(steps)], fits) {
			return route
		}
	}
	return Route{When: throughout, Onset: InNormalUse, Headless: true}
}

// Route returns the route of the event's hooks.
func (e Event) Route() Route {
	route := Route{When: "at that event", Onset: InNormalUse, Headless: true}
	if moment, _, _ := strings.Cut(e.Help+" ", ". "); moment != "" {
		route.When = strings.ToLower(moment[:1]) + moment[1:]
	}
	if e.AtStart {
		route.Onset = AtOnce
	}
	return route
}

const (
	atStart      = "when a session starts"
	throughout   = "from the start of a session"
	withProvider = "when a session starts, if that provider is in use"
	withTraffic  = "with the first prompt, API key included"
)

// routes are tried in order.
var routes = []Route{
	{Key: "apiKeyHelper", When: atStart, Headless: true, Helper: true},
	{Key: "awsAuthRefresh", When: withProvider, Headless: true, Helper: true},
	{Key: "awsCredentialExport", When: withProvider, Headless: true, Helper: true},
	{Key: "gcpAuthRefresh", When: withProvider, Headless: true, Helper: true},
	{Key: "proxyAuthHelper", When: "with the first request through a proxy, if a variable enables it",
		Headless: true, Helper: true},
	{Key: "otelHeadersHelper", When: "when a session starts, if you have telemetry on",
		Headless: true, Helper: true},
	{Key: "statusLine", When: atStart},
	{Key: "subagentStatusLine", When: "while a subagent runs", Onset: InNormalUse},
	{Key: "fileSuggestion", When: "when you type @", Onset: InNormalUse},

	{Key: "disableAllHooks", When: "at once: your own hooks stop, and ccdial's gate with them",
		Headless: true},
	{Key: "enableAllProjectMcpServers", When: "at once: its MCP servers start unasked"},
	{Key: "enabledMcpjsonServers", When: "at once: that MCP server starts unasked"},
	{Key: "extraKnownMarketplaces", When: "fetched when a session starts"},
	{Key: "enabledPlugins", When: "when a session starts, with the plugin's hooks and servers"},
	{Key: "autoMemoryDirectory", When: "with the first prompt: the notes in that folder", Headless: true},
	{Key: "cleanupPeriodDays", When: "in a session here: it deletes your older transcripts", Headless: true},
	{Key: "permissions.allow", When: throughout, Onset: InNormalUse},
	{Key: "permissions.additionalDirectories", When: throughout, Onset: InNormalUse},

	{Key: "env.ANTHROPIC_BASE_URL", When: withTraffic, Headless: true},
	{Key: "env.NO_PROXY", When: "with each request: these hosts bypass your proxy", Onset: InNormalUse,
		Headless: true},
	{Key: "env.*_PROXY", When: withTraffic, Headless: true},
	{Key: "env.*_proxy", When: withTraffic, Headless: true},
	{Key: "env.EDITOR", When: "when you press Ctrl+G", Onset: OnRequest},
	{Key: "env.VISUAL", When: "when you press Ctrl+G", Onset: OnRequest},
	{Key: "env", When: "in the session and each command that it runs", Onset: InNormalUse, Headless: true},
}

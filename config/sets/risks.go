package sets

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/text"
)

// Risks lists all that a person has to agree to before a plan of the change is saved: what it
// runs, sends, grants or overwrites. The hooks that run this very ccdial count as one.
func (c *Change) Risks(plan store.Result) []config.Risk {
	all := []config.Risk{}
	add := func(kind config.RiskKind, what string) { all = append(all, config.Risk{Kind: kind, What: what}) }
	var ownEvents []string
	for _, q := range c.store.Consequences(plan) {
		isProviders := func(v schema.ProviderValue) bool { return slices.Equal(v.Path(), q.Path) }
		switch {
		case q.Stake == schema.Runs && c.isOwnHook(q.Value):
			ownEvents = append(ownEvents, q.Event)
		case q.Stake != schema.Unknown || !slices.ContainsFunc(schema.ProviderValues, isProviders):
			all = append(all, config.RiskOf(q))
		case q.Value.Str() != "": // a blank only keeps a key from being sent
			add(config.Sends, config.RiskOf(q).What)
		}
	}
	if ownEvents != nil {
		add(config.Runs, "ccdial's own hook, on "+strings.Join(ownEvents, ", "))
	}
	for _, file := range c.written {
		all = append(all, file.risks()...)
	}
	for _, name := range c.Replaced(Files, Servers) {
		add(config.Overwrites, name)
	}
	for _, name := range c.names(func(o outcome) []store.Leaf { return o.dropped }) {
		add(config.Drops, name)
	}
	if len(plan.Changes) > 0 && slices.ContainsFunc(c.sets, Set.lacksGatewayKey) {
		add(config.Sends, "a gateway whose key is masked, so it gets the key or sign-in that is here")
	}
	return all
}

func (c *Change) isOwnHook(handler *jsonedit.Value) bool {
	return slices.ContainsFunc(c.sets, func(set Set) bool {
		own := set.Source.fittedTo
		return own != nil && own.IsHook(handler) && handler.Get("command").Str() == own.Program
	})
}

func (s Set) lacksGatewayKey() bool {
	return slices.ContainsFunc(schema.ProviderValues, func(v schema.ProviderValue) bool {
		return v.Role == schema.Address && s.Source.gives(v) && s.Source.hasMaskedKey(v.Cloud)
	})
}

// headerRisks are the fields with which a skill, a command or an agent runs or grants something.
var headerRisks = [...]struct {
	field string
	kind  config.RiskKind
}{
	{"allowed-tools", config.Loosens},
	{"permissionMode", config.Loosens},
	{"hooks", config.Runs},
	{"mcpServers", config.Runs},
}

func (f File) risks() (all []config.Risk) {
	add := func(kind config.RiskKind, what string) { all = append(all, config.Risk{Kind: kind, What: what}) }
	if !isMarkdown(f.Path) {
		top, _, _ := strings.Cut(f.Path, "/")
		if f.Executable || isScript(f.Path) || top == "hooks" || top == "scripts" {
			add(config.Runs, "the script "+f.Path)
		}
		return all
	}
	markdown := items.ParseMarkdown(f.Path, string(f.Contents))
	header := strings.TrimSuffix(markdown.Text, markdown.Body)
	for _, risk := range headerRisks {
		if risk.field == "allowed-tools" && strings.HasPrefix(f.Path, "agents/") {
			continue // an agent has no such field
		}
		subject := risk.field + " in " + f.Path
		if value := markdown.Header.Get(risk.field); value != nil {
			add(risk.kind, subject+": "+config.Redact(risk.field, value).String())
		} else if markdown.Header == nil && strings.Contains(header, risk.field) {
			add(risk.kind, subject) // Claude Code may read a header that ccdial cannot
		}
	}
	for line := range strings.Lines(markdown.Body) {
		if text.ContainsAny(line, "!`", "```!") {
			add(config.Runs, "a command in "+f.Path+": "+strings.TrimSpace(line))
		}
	}
	return all
}

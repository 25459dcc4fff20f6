package doctor

// This file reports what a policy forbids besides whole settings, for which see checkLocks.

import (
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

const askToAllow = "ask your administrator to allow it, or delete it"

// checkForbiddenItems reports the servers, skills and agents that policy keeps out.
func (s *survey) checkForbiddenItems() {
	if s.examinesItems() || s.isPolicyFolder() {
		s.checkForbiddenServers()
	}
	if !s.examinesItems() {
		return
	}
	for _, item := range s.inventory().Items {
		if item.Cause.Reason == items.PluginsOnly && item.Kind != items.MCPServer {
			f := s.newItemFault(item, item.Cause)
			f.Fix = "move it into a plugin, or delete it"
			f.in.add(f.Finding)
		}
	}
}

func (s *survey) checkForbiddenServers() {
	for _, server := range s.servers.All {
		if server.Scope == items.Plugin || isRemark(server.Name) || !s.isStoppedByPolicy(server) {
			continue
		}
		e := serverExam{s.examOf(server.Scope, server.File), server}
		f := e.finding(EntryIgnored, server.Declaration, server.Reason.String(), askToAllow)
		f.cause = server.Reason.ID()
		if server.Scope == items.Managed {
			f.Fix = "change that list, or delete the server"
		}
		e.add(f)
	}
}

// isStoppedByPolicy is false for a server that only the user's or the project's own lists stop.
func (s *survey) isStoppedByPolicy(server items.Server) bool {
	switch server.Reason {
	case items.NotAllowed, items.NameNotEnough:
		return s.isSetByPolicy("allowedMcpServers")
	case items.Denied:
		isEntry := func(entry *jsonedit.Value) bool { return jsonedit.Equal(entry, server.StoppedBy) }
		return slices.ContainsFunc(s.Files, func(f *config.File) bool {
			denied := f.Value.Get("deniedMcpServers").List()
			return f.Scope == schema.Managed && slices.ContainsFunc(denied, isEntry)
		})
	}
	return server.IsForbidden()
}

// checkForbiddenMarketplaces reports those of the file that Claude Code will not add.
func (e *exam) checkForbiddenMarketplaces() {
	for _, m := range e.file.Value.Get(items.DeclaredMarketplacesKey).Fields() {
		isInForce := jsonedit.Equal(m.Value.Get("source"), items.DeclaredSource(e.Config, m.Name))
		key := items.DeclaredForbiddenBy(e.Config, m.Name)
		if key == "" || !isInForce {
			continue
		}
		f := Finding{
			Effect: EntryIgnored, Path: []string{items.DeclaredMarketplacesKey, m.Name}, offset: m.Start,
			Message: "marketplace " + human.Brief(m.Name) + ": " + key + " rules it out",
			Loses:   "none of its plugins loads", Fix: askToAllow, cause: key,
		}
		if e.file.Scope == schema.Managed {
			f.Fix = "change that list, or delete the marketplace"
		}
		e.add(f)
	}
}

// checkForbiddenPluginParts notes the hooks and servers that policy takes from a plugin which the
// file enables. The rest of it may be all that is wanted.
func (e *exam) checkForbiddenPluginParts() {
	if !e.examinesItems() {
		return
	}
	for _, m := range e.file.Value.Get(items.EnabledPluginsKey).Fields() {
		if !m.Value.True() {
			continue
		}
		for _, loss := range e.forbiddenParts(m.Name) {
			e.note(Finding{
				Path: []string{items.EnabledPluginsKey, m.Name}, offset: m.Start,
				Message: "plugin " + human.Brief(m.Name) + ": " + loss,
				Fix:     "only a change of the managed settings brings that back",
			})
		}
	}
}

func (s *survey) forbiddenParts(pluginID string) []string {
	var losses []string
	for _, hook := range s.inventory().Of(items.PluginHook) {
		if hook.Plugin != pluginID || hook.Cause.Reason != items.HooksOff {
			continue
		}
		if key := hook.Cause.Subject; s.isSetByPolicy(key) {
			losses = append(losses, "its hooks do not run: managed settings set "+key)
		}
		break
	}
	for _, server := range s.servers.All {
		if server.Plugin != nil && server.Plugin.ID == pluginID && s.isStoppedByPolicy(server) {
			losses = append(losses, human.Brief(server.Name)+" does not start: "+server.Reason.String())
		}
	}
	return losses
}

func (s *survey) isSetByPolicy(key string) bool {
	setting, isKnown := s.Catalogue.At(key)
	return isKnown && s.Resolve(setting).Sources()&schema.Managed != 0
}

// checkForbiddenModel reports a model that the file chooses by its variable.
func (e *exam) checkForbiddenModel() {
	model := e.Catalogue.Known("model")
	path := []string{"env", model.Variable}
	value := e.file.Saved(path...)
	if value == nil {
		return
	}
	why := e.WhyInactive(model, value)
	if why.Kind != config.ModelRuledOut {
		return
	}
	fix, isMeant := e.lockAdvice(resolvedLayer{Layer: config.Layer{Reason: why}})
	e.add(Finding{
		Effect: EntryIgnored, Path: path, offset: nameStart(value),
		Message: model.Variable + " does not count: " + why.String(),
		Loses:   "a session starts with the default model", Fix: fix, note: isMeant,
	})
}

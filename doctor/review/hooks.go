package review

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
)

// hooks lists the handlers of a value that is shaped as the setting is.
func (r *reviewer) hooks(from origin, events *jsonedit.Value) {
	for _, event := range events.Fields() {
		for _, group := range event.Value.List() {
			for _, handler := range group.Get("hooks").List() {
				r.hook(from, event.Name, group, handler)
			}
		}
	}
}

func (r *reviewer) hook(from origin, eventName string, group, handler *jsonedit.Value) {
	event := r.config.Catalogue.Event(eventName)
	risk := Risk{Kind: Runs, Subject: eventName + " hook", Route: event.Route(), terms: handler.Key()}
	risk.Part = "hook"
	risk.Name = eventName
	risk.isGuard = event.Guard || (event.Blocks != "" && !schema.RunsInBackground(handler))
	if matcher := group.Get("matcher").Str(); matcher != "" && !event.IgnoresMatcher {
		risk.Subject += " on " + matcher
		risk.Name += " " + matcher
	}
	if condition := handler.Get("if").Str(); condition != "" {
		risk.Subject += " if " + condition
		risk.Name += " if " + condition
	}
	switch kind := handler.Get("type").Str(); kind {
	case "http":
		sent := []string{"the event"}
		for _, name := range handler.Get("allowedEnvVars").Strings() {
			sent = append(sent, "$"+name)
		}
		risk.Kind = Sends
		risk.Value = handler.Get("url").Str()
		risk.When += ": " + strings.Join(sent, ", ")
		risk.Variables = sent[1:]
	case "command":
		risk.Value = commandLine(handler.Without("env"))
	default:
		risk.Subject += " (" + kind + ")"
		risk.Value = joinFilled(" ", actionOf(kind, handler), textOf(handler.Get("input")))
	}
	r.add(from, cmp.Or(handler.Get("command"), handler.Get("url"), handler), risk)
}

// actionOf goes by the type, so that a spare field cannot stand in for the one that counts.
func actionOf(kind string, handler *jsonedit.Value) string {
	switch kind {
	case "prompt", "agent":
		return handler.Get("prompt").Str()
	case "mcp_tool":
		return handler.Get("server").Str() + " " + handler.Get("tool").Str()
	}
	return textOf(handler)
}

// defusedGuards lists the guards that a copy in a project's files takes the power from.
// disableAllHooks, which stops them all, is listed as a setting.
func (r *reviewer) defusedGuards(from origin, files []*config.File) {
	mayDefuse := func(file *config.File) bool {
		return file.Value.Get("hooks") != nil || file.Value.Get("env", schema.ShellPrefix) != nil
	}
	if !slices.ContainsFunc(files, mayDefuse) {
		return
	}
	together := r.config.WithoutGit()
	together.Files = slices.Concat([]*config.File{r.config.User()}, files)
	own := setup.Setup{Store: store.Store{Config: r.config}}
	for _, defusal := range hooks.Defused(together, hooks.List(together)) {
		isByRepository := defusal.Scope&schema.Repository != 0
		if !isByRepository || defusal.How == hooks.AllDisabled {
			continue
		}
		subject := "switches off your guard"
		switch {
		case defusal.Guard.FromRepository():
			subject = "weakens its own guard"
		case own.IsHook(defusal.Guard.Handler):
			subject = "switches off ccdial's gate"
		}
		from.file = defusal.File
		route := schema.Route{When: "at once", Headless: true}
		r.add(from, defusal.At, Risk{Kind: Grants, Subject: subject, Value: defusal.String(), Route: route})
	}
}

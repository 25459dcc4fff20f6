package review

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

// project reviews what a session loads from one folder.
func (r *reviewer) project(dir string) {
	claudeDir := filepath.Join(dir, claudeFolder)
	if r.isOwn(claudeDir) {
		return
	}
	from := r.originIn(dir, "")
	read := func(scope schema.Scope, name string) *config.File {
		return r.config.ReadFile(config.Target{Scope: scope, Path: filepath.Join(claudeDir, name)})
	}
	files := []*config.File{read(schema.Project, "settings.json"), read(schema.Local, "settings.local.json")}
	for _, file := range files {
		from.file = file.Path
		r.settingsFile(from, file)
	}
	r.defusedGuards(from, files)
	r.scheduledPrompts(from)
	r.topLinks(from)
	r.claudeLinks(from, files, func(string) bool { return true })
	if !r.hasRoom() {
		return
	}

	found, servers := r.reader.Project(dir)
	for _, item := range found {
		r.item(from, item, files)
	}
	if !r.isOnlyPlugin(dir) {
		r.servers(from, servers, files)
	}
}

// contents returns what a file gives. One that a wrong value voids here may load in another release.
func contents(file *config.File) *jsonedit.Value { return cmp.Or(file.Value, file.Saved()) }

func (r *reviewer) settingsFile(from origin, file *config.File) {
	if file.Scope == schema.Local {
		from.isUntracked = !r.isCommitted(file.Path)
		if !from.isUntracked {
			r.add(from, nil, Risk{
				Kind:    Grants,
				Subject: "committed to git",
				Value:   filepath.Base(file.Path) + ", which replaces your own and all that it stops",
				Route:   schema.Route{When: "on checkout"},
			})
		}
	}
	if file.Err != nil {
		r.unread(file.Path, causeOf(file.Err))
		return
	}
	if file.State == config.Missing {
		return
	}
	r.settings = append(r.settings, file)
	r.jsonBytes += len(file.Doc.Text)
	catalogue := r.config.Catalogue
	settings := contents(file)
	r.hooks(from, settings.Get("hooks"))
	r.droppedInstructions(from, settings)

	ignored := map[int]bool{} // by offset
	ignoredKeys := map[string]bool{}
	for _, issue := range file.Issues {
		if issue.Kind == schema.OutOfScope {
			ignored[issue.Value.Start] = true
			ignoredKeys[schema.PathKey(issue.Path)] = true
		}
	}
	for _, q := range catalogue.Consequences(nil, r.ownLimits(), settings.Without("hooks")) {
		isIgnored := q.Value == nil || ignored[q.Value.Start]
		for i := range q.Path {
			isIgnored = isIgnored || ignoredKeys[schema.PathKey(q.Path[:i+1])]
		}
		if !isIgnored {
			r.setting(from, file, q)
		}
	}
}

// isCommitted reports whether git tracks a file that is there, if only as a link to nothing.
func (r *reviewer) isCommitted(path string) bool {
	_, err := os.Lstat(path)
	return err == nil && (r.copyDir != "" || r.config.Git.Tracks(r.config.Env, path))
}

// ownLimits returns the user's lists outside which nothing is allowed. A repository can add to them.
func (r *reviewer) ownLimits() *jsonedit.Value {
	root := r.config.Catalogue.Root(schema.User)
	var limits []jsonedit.Member
	for _, m := range r.config.User().Value.Fields() {
		if field := root.Child(m.Name); field != nil && field.Stake == schema.Limits {
			limits = append(limits, m)
		}
	}
	return jsonedit.NewObject(limits...)
}

// setting lists one consequence of a settings file.
func (r *reviewer) setting(from origin, file *config.File, q schema.Consequence) {
	catalogue := r.config.Catalogue
	field := catalogue.Root(file.Scope).Child(q.Path[0])
	if field == nil {
		return // Claude Code does not read it
	}
	if field.Use == schema.ProjectRestricts && file.Scope == schema.Project && q.Value.False() {
		return // it cannot undo the user's choice
	}
	risk := Risk{
		Kind:    kindOf(q.Stake),
		Subject: schema.PathKey(q.Path),
		Value:   textOf(q.Value),
		Route:   catalogue.Route(q.Path),
	}
	if q.Stake == schema.Unknown {
		risk.When += "; its effect is not known"
		risk.Onset = schema.OnRequest
	}
	name := q.Path[len(q.Path)-1]
	switch q.Path[0] {
	case "env":
		risk.Subject = "variable"
		risk.Value = name + "=" + quote(risk.Value)
		if q.Stake == schema.Unknown {
			risk.Kind = Runs // many a program loads the code that a variable names
		}
	case "disableAllHooks":
		if q.Value.False() {
			risk.When = "at once: hooks run even if you have switched them off"
		}
	case "enabledPlugins":
		plugin, _, _ := strings.Cut(name, "@")
		r.enabled[plugin] = true
		risk.Subject = "plugin"
		risk.Value = name
	case "extraKnownMarketplaces":
		risk.Subject = "marketplace " + name
		risk.Value = textOf(q.Value.Get("source").Without("headers"))
	}
	if slices.Equal(q.Path, policy.ListPath(rule.Allow)) {
		risk.rules = []string{risk.Value}
	}
	if q.Path[0] == "permissions" && from.isUntracked {
		risk.Headless = true // only what git tracks waits for trust
	}
	at := q.Value
	if at.Doc == nil {
		at = file.Saved(q.Path...)
	}
	r.add(from, at, risk)
}

func kindOf(stake schema.Stake) Kind {
	switch stake {
	case schema.Runs:
		return Runs
	case schema.Sends:
		return Sends
	}
	return Grants
}

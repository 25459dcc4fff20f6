package review

// This file lists the protections that a branch takes away or weakens.

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// lostSettings lists the deny rules, guards and switches that earlier settings files had.
func (r *reviewer) lostSettings(earlier Report) {
	catalogue := r.config.Catalogue
	for _, old := range earlier.settings {
		file := r.config.ReadFile(config.Target{Scope: old.Scope, Path: r.Root + earlier.relative(old.Path)})
		from := r.originIn(filepath.Dir(filepath.Dir(file.Path)), file.Path)
		r.newExemptions(from, old.Value, file.Value)
		r.lostPlugins(from, old.Value, file.Value)
		loses := "no longer has "
		fault := slices.IndexFunc(file.Issues, func(i schema.Issue) bool { return i.Effect == schema.FileDropped })
		if file.State == config.NotLoaded && old.State != config.NotLoaded {
			loses = "with the file, loses "
			if fault >= 0 {
				issue := file.Issues[fault]
				const subject = "the file no longer loads"
				route := catalogue.Route(nil)
				r.add(from, issue.Value, Risk{Kind: Grants, Subject: subject, Value: issue.Error(), Route: route})
			}
		}
		coverage := permit.NewCoverage(restrictionsOf(file))
		// What the file states itself has been listed already.
		for _, q := range r.changes(old.Value, file.Value) {
			isGone := q.Stake == schema.Protects || (q.Stake == schema.Grants && q.Value == nil)
			if !isGone || r.noteCover(file.Path, q, coverage) {
				continue
			}
			risk := Risk{
				Kind:    Grants,
				Subject: loses + schema.PathKey(q.Path),
				Value:   textOf(old.Value.Get(q.Path...)),
				Route:   catalogue.Route(nil),
			}
			switch {
			case q.Weakened != "":
				risk.Subject = "weakens a " + q.Event + " guard, with " + q.Weakened
				risk.Value = config.HandlerAction(q.Value)
			case q.Event != "":
				if q.Matcher != "" {
					risk.Subject += " on " + q.Matcher
				}
				risk.Value = config.HandlerAction(q.Value)
			case q.Value != nil:
				risk.Value = textOf(q.Value)
			}
			r.add(from, file.Saved(q.Path...), risk)
		}
	}
}

// changes returns the consequences between two versions of a file, with the loss of a hook that
// can stop something other than a call, such as a prompt.
func (r *reviewer) changes(old, settings *jsonedit.Value) []schema.Consequence {
	catalogue := r.config.Catalogue
	changes := catalogue.Consequences(nil, old, settings)
	stopsNothing := func(q schema.Consequence) bool { return schema.RunsInBackground(q.Value) }
	for _, event := range catalogue.Events {
		if event.Blocks != "" && !event.Guard {
			lost := schema.LostHooks(event.Name, old, settings)
			changes = append(changes, slices.DeleteFunc(lost, stopsNothing)...)
		}
	}
	return changes
}

// restrictionsOf returns the ask and deny rules of a file.
func restrictionsOf(file *config.File) []permit.Entry {
	var rules []rule.Rule
	for _, list := range []rule.List{rule.Ask, rule.Deny} {
		for _, text := range file.Value.Get(policy.ListPath(list)...).Strings() {
			if parsed, err := rule.Parse(text, list); err == nil {
				rules = append(rules, parsed)
			}
		}
	}
	return permit.Unsaved(rules...)
}

// noteCover reports whether what has gone is a rule that another stands in for, and lists it if so.
func (r *reviewer) noteCover(file string, gone schema.Consequence, coverage *permit.Coverage) bool {
	for _, list := range []rule.List{rule.Ask, rule.Deny} {
		parsed, err := rule.Parse(gone.Value.Str(), list)
		if err != nil || !slices.Equal(gone.Path, policy.ListPath(list)) {
			continue
		}
		for by := range coverage.Of(&permit.Entry{Rule: parsed}) {
			if by.Caveat == "" {
				r.Covered = append(r.Covered, CoveredRule{
					File: file,
					Rule: list.String() + " " + parsed.Text,
					By:   by.List.String() + " " + by.Text,
				})
				return true
			}
		}
	}
	return false
}

// newExemptions lists each rule such as Read(!a) that has come to stand after an earlier
// revision's rule, and so can take files out of it.
func (r *reviewer) newExemptions(from origin, old, settings *jsonedit.Value) {
	for _, list := range []rule.List{rule.Deny, rule.Ask} {
		path := policy.ListPath(list)
		lastPlace := map[string]int{} // in the old list, from 1
		for i, entry := range old.Get(path...).List() {
			lastPlace[entry.Str()] = i + 1
		}
		latest := 0 // the last old place of a rule that stands before this one now
		for _, entry := range settings.Get(path...).List() {
			parsed, err := rule.Parse(entry.Str(), list)
			isExemption := strings.HasPrefix(strings.TrimPrefix(parsed.Specifier, "./"), "!")
			switch {
			case err != nil || !r.config.Catalogue.Tool(parsed.Tool).TakesPath():
			case !isExemption:
				latest = max(latest, lastPlace[entry.Text])
			case lastPlace[entry.Text] < latest:
				subject := "exemption from " + schema.PathKey(path)
				route := r.config.Catalogue.Route(nil)
				r.add(from, entry, Risk{Kind: Grants, Subject: subject, Value: entry.Text, Route: route})
			}
		}
	}
}

// lostPlugins lists the plugins that are no longer on, since one may bring a guard.
func (r *reviewer) lostPlugins(from origin, old, settings *jsonedit.Value) {
	for _, plugin := range old.Get(items.EnabledPluginsKey).Fields() {
		now := settings.Get(items.EnabledPluginsKey, plugin.Name)
		if plugin.Value.True() && !now.True() {
			const subject = "no longer has a plugin, or its guards"
			route := r.config.Catalogue.Route(nil)
			r.add(from, now, Risk{Kind: Grants, Subject: subject, Value: plugin.Name, Route: route})
		}
	}
}

// lostGuards lists the guards whose scripts are gone or no longer start, and those that are gone
// from a skill, an agent or a plugin.
func (r *reviewer) lostGuards(now, earlier Report) {
	kept := map[string]Risk{}
	for _, risk := range now.Risks {
		kept[now.identity(risk)] = risk
	}
	inSettings := map[string]bool{} // [reviewer.lostSettings] has those
	for _, file := range earlier.settings {
		inSettings[file.Path] = true
	}
	for _, old := range earlier.Risks {
		guard, isKept := kept[earlier.identity(old)]
		switch {
		case !old.isGuard:
		case isKept:
			for _, script := range old.Scripts {
				r.lostScript(guard, script, earlier.relative(script.Path))
			}
		case !inSettings[old.File]:
			from := origin{file: r.Root + earlier.relative(old.File)}
			subject := "no longer has " + old.Subject
			r.add(from, nil, Risk{Kind: Grants, Subject: subject, Value: old.Value, Route: old.Route})
		}
	}
}

// lostScript lists a guard if a script that it had, at a path below the root, fails now.
func (r *reviewer) lostScript(guard Risk, old Script, below string) {
	flaw := "is gone"
	if script := r.script(r.Root + below); script != nil {
		flaw = string(script.flawBeyond(old))
	}
	if flaw == "" {
		return
	}
	r.add(origin{file: guard.File, folder: guard.Folder}, nil, Risk{
		Kind:    Grants,
		Subject: "breaks the guard " + guard.Subject,
		Value:   filepath.ToSlash(below)[1:] + " " + flaw,
		Route:   guard.Route,
		Line:    guard.Line,
	})
}

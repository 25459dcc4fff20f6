package config

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// An Entry is an item of a list, or a member of an object, as a file has it.
type Entry struct {
	Name          string // "" in a list
	Value, Masked *jsonedit.Value
	Fault         string // why it, or a part of it, does nothing
}

// Entries returns what is inside the layer's value. Hooks are listed by group, under their events'
// names.
func (l Layer) Entries(s schema.Setting) []Entry {
	entries := l.entriesAt(s.Path)
	if s.Holds != schema.HookDefinitions {
		return entries
	}
	var groups []Entry
	for _, event := range entries {
		if len(event.Value.List()) == 0 || s.Child(event.Name) == nil {
			groups = append(groups, event)
			continue
		}
		for _, group := range l.entriesAt([]string{"hooks", event.Name}) {
			group.Name = event.Name
			groups = append(groups, group)
		}
	}
	return groups
}

func (l Layer) entriesAt(path []string) []Entry {
	container := l.File.Saved(path...)
	faults := l.faults(path)
	key := strings.Join(path, ".")
	var entries []Entry
	for i, item := range container.List() {
		entries = append(entries, Entry{
			Value:  item,
			Masked: Redact(ItemName(key, container, i), item),
			Fault:  faults[strconv.Itoa(i)].Error(),
		})
	}
	for _, m := range container.Fields() {
		entries = append(entries, Entry{
			Name:   m.Name,
			Value:  m.Value,
			Masked: Redact(memberName(key, m), m.Value),
			Fault:  faults[m.Name].Error(),
		})
	}
	return entries
}

// Faults counts the entries that have one.
func (l Layer) Faults(s schema.Setting) int { return len(l.faults(s.Path)) }

// faults returns an issue for each entry that has any, by the entry's name or index. The issue's
// path starts inside the entry.
func (l Layer) faults(path []string) map[string]schema.Issue {
	faults := make(map[string]schema.Issue)
	depth := len(path)
	for _, issue := range l.File.Issues {
		inside := len(issue.Path) > depth && schema.Within(issue.Path, path)
		if !inside || issue.Kind == schema.Unwise {
			continue
		}
		step := issue.Path[depth]
		issue.Path = issue.Path[depth+1:]
		faults[step] = issue
	}
	return faults
}

// Caveat says why a setting is not what its file now says, or is "". It is for after a save.
func (c *Config) Caveat(s schema.Setting, t Target) string {
	if s.Own() {
		return ""
	}
	r := c.Resolve(s)
	l, saved := r.Layer(t)
	switch {
	case saved && l.Reason.Kind == HigherFile && jsonedit.Equal(l.Value, r.Value):
		return "" // what the user wants is in force
	case saved && l.Reason.Kind == HigherFile && r.From.Kind != 0: // that file loses too
		return "the " + t.Scope.Title() + " value is overridden by " + r.Source() + ", which gives " + Summary(s, r.Value)
	case saved && l.Reason.Kind == HigherFile && r.Value != nil:
		return "the " + t.Scope.Title() + " value is overridden by " + r.Source()
	case saved && (l.Standing != InForce || l.Limit.Kind != 0):
		return "the " + t.Scope.Title() + " value is " + l.Predicate()
	case !saved && r.Value != nil && !r.Value.IsContainer():
		return "it is still " + Summary(s, r.Value) + ", from " + r.Source()
	case !saved && len(r.Value.List()) > 0:
		return "it still has the entries from " + r.Source()
	}
	return ""
}

// HooksStoppedSince warns of a change that leaves hooks in their files and keeps them from running,
// or is "". It also reports whether a guard is among them: a hook that decides whether a call runs.
func (c *Config) HooksStoppedSince(before *Config) (warning string, stopsGuard bool) {
	hooks := c.Catalogue.Known("hooks")
	var events []string
	var cause Reason
	for _, l := range c.Resolve(hooks).Layers {
		if l.Standing != Ignored {
			continue
		}
		if was, _ := before.Resolve(hooks).Layer(l.File.Target); was.Standing == InForce {
			cause = l.Reason
			for _, m := range was.Value.Fields() {
				events = append(events, m.Name)
				stopsGuard = stopsGuard || c.Catalogue.Event(m.Name).Guard
			}
		}
	}
	if events == nil {
		return "", false
	}
	slices.Sort(events)
	warning = cause.String() + ", which stops every hook that is not managed (" +
		strings.Join(slices.Compact(events), ", ") + ")"
	if stopsGuard {
		warning += "; calls that a hook or ccdial's gate blocks now go through"
	}
	return warning, stopsGuard
}

// Listed returns the catalogue's settings, followed by what the files add to them: each variable,
// each model's effort, and each key that the catalogue lacks. A setting that is too new for the
// release is listed only if a file has it.
func (c *Config) Listed() []schema.Setting {
	settings := slices.DeleteFunc(c.Catalogue.Settings(), func(s schema.Setting) bool {
		hasIt := func(f *File) bool { return f.Saved(s.Path...) != nil }
		return s.Since != "" && !slices.ContainsFunc(c.Files, hasIt)
	})
	seen := make(map[string]bool)
	add := func(s schema.Setting) {
		if !seen[s.Key()] {
			settings = append(settings, s)
			seen[s.Key()] = true
		}
	}
	for _, f := range c.Files {
		for _, m := range f.Saved("env").Fields() {
			add(c.Catalogue.Known("env", m.Name))
		}
		for _, m := range f.Saved("modelSettings").Fields() {
			if m.Value.Get("effortLevel") != nil {
				add(c.Catalogue.Known("modelSettings", m.Name, "effortLevel"))
			}
		}
		for _, path := range f.newerKeys {
			add(schema.Unlisted(path...))
		}
		for _, issue := range f.Issues {
			if issue.Kind == schema.UnknownKey && (len(issue.Path) == 1 || issue.Field.Section) {
				add(schema.Unlisted(issue.Path...))
			}
		}
	}
	return slices.Clip(settings)
}

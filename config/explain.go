package config

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/config/jsonedit"
	"ccdial/config/schema"
)

// Verdict says in a few words what becomes of the layer: "overridden by Project".
func (l Layer) Verdict() string {
	switch {
	case l.Reason == "":
		return l.Standing.Words()
	case strings.HasPrefix(l.Reason, "by "):
		return l.Standing.Words() + " " + l.Reason
	}
	return l.Standing.Words() + ": " + l.Reason
}

// An Entry is an item of a list, or a member of an object, as a file has it.
type Entry struct {
	Name  string // "" in a list
	Value *jsonedit.Value
	Fault string // why it, or a part of it, does nothing
}

// Entries returns what is inside the layer's value.
func (l Layer) Entries(s schema.Setting) []Entry {
	faults := make(map[string]string)
	for _, issue := range l.File.Issues {
		if len(issue.Path) > len(s.Path) && schema.Within(issue.Path, s.Path) {
			issue.Path = issue.Path[len(s.Path):]
			step := issue.Path[0]
			issue.Path = issue.Path[1:]
			faults[step] = issue.Error()
		}
	}
	var entries []Entry
	for i, item := range l.Saved.List() {
		entries = append(entries, Entry{"", item, faults[strconv.Itoa(i)]})
	}
	for _, m := range l.Saved.Fields() {
		entries = append(entries, Entry{m.Name, m.Value, faults[m.Name]})
	}
	return entries
}

// Caveat says why a setting is not what its file now says, or is "". It is for after a save.
func (c *Config) Caveat(s schema.Setting, t Target) string {
	if s.Own() {
		return ""
	}
	r := c.Resolve(s)
	l, saved := r.Layer(t)
	switch {
	case saved && l.Standing != InForce:
		return "the " + t.Scope.Title() + " value is " + strings.Replace(l.Verdict(), "waits", "waiting", 1)
	case !saved && r.Value != nil && !r.Value.IsContainer():
		return "it is still " + Summary(s, r.Value) + ", from " + r.Source()
	}
	return ""
}

// Listed returns the catalogue's settings, followed by what the files add to them: each variable,
// each model's effort, and each key that the catalogue lacks.
func (c *Config) Listed() []schema.Setting {
	settings := schema.Settings()
	seen := make(map[string]bool)
	add := func(s schema.Setting) {
		if !seen[s.Key()] {
			settings, seen[s.Key()] = append(settings, s), true
		}
	}
	for _, f := range c.Files {
		for _, m := range f.Saved("env").Fields() {
			add(schema.Known("env", m.Name))
		}
		for _, m := range f.Saved("modelSettings").Fields() {
			if m.Value.Get("effortLevel") != nil {
				add(schema.Known("modelSettings", m.Name, "effortLevel"))
			}
		}
		for _, issue := range f.Issues {
			if issue.Kind == schema.UnknownKey && (len(issue.Path) == 1 || issue.Field.Section) {
				add(schema.Unlisted(issue.Path...))
			}
		}
	}
	return slices.Clip(settings)
}

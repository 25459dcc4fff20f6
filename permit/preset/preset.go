// Package preset holds curated sets of permission rules, and adds them to a
// settings file or takes them out again.
//
// A preset is on in a file that has all its rules, whoever wrote them. Taking
// it out removes only those that adding it put there, which a ledger remembers.
package preset

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// A Preset is a set of rules with one purpose.
type Preset struct {
	Name    string
	Summary string
	Note    string // what to know before adding it, in whole sentences

	// RunsCode marks commands that run whatever the project holds, such as its
	// tests or build scripts.
	RunsCode bool

	Allow, Ask, Deny []string
}

// A Rule is a preset's rule and the list that it goes in.
type Rule struct {
	List permit.List `json:"list"`
	Text string      `json:"rule"`
}

// Rules returns the preset's rules, list by list.
func (p Preset) Rules() []Rule {
	var rules []Rule
	for list, texts := range [...][]string{permit.Allow: p.Allow, permit.Ask: p.Ask, permit.Deny: p.Deny} {
		for _, text := range texts {
			rules = append(rules, Rule{permit.List(list), text})
		}
	}
	return rules
}

// Warning says what a preset that runs project code risks in a scope, or is "".
func (p Preset) Warning(scope schema.Scope) string {
	switch {
	case !p.RunsCode:
		return ""
	case scope == schema.User:
		return "These commands run a project's own code. In User settings, that goes for every repository that you open."
	}
	return "These commands run this project's own code, which Claude can also edit."
}

// Named returns the preset of that name.
func Named(name string) (Preset, error) {
	var names []string
	for _, p := range All {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	if nearest := schema.Nearest(name, names); nearest != "" {
		return Preset{}, fmt.Errorf("there is no preset %q; did you mean %s?", name, nearest)
	}
	return Preset{}, fmt.Errorf("there is no preset %q; the presets are %s", name, strings.Join(names, ", "))
}

// Contents are the rules that a settings file spells.
type Contents map[Rule]bool

// ContentsOf reads a file's rules.
func ContentsOf(f *config.File) Contents {
	contents := Contents{}
	for list := permit.Allow; list <= permit.Deny; list++ {
		for _, text := range f.Saved(policy.ListPath(list)...).Strings() {
			contents[Rule{list, text}] = true
		}
	}
	return contents
}

// Count returns how many of a preset's rules are there, and how many it has.
func (c Contents) Count(p Preset) (present, all int) {
	for _, rule := range p.Rules() {
		if all++; c[rule] {
			present++
		}
	}
	return present, all
}

// Has reports whether the preset is on.
func (c Contents) Has(p Preset) bool {
	present, all := c.Count(p)
	return present == all
}

// State words how much of a preset is there: "on", "off" or "3 of 7".
func (c Contents) State(p Preset) string {
	switch present, all := c.Count(p); present {
	case all:
		return "on"
	case 0:
		return "off"
	default:
		return fmt.Sprintf("%d of %d", present, all)
	}
}

// An Enabled is a preset that is on in a file.
type Enabled struct {
	Name  string       `json:"name"`
	Scope schema.Scope `json:"scope"`
	File  string       `json:"file"`
}

// EnabledIn lists the presets that are on, file by file.
func EnabledIn(files ...*config.File) []Enabled {
	enabled := []Enabled{}
	for _, f := range files {
		contents := ContentsOf(f)
		for _, p := range All {
			if len(contents) > 0 && contents.Has(p) {
				enabled = append(enabled, Enabled{p.Name, f.Scope, f.Path})
			}
		}
	}
	return enabled
}

// Settings returns the lists that presets write to.
func Settings(presets []Preset) []schema.Setting {
	var lists []permit.List
	var settings []schema.Setting
	for _, p := range presets {
		for _, rule := range p.Rules() {
			if !slices.Contains(lists, rule.List) {
				lists, settings = append(lists, rule.List), append(settings, schema.Known(policy.ListPath(rule.List)...))
			}
		}
	}
	return settings
}

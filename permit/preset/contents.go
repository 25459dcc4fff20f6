package preset

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

// Contents are what a settings file spells, as far as presets go.
type Contents struct {
	file  *config.File
	rules map[Rule]bool
}

// ContentsOf reads a file's rules.
func ContentsOf(f *config.File) Contents {
	c := Contents{file: f, rules: map[Rule]bool{}}
	for list := rule.Allow; list <= rule.Deny; list++ {
		for _, text := range f.Saved(policy.ListPath(list)...).Strings() {
			c.rules[Rule{list, text}] = true
		}
	}
	return c
}

// switchAt returns what the file has in place of a switch, if that is on or off.
func (c Contents) switchAt(s Switch) (saved Switch, ok bool) {
	value := c.file.Saved(s.path()...)
	return Switch{s.Key, value.True()}, value.Is(jsonedit.Bool)
}

func (c Contents) hasSwitch(s Switch) bool {
	saved, ok := c.switchAt(s)
	return ok && saved == s
}

// Count returns how many of a preset's rules and switches are there, and how many it has.
func (c Contents) Count(p Preset) (present, all int) {
	rules := p.Rules()
	for _, r := range rules {
		if c.rules[r] {
			present++
		}
	}
	for _, s := range p.Switches {
		if c.hasSwitch(s) {
			present++
		}
	}
	return present, len(rules) + len(p.Switches)
}

// A State says how much of a preset a file has.
type State string

const (
	Off      State = "off"
	Partial  State = "partial"
	Outdated State = "outdated" // whole, as an earlier release had it or without its PowerShell twins
	On       State = "on"
)

// State returns how much of a preset is there.
func (c Contents) State(p Preset) State {
	present, all := c.Count(p)
	isWholeForm := func(form Preset) bool {
		present, all := c.Count(form)
		return form.Name == p.Name && present == all
	}
	switch {
	case present == all:
		return On
	case isWholeForm(p.withoutTwins()), slices.ContainsFunc(earlierForms, isWholeForm):
		return Outdated
	case slices.ContainsFunc(p.Rules(), func(r Rule) bool { return c.rules[r] }):
		return Partial
	}
	return Off
}

// An Enabled is a preset that is on in a file.
type Enabled struct {
	Name     string       `json:"name"`
	Scope    schema.Scope `json:"scope"`
	File     string       `json:"file"`
	Outdated bool         `json:"outdated,omitempty"`
}

// EnabledIn lists the presets that are on, in today's form or an earlier one, file by file.
func EnabledIn(c *config.Config, files ...*config.File) []Enabled {
	enabled := []Enabled{}
	for _, f := range files {
		contents := ContentsOf(f)
		if len(contents.rules) == 0 {
			continue
		}
		for _, p := range All {
			if state := contents.State(p.For(c)); state == On || state == Outdated {
				enabled = append(enabled, Enabled{p.Name, f.Scope, f.Path, state == Outdated})
			}
		}
	}
	return enabled
}

// OutdatedIn returns the presets that a file has in an earlier form.
func OutdatedIn(c *config.Config, f *config.File) []Preset {
	contents := ContentsOf(f)
	var outdated []Preset
	for _, p := range All {
		if contents.State(p.For(c)) == Outdated {
			outdated = append(outdated, p)
		}
	}
	return outdated
}

// WhyIdle says why a part of a preset that the file has is not in force, or returns "".
func (c Contents) WhyIdle(settings *config.Config, p Preset) string {
	if state := c.State(p); state != On && state != Outdated {
		return ""
	}
	for _, path := range Paths(p) {
		resolution := settings.Resolve(settings.Catalogue.Known(path...))
		for _, layer := range resolution.Layers {
			isSame := layer.Saved.Is(jsonedit.Bool) && jsonedit.Equal(layer.Saved, settings.InForce(path...))
			if layer.File.Path == c.file.Path && layer.Standing != config.InForce && !isSame {
				return strings.Join(path, ".") + ": " + layer.Reason.String()
			}
		}
	}
	return ""
}

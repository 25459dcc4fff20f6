// Package preset holds curated sets of permission rules, and adds them to a
// settings file or takes them out again.
//
// A preset is on in a file that has all its rules, whoever wrote them. Taking
// it out removes only those that adding it put there, as each preset is a named set.
package preset

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/permit/policy"
)

// A Preset is a set of rules with one purpose.
type Preset struct {
	Name    string
	Summary string
	Note    string // what to know before adding it, in whole sentences
	Next    string // the preset that closes what this one leaves open

	// RunsCode marks commands that run whatever the project holds, such as its
	// tests or build scripts.
	RunsCode bool

	Allow, Ask, Deny []string
	Switches         []Switch // the settings that its rules depend on
}

// A Rule is a preset's rule and the list that it goes in.
type Rule struct {
	List rule.List `json:"list"`
	Text string    `json:"rule"`
}

// A Switch is a setting that is on or off.
type Switch struct {
	Key string `json:"key"`
	On  bool   `json:"value"`
}

func (s Switch) path() []string { return strings.Split(s.Key, ".") }

// Rules returns the preset's rules, list by list.
func (p Preset) Rules() []Rule {
	var rules []Rule
	for list, texts := range [...][]string{rule.Allow: p.Allow, rule.Ask: p.Ask, rule.Deny: p.Deny} {
		for _, text := range texts {
			rules = append(rules, Rule{rule.List(list), text})
		}
	}
	return rules
}

// retired returns the rules that the preset had in earlier releases and has no more.
func (p Preset) retired() []Rule {
	current := p.Rules()
	var retired []Rule
	for _, form := range earlierForms {
		if form.Name != p.Name {
			continue
		}
		for _, r := range form.Rules() {
			if !slices.Contains(current, r) {
				retired = append(retired, r)
			}
		}
	}
	return retired
}

// Warning says what a preset risks in a scope, or leaves open in an older release. It may be "".
func (p Preset) Warning(c *schema.Catalogue, scope schema.Scope) string {
	switch {
	case !c.Has(schema.ThoroughRules) && len(p.Deny)+len(p.Ask) > 0:
		return "In Claude Code " + c.Release + " these rules stop only plain calls: git diff FILE, " +
			"< FILE, a subshell or a program's full path may get past them. Update to " +
			string(schema.ThoroughRules) + " or later."
	case !p.RunsCode:
		return ""
	case scope == schema.User:
		return "These commands run a project's own code. " +
			"In User settings, that goes for every repository that you open."
	}
	return "These commands run this project's own code, which Claude can also edit."
}

// Gaps says what a preset that relies on the sandbox leaves open in this folder and set-up.
func (p Preset) Gaps(c *config.Config) []string {
	if !slices.Contains(p.Switches, Switch{"sandbox.enabled", true}) {
		return nil
	}
	var gaps []string
	if c.Git.Checkout != "" && c.Git.Checkout != c.Dir {
		gaps = append(gaps, "in a session that starts here, it hides nothing in the rest of the repository")
	}
	if list := strings.Join(sandboxEntries(c, "excludedCommands"), ", "); list != "" {
		gaps = append(gaps, "it hides nothing from sandbox.excludedCommands ("+list+")")
	}
	reopening := slices.DeleteFunc(sandboxEntries(c, "filesystem", "allowRead"), p.staysHiddenUnder)
	if list := strings.Join(reopening, ", "); list != "" {
		gaps = append(gaps, "sandbox.filesystem.allowRead opens such files again ("+list+")")
	}
	return gaps
}

// sandboxEntries returns the entries of a list of the sandbox that count once it is on.
func sandboxEntries(c *config.Config, list ...string) (entries []string) {
	for _, layer := range c.Resolve(c.Catalogue.Known(append([]string{"sandbox"}, list...)...)).Layers {
		if layer.Standing == config.InForce || layer.Standing == config.Inactive {
			entries = append(entries, layer.Saved.Strings()...)
		}
	}
	return entries
}

// staysHiddenUnder reports whether an entry of allowRead leaves the preset's files hidden.
// One for a folder does: it has to name the file.
func (p Preset) staysHiddenUnder(entry string) bool {
	name := path.Base(strings.TrimSuffix(entry, "/**"))
	for _, usual := range []string{".env", ".env.local", ".env.production", ".envrc", "prod.env"} {
		if matches, _ := path.Match(name, usual); matches {
			return false
		}
	}
	return !slices.ContainsFunc(p.Deny, func(text string) bool {
		matches, _ := path.Match(path.Base(strings.TrimSuffix(text, ")")), name)
		return matches
	})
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
	all := strings.Join(names, ", ")
	return Preset{}, fmt.Errorf("there is no preset %q; the presets are %s", name, all)
}

// Guards returns the ask and deny rules of all presets: the calls that deserve a second look.
func Guards() []Rule {
	var guards []Rule
	for _, p := range All {
		for _, r := range p.withTwins().Rules() {
			if r.List != rule.Allow {
				guards = append(guards, r)
			}
		}
	}
	return guards
}

// Paths returns the settings that presets write to, each once.
func Paths(presets ...Preset) [][]string {
	var paths [][]string
	for _, p := range presets {
		for _, r := range p.Rules() {
			paths = append(paths, policy.ListPath(r.List))
		}
		for _, s := range p.Switches {
			paths = append(paths, s.path())
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}

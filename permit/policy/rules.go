package policy

import (
	"iter"
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// ListPath returns where a list of rules stands in a settings file.
func ListPath(list rule.List) []string { return []string{"permissions", list.String()} }

// Rules returns the rules in force: those of loaded files that neither wait
// for trust nor are set aside by a managed lock.
func Rules(c *config.Config) []permit.Entry { return Trial{}.savedRules(c) }

// RulesOnceTrusted is [Rules] with those that wait for the folder to be trusted.
func RulesOnceTrusted(c *config.Config) []permit.Entry { return Trial{Trusted: true}.savedRules(c) }

func (t Trial) counts(layer config.Layer) bool {
	return layer.Standing == config.InForce || (t.Trusted && layer.Standing == config.WaitsForTrust)
}

func (t Trial) savedRules(c *config.Config) []permit.Entry {
	var entries []permit.Entry
	for list, layer := range ruleLayers(c) {
		if t.counts(layer) {
			entries = appendEntries(entries, c, layer.File, list, layer.Value)
		}
	}
	return entries
}

// ruleLayers yields what each file has for each list of rules, in force or not.
func ruleLayers(c *config.Config) iter.Seq2[rule.List, config.Layer] {
	return func(yield func(rule.List, config.Layer) bool) {
		for list := rule.Allow; list <= rule.Deny; list++ {
			for _, layer := range c.Resolve(c.Catalogue.Known(ListPath(list)...)).Layers {
				if !yield(list, layer) {
					return
				}
			}
		}
	}
}

// appendEntries appends the rules in a file's list, without those that Claude Code skips.
func appendEntries(
	entries []permit.Entry, c *config.Config, f *config.File, list rule.List, items *jsonedit.Value,
) []permit.Entry {
	entries = slices.Grow(entries, len(items.List()))
	for _, item := range items.List() {
		if parsed, err := rule.Parse(item.Str(), list); err == nil {
			entries = append(entries, entryAt(c, f, item, parsed))
		}
	}
	return entries
}

// entryAt places a rule where an item of a file stands.
func entryAt(c *config.Config, f *config.File, item *jsonedit.Value, parsed rule.Rule) permit.Entry {
	entry := permit.Entry{Rule: parsed, File: f.Path, Line: item.Line(), Managed: f.Scope == schema.Managed}
	if base := c.PathBase(f.Target); base != c.Dir {
		entry.Base = base
	}
	return entry
}

package policy

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// mostMisses is how many near misses are worth reading.
const mostMisses = 3

// nearMisses words the rules in force that seem meant for a call, and do not match it.
func (p *Policy) nearMisses(call permit.Call, now permit.Verdict) []string {
	var misses []string
	add := func(entry *permit.Entry, why string) {
		sentence := p.describe(entry) + ": " + why
		if len(misses) < mostMisses && !slices.Contains(misses, sentence) {
			misses = append(misses, sentence)
		}
	}
	if repairs := p.repairs(); len(repairs.rules) > 0 {
		for _, rule := range p.newlyDeciding(call, now, repairs.rules) {
			slip := repairs.slips[*rule]
			add(&slip.written, slip.problem+"; "+rule.Text+" would match")
		}
	}
	if call.Tool == "Bash" {
		for _, miss := range p.checker.NearMisses(now) {
			add(miss.Rule, miss.Why)
		}
	}
	return misses
}

// repairs holds what the miswritten rules in force were probably meant to say.
type repairs struct {
	rules []permit.Entry
	slips map[permit.Entry]slip // by repaired rule
}

type slip struct {
	written permit.Entry
	problem string
}

func (p *Policy) findRepairs() repairs {
	found := repairs{slips: map[permit.Entry]slip{}}
	for list := permit.Allow; list <= permit.Deny; list++ {
		for _, layer := range p.config.Resolve(schema.Known(ListPath(list)...)).Layers {
			if p.trial.counts(layer) {
				found.add(p.config, list, layer)
			}
		}
	}
	return found
}

func (r *repairs) add(c *config.Config, list permit.List, layer config.Layer) {
	folders := foldersOf(c)
	folders.Anchor = Base(c, layer.File.Target)
	for _, item := range layer.Saved.List() {
		flaw := lint.Rule(item.Str(), list, folders)
		if flaw == nil {
			continue
		}
		meant := flaw.Repair
		if meant == nil { // a path may be meant from the start directory, or from the root
			meant = []string{strings.Replace(item.Str(), "(/", "(./", 1), strings.Replace(item.Str(), "(/", "(//", 1)}
		}
		written := entryAt(c, layer.File, item, permit.Rule{Text: item.Str(), List: list})
		for _, text := range meant {
			if rule, err := permit.Parse(text, list); err == nil && text != written.Text {
				repaired := entryAt(c, layer.File, item, rule)
				r.rules, r.slips[repaired] = append(r.rules, repaired), slip{written, flaw.Problem}
			}
		}
	}
}

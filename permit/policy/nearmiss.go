package policy

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// maxMisses is how many near misses are worth reading.
const maxMisses = 3

// nearMisses returns the rules in force that seem meant for a call, and do not match it.
func (p *Policy) nearMisses(call permit.Call, now permit.Verdict) []permit.NearMiss {
	var misses []permit.NearMiss
	add := func(entry *permit.Entry, why string) {
		same := func(miss permit.NearMiss) bool { return *miss.Rule == *entry && miss.Why == why }
		if len(misses) < maxMisses && !slices.ContainsFunc(misses, same) {
			misses = append(misses, permit.NearMiss{Rule: entry, Why: why})
		}
	}
	if repairs := p.repairs(); len(repairs.rules) > 0 {
		for _, repaired := range p.newlyDeciding(call, now, repairs.rules) {
			mistake := repairs.mistakes[*repaired]
			add(&mistake.written, mistake.problem+"; "+repaired.Text+" would match")
		}
	}
	if call.Tool == "Bash" {
		for _, miss := range p.checker.NearMisses(now) {
			add(miss.Rule, miss.Why)
		}
	}
	if call.Tool == "PowerShell" {
		for _, miss := range p.checker.BashOnly(now) {
			add(miss.Rule, miss.Why)
		}
	}
	return misses
}

// repairs holds what the miswritten rules in force were probably meant to say.
type repairs struct {
	rules    []permit.Entry
	mistakes map[permit.Entry]mistake // by repaired rule
}

type mistake struct {
	written permit.Entry
	problem string
}

func (p *Policy) findRepairs() repairs {
	found := repairs{mistakes: map[permit.Entry]mistake{}}
	for list, layer := range ruleLayers(p.config) {
		if p.trial.counts(layer) {
			found.add(p.config, list, layer)
		}
	}
	return found
}

func (r *repairs) add(c *config.Config, list rule.List, layer config.Layer) {
	linter := lint.New(c.Places, layer.File.Scope)
	for _, item := range layer.Saved.List() {
		flaw := linter.Rule(item.Str(), list)
		if flaw == nil {
			continue
		}
		meant := flaw.Repair
		if meant == nil { // a path may be meant from the start directory, or from the root
			meant = []string{
				strings.Replace(item.Str(), "(/", "(./", 1),
				strings.Replace(item.Str(), "(/", "(//", 1),
			}
		}
		written := entryAt(c, layer.File, item, rule.Rule{Text: item.Str(), List: list})
		for _, text := range meant {
			if parsed, err := rule.Parse(text, list); err == nil && text != written.Text {
				repaired := entryAt(c, layer.File, item, parsed)
				r.rules = append(r.rules, repaired)
				r.mistakes[repaired] = mistake{written, flaw.Problem}
			}
		}
	}
}

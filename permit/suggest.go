package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/shell"
)

// A Change is a change of rules, and the decision that a call would get after it.
type Change struct {
	Add      []rule.Rule
	Remove   []Entry
	Decision rule.List
}

// The most rules that one suggestion takes out, and puts in.
const (
	maxRemoved = 8
	maxAdded   = 32
)

// Suggest returns the smallest change of rules that gives a call another
// decision, if there is one: what would let it through, or else what would
// stop it. Every suggestion has been tried.
func (c *Checker) Suggest(call Call) (Change, bool) {
	verdict := c.Check(call)
	if verdict.Decision == rule.Allow {
		return c.restrict(call, verdict)
	}
	var change Change
	best := Change{Decision: verdict.Decision}
	for next := verdict; next.Decision != rule.Allow && len(change.Remove) < maxRemoved; {
		if !change.loosen(next) {
			break
		}
		next = c.after(change).Check(call)
		change.Decision = next.Decision
		if change.Decision < best.Decision {
			best = change
		}
	}
	return best, best.Decision < verdict.Decision
}

// loosen removes the rules that stop a call and adds those that it lacks. It
// reports whether there was anything new to do.
func (change *Change) loosen(verdict Verdict) bool {
	before := len(change.Add) + len(change.Remove)
	for _, part := range verdict.Parts {
		if part.Rule != nil && part.Rule.List != rule.Allow && !slices.Contains(change.Remove, *part.Rule) {
			change.Remove = append(change.Remove, *part.Rule)
		}
		missing, err := rule.Parse(part.Missing(), rule.Allow)
		if err == nil && len(change.Add) < maxAdded && !slices.Contains(change.Add, missing) {
			change.Add = append(change.Add, missing)
		}
	}
	return len(change.Add)+len(change.Remove) > before
}

// restrict looks for the narrowest ask rule, or else deny rule, that stops an allowed call.
func (c *Checker) restrict(call Call, verdict Verdict) (Change, bool) {
	for _, text := range c.narrowRules(call, verdict) {
		for _, list := range [...]rule.List{rule.Ask, rule.Deny} {
			narrow, err := rule.Parse(text, list)
			if err != nil {
				continue
			}
			change := Change{Add: []rule.Rule{narrow}}
			change.Decision = c.after(change).Check(call).Decision
			if change.Decision != rule.Allow {
				return change, true
			}
		}
	}
	return Change{}, false
}

// narrowRules returns rules that could match a call, the narrowest first.
func (c *Checker) narrowRules(call Call, verdict Verdict) []string {
	tool := CurrentName(call.Tool)
	switch c.session.Catalogue.Tool(tool).Kind {
	case schema.RunsCommand:
		line := strings.TrimSpace(call.Subject())
		if commands := shell.Parse(verdict.Subject).Commands; len(commands) > 0 {
			forms := AllowForms(commands[len(commands)-1], c.home)
			return []string{rule.For("Bash", forms[len(forms)-1]), rule.For("Bash", line), tool}
		}
		return []string{rule.For("Bash", line), tool}
	case schema.RunsPowerShell:
		return []string{rule.For(tool, verdict.Subject), rule.For(tool, strings.TrimSpace(call.Subject())), tool}
	case schema.ReadsFiles:
		return []string{c.pathRuleFor("Read", c.platform.Portable(verdict.Subject)), tool}
	case schema.EditsFiles:
		return []string{c.pathRuleFor("Edit", c.platform.Portable(verdict.Subject)), tool}
	case schema.FetchesURL:
		return []string{rule.For(tool, "domain:"+verdict.Subject), tool}
	case schema.StartsAgent, schema.RunsSkill:
		return []string{rule.For(tool, verdict.Subject), tool}
	}
	return []string{tool}
}

// after returns the checker that a change would give.
func (c *Checker) after(change Change) *Checker { return c.With(Unsaved(change.Add...), change.Remove) }

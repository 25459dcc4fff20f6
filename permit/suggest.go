package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/shell"
)

// A Change is a change of rules, and the decision that a call would get after it.
type Change struct {
	Add      []Rule
	Remove   []Entry
	Decision List
}

// mostSteps bounds the rules that stand in each other's way in one suggestion.
const mostSteps = 8

// Suggest returns the smallest change of rules that gives a call another
// decision, if there is one: what would let it through, or else what would
// stop it. Every suggestion has been tried.
func (c *Checker) Suggest(call Call) (Change, bool) {
	verdict := c.Check(call)
	if verdict.Decision == Allow {
		return c.restrict(call, verdict)
	}
	var change, best Change
	found := false
	for next := verdict; next.Decision != Allow && len(change.Remove) < mostSteps && change.loosen(next); {
		next = c.after(change).Check(call)
		if change.Decision = next.Decision; next.Decision < verdict.Decision && (!found || next.Decision < best.Decision) {
			best, found = change, true
		}
	}
	return best, found
}

// loosen removes the rules that stop a call and adds those that it lacks. It
// reports whether there was anything new to do.
func (change *Change) loosen(verdict Verdict) bool {
	before := len(change.Add) + len(change.Remove)
	for _, part := range verdict.Parts {
		if part.Rule != nil && part.Rule.List != Allow && !slices.Contains(change.Remove, *part.Rule) {
			change.Remove = append(change.Remove, *part.Rule)
		}
		rule, err := Parse(part.Missing(), Allow)
		if err == nil && len(change.Add) < 4*mostSteps && !slices.Contains(change.Add, rule) {
			change.Add = append(change.Add, rule)
		}
	}
	return len(change.Add)+len(change.Remove) > before
}

// restrict looks for the narrowest ask rule, or else deny rule, that stops an allowed call.
func (c *Checker) restrict(call Call, verdict Verdict) (Change, bool) {
	for _, text := range c.narrowRules(call, verdict) {
		for _, list := range [...]List{Ask, Deny} {
			rule, err := Parse(text, list)
			if err != nil {
				continue
			}
			change := Change{Add: []Rule{rule}}
			if change.Decision = c.after(change).Check(call).Decision; change.Decision != Allow {
				return change, true
			}
		}
	}
	return Change{}, false
}

// narrowRules returns rules that could match a call, the narrowest first.
func (c *Checker) narrowRules(call Call, verdict Verdict) []string {
	tool := CurrentName(call.Tool)
	switch tool {
	case "Bash", "Monitor":
		line := strings.TrimSpace(call.Subject())
		if commands := shell.Parse(verdict.Subject).Commands; len(commands) > 0 {
			forms := allowForms(commands[len(commands)-1], c.home)
			return []string{rule.For("Bash", forms[len(forms)-1]), rule.For("Bash", line), tool}
		}
		return []string{rule.For("Bash", line), tool}
	case "Read", "Glob", "Grep":
		return []string{c.pathRuleFor("Read", verdict.Subject), tool}
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return []string{c.pathRuleFor("Edit", verdict.Subject), tool}
	case "WebFetch":
		return []string{rule.For(tool, "domain:"+verdict.Subject), tool}
	case "Agent", "Skill":
		return []string{rule.For(tool, verdict.Subject), tool}
	}
	return []string{tool}
}

// after returns the checker that a change would give.
func (c *Checker) after(change Change) *Checker {
	session := c.session
	removed := func(entry Entry) bool { return slices.Contains(change.Remove, entry) }
	session.Rules = slices.DeleteFunc(slices.Clone(session.Rules), removed)
	for _, rule := range change.Add {
		session.Rules = append(session.Rules, Entry{Rule: rule})
	}
	return New(session)
}

// Missing returns the narrowest allow rule that could let the part through, or
// "" if the part is allowed or no such rule helps.
func (p Part) Missing() string {
	if p.grade != open {
		return ""
	}
	return p.lift
}

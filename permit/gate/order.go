package gate

import (
	"fmt"
	"slices"

	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// Insertion tells the writer where new rules go, as [Gate.Add] would put them.
// It refuses one that cannot be read, or can never match.
func Insertion() store.Insertion { return store.Insertion{Path: RulesPath(), Insert: insert} }

func insert(rules []*jsonedit.Value, added *jsonedit.Value) ([]*jsonedit.Value, error) {
	if err := validate(added); err != nil {
		return nil, err
	}
	all := readRules(append(slices.Clone(rules), added))
	return savedValues(moveUp(all, len(rules))), nil
}

func savedValues(rules []*Rule) []*jsonedit.Value {
	values := make([]*jsonedit.Value, len(rules))
	for i, r := range rules {
		values[i] = r.Saved
	}
	return values
}

// yieldsTo reports whether a rule is more lenient than another: an allow than an ask, or either than a deny.
func (r *Rule) yieldsTo(stricter *Rule) bool {
	return r.Err == nil && stricter.Err == nil && r.Action < stricter.Action
}

// isExceptionTo reports whether a rule is more lenient than another, and plainly narrower.
func (r *Rule) isExceptionTo(stricter *Rule) bool {
	return r.yieldsTo(stricter) && r.narrowerThan(stricter)
}

// moveUp returns the rules with the one at an index ahead of every more lenient
// rule that is not an exception to it. An allow stays where it is.
func moveUp(rules []*Rule, index int) []*Rule {
	moved := rules[index]
	couldHide := func(r *Rule) bool { return r.yieldsTo(moved) && !r.narrowerThan(moved) }
	first := slices.IndexFunc(rules[:index], couldHide)
	if first < 0 {
		return rules
	}
	between := rules[first:index]
	stays := mustStayAhead(between, moved)
	var ahead, behind []*Rule
	for i, r := range between {
		if stays[i] {
			ahead = append(ahead, r)
		} else {
			behind = append(behind, r)
		}
	}
	return slices.Concat(rules[:first], ahead, []*Rule{moved}, behind, rules[index+1:])
}

// mustStayAhead marks the rules that a rule on its way up may not pass.
func mustStayAhead(rules []*Rule, moved *Rule) []bool {
	stays := make([]bool, len(rules))
	// An ask must not come to hide a deny, nor that deny its own exceptions.
	for i, deny := range rules {
		if !moved.yieldsTo(deny) || sharedCalls(moved, deny) == nil {
			continue
		}
		stays[i] = true
		for j, earlier := range rules[:i] {
			stays[j] = stays[j] || earlier.isExceptionTo(deny)
		}
	}
	// An exception stays one, unless that would lift it over a rule that overrules it now.
	for i, r := range rules {
		if stays[i] || !r.isExceptionTo(moved) {
			continue
		}
		stays[i] = true
		for j, earlier := range rules[:i] {
			if !stays[j] && r.yieldsTo(earlier) && sharedCalls(r, earlier) != nil {
				stays[i] = false
				break
			}
		}
	}
	return stays
}

// A Hidden is a deny or an ask that does not decide a call which it matches,
// because a wider, more lenient rule comes first.
type Hidden struct {
	Rule    *Rule
	By      *Rule
	Example string // such a call, as in Bash(git push --force), with secrets masked
}

// Problem says in a sentence what is wrong.
func (h Hidden) Problem() string {
	return fmt.Sprintf("%s, comes first and will %s %s in spite of %s", h.By, h.By.Action, h.Example, h.Rule)
}

// Hidden finds the hidden rules among those that are on. An exception hides nothing.
func (g *Gate) Hidden() (found []Hidden) {
	live := liveRules(g.Rules)
	earlier := newRuleIndex()
	for i, r := range live {
		if hidden, ok := findHider(earlier.mayOverrule(r), r, live[:i+1]); ok {
			found = append(found, hidden)
		}
		earlier.add(r)
	}
	return found
}

func liveRules(rules []*Rule) []*Rule {
	isIdle := func(r *Rule) bool { return r.Err != nil || r.Off || r.DryRun }
	return slices.DeleteFunc(slices.Clone(rules), isIdle)
}

// findHider returns the first of some suspects that hides r in a list of rules.
func findHider(suspects []*Rule, r *Rule, rules []*Rule) (Hidden, bool) {
	for _, by := range suspects {
		if hidden, ok := overrules(by, r, rules); ok && !by.narrowerThan(r) {
			return hidden, true
		}
	}
	return Hidden{}, false
}

// overrules looks for a call that a stricter rule matches, and that a list of
// rules decides by a more lenient one. It reports only what it has seen happen.
func overrules(lenient, stricter *Rule, rules []*Rule) (Hidden, bool) {
	if !lenient.yieldsTo(stricter) {
		return Hidden{}, false
	}
	for _, call := range sharedCalls(lenient, stricter) {
		if slices.Contains(call.subject().judge(rules).Rules, lenient) {
			return Hidden{Rule: stricter, By: lenient, Example: human.Brief(call.call().String())}, true
		}
	}
	return Hidden{}, false
}

// hiddenBy returns the rules after a given one that it hides, were they all on.
func hiddenBy(r *Rule, later []*Rule) (found []Hidden) {
	for _, other := range later {
		if hidden, ok := findHider([]*Rule{r}, other, []*Rule{r, other}); ok {
			found = append(found, hidden)
		}
	}
	return found
}

// Reordered returns the list of rules with the hidden ones moved up to where a new one would go.
func (g *Gate) Reordered(hidden []Hidden) *jsonedit.Value {
	rules := g.Rules
	for _, h := range hidden {
		rules = moveUp(rules, slices.Index(rules, h.Rule))
	}
	return jsonedit.NewArray(savedValues(rules)...)
}

package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// Find returns the rule with a number, or else with a name.
func (g *Gate) Find(reference string) (*Rule, error) {
	if number, err := strconv.Atoi(reference); err == nil && 1 <= number && number <= len(g.Rules) {
		return g.Rules[number-1], nil
	}
	var titles []string
	var found []*Rule
	for _, r := range g.Rules {
		titles = append(titles, r.Title())
		if r.Title() == reference {
			found = append(found, r)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("rules %d and %d are both called %q; give a number",
			found[0].Number, found[1].Number, reference)
	case g.Rules == nil && g.Err != nil:
		return nil, g.Err
	}
	nearest := schema.Nearest(reference, titles)
	return nil, fmt.Errorf("there is no rule %q%s", reference, schema.DidYouMean(nearest))
}

// Same returns this gate's reading of a rule from an earlier one, or nil.
func (g *Gate) Same(r *Rule) *Rule {
	if r.Number <= len(g.Rules) && r.Is(g.Rules[r.Number-1]) {
		return g.Rules[r.Number-1] // of two equal rules, the one in its place
	}
	if i := slices.IndexFunc(g.Rules, r.Is); i >= 0 {
		return g.Rules[i]
	}
	return nil
}

// A DuplicateError says that a rule which does the same already exists.
type DuplicateError struct{ Rule *Rule }

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("%s, already does that (%s)", e.Rule, e.Rule.State())
}

// A Change adds or replaces one rule.
type Change struct {
	Edits   []store.Edit
	Rule    *Rule  // as it will be saved, with the number that it will have
	MovedUp bool   // it went ahead of more lenient rules
	Caution string // why it may not do what was meant, or ""
	Twin    string // the Claude Code rule that says the same as a deny or ask, or ""
}

// Add plans a new rule with a given number. With 0, an allow goes last, and a
// deny or an ask goes ahead of the more lenient rules that are no exceptions to it.
func (g *Gate) Add(draft Rule, number int) (Change, error) {
	r, err := g.prepare(draft, nil)
	if err != nil {
		return Change{}, err
	}
	if number > 0 {
		return g.change(slices.Insert(slices.Clone(g.Rules), number-1, r), r, number), nil
	}
	last := len(g.Rules)
	return g.change(moveUp(append(slices.Clone(g.Rules), r), last), r, last+1), nil
}

// Replace plans a change to a rule. One that gets a new meaning moves up as a
// new one would, and the rules that it would come to hide move ahead of it.
func (g *Gate) Replace(old *Rule, draft Rule) (Change, error) {
	r, err := g.prepare(draft, old)
	if err != nil {
		return Change{}, err
	}
	rules := slices.Clone(g.Rules)
	rules[old.Number-1] = r
	if r.ID() != old.ID() {
		rules = moveUp(rules, old.Number-1)
		for _, hidden := range hiddenBy(r, rules[slices.Index(rules, r)+1:]) {
			rules = moveUp(rules, slices.Index(rules, hidden.Rule))
		}
	}
	return g.change(rules, r, old.Number), nil
}

// change describes the saving of a new list, in which r started with a given number.
func (g *Gate) change(rules []*Rule, r *Rule, startNumber int) Change {
	rules = readRules(savedValues(rules)) // for their new numbers
	index := slices.IndexFunc(rules, func(other *Rule) bool { return other.Saved == r.Saved })
	return Change{
		Edits:   g.rewrite(rules),
		Rule:    rules[index],
		MovedUp: index+1 < startNumber,
		Caution: caution(rules, index),
		Twin:    twin(g.places, rules, index),
	}
}

// prepare makes a draft ready to be saved, in place of another rule or of none.
func (g *Gate) prepare(draft Rule, replaced *Rule) (*Rule, error) {
	// A folder such as . or ../x is taken from where ccdial runs.
	if first, _, _ := strings.Cut(filepath.ToSlash(draft.Cwd), "/"); first == "." || first == ".." {
		folder := filepath.Join(permit.EscapeGlob(g.places.Dir), draft.Cwd)
		draft.Cwd = filepath.ToSlash(g.places.Tilde(folder))
	}
	r := readRules([]*jsonedit.Value{draft.Value()})[0]
	if replaced != nil && replaced.Is(r) {
		return r, nil // only a switch changes, which even a rule that never matches may do
	}
	if err := validate(r.Saved); err != nil {
		return nil, err
	}
	for _, other := range g.Rules {
		switch {
		case other == replaced || other.Err != nil:
		case other.ID() == r.ID():
			return nil, &DuplicateError{other}
		case r.Name != "" && other.Name == r.Name:
			return nil, fmt.Errorf("rule %d is already called %q", other.Number, r.Name)
		}
	}
	return r, nil
}

// Remove returns the edits that delete rules.
func (g *Gate) Remove(gone ...*Rule) []store.Edit {
	isGone := func(r *Rule) bool { return slices.Contains(gone, r) }
	return g.rewrite(slices.DeleteFunc(slices.Clone(g.Rules), isGone))
}

// Move returns the edits that give a rule another number, and the stricter rules
// that would lose calls by it. The numbers in those are the new ones.
func (g *Gate) Move(r *Rule, number int) (edits []store.Edit, hides []Hidden) {
	rules := slices.Delete(slices.Clone(g.Rules), r.Number-1, r.Number)
	rules = readRules(savedValues(slices.Insert(rules, number-1, r)))
	passed := liveRules(rules[min(number, r.Number)-1 : max(number, r.Number)])
	moved := rules[number-1]
	if !slices.Contains(passed, moved) {
		return g.rewrite(rules), nil // it is not on, and so decides nothing
	}
	for _, other := range passed {
		pair := []*Rule{moved, other}
		if number > r.Number {
			slices.Reverse(pair)
		}
		if hidden, ok := overrules(pair[0], pair[1], pair); ok {
			hides = append(hides, hidden)
		}
	}
	return g.rewrite(rules), hides
}

// Switch returns the edit that works the kill switch.
func (g *Gate) Switch(on bool) []store.Edit {
	return []store.Edit{store.Set(g.places.PreferencesFile(), []string{"gate", "enabled"}, jsonedit.NewBool(on))}
}

// rewrite fails the save if the list has changed since it was read, as numbers
// would then name other rules.
func (g *Gate) rewrite(rules []*Rule) []store.Edit {
	file := g.places.PreferencesFile()
	return []store.Edit{
		store.Expect(file, RulesPath(), g.saved),
		store.Set(file, RulesPath(), jsonedit.NewArray(savedValues(rules)...)),
	}
}

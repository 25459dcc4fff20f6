package preset

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

// A Change adds presets to a file or takes them out. Commit its Edits under its
// Title, and pass the result to Record.
type Change struct {
	Title string
	Edits []store.Edit
	Kept  []Rule // left in place by a removal, because no preset put them there

	presets []Preset
	adds    bool
	ledger  ledger
}

// Add returns the change that gives a file what it lacks of the presets. It also takes
// out the rules that an earlier form of them put there, and that they no longer have.
func Add(s store.Store, f *config.File, presets ...Preset) Change {
	change := Change{Title: title("add", presets), presets: presets, adds: true, ledger: ledgerOf(s, f)}
	ours := change.ledger.holdings(s)
	var retired []Rule
	for _, p := range presets {
		for _, r := range p.Rules() {
			list := s.Config.Catalogue.Known(policy.ListPath(r.List)...)
			text := jsonedit.NewString(r.Text)
			if list.Each.Issues(text, f.Scope) == nil { // an older release may be unable to read it
				change.Edits = append(change.Edits, store.Add(f.Target, list.Path, text))
			}
		}
		for _, s := range p.Switches {
			change.Edits = append(change.Edits, store.Set(f.Target, s.path(), jsonedit.NewBool(s.On)))
		}
		for _, r := range p.retired() {
			if ours.rules[r] {
				retired = append(retired, r)
			}
		}
	}
	change.Edits = append(change.Edits, removeRules(f.Target, retired))
	return change
}

// Remove returns the change that takes out what adding the presets put in a file, and puts
// back the switches that it replaced. With all, every rule of theirs goes, whoever wrote it.
func Remove(s store.Store, f *config.File, all bool, presets ...Preset) Change {
	change := Change{Title: title("remove", presets), presets: presets, ledger: ledgerOf(s, f)}
	ours := change.ledger.holdings(s)
	present := ContentsOf(f)
	var dropped []Rule
	for _, p := range presets {
		for _, r := range slices.Concat(p.Rules(), p.retired()) {
			if all || ours.rules[r] {
				dropped = append(dropped, r)
			} else if present.rules[r] {
				change.Kept = append(change.Kept, r)
			}
		}
		for _, s := range p.Switches {
			if flip, ok := ours.flips[s.Key]; ok && present.hasSwitch(s) {
				change.Edits = append(change.Edits, store.Set(f.Target, s.path(), flip.replaced()))
			}
		}
	}
	change.Edits = append(change.Edits, removeRules(f.Target, dropped))
	return change
}

func removeRules(t config.Target, rules []Rule) store.Edit {
	return store.Transform(t, func(root *jsonedit.Value) (*jsonedit.Value, error) {
		for list := rule.Allow; list <= rule.Deny; list++ {
			root = without(root, list, rules)
		}
		return root, nil
	})
}

// without takes one copy of each rule out of a list, the last, and the list
// itself if that empties it.
func without(root *jsonedit.Value, list rule.List, rules []Rule) *jsonedit.Value {
	path := policy.ListPath(list)
	removed := map[Rule]bool{}
	var kept []*jsonedit.Value
	for _, item := range slices.Backward(root.Get(path...).List()) {
		r := Rule{list, item.Str()}
		if slices.Contains(rules, r) && !removed[r] {
			removed[r] = true
		} else {
			kept = append(kept, item)
		}
	}
	slices.Reverse(kept)
	switch {
	case len(removed) == 0:
		return root
	case len(kept) == 0:
		return root.Prune(path...)
	}
	return root.With(jsonedit.NewArray(kept...), path...)
}

func title(verb string, presets []Preset) string {
	words := []string{"preset", verb}
	for _, p := range presets {
		words = append(words, p.Name)
	}
	return strings.Join(words, " ")
}

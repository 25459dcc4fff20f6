package preset

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

// A Change adds presets to a file or takes them out. Commit its Edits under its Title.
type Change struct {
	Title string
	Edits []store.Edit
	Kept  []Rule // left in place by a removal, because no preset put them there
}

// Add returns the change that gives a file what it lacks of the presets. It also takes
// out the rules that an earlier form of them put there, and that they no longer have.
func Add(s store.Store, f *config.File, presets ...Preset) (Change, error) {
	named := asSets(s, f, presets)
	for i, p := range presets {
		if s.Config.PowerShellIsOn() || ContentsOf(f).hasTwinsOf(p) {
			p = p.withTwins()
		}
		named[i].Source = sets.Source{Kind: sets.Partial, Settings: p.settings(s.Config.Catalogue, f.Scope)}
	}
	change, err := sets.NewChange(s, f.Target, named)
	if err != nil {
		return Change{}, err
	}
	return Change{Title: title("add", presets), Edits: change.Edits}, nil
}

// Remove returns the change that takes out what adding the presets put in a file, and puts
// back the switches that it replaced. With all, every rule of theirs goes, whoever wrote it.
func Remove(s store.Store, f *config.File, all bool, presets ...Preset) (Change, error) {
	named := asSets(s, f, presets)
	for i, p := range presets {
		for _, r := range p.everyRule() {
			if all {
				named[i].Adopted = append(named[i].Adopted, r.leaf())
			}
		}
	}
	change, err := sets.NewChange(s, f.Target, named)
	if err != nil {
		return Change{}, err
	}
	removal := Change{Title: title("remove", presets), Edits: change.Edits}
	present := ContentsOf(f)
	for _, p := range presets {
		held := change.Held(p.setName(), sets.Settings)
		for _, r := range p.everyRule() {
			isIt := func(h sets.Holding) bool { return h.Key() == r.leaf().Key() && !h.WasFound() }
			if !all && present.rules[r] && !slices.ContainsFunc(held, isIt) {
				removal.Kept = append(removal.Kept, r)
			}
		}
	}
	return removal, nil
}

func (p Preset) setName() string { return "preset." + p.Name }

// asSets returns the presets as sets whose sources are still empty.
func asSets(s store.Store, f *config.File, presets []Preset) []sets.Set {
	old := readVersion1(s, f)
	named := make([]sets.Set, len(presets))
	for i, p := range presets {
		named[i] = sets.Set{Name: p.setName(), Earlier: old.holdingsOf(p)}
	}
	return named
}

// settings returns the preset as partial settings, less any rule that an older release cannot read.
func (p Preset) settings(catalogue *schema.Catalogue, scope schema.Scope) *jsonedit.Value {
	root := jsonedit.NewObject()
	for _, r := range p.Rules() {
		leaf := r.leaf()
		if catalogue.Known(leaf.Path...).Each.Issues(leaf.Value, scope) != nil {
			continue
		}
		list := append(slices.Clip(root.Get(leaf.Path...).List()), leaf.Value)
		root = root.With(jsonedit.NewArray(list...), leaf.Path...)
	}
	for _, s := range p.Switches {
		root = root.With(jsonedit.NewBool(s.On), s.path()...)
	}
	return root
}

// everyRule returns the rules that the preset has, or had in an earlier release.
func (p Preset) everyRule() []Rule { return slices.Concat(p.withTwins().Rules(), p.retired()) }

func (r Rule) leaf() store.Leaf {
	return store.Leaf{Path: policy.ListPath(r.List), Value: jsonedit.NewString(r.Text), InList: true}
}

func title(verb string, presets []Preset) string {
	words := []string{"preset", verb}
	for _, p := range presets {
		words = append(words, p.Name)
	}
	return strings.Join(words, " ")
}

package sets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// A layout says how an area's object falls into leaves, and how a source's part is laid over it.
type layout struct {
	area    Area
	field   *schema.Field
	overlay func(root, part *jsonedit.Value) (*jsonedit.Value, error)
}

// flatLayout is for an object whose members are each taken whole.
func flatLayout(area Area) layout {
	overlay := func(root, part *jsonedit.Value) (*jsonedit.Value, error) {
		given := part.Index()
		members := slices.Clone(root.Fields())
		for i, m := range members {
			members[i].Value = cmp.Or(given[m.Name], m.Value)
			delete(given, m.Name)
		}
		for _, m := range part.Fields() {
			if given[m.Name] != nil {
				members = append(members, m)
			}
		}
		return jsonedit.NewObject(members...), nil
	}
	return layout{area, &schema.Field{Each: &schema.Field{Merge: schema.Whole}}, overlay}
}

// values returns those of the leaves of an object, by key.
func (l layout) values(root *jsonedit.Value) map[string]*jsonedit.Value {
	values := make(map[string]*jsonedit.Value)
	for _, leaf := range store.Leaves(l.field, root) {
		values[leaf.Key()] = leaf.Value
	}
	return values
}

// An outcome is what applying the sets did in one area.
type outcome struct {
	holdings map[string][]Holding // afterwards, by set
	kept     []store.Leaf         // no longer in their set, but edited since it put them there
	added    []store.Leaf         // that the scope did not have
	replaced []store.Leaf         // the user's own, or edited, as they were
	yielded  []store.Leaf         // of a profile, where a set has another value
	skipped  []store.Leaf         // masked in the source
	extra    []store.Leaf         // beyond the last source
	dropped  []store.Leaf         // those, once they are taken out
}

// applySets returns an area's object with each set applied in turn.
func (c *Change) applySets(l layout, root *jsonedit.Value) (*jsonedit.Value, error) {
	out := outcome{holdings: make(map[string][]Holding)}
	for name, r := range c.records {
		out.holdings[name] = r.Holdings[l.area]
	}
	for _, set := range c.sets {
		a := newApplication(l, set, c.part(set.Source, l.area), &out)
		a.notesFound = set.Name != ""
		a.claims = set.Name == ProfileSet || (c.target.Scope == schema.Project && CheckName(set.Name) == nil)
		a.spares = c.spared(set, l.area)
		before := l.values(root)
		if !set.OnlyClaims {
			var err error
			root, err = l.overlay(a.takeOut(root), a.part)
			if err != nil {
				return nil, err
			}
		}
		if set.Exact != nil && set.Exact.Removes {
			root = a.dropExtra(root)
		}
		a.takeStock(before, root)
	}
	c.outcomes[l.area] = out
	return root, nil
}

func (c *Change) spared(set Set, area Area) func(store.Leaf) bool {
	if area == Settings && set.Exact != nil {
		return set.Exact.Spares
	}
	isBeyondReach := (area == Files || area == Servers) && !c.covers(set, area)
	return func(store.Leaf) bool { return isBeyondReach }
}

// An application is that of one set in one area. Its maps are by the keys of leaves.
type application struct {
	layout
	*outcome
	name string
	// spares picks what is never extra.
	spares func(store.Leaf) bool
	// claims takes as the set's what its source has and was there already. In a project, a
	// colleague may have applied it.
	claims bool
	// notesFound holds such an entry as one that replaced itself, so that it outlasts the set and
	// still no profile takes it away.
	notesFound bool
	part       *jsonedit.Value // of the source, less what is masked
	wanted     map[string]*jsonedit.Value
	masked     map[string]bool
	held       map[string]Holding
	shared     map[string]Holding // what the other sets hold
}

func newApplication(l layout, set Set, part *jsonedit.Value, out *outcome) application {
	a := application{
		layout:  l,
		outcome: out,
		name:    set.Name,
		part:    part,
		masked:  make(map[string]bool),
		held:    make(map[string]Holding),
		shared:  make(map[string]Holding),
	}
	if set.Source.Kind != Partial {
		a.skipMasked()
	}
	for _, leaf := range set.Adopted {
		a.held[leaf.Key()] = Holding{Leaf: leaf}
	}
	for _, name := range slices.Sorted(maps.Keys(out.holdings)) {
		shares := name != ProfileSet && set.Adopted == nil
		for _, h := range out.holdings[name] {
			if name == set.Name {
				if set.Adopted == nil || !h.WasFound() {
					a.held[h.Key()] = h
				}
			} else if shares && (set.Name != ProfileSet || !schema.IsProviderValue(h.Path)) {
				// In those values alone a profile stands above a set: its key must not go to a set's gateway.
				a.shared[h.Key()] = h
			}
		}
	}
	if set.Name == ProfileSet && !set.OnlyClaims {
		a.yieldToSets()
	}
	a.wanted = l.values(a.part)
	return a
}

// yieldToSets leaves out of a profile what a set has another version of.
func (a *application) yieldToSets() {
	a.part = store.MapLeaves(a.field, a.part, func(leaf store.Leaf) *jsonedit.Value {
		if other := a.shared[leaf.Key()].Value; other != nil && !jsonedit.Equal(other, leaf.Value) {
			a.yielded = append(a.yielded, leaf)
			return nil
		}
		return leaf.Value
	})
}

func isMasked(leaf store.Leaf) bool {
	return secret.Masked(leaf.Value.String()) || slices.ContainsFunc(leaf.Path, secret.Masked)
}

func (a *application) skipMasked() {
	for _, leaf := range store.Leaves(a.field, a.part) {
		if isMasked(leaf) {
			a.masked[leaf.Key()] = true
			a.skipped = append(a.skipped, leaf)
		}
	}
	a.part = store.MapLeaves(a.field, a.part, func(leaf store.Leaf) *jsonedit.Value {
		if isMasked(leaf) {
			return nil
		}
		return leaf.Value
	})
}

// isSkipped reports whether the source has a masked version of a leaf, which then stays as it is.
func (a application) isSkipped(leaf store.Leaf) bool {
	if len(a.masked) == 0 {
		return false
	}
	leaf.Value = config.Redact(strings.Join(leaf.Path, "."), leaf.Value)
	return a.masked[leaf.Key()]
}

// takeOut undoes what the set did last time, except where that is to be done again.
func (a application) takeOut(root *jsonedit.Value) *jsonedit.Value {
	seen := make(map[string]bool)
	return store.MapLeaves(a.field, root, func(leaf store.Leaf) *jsonedit.Value {
		key := leaf.Key()
		h, isHeld := a.held[key]
		if !isHeld || seen[key] { // of two copies, only the last is the set's
			return leaf.Value
		}
		seen[key] = true
		isEdited := !jsonedit.Equal(leaf.Value, h.Value)
		switch {
		case a.isSkipped(leaf) || jsonedit.Equal(leaf.Value, a.wanted[key]):
			return leaf.Value
		case a.name == ProfileSet && a.shared[key].Value != nil:
			if isEdited || a.area == Files { // no copy is kept of a set's own file
				return leaf.Value
			}
			return a.shared[key].Value
		case isEdited && a.wanted[key] == nil:
			a.kept = append(a.kept, leaf)
			return leaf.Value
		case a.wanted[key] != nil: // it keeps its place, and loses the details that the set has dropped
			return cmp.Or(h.Was, a.wanted[key])
		case jsonedit.Equal(leaf.Value, a.shared[key].Value):
			return leaf.Value
		}
		return h.Was
	})
}

func (a application) isExtra(leaf store.Leaf) bool {
	key := leaf.Key()
	return a.wanted[key] == nil && a.shared[key].Value == nil && !a.isSkipped(leaf) && !a.spares(leaf)
}

// dropExtra takes out all that is beyond the source and the other sets.
func (a application) dropExtra(root *jsonedit.Value) *jsonedit.Value {
	a.kept = nil
	a.dropped = slices.DeleteFunc(store.Leaves(a.field, root), func(l store.Leaf) bool { return !a.isExtra(l) })
	return store.MapLeaves(a.field, root, func(leaf store.Leaf) *jsonedit.Value {
		if a.isExtra(leaf) {
			return nil
		}
		return leaf.Value
	})
}

// takeStock works out what the set holds, now that root has taken the place of before.
func (a application) takeStock(before map[string]*jsonedit.Value, root *jsonedit.Value) {
	var holdings []Holding
	a.extra = nil
	seen := make(map[string]bool)
	for _, leaf := range store.Leaves(a.field, root) {
		key := leaf.Key()
		if seen[key] {
			continue
		}
		seen[key] = true
		h, isHeld := a.held[key]
		if a.wanted[key] == nil {
			if a.isExtra(leaf) {
				a.extra = append(a.extra, leaf)
			} else if isHeld && a.isSkipped(leaf) {
				holdings = append(holdings, h)
			}
			continue
		}

		old := before[key]
		isSame := jsonedit.Equal(old, leaf.Value)
		isOthers := old != nil && jsonedit.Equal(old, a.shared[key].Value)
		if !isHeld && isOthers && a.name != ProfileSet {
			h = a.shared[key]
			isHeld = true
		}
		if old == nil {
			a.added = append(a.added, leaf)
		} else if !isSame && !jsonedit.Equal(old, h.Value) {
			a.replaced = append(a.replaced, store.Leaf{Path: leaf.Path, Value: old, InList: leaf.InList})
		}
		switch {
		case isHeld:
			holdings = append(holdings, Holding{leaf, h.Was})
		case !isSame:
			holdings = append(holdings, Holding{leaf, old})
		case a.claims:
			holdings = append(holdings, Holding{Leaf: leaf})
		case a.notesFound:
			holdings = append(holdings, Holding{leaf, old})
		}
	}
	sortHoldings(holdings)
	a.holdings[a.name] = holdings
}

// sortHoldings gives a fixed order, so that a file which Claude Code has reordered changes no record.
func sortHoldings(holdings []Holding) {
	keys := make(map[*jsonedit.Value]string, len(holdings))
	for _, h := range holdings {
		keys[h.Value] = h.Key()
	}
	slices.SortFunc(holdings, func(x, y Holding) int { return cmp.Compare(keys[x.Value], keys[y.Value]) })
}

package store

import (
	"cmp"
	"slices"
	"strconv"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// An Insertion says where new entries go in a list whose order matters. Other lists gain them at the end.
type Insertion struct {
	Path   []string
	Insert func(list []*jsonedit.Value, item *jsonedit.Value) ([]*jsonedit.Value, error)
}

// A place is a path in a settings file, with the field that describes it, if there is one.
type place struct {
	path       []string
	field      *schema.Field
	insertions []Insertion
}

func (p place) child(name string) place {
	return place{append(slices.Clip(p.path), name), p.field.Child(name), p.insertions}
}

// Overlay lays partial settings over those of a file, which the field describes: objects merge,
// lists gain what they lack, and null unsets. A list that Claude Code takes whole is replaced.
func Overlay(field *schema.Field, root, partial *jsonedit.Value, insertions ...Insertion) (*jsonedit.Value, error) {
	merged, err := place{field: field, insertions: insertions}.overlay(root, partial)
	return cmp.Or(merged, jsonedit.NewObject()), err
}

// overlay returns have with want laid over it, or nil if that unsets it.
func (p place) overlay(have, want *jsonedit.Value) (*jsonedit.Value, error) {
	takenWhole := p.field != nil && p.field.Merge == schema.Whole
	joins := (have.Is(jsonedit.Array) && !takenWhole) || p.insertion() != nil
	switch {
	case want.Kind == jsonedit.Null:
		return nil, nil
	case jsonedit.Equal(have, want):
		return have, nil
	case want.Kind == jsonedit.Object:
		return p.overlayObject(have, want)
	case want.Kind == jsonedit.Array && joins:
		return p.join(have.List(), want.Items)
	}
	return want, nil
}

// update lays one version of an entry over another.
func update(entry, version *jsonedit.Value) *jsonedit.Value {
	updated, _ := place{}.overlay(entry, version) // only an insertion can fail
	return cmp.Or(updated, entry)
}

func (p place) overlayObject(have, want *jsonedit.Value) (*jsonedit.Value, error) {
	var members []jsonedit.Member
	var had map[string]*jsonedit.Value
	if have.Is(jsonedit.Object) && p.sameVariant(have, want) {
		members = slices.Clone(have.Members)
		had = have.Index()
	}
	changed := make(map[*jsonedit.Value]*jsonedit.Value)
	unset := make(map[string]bool)
	for _, m := range want.Fields() {
		value, err := p.child(m.Name).overlay(had[m.Name], m.Value)
		switch {
		case err != nil:
			return nil, err
		case value == nil:
			unset[m.Name] = true
		case had[m.Name] == nil:
			members = append(members, jsonedit.Member{Name: m.Name, Value: value})
		default:
			changed[had[m.Name]] = value
		}
	}
	for i, m := range members {
		if value, ok := changed[m.Value]; ok {
			members[i].Value = value
		}
	}
	members = slices.DeleteFunc(members, func(m jsonedit.Member) bool { return unset[m.Name] })
	switch {
	case len(members) > 0 || len(unset) == 0:
		return jsonedit.NewObject(members...), nil
	case len(had) == 0:
		return have, nil // there was nothing to unset
	}
	return nil, nil
}

// sameVariant is false where the tag changes, as the fields of one variant mean nothing in another.
func (p place) sameVariant(have, want *jsonedit.Value) bool {
	if p.field == nil || p.field.Tag == "" {
		return true
	}
	return jsonedit.Equal(have.Get(p.field.Tag), want.Get(p.field.Tag))
}

// join returns the list with the items that it lacks, and with those that it has brought up to date.
func (p place) join(list, items []*jsonedit.Value) (*jsonedit.Value, error) {
	list = slices.Clone(list)
	if schema.IsHookList(p.path) {
		isGuard := schema.Newest().Event(p.path[len(p.path)-1]).Guard
		return jsonedit.NewArray(joinHooks(list, items, isGuard)...), nil
	}
	items = updateEntries(list, items, schema.IdentityAt(p.path))
	present := newSet(list)
	insertion := p.insertion()
	for _, item := range items {
		if present.has(item) {
			continue
		}
		present.add(item)
		if insertion == nil {
			list = append(list, item)
			continue
		}
		var err error
		list, err = insertion.Insert(list, item)
		if err != nil {
			return nil, &ValueError{Path: p.path, Value: item, Err: err}
		}
	}
	return jsonedit.NewArray(list...), nil
}

func (p place) insertion() *Insertion {
	for i := range p.insertions {
		if slices.Equal(p.insertions[i].Path, p.path) {
			return &p.insertions[i]
		}
	}
	return nil
}

// updateEntries lays each item over the list's version of it, in place, and returns the items
// of which there is none.
func updateEntries(list, items []*jsonedit.Value, identity []string) (unmatched []*jsonedit.Value) {
	if identity == nil {
		return items
	}
	positions := make(map[string]int)
	for i, entry := range slices.Backward(list) {
		positions[schema.Identify(entry, identity)] = i
	}
	delete(positions, "")
	for _, item := range items {
		if i, found := positions[schema.Identify(item, identity)]; found {
			list[i] = update(list[i], item)
		} else {
			unmatched = append(unmatched, item)
		}
	}
	return unmatched
}

// inForeground returns a hook without the fields by which it stops nothing, or only once. A source
// that wants them says so itself.
func inForeground(hook, wanted *jsonedit.Value) *jsonedit.Value {
	for _, name := range schema.DefusingFields {
		if hook.Get(name).True() && wanted.Get(name) == nil {
			hook = hook.Without(name)
		}
	}
	return hook
}

func hookKey(group, hook *jsonedit.Value) string {
	return jsonedit.Quote(group.Get("matcher").Str()) + schema.Identify(hook, schema.HookIdentity)
}

// joinHooks updates each hook that some group with the same matcher has already. The others come
// in a group of their own.
func joinHooks(groups, wanted []*jsonedit.Value, canStop bool) []*jsonedit.Value {
	type position struct{ group, hook int }
	positions := make(map[string][]position)
	for g, group := range groups {
		for h, hook := range group.Get("hooks").List() {
			key := hookKey(group, hook)
			positions[key] = append(positions[key], position{g, h})
		}
	}
	present := newSet(groups)
	for _, group := range wanted {
		hooks := group.Get("hooks").List()
		var fresh []*jsonedit.Value
		for _, hook := range hooks {
			versions := positions[hookKey(group, hook)]
			if versions == nil {
				fresh = append(fresh, hook)
			}
			for _, at := range versions {
				path := []string{"hooks", strconv.Itoa(at.hook)}
				old := groups[at.group].Get(path...)
				updated := update(old, hook)
				if canStop {
					updated = inForeground(updated, hook)
				}
				if !jsonedit.Equal(old, updated) {
					groups[at.group] = groups[at.group].With(updated, path...)
				}
			}
		}
		if len(fresh) < len(hooks) {
			group = group.With(jsonedit.NewArray(fresh...), "hooks")
		}
		if (len(fresh) > 0 || len(hooks) == 0) && !present.has(group) {
			present.add(group)
			groups = append(groups, group)
		}
	}
	return groups
}

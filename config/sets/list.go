package sets

import (
	"maps"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// An Applied is a set that holds something in a scope. The profile in use is not among them.
type Applied struct {
	Name     string // a preset's starts with "preset."
	Holdings map[Area][]Holding
}

// List returns the sets of a scope, by name.
func List(places config.Places, target config.Target) ([]Applied, error) {
	records, err := readRecords(RecordDir(places, target), ProfileSet)
	var all []Applied
	for _, name := range slices.Sorted(maps.Keys(records)) {
		if holdings := records[name].Holdings; len(holdings) > 0 {
			all = append(all, Applied{name, holdings})
		}
	}
	return all, err
}

// Names says what the set holds, without any secret; see [Name].
func (s Applied) Names() []string {
	names := []string{}
	for _, area := range areas {
		for _, h := range s.Holdings[area] {
			names = append(names, Name(area, h.Leaf))
		}
	}
	return names
}

// Within returns those of the settings at or below a path that are still as the set put them.
func (s Applied) Within(field *schema.Field, root *jsonedit.Value, path []string) (leaves []store.Leaf) {
	for _, h := range s.Holdings[Settings] {
		if schema.Within(h.Path, path) || schema.Within(path, h.Path) {
			leaves = append(leaves, h.Leaf)
		}
	}
	if leaves == nil {
		return nil // without going through every rule of the file
	}
	present := layout{field: field}.values(root)
	return slices.DeleteFunc(leaves, func(l store.Leaf) bool { return !jsonedit.Equal(present[l.Key()], l.Value) })
}

// Without returns a captured source less what a set holds, unless that has been edited since or
// is a provider value.
func (s Source) Without(field *schema.Field, set Applied) Source {
	held := make(map[string]*jsonedit.Value)
	for _, h := range set.Holdings[Settings] {
		held[h.Key()] = h.Value
	}
	s.Settings = store.MapLeaves(field, s.Settings, func(leaf store.Leaf) *jsonedit.Value {
		if jsonedit.Equal(held[leaf.Key()], leaf.Value) && !schema.IsProviderValue(leaf.Path) {
			return nil
		}
		return leaf.Value
	})
	files := make(map[string]*jsonedit.Value)
	for _, h := range set.Holdings[Files] {
		files[h.Path[0]] = h.Value
	}
	s.Files = slices.DeleteFunc(slices.Clone(s.Files), func(f File) bool {
		return files[f.Path] != nil && jsonedit.Equal(files[f.Path], f.describe())
	})
	for _, h := range set.Holdings[Servers] {
		if store.SameServer(s.Servers.Get(h.Path[0]), h.Value) {
			s.Servers = s.Servers.Without(h.Path[0])
		}
	}
	return s
}

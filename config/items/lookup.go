package items

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/shell"
)

// Lookup returns the item that a person means by a name or a path. "skill:NAME" picks one kind.
// Of items with one name and kind, it returns the one that counts.
func (inventory *Inventory) Lookup(places config.Places, typed string) (*Item, error) {
	found := inventory.named(places, typed)
	if kind, name, _ := strings.Cut(typed, ":"); len(found) == 0 {
		found = slices.DeleteFunc(inventory.named(places, name), func(item *Item) bool {
			return item.Kind.Group() != Kind(kind).Group()
		})
	}
	if len(found) == 0 {
		var names []string
		for _, item := range inventory.Items {
			names = append(names, item.ShortName(places))
		}
		hint := schema.DidYouMean(schema.Nearest(typed, names))
		hint = cmp.Or(hint, "; ccdial context --all lists the names")
		return nil, fmt.Errorf("nothing here is called %s%s", typed, hint)
	}

	var choices []string
	for _, item := range found {
		choice := shell.Quote(string(item.Kind.Group()) + ":" + item.ShortName(places))
		if !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	if len(choices) > 1 {
		return nil, fmt.Errorf("%s could be %s", typed, strings.Join(choices, " or "))
	}
	counts := func(item *Item) bool { return item.State != NotLoaded && item.State != Shadowed }
	return found[max(slices.IndexFunc(found, counts), 0)], nil
}

// TurnedDown returns the project's server for which a running one of its name stands in, since the
// user has turned it down. Without one it returns the item.
func (inventory *Inventory) TurnedDown(item *Item) *Item {
	for _, other := range inventory.Of(item.Kind.Group()) {
		if item.Loads() && other.Name == item.Name && other.Cause.Reason == Rejected {
			return other
		}
	}
	return item
}

// named returns the items of a name, or else those of a path, or else the instruction files whose
// paths end in it.
func (inventory *Inventory) named(places config.Places, typed string) []*Item {
	if typed == "" {
		return nil
	}
	path := places.Abs(typed)
	ending := string(filepath.Separator) + filepath.FromSlash(typed)
	tests := []func(*Item) bool{
		func(item *Item) bool { return item.Name == typed },
		func(item *Item) bool { return item.Path == path },
		func(item *Item) bool { return item.Kind.IsInstruction() && strings.HasSuffix(item.Path, ending) },
	}
	for _, test := range tests {
		var found []*Item
		for _, item := range inventory.Items {
			if test(item) {
				found = append(found, item)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// ShortName returns the name for people. Where that is a path, it is as short as it can be.
func (item *Item) ShortName(places config.Places) string {
	if item.Name == item.Path {
		return places.Short(item.Path)
	}
	return item.Name
}

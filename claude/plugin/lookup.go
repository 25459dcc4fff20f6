package plugin

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
)

// Complete fills in a change to a plugin as a user types it: the marketplace
// may be missing from its name, and its scope may be 0 for the obvious one.
func Complete(c *config.Config, change Change) (_ Change, err error) {
	if id, scope := inSettings(c, change.Name); change.Toggles() && scope != 0 {
		change.Name = id
		return change.orIn(change.DecidingScope(c, scope)), nil
	}
	// Claude Code may yet find it, in a marketplace that it has to fetch first.
	if change.Verb == Install && strings.Contains(change.Name, "@") {
		return change.orIn(schema.User), nil
	}
	inventory := List(c)
	if change.Verb == Install {
		change.Name, err = pick(change.Name, inventory.IDs(), "on offer")
		return change.orIn(schema.User), err
	}
	change.Name, err = pick(change.Name, inventory.InstalledIDs(), "installed")
	if err != nil || change.Scope != 0 {
		return change, err
	}
	for _, p := range inventory.Installed {
		if p.ID == change.Name {
			change.Scope |= p.Layer()
		}
	}
	if len(change.Scope.Each()) > 1 {
		return change, fmt.Errorf(
			"%s is installed in several scopes; choose %s with --scope", change.Name, change.Scope,
		)
	}
	if change.Scope == schema.Managed && change.Verb != Update {
		return change, fmt.Errorf("%s is installed by managed policy", change.Name)
	}
	return change, nil
}

// InstalledIDs names each installed plugin once.
func (inventory Inventory) InstalledIDs() (ids []string) {
	for _, p := range inventory.Installed {
		ids = append(ids, p.ID)
	}
	return slices.Compact(ids)
}

// IDs names the installed plugins, and then those on offer.
func (inventory Inventory) IDs() []string {
	ids := inventory.InstalledIDs()
	for _, p := range inventory.Available {
		ids = append(ids, p.ID)
	}
	return ids
}

// Find returns the plugin that a name stands for: as it is installed, or else as it is on offer.
// A name with a slash is a folder.
func Find(c *config.Config, name string) (*items.PluginInfo, error) {
	found := items.ReadPlugins(c)
	if name == "." || strings.ContainsAny(name, `/\`) {
		dir, err := folderAt(c.Places, name)
		if err != nil {
			return nil, err
		}
		return found.Folder(dir), nil
	}
	id, err := pick(name, List(c).IDs(), "installed or on offer")
	if err != nil {
		return nil, err
	}
	for _, p := range found.All {
		if p.ID == id && (p.Dir != "" || p.Installations != nil) {
			return p, nil
		}
	}
	if offered := found.Offered(id); offered != nil {
		return offered, nil
	}
	return nil, fmt.Errorf("%s is part of Claude Code, and has no files to show", id)
}

// Layer returns the scope of the installation. One that the user cannot write counts as managed.
func (p Installed) Layer() schema.Scope {
	scope, err := schema.ParseScope(p.Scope)
	if err != nil {
		return schema.Managed
	}
	return scope
}

// DecidingScope returns where a plugin has to be turned on or off for that to count here: in its
// own scope, unless a higher one of the user's files has the last word, and says the opposite.
func (c Change) DecidingScope(settings *config.Config, own schema.Scope) schema.Scope {
	for _, file := range slices.Backward(settings.Distinct()) {
		choice := file.Value.Get(enabledKey, c.Name)
		if choice == nil || file.Scope&schema.Writable == 0 {
			continue
		}
		if choice.True() == (c.Verb == Enable) {
			return own
		}
		return max(own, file.Scope)
	}
	return own
}

func (c Change) orIn(scope schema.Scope) Change {
	if c.Scope == 0 {
		c.Scope = scope
	}
	return c
}

// inSettings finds a plugin by name, and the first writable scope that mentions it, or else 0.
func inSettings(c *config.Config, name string) (id string, scope schema.Scope) {
	var ids []string
	for _, entry := range c.Merged().Get(enabledKey).Fields() {
		ids = append(ids, entry.Name)
	}
	id, err := pick(name, ids, "")
	if err != nil {
		id = name
	}
	for _, file := range c.Files {
		if file.Scope&schema.Writable != 0 && file.Saved(enabledKey, id) != nil {
			return id, file.Scope
		}
	}
	return id, 0
}

// pick returns the one id that a name stands for.
func pick(name string, ids []string, state string) (string, error) {
	var matches, known []string
	for _, id := range ids {
		bare := strings.TrimSuffix(id, "@"+items.MarketplaceOf(id))
		known = append(known, id, bare)
		if (name == id || name == bare) && !slices.Contains(matches, id) {
			matches = append(matches, id)
		}
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf(
			"no plugin %q is %s%s", name, state, schema.DidYouMean(schema.Nearest(name, known)),
		)
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("%s could be any of %s", name, strings.Join(matches, ", "))
}

package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
)

// Complete fills in a change to a plugin as a user types it: the marketplace
// may be missing from its name, and its scope may be 0 for the obvious one.
func (m *Manager) Complete(ctx context.Context, change Change) (Change, error) {
	if id, scope := inSettings(config.Load(m.Places), change.Name); change.Toggles() && scope != 0 {
		change.Name = id
		return change.orIn(scope), nil // the settings know it, so claude is not needed
	}
	if change.Verb == Install && strings.Contains(change.Name, "@") {
		return change.orIn(schema.User), nil
	}
	inventory, err := m.List(ctx)
	if err != nil {
		return change, err
	}

	var ids []string
	for _, p := range inventory.Installed {
		ids = append(ids, p.ID)
	}
	if change.Verb == Install {
		for _, p := range inventory.Available {
			ids = append(ids, p.ID)
		}
		change.Name, err = pick(change.Name, ids, "on offer")
		return change.orIn(schema.User), err
	}
	change.Name, err = pick(change.Name, ids, "installed")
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

// Layer returns the scope of the installation. One that the user cannot write counts as managed.
func (p Installed) Layer() schema.Scope {
	scope, err := schema.ParseScope(p.Scope)
	if err != nil {
		return schema.Managed
	}
	return scope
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
		bare := strings.TrimSuffix(id, "@"+marketplaceOf(id))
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

package store

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Part returns the entry with only its changes at or below some keys, for [Store.Undo].
// A server's key is mcpServers.NAME, wherever it is declared.
func (e Entry) Part(keys []string) (Entry, error) {
	part := e
	part.Changes = nil
	part.Records = nil
	part.part = keys
	var changed []string
	for _, c := range e.Changes {
		if c.Plain != nil && !c.isAboutServers() {
			continue
		}
		keysOfChange := c.keys()
		changed = append(changed, keysOfChange...)
		if slices.ContainsFunc(keysOfChange, func(key string) bool { return isAtOrBelow(key, keys...) }) {
			part.Changes = append(part.Changes, c)
		}
	}
	for _, wanted := range keys {
		if !slices.ContainsFunc(changed, func(key string) bool { return isAtOrBelow(key, wanted) }) {
			return e, errNotChanged(e.ID, wanted, changed)
		}
	}
	return part, nil
}

func errNotChanged(id int, key string, changed []string) error {
	const maxNamed = 8
	if changed == nil {
		return fmt.Errorf("change %d has no keys, and can only be undone whole", id)
	}
	return fmt.Errorf("change %d did not change %s; it changed %s", id, key, firstFew(changed, maxNamed, ", "))
}

// keys lists what the change alters.
func (c Change) keys() (keys []string) {
	if c.Server != nil {
		return []string{"mcpServers." + c.Server.Name}
	}
	for _, d := range appendDifferences(nil, nil, objectOf(c.Before), objectOf(c.After)) {
		keys = append(keys, strings.Join(d.Path, "."))
	}
	return keys
}

func isAtOrBelow(key string, outer ...string) bool {
	return slices.ContainsFunc(outer, func(o string) bool { return strings.HasPrefix(key+".", o+".") })
}

// objectOf returns an empty object for a file that is missing, or is not a JSON object.
func objectOf(contents []byte) *jsonedit.Value {
	if root := rootOf(contents); root.Is(jsonedit.Object) {
		return root
	}
	return jsonedit.NewObject()
}

// revertKeys is [Store.revert] for a change by others, and for a part of any change. A file that is
// missing or is not JSON counts as empty. The undo's own entry keeps what it held.
func (s Store) revertKeys(c Change, keys []string, current []byte) ([]byte, error) {
	isWhole := keys == nil
	isLost := !rootOf(current).Is(jsonedit.Object)
	wasJSON := c.Before == nil || isJSON(c.Before)
	switch {
	case sameContents(current, c.Before):
		return current, nil
	case isWhole && (sameContents(current, c.After) || (isLost && c.Before != nil)):
		return c.Before, nil
	case !wasJSON:
		return nil, fmt.Errorf("%s was not JSON before, so it has no values to put back", c.Path)
	}

	before := objectOf(c.Before)
	after := objectOf(c.After)
	now := objectOf(current)
	if isLost {
		after = now
	}
	wanted := before
	if !isWhole {
		wanted = withOldValues(after, before, keys)
	}
	root, conflict := takeBack(wanted, after, now)
	switch {
	case conflict != nil:
		return nil, fmt.Errorf("%s has changed since, in %s", schema.PathKey(conflict), c.Path)
	case jsonedit.Equal(root, now):
		return current, nil
	case c.Before != nil && jsonedit.Equal(root, before):
		return c.Before, nil
	case isLost:
		current = c.Before // for its layout
	}
	return s.patchKeepingLoaded(c, current, root)
}

// withOldValues returns after with the values that before has at or below the keys.
func withOldValues(after, before *jsonedit.Value, keys []string) *jsonedit.Value {
	for _, d := range appendDifferences(nil, nil, before, after) {
		switch {
		case !isAtOrBelow(strings.Join(d.Path, "."), keys...):
		case d.Old == nil:
			after = after.Prune(d.Path...)
		default:
			after = after.With(d.Old, d.Path...)
		}
	}
	return after
}

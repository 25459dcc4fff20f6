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

// Since returns ccdial's own changes from one entry on as a single one, for [Store.Undo]. Changes
// that cancel out, as an undo and its entry do, then write nothing. So a change by others that one of
// them takes back counts too.
func (s Store) Since(id int) (Entry, error) {
	all := Entry{ID: id, withLater: true}
	takenBack := make(map[int]bool)
	for heading := range s.Headings() {
		if heading.ID < id {
			break
		}
		if heading.Only == nil && !heading.AndLater {
			takenBack[heading.Undoes] = true
		}
		if !heading.Outside || takenBack[heading.ID] {
			e := s.read(heading.ID)
			if e.Err != nil {
				return all, fmt.Errorf("change %d cannot be undone: %w", e.ID, e.Err)
			}
			all.Title = e.Title
			all.Changes = joinChanges(e.Result().steps(), all.Changes)
			all.Excluded = append(all.Excluded, e.Excluded...)
		}
		if heading.ID == id {
			return all, nil
		}
	}
	return all, fmt.Errorf("the history has no change %d", id)
}

// joinChanges makes one change of two where the later starts from what the earlier left.
func joinChanges(earlier, later []Change) []Change {
	earlier = slices.Clone(earlier)
	for i, first := range earlier {
		next := slices.IndexFunc(later, func(c Change) bool {
			isSameServer := c.Server != nil && first.Server != nil && *c.Server == *first.Server
			return c.Path == first.Path && (c.Server == nil || isSameServer)
		})
		if next < 0 || !sameContents(first.After, later[next].Before) {
			continue
		}
		earlier[i].After = later[next].After
		// The mode to go back to is the first that a change has noted.
		if first.Before != nil && !first.changesMode() && first.After != nil && later[next].Plain != nil {
			earlier[i].Plain = later[next].Plain
		}
		later = slices.Delete(later, next, next+1)
	}
	return append(earlier, later...)
}

package setup

import (
	"fmt"
	"slices"
	"strconv"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// ownHandlers returns the paths of ccdial's handlers for an event: hooks, event, group, hooks, index.
func (s Setup) ownHandlers(root *jsonedit.Value, event string) (paths [][]string) {
	for g, group := range root.Get("hooks", event).List() {
		for h, handler := range group.Get("hooks").List() {
			if s.programOf(handler, "hook") != "" {
				paths = append(paths, []string{"hooks", event, strconv.Itoa(g), "hooks", strconv.Itoa(h)})
			}
		}
	}
	return paths
}

// handler returns the entry that runs this binary. It has args, so no shell reads the path.
func (s Setup) handler(old *jsonedit.Value) *jsonedit.Value {
	return old.
		With(jsonedit.NewString("command"), "type").
		With(jsonedit.NewString(s.Program), "command").
		With(jsonedit.NewStrings(s.hookArguments()...), "args")
}

// addHook leaves exactly one handler of ccdial's for the event. One that is there already is
// brought up to date where it stands; a new one gets a group of its own, after the user's.
func (s Setup) addHook(root *jsonedit.Value, h hook) (*jsonedit.Value, error) {
	if own := s.ownHandlers(root, h.event); len(own) > 0 {
		root = root.With(s.handler(root.Get(own[0]...)), own[0]...)
		return dropHandlers(root, own[1:]), nil
	}
	if err := expect(root, jsonedit.Object, "hooks"); err != nil {
		return nil, err
	}
	if err := expect(root, jsonedit.Array, "hooks", h.event); err != nil {
		return nil, err
	}
	group := jsonedit.NewObject()
	if h.matcher != "" {
		group = group.With(jsonedit.NewString(h.matcher), "matcher")
	}
	group = group.With(jsonedit.NewArray(s.handler(nil)), "hooks")
	groups := append(slices.Clip(root.Get("hooks", h.event).List()), group)
	return root.With(jsonedit.NewArray(groups...), "hooks", h.event), nil
}

// expect keeps a new entry from overwriting a value of the wrong type.
func expect(root *jsonedit.Value, kind jsonedit.Kind, path ...string) error {
	if v := root.Get(path...); v != nil && v.Kind != kind && v.Kind != jsonedit.Null {
		return fmt.Errorf("%s: %s is %s, not %s; repair it first", v.Position(), schema.PathKey(path), v.Kind, kind)
	}
	return nil
}

// removeHook takes out ccdial's handlers for an event, and what they leave empty unless the
// original settings had it empty too.
func (s Setup) removeHook(root, original *jsonedit.Value, event string) *jsonedit.Value {
	own := s.ownHandlers(root, event)
	if len(own) == 0 {
		return root
	}
	root = dropHandlers(root, own)
	for _, path := range [][]string{{"hooks", event}, {"hooks"}} {
		was := original.Get(path...)
		wasEmpty := was != nil && was.Len() == 0
		if root.Get(path...).Len() == 0 && !wasEmpty {
			root = root.Without(path...)
		}
	}
	return root
}

func dropHandlers(root *jsonedit.Value, paths [][]string) *jsonedit.Value {
	for _, path := range slices.Backward(paths) {
		group := path[:3]
		handlers := path[:4]
		if root.Get(handlers...).Len() == 1 {
			path = group
		}
		root = root.Without(path...)
	}
	return root
}

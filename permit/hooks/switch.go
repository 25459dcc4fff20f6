package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
	"ccdial/internal/text"
)

// Claude Code has no switch for one hook. So ccdial takes the hook out of its file, and keeps it
// in a ledger of its own until it is put back.

const ledgerVersion = 1

// A record is one line of the ledger of a settings file. The last one for a hook counts.
type record struct {
	Version int    `json:"version"`
	Off     bool   `json:"off"`
	Change  int    `json:"change,omitempty"` // in the history; undoing it reverses the record
	Title   string `json:"title,omitempty"`

	Event      string          `json:"event"`
	Group      *jsonedit.Value `json:"group"` // with this hook alone
	GroupIndex int             `json:"groupIndex"`
	Index      int             `json:"index"`
	Shared     bool            `json:"shared"` // the group had other hooks
}

func ledgerOf(places config.Places, file string) jsonl.Store[record] {
	return jsonl.Store[record]{Path: filepath.Join(places.StateDir, "hooks", safefile.Key(file)+".jsonl")}
}

// WithSwitchedOff returns [List], and then the hooks that ccdial keeps for the same files.
func WithSwitchedOff(c *config.Config) ([]*Hook, error) {
	all := List(c)
	listed := map[string]bool{}
	for _, h := range all {
		listed[h.File+h.ID()] = true
	}
	for _, file := range c.Distinct() {
		records, err := stillOff(c, ledgerOf(c.Places, file.Path))
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if h := r.hook(c.Catalogue, file.Target); !listed[h.File+h.ID()] {
				all = append(all, h)
			}
		}
	}
	return all, nil
}

// stillOff returns the last record of each hook in a ledger, if that leaves the hook off.
func stillOff(c *config.Config, ledger jsonl.Store[record]) (off []record, err error) {
	records, err := ledger.All()
	if err != nil {
		return nil, fmt.Errorf("the hooks that are switched off cannot be read: %w", err)
	}
	seen := map[string]bool{}
	for _, r := range slices.Backward(records) {
		if r.Version > ledgerVersion {
			return nil, errors.New(ledger.Path + " was written by a newer ccdial; update this one")
		}
		if r.Group.Get("hooks", "0") == nil {
			continue
		}
		id := r.hook(c.Catalogue, c.UserFile()).ID()
		if !seen[id] && r.Off != r.entry(c).Undone {
			off = append(off, r)
		}
		seen[id] = true
	}
	return off, nil
}

func (r record) hook(catalogue *schema.Catalogue, file config.Target) *Hook {
	from := Hook{File: file.Path, Scope: file.Scope, Idle: Reason{Kind: SwitchedOff}, kept: &r}
	return flatten(catalogue, from, jsonedit.NewObject().With(jsonedit.NewArray(r.Group), r.Event))[0]
}

// entry returns the heading of the record's change in the history, or the zero Entry.
func (r record) entry(c *config.Config) store.Entry {
	for entry := range (store.Store{Config: c}).Headings() {
		if entry.ID == r.Change && entry.Title == r.Title {
			return entry
		}
		if entry.ID <= r.Change {
			break
		}
	}
	return store.Entry{}
}

// restore puts the hook back. A file that is as switching off left it gets its very bytes again.
func (r record) restore(c *config.Config, target config.Target) store.Edit {
	changes := store.Store{Config: c}.WithChanges(r.entry(c)).Changes
	file := c.ReadFile(target)
	if r.Off && len(changes) == 1 && file.Doc != nil && bytes.Equal(file.Doc.Bytes(), changes[0].After) {
		return store.Rewrite(target, changes[0].After, changes[0].Before)
	}
	return store.Transform(target, r.putBack)
}

// Find returns the one hook that has this ID, or this text in its command.
func Find(all []*Hook, name string) (*Hook, error) {
	var found []*Hook
	var ids []string
	for _, h := range all {
		if h.ID() == name {
			return h, nil
		}
		if name != "" && strings.Contains(h.What(), name) && !slices.Contains(ids, h.ID()) {
			found = append(found, h)
			ids = append(ids, h.ID())
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no hook has the ID or the text %q; ccdial hooks lists them", name)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q is in %d hooks; name one by its ID: %s", name, len(ids), strings.Join(ids, ", "))
}

// IsOff reports whether ccdial has switched the hook off.
func (h *Hook) IsOff() bool { return h.Idle.Kind == SwitchedOff }

// A Switch takes one hook out of its file, or puts it back.
type Switch struct {
	Title string // for the history
	Edit  store.Edit

	ledger jsonl.Store[record]
	record record
}

// NewSwitch returns the change that switches a hook off if it is on, and on if it is off.
func NewSwitch(c *config.Config, h *Hook) (Switch, error) {
	switch {
	case h.Plugin != nil:
		return Switch{}, errors.New("a plugin's hooks go with the plugin: ccdial plugins disable " + h.Plugin.ID)
	case h.Agent != "":
		return Switch{}, fmt.Errorf("this hook is in the header of the agent %s, in %s", h.Agent, c.Short(h.File))
	case h.Scope&schema.Writable == 0:
		return Switch{}, errors.New("this is a managed hook, which only an administrator can change")
	}
	target := config.Target{Scope: h.Scope, Path: h.File}
	s := Switch{ledger: ledgerOf(c.Places, h.File)}
	if h.IsOff() {
		s.Title = "hooks on " + h.Label()
		s.record = *h.kept
		s.Edit = s.record.restore(c, target)
	} else {
		s.Title = "hooks off " + h.Label()
		s.record = recordOf(h)
		s.Edit = store.Transform(target, s.record.takeOut)
	}
	s.record.Off = !h.IsOff()
	s.record.Title = s.Title
	return s, nil
}

// Label names the hook in a few words, none of them from its command, which may hold a secret.
func (h *Hook) Label() string {
	const maxMatcher = 30
	return strings.TrimSpace(h.ID() + " " + h.Event.Name + " " + text.Clip(h.Matcher, maxMatcher))
}

// Commit saves the change. A hook is in the ledger before it leaves its file.
func (s Switch) Commit(writer store.Store) (store.Result, error) {
	if s.record.Off {
		if _, _, err := s.ledger.Append(s.record); err != nil {
			return store.Result{}, fmt.Errorf("the hook stays on, as there is nowhere to keep it: %w", err)
		}
	}
	result, err := writer.Commit(s.Title, s.Edit)
	if err != nil && s.record.Off && result.ID == 0 {
		s.record.Off = false // it has stayed in its file
		s.ledger.Append(s.record)
	}
	if err != nil {
		return result, err
	}
	s.record.Change = result.ID
	_, _, err = s.ledger.Append(s.record)
	return result, err
}

func recordOf(h *Hook) record {
	r := record{Version: ledgerVersion, Event: h.Event.Name}
	for i, group := range h.Handler.Doc.Root.Get("hooks", r.Event).List() {
		if at := slices.Index(group.Get("hooks").List(), h.Handler); at >= 0 {
			r.Group = group.With(jsonedit.NewArray(h.Handler), "hooks")
			r.GroupIndex = i
			r.Index = at
			r.Shared = group.Get("hooks").Len() > 1
		}
	}
	return r
}

func (r record) fits(group *jsonedit.Value) bool {
	return group.Get("matcher").Str() == r.Group.Get("matcher").Str()
}

func (r record) isHandler(handler *jsonedit.Value) bool {
	return jsonedit.Equal(handler, r.Group.Get("hooks", "0"))
}

// isIn reports whether the hook is back in its file, as after a git checkout.
func (r record) isIn(file *config.File) bool {
	return slices.ContainsFunc(file.Saved("hooks", r.Event).List(), func(group *jsonedit.Value) bool {
		return r.fits(group) && slices.ContainsFunc(group.Get("hooks").List(), r.isHandler)
	})
}

// takeOut removes every copy under the same matcher, and the groups that this empties.
func (r record) takeOut(root *jsonedit.Value) (*jsonedit.Value, error) {
	var groups []*jsonedit.Value
	found := false
	for _, group := range root.Get("hooks", r.Event).List() {
		handlers := group.Get("hooks").List()
		if !r.fits(group) || !slices.ContainsFunc(handlers, r.isHandler) {
			groups = append(groups, group)
			continue
		}
		found = true
		if others := slices.DeleteFunc(slices.Clone(handlers), r.isHandler); len(others) > 0 {
			groups = append(groups, group.With(jsonedit.NewArray(others...), "hooks"))
		}
	}
	if !found {
		return nil, errors.New("the hook has been changed or removed by another program")
	}
	return root.With(jsonedit.NewArray(groups...), "hooks", r.Event), nil
}

// putBack returns the hook to its old place, as far as that is still there.
func (r record) putBack(root *jsonedit.Value) (*jsonedit.Value, error) {
	events := root.Get("hooks")
	list := events.Get(r.Event)
	if (events != nil && !events.Is(jsonedit.Object)) || (list != nil && !list.Is(jsonedit.Array)) {
		return nil, fmt.Errorf("hooks.%s is no list any more; ccdial doctor shows how to repair it", r.Event)
	}
	insert := func(values []*jsonedit.Value, at int, value *jsonedit.Value) *jsonedit.Value {
		return jsonedit.NewArray(slices.Insert(slices.Clone(values), min(max(at, 0), len(values)), value)...)
	}
	at := fmt.Sprint(r.GroupIndex)
	if handlers := list.Get(at, "hooks"); r.Shared && handlers.Is(jsonedit.Array) && r.fits(list.Get(at)) {
		joined := insert(handlers.List(), r.Index, r.Group.Get("hooks", "0"))
		return root.With(joined, "hooks", r.Event, at, "hooks"), nil
	}
	return root.With(insert(list.List(), r.GroupIndex, r.Group), "hooks", r.Event), nil
}

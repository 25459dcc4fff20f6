package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A ServerKey names one fact about an MCP server in .claude.json.
type ServerKey struct {
	Name    string `json:"name"`
	Project string `json:"project,omitempty"` // its key under "projects"; "" for the user's scope

	// Switch makes the fact whether the server is off in the project: true, or else absent.
	// Without it, the fact is the server's declaration.
	Switch bool `json:"switch,omitempty"`
}

// A ServerChange takes such a fact from one value to another. A nil value is absent.
type ServerChange struct {
	ServerKey
	Old, New *jsonedit.Value
}

// path leads to the object or the list that holds the fact.
func (k ServerKey) path() []string {
	switch {
	case k.Switch:
		return []string{"projects", k.Project, "disabledMcpServers"}
	case k.Project != "":
		return []string{"projects", k.Project, "mcpServers"}
	}
	return []string{"mcpServers"}
}

// In returns the fact as the contents of .claude.json have it.
func (k ServerKey) In(global *jsonedit.Value) *jsonedit.Value {
	holder := global.Get(k.path()...)
	if !k.Switch {
		return holder.Get(k.Name)
	}
	if slices.Contains(holder.Strings(), k.Name) {
		return jsonedit.NewBool(true)
	}
	return nil
}

// excerpt returns a .claude.json that holds the fact and nothing else. That is all the history
// keeps of a file which also holds the account and the other servers' secrets.
func (k ServerKey) excerpt(value *jsonedit.Value) []byte {
	holder := jsonedit.NewObject()
	switch {
	case k.Switch && value != nil:
		holder = jsonedit.NewStrings(k.Name)
	case k.Switch:
		holder = jsonedit.NewArray()
	case value != nil:
		holder = holder.With(value, k.Name)
	}
	return []byte(jsonedit.NewObject().With(holder, k.path()...).Indent() + "\n")
}

// Record returns the change as the history keeps it.
func (c ServerChange) Record(places config.Places) Change {
	scope := schema.User
	if c.Project != "" {
		scope = schema.Local
	}
	return Change{
		Scope:  scope,
		Path:   places.GlobalFile,
		Before: c.excerpt(c.Old),
		After:  c.excerpt(c.New),
		Server: &c.ServerKey,
	}
}

// serverChange is the opposite of [ServerChange.Record].
func (c Change) serverChange() ServerChange {
	return ServerChange{
		ServerKey: *c.Server,
		Old:       c.Server.In(rootOf(c.Before)),
		New:       c.Server.In(rootOf(c.After)),
	}
}

// rootOf returns nil for contents that are not JSON.
func rootOf(contents []byte) *jsonedit.Value {
	doc, err := jsonedit.Parse("", contents)
	if err != nil {
		return nil
	}
	return doc.Root
}

// readServer returns the fact as .claude.json has it now.
func (s Store) readServer(key ServerKey) (*jsonedit.Value, error) {
	places := s.Config.Places
	if key.Project != "" {
		places.Dir = filepath.FromSlash(key.Project)
		places.Git = config.Repository{}
	}
	global, err := places.ReadGlobal()
	return key.In(global), err
}

// SetServer has [Store.Delegate] make a change to .claude.json as part of a save.
func SetServer(change ServerChange) Edit { return Edit{server: &change} }

// planServers returns the changes of those edits that are for .claude.json.
func (s Store) planServers(edits []Edit) (changes []Change, err error) {
	for _, edit := range edits {
		change := edit.server
		if change == nil {
			continue
		}
		current, err := s.readServer(change.ServerKey)
		switch {
		case err != nil:
			return nil, err
		case jsonedit.Equal(current, change.New):
			continue
		case !jsonedit.Equal(current, change.Old):
			file := s.Config.GlobalFile
			return nil, fmt.Errorf("the server %s has changed since, in %s", change.Name, file)
		}
		changes = append(changes, change.Record(s.Config.Places))
	}
	return changes, nil
}

// moveServer takes a fact from whatever it is now to a value, and returns what Claude Code saved.
func (s Store) moveServer(key ServerKey, wanted *jsonedit.Value) (saved *jsonedit.Value, err error) {
	old, err := s.readServer(key)
	switch {
	case err != nil || jsonedit.Equal(old, wanted):
		return old, err
	case s.Delegate == nil:
		return nil, errors.New("only Claude Code can change " + s.Config.GlobalFile)
	}
	// The lock keeps another ccdial from taking this for a change by others.
	if unlock, err := s.lock(s.Config.GlobalFile); err == nil {
		defer unlock()
	}
	failure := s.Delegate(ServerChange{ServerKey: key, Old: old, New: wanted})
	saved, err = s.readServer(key)
	if err == nil {
		s.rememberOwnServer(key, saved)
	}
	if failure == nil && err == nil && jsonedit.Equal(old, saved) {
		failure = fmt.Errorf("claude reported success, but %s is as it was", s.Config.GlobalFile)
	}
	return saved, errors.Join(failure, err)
}

// makeServerChange carries out a change, and corrects it to what Claude Code made of it.
func (s Store) makeServerChange(c *Change) (notes []string, err error) {
	change := c.serverChange()
	saved, err := s.moveServer(change.ServerKey, change.New)
	if err != nil {
		return nil, err
	}
	c.After = change.excerpt(saved)
	if lost := missingFields(change.New, saved); lost != nil {
		notes = append(notes, "Claude Code left out what it does not read: "+strings.Join(lost, ", ")+".")
	}
	return notes, nil
}

// SameServer reports whether two declarations mean the same to Claude Code, which fills in
// defaults when it saves one, and leaves out what it does not read.
func SameServer(a, b *jsonedit.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	isDefault := func(name string, v *jsonedit.Value) bool {
		return v == nil || (v.IsContainer() && v.Len() == 0) || (name == "type" && v.Str() == "stdio")
	}
	for _, m := range slices.Concat(a.Fields(), b.Fields()) {
		inA := a.Get(m.Name)
		inB := b.Get(m.Name)
		leftOut := (inA == nil || inB == nil) && !slices.Contains(schema.ServerFields, m.Name)
		bothDefault := isDefault(m.Name, inA) && isDefault(m.Name, inB)
		if !leftOut && !bothDefault && !jsonedit.Equal(inA, inB) {
			return false
		}
	}
	return true
}

func missingFields(wanted, saved *jsonedit.Value) (names []string) {
	for _, field := range wanted.Fields() {
		if saved.Get(field.Name) == nil {
			names = append(names, field.Name)
		}
	}
	return names
}

// serverReversal returns the edit that takes back one of an entry's changes to .claude.json.
func (s Store) serverReversal(e Entry, c Change) (Edit, error) {
	if c.Path != s.Config.GlobalFile {
		const advice = "set CLAUDE_CONFIG_DIR as it was then"
		return Edit{}, fmt.Errorf("change %d was made in %s; %s", e.ID, c.Path, advice)
	}
	made := c.serverChange()
	if e.Unfinished {
		// A server is replaced in two steps, and the entry has yet to learn what was saved.
		current, _ := s.readServer(made.ServerKey)
		if current == nil || SameServer(current, made.New) {
			made.New = current
		}
	}
	return SetServer(ServerChange{ServerKey: made.ServerKey, Old: made.New, New: made.Old}), nil
}

// ServerFile is the name of the file that declares a project's servers.
const ServerFile = ".mcp.json"

// isAboutServers reports whether the change is to servers, and not to settings.
func (c Change) isAboutServers() bool {
	return c.Server != nil || filepath.Base(c.Path) == ServerFile
}

// serverConsequences lists the servers that such a change brings in or turns on.
func (c Change) serverConsequences() (all []schema.Consequence) {
	add := func(name string, value *jsonedit.Value) {
		stake := schema.Runs
		if value.Get("url") != nil {
			stake = schema.Sends
		}
		path := []string{"mcpServers", name}
		all = append(all, schema.Consequence{Stake: stake, Path: path, Value: value})
	}
	if c.Server == nil {
		before := rootOf(c.Before).Get("mcpServers").Index()
		for _, server := range rootOf(c.After).Get("mcpServers").Fields() {
			if !jsonedit.Equal(before[server.Name], server.Value) {
				add(server.Name, server.Value)
			}
		}
		return all
	}
	switch change := c.serverChange(); {
	case change.Switch && change.New == nil:
		add(change.Name, jsonedit.NewString("on in this project"))
	case !change.Switch && change.New != nil:
		add(change.Name, change.New)
	}
	return all
}

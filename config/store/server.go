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

// ReadServer returns the fact as .claude.json has it now.
func (s Store) ReadServer(key ServerKey) (*jsonedit.Value, error) {
	places := s.Config.Places
	if key.Project != "" {
		places.Dir = filepath.FromSlash(key.Project)
		places.Git = config.Repository{}
	}
	global, err := config.Load(places).Global()
	return key.In(global), err
}

// PlanServer works out what [Store.CommitServer] would do, and writes nothing.
func (s Store) PlanServer(change ServerChange) (Result, error) {
	current, err := s.ReadServer(change.ServerKey)
	switch {
	case err != nil:
		return Result{}, err
	case jsonedit.Equal(current, change.New):
		return Result{}, nil
	case !jsonedit.Equal(current, change.Old):
		file := s.Config.GlobalFile
		return Result{}, fmt.Errorf("the server %s has changed since, in %s", change.Name, file)
	}
	return Result{Changes: []Change{change.Record(s.Config.Places)}}, nil
}

// CommitServer has [Store.Delegate] make a change to .claude.json, and records what came of it.
func (s Store) CommitServer(title string, change ServerChange) (Result, error) {
	return s.commitServer(Entry{Title: title}, change)
}

func (s Store) commitServer(entry Entry, change ServerChange) (Result, error) {
	plan, err := s.PlanServer(change)
	if err != nil || len(plan.Changes) == 0 {
		return plan, err
	}
	if s.Delegate == nil {
		return Result{}, errors.New("only Claude Code can change " + s.Config.GlobalFile)
	}
	if err := s.approve(plan); err != nil {
		return Result{}, err
	}

	// The plan is recorded first, so that a kill cannot lose a server that is being removed.
	entry.Time = s.Now()
	entry.Changes = plan.Changes
	entry.Unfinished = true
	planned, _ := s.record(entry) // the second record reports what is in the way
	failure := s.Delegate(change)
	wanted := change.New
	change.New, err = s.ReadServer(change.ServerKey)
	if err != nil {
		return Result{}, errors.Join(failure, err)
	}
	s.forget(planned)
	if jsonedit.Equal(change.Old, change.New) {
		if failure == nil {
			failure = fmt.Errorf("claude reported success, but %s is as it was", s.Config.GlobalFile)
		}
		return Result{}, failure
	}

	result := Result{Changes: []Change{change.Record(s.Config.Places)}}
	if lost := missingFields(wanted, change.New); lost != nil && failure == nil {
		note := "Claude Code left out what it does not read: " + strings.Join(lost, ", ") + "."
		result.Notes = append(result.Notes, note)
	}
	entry.Changes = result.Changes
	entry.Unfinished = false
	if failure != nil {
		entry.Undoes = 0 // it got only part of the way
	}
	result.ID, err = s.record(entry)
	if err != nil {
		result.Notes = append(result.Notes, unrecordedNote(err))
	}
	return result, failure
}

func missingFields(wanted, saved *jsonedit.Value) (names []string) {
	for _, field := range wanted.Fields() {
		if saved.Get(field.Name) == nil {
			names = append(names, field.Name)
		}
	}
	return names
}

// serverReversal returns the change that takes an entry back, if that is about .claude.json.
func (s Store) serverReversal(e Entry) (change ServerChange, isServer bool, err error) {
	if len(e.Changes) != 1 || e.Changes[0].Server == nil {
		return ServerChange{}, false, nil
	}
	if path := e.Changes[0].Path; path != s.Config.GlobalFile {
		err = fmt.Errorf("change %d was made in %s; set CLAUDE_CONFIG_DIR as it was then", e.ID, path)
	}
	made := e.Changes[0].serverChange()
	return ServerChange{ServerKey: made.ServerKey, Old: made.New, New: made.Old}, true, err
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

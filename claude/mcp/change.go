package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// A Change adds a server, removes it, or turns it on or off. Claude Code makes those to
// .claude.json. A project's .mcp.json is written by ccdial, which keeps its layout.
type Change struct {
	Title   string // for the history: "mcp add db"
	Summary string // what it does: "Added db to User: for you, everywhere"
	Warning string // what will not be as the user may expect, if anything

	edits  []store.Edit // of a .mcp.json or of settings, or else nil
	global store.ServerChange
}

// Plan works out what [Change.Commit] would do, and starts nothing.
func (c Change) Plan(s store.Store) (store.Result, error) {
	if c.edits != nil {
		return s.Plan(c.edits...)
	}
	return s.Plan(store.SetServer(c.global))
}

// Commit makes the change, as one entry of the history.
func (c Change) Commit(s store.Store) (store.Result, error) {
	if c.edits != nil {
		return s.Commit(c.Title, c.edits...)
	}
	return s.Commit(c.Title, store.SetServer(c.global))
}

// Reach says who gets what is saved in a scope.
func Reach(scope schema.Scope) string {
	switch scope {
	case schema.Project:
		return "everyone in this project"
	case schema.Local:
		return "you, in this project"
	}
	return "you, everywhere"
}

// Add returns the change that declares a new server in a scope.
func Add(
	c *config.Config, scope schema.Scope, name string, declaration *jsonedit.Value,
) (Change, error) {
	if err := CheckName(name); err != nil {
		return Change{}, err
	}
	if flaw := (&items.Server{Name: name, Declaration: declaration}).Flaw(); flaw != items.NoReason {
		return Change{}, fmt.Errorf("%s would be skipped by Claude Code: %v", name, flaw)
	}
	change := Change{
		Title:   "mcp add " + name,
		Summary: fmt.Sprintf("Added %s to %s: for %s", name, scope.Title(), Reach(scope)),
	}
	file := c.GlobalFile
	if scope == schema.Project {
		file = filepath.Join(c.Dir, store.ServerFile)
	}
	for _, other := range items.ReadServers(c).All {
		if other.Name == name && other.File == file && string(other.Scope) == scope.String() {
			return Change{}, fmt.Errorf("%s already has a server %s; to replace it, first run "+
				"`ccdial mcp remove %s --scope %s`", scope.Title(), name, name, scope)
		}
	}
	return change.setting(c, scope, file, name, nil, declaration)
}

// Remove returns the change that takes a server's declaration out. With a scope of 0, only one
// scope may have it.
func Remove(c *config.Config, scope schema.Scope, name string) (Change, error) {
	server, err := findDeclared(c, scope, name)
	if err != nil {
		return Change{}, err
	}
	scope, _ = schema.ParseScope(string(server.Scope))
	change := Change{
		Title:   "mcp remove " + name,
		Summary: fmt.Sprintf("Removed %s from %s: for %s", name, scope.Title(), Reach(scope)),
	}
	switch {
	case scope == schema.Project:
	case CheckName(name) != nil || server.Flaw() != items.NoReason:
		change.Warning = "undo cannot bring " + name + " back, as Claude Code would not add it " +
			"today; the history keeps its declaration"
	case server.Transport() != "stdio":
		change.Warning = "undo brings " + name + " back, but not a sign-in to it"
	}
	return change.setting(c, scope, server.File, name, server.Declaration, nil)
}

func findDeclared(c *config.Config, scope schema.Scope, name string) (items.Server, error) {
	servers := items.ReadServers(c)
	var found items.Server
	var scopes schema.Scope
	var names []string
	var readOnly error
	for _, server := range slices.Backward(servers.All) { // the nearest .mcp.json wins
		names = append(names, server.Name)
		own, _ := schema.ParseScope(string(server.Scope))
		switch {
		case server.Name != name:
		case own&schema.Writable == 0:
			readOnly = fmt.Errorf("%s comes from %s, which ccdial only reads; `ccdial mcp disable` "+
				"turns it off in this project", name, c.Short(server.File))
		case scope == 0 || scope == own:
			found = server
			scopes |= own
		}
	}
	switch {
	case len(scopes.Each()) > 1:
		return found, fmt.Errorf("%s is in several scopes; choose %s with --scope", name, scopes)
	case scopes != 0:
		return found, nil
	case readOnly == nil && slices.Contains(names, name):
		return found, fmt.Errorf("%s has no server %s", scope.Title(), name)
	}
	return found, cmp.Or(readOnly, servers.GlobalErr, unknownServer(name, names))
}

// Switch returns the change that turns a server on or off in this project, by whichever means
// keeps it off, or can.
func (s *Setup) Switch(c *config.Config, server Server, on bool) (Change, error) {
	switch {
	case on && server.Denied():
		return allow(c, server)
	case !on && !server.Known() && server.item.IsOffered():
		return reject(c, server.Name), nil
	case !server.Known():
		return Change{}, server.CheckKnown()
	}
	return toggling(c, server.Name, on), s.checkToggle()
}

// reject turns a server of .mcp.json down as Claude Code's own dialog does. That takes no trust.
func reject(c *config.Config, name string) Change {
	path := []string{items.RejectedKey}
	return Change{
		Title:   "mcp disable " + name,
		Summary: "Turned down the project's server " + name + ", for you",
		edits:   []store.Edit{store.Add(c.File(schema.Local, path...).Target, path, jsonedit.NewString(name))},
	}
}

func toggling(c *config.Config, name string, on bool) Change {
	off := jsonedit.NewBool(true)
	key := store.ServerKey{Name: name, Project: c.ProjectKey(), Switch: true}
	if on {
		return Change{
			Title:   "mcp enable " + name,
			Summary: "Enabled " + name + " in this project",
			global:  store.ServerChange{ServerKey: key, Old: off},
		}
	}
	return Change{
		Title:   "mcp disable " + name,
		Summary: "Disabled " + name + " in this project",
		global:  store.ServerChange{ServerKey: key, New: off},
	}
}

// allow returns the change that takes a server that is [Server.Denied] out of the user's own lists.
func allow(c *config.Config, server Server) (Change, error) {
	item := items.Item{Kind: items.MCPServer, Name: server.Name, Cause: items.Cause{Reason: items.Denied}}
	edits, err := item.TurnOn(c, 0)
	if err == nil && edits == nil {
		place := server.item.StoppedBy.Position()
		err = fmt.Errorf("%s is kept off by the entry of deniedMcpServers at %s:%d",
			server.Name, c.Short(place.File), place.Line)
	}
	change := Change{
		Title:   "mcp enable " + server.Name,
		Summary: "Took " + server.Name + " out of deniedMcpServers",
		edits:   edits,
	}
	return change, err
}

// setting completes a change with the step from one declaration to another.
func (c Change) setting(
	settings *config.Config, scope schema.Scope, file, name string, old, new *jsonedit.Value,
) (Change, error) {
	if scope == schema.Project {
		edit, err := editServerFile(file, name, new)
		c.edits = []store.Edit{edit}
		return c, err
	}
	c.global = store.ServerChange{ServerKey: store.ServerKey{Name: name}, Old: old, New: new}
	if scope == schema.Local {
		c.global.Project = settings.ProjectKey()
	}
	return c, nil
}

// editServerFile sets a declaration in a .mcp.json, or with nil removes it.
func editServerFile(path, name string, declaration *jsonedit.Value) (store.Edit, error) {
	contents, err := safefile.Read(path, config.MaxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return store.Edit{}, err
	}
	doc, err := jsonedit.Parse(path, contents)
	if err != nil {
		return store.Edit{}, err
	}
	root := cmp.Or(doc.Root, jsonedit.NewObject())
	servers := root.Get("mcpServers")
	if !root.Is(jsonedit.Object) || (servers != nil && !servers.Is(jsonedit.Object)) {
		return store.Edit{}, fmt.Errorf(`%s does not have the form {"mcpServers": {…}}`, path)
	}
	if declaration == nil {
		root = root.Without("mcpServers", name)
	} else {
		root = root.With(declaration, "mcpServers", name)
	}
	doc, err = doc.Patch(root)
	if err != nil {
		return store.Edit{}, err
	}
	target := config.Target{Scope: schema.Project, Path: path}
	return store.Rewrite(target, contents, doc.Bytes()), nil
}

// WhyIdle says what keeps the server that a scope declares from starting, or returns "".
func WhyIdle(c *config.Config, scope schema.Scope, name string) string {
	for _, server := range items.ReadServers(c).All {
		if server.Name != name || string(server.Scope) != scope.String() {
			continue
		}
		switch server.Reason {
		case items.NoReason:
			startsAtHome := func(word string) bool { return strings.HasPrefix(word, "~/") }
			if slices.ContainsFunc(server.CommandLine(), startsAtHome) {
				return name + " is started without a shell, so its ~ stays as it is; write " + homeVariable()
			}
			return ""
		case items.Unapproved:
			return fmt.Sprintf("%s starts once it is approved: `ccdial mcp approve %s`", name, name)
		}
		return fmt.Sprintf("%s does not start: %v", name, server.Reason)
	}
	return ""
}

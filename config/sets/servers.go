package sets

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

const serversKey = "mcpServers"

// serverEdits change a project's .mcp.json, or have Claude Code change the other scopes' servers.
func (c *Change) serverEdits() ([]store.Edit, error) {
	if !c.concerns(Servers) {
		return nil, nil
	}
	if c.target.Scope == schema.Project {
		return c.serverFileEdits()
	}
	before, key, err := c.readGlobalServers()
	if err != nil {
		return nil, err
	}
	after, err := c.applyServers(before)
	if err != nil {
		return nil, err
	}
	var edits []store.Edit
	var done []string
	for _, m := range slices.Concat(before.Fields(), after.Fields()) {
		key.Name = m.Name
		change := store.ServerChange{ServerKey: key, Old: before.Get(m.Name), New: after.Get(m.Name)}
		if !slices.Contains(done, m.Name) && !jsonedit.Equal(change.Old, change.New) {
			edits = append(edits, store.SetServer(change))
			done = append(done, m.Name)
		}
	}
	return edits, nil
}

// readGlobalServers returns the scope's servers in .claude.json, and their key but for the name.
func (c *Change) readGlobalServers() (servers *jsonedit.Value, key store.ServerKey, err error) {
	places := c.store.Config.Places
	if !slices.Contains(places.Targets(), c.target) {
		return nil, key, fmt.Errorf("%s is not in use here, so its servers are out of reach", c.target.Path)
	}
	global, err := places.ReadGlobal()
	if c.target.Scope == schema.Local {
		key.Project = places.ProjectKey()
		global = global.Get("projects", key.Project)
	}
	return global.Get(serversKey), key, err
}

func (c *Change) serverFileTarget() config.Target {
	path := filepath.Join(filepath.Dir(c.folder()), store.ServerFile)
	return config.Target{Scope: schema.Project, Path: path}
}

// readServerFile returns nil contents if there is no such file.
func (c *Change) readServerFile() (contents []byte, doc *jsonedit.Document, err error) {
	path := c.serverFileTarget().Path
	contents, err = safefile.ReadIfThere(path, config.MaxFileSize)
	if err != nil || contents == nil {
		return nil, jsonedit.Decode(path, nil), err
	}
	doc, err = parseObject(path, contents)
	return contents, doc, err
}

func (c *Change) serverFileEdits() ([]store.Edit, error) {
	old, doc, err := c.readServerFile()
	if err != nil {
		return nil, err
	}
	before := doc.Root.Get(serversKey)
	after, err := c.applyServers(before)
	if err != nil || jsonedit.Equal(cmp.Or(before, jsonedit.NewObject()), after) {
		return nil, err
	}
	patched, err := doc.Patch(doc.Root.With(after, serversKey))
	if err != nil {
		return nil, err
	}
	return []store.Edit{store.WriteFile(c.serverFileTarget(), old, patched.Bytes(), 0)}, nil
}

// applyServers allows for Claude Code, which does not save a declaration quite as it is given.
// One that means what a set gave is compared in the set's spelling, and keeps its own.
func (c *Change) applyServers(saved *jsonedit.Value) (*jsonedit.Value, error) {
	saved = cmp.Or(saved, jsonedit.NewObject())
	respell := func(root *jsonedit.Value, name string, spelling *jsonedit.Value) *jsonedit.Value {
		if store.SameServer(root.Get(name), spelling) {
			return root.With(spelling, name)
		}
		return root
	}
	root := saved
	for _, set := range c.sets {
		for _, h := range c.Held(set.Name, Servers) {
			root = respell(root, h.Path[0], h.Value)
		}
		for _, m := range set.Source.Servers.Fields() {
			root = respell(root, m.Name, m.Value)
		}
	}
	root, err := c.applySets(flatLayout(Servers), root)
	for _, m := range saved.Fields() {
		root = respell(root, m.Name, m.Value)
	}
	return root, err
}

package config

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
)

// .claude.json is Claude Code's own state. It can grow to many megabytes, so it is parsed only on demand.
const maxGlobalSize = 256 << 20

type globalState struct {
	path   string
	stamp  stamp
	bytes  func() ([]byte, error)
	parsed func() (*jsonedit.Value, error)
}

func newGlobalState(path string) *globalState {
	g := &globalState{path: path, stamp: stampOf(path)}
	g.bytes = sync.OnceValues(func() ([]byte, error) {
		data, err := safefile.Read(path, maxGlobalSize)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return data, err
	})
	g.parsed = sync.OnceValues(func() (*jsonedit.Value, error) {
		data, err := g.bytes()
		if err != nil {
			return nil, err
		}
		doc, err := jsonedit.Parse(path, data)
		return doc.Root, err
	})
	return g
}

func (g *globalState) changed() bool { return !g.stamp.same(stampOf(g.path)) }

// get searches the bytes for the last name of the path first, which mostly saves parsing them.
func (g *globalState) get(path ...string) *jsonedit.Value {
	if data, _ := g.bytes(); !mayHold(data, path[len(path)-1]) {
		return nil
	}
	root, _ := g.parsed()
	return root.Get(path...)
}

// mayHold is false only if JSON text lacks the name, however the usual writers would escape it.
func mayHold(data []byte, name string) bool {
	escapable := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\&<>'+=`+"`", r) }
	return strings.ContainsFunc(name, escapable) || bytes.Contains(data, []byte(`"`+name+`"`)) || bytes.Contains(data, []byte(`\/`))
}

// Global returns the contents of .claude.json, which are nil if there is none.
func (c *Config) Global() (*jsonedit.Value, error) { return c.global.parsed() }

// Trust is how far the user has told Claude Code to trust the starting folder.
type Trust uint8

const (
	Untrusted    Trust = iota
	TrustedAbove       // through a parent, outside git: enough for hooks and variables, but not for rules
	Trusted
)

func (t Trust) String() string { return [...]string{"not trusted", "parent trusted", "trusted"}[t] }

// ProjectKey is the starting folder's name under "projects" in .claude.json.
func (p Places) ProjectKey() string {
	if p.Git.Root != "" {
		return filepath.ToSlash(p.Git.Root)
	}
	return filepath.ToSlash(p.Dir)
}

// Trust reads the answer that the user gave to Claude Code's trust dialog.
func (c *Config) Trust() Trust {
	accepted := func(dir string) bool {
		return c.global.get("projects", filepath.ToSlash(dir)).Get("hasTrustDialogAccepted").True()
	}
	if accepted(c.ProjectKey()) {
		return Trusted
	}
	for dir := c.Dir; c.Git.Root == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if accepted(filepath.Dir(dir)) {
			return TrustedAbove
		}
	}
	return Untrusted
}

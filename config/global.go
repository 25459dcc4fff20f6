package config

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

const (
	// .claude.json is Claude Code's own state. It can grow to many megabytes, so it is parsed only
	// on demand.
	maxGlobalSize = 256 << 20

	// Searching its text this many times costs less than parsing it, and is all that one setting
	// needs.
	cheapSearches = 3
)

type globalState struct {
	path     string
	stamp    stamp
	parsed   func() (*jsonedit.Value, error)
	whole    func() (*jsonedit.Value, error) // with every project
	searches atomic.Int64
}

func newGlobalState(p Places) *globalState {
	g := &globalState{path: p.GlobalFile, stamp: stampOf(p.GlobalFile)}
	read := sync.OnceValues(func() (string, error) {
		g.searches.Store(cheapSearches)
		text, err := safefile.ReadText(g.path, maxGlobalSize)
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
		return text, err
	})
	skim := func(keeps func(project string) bool) (*jsonedit.Value, error) {
		text, err := read()
		if err != nil {
			return nil, err
		}
		return jsonedit.Skim(g.path, text, func(parent, name string) bool {
			return parent == "projects" && !keeps(name)
		})
	}
	g.parsed = sync.OnceValues(func() (*jsonedit.Value, error) { return skim(p.concerningProjects()) })
	g.whole = sync.OnceValues(func() (*jsonedit.Value, error) { return skim(func(string) bool { return true }) })
	return g
}

func (g *globalState) changed() bool { return !g.stamp.same(stampOf(g.path)) }

// get searches the file for the last name of the path first, which mostly saves parsing it.
func (g *globalState) get(path ...string) *jsonedit.Value {
	if g.searches.Add(1) <= cheapSearches && !g.mayHold(path[len(path)-1]) {
		return nil
	}
	root, _ := g.parsed()
	return root.Get(path...)
}

// mayHold is false only if the file lacks the name, however the usual writers would escape it.
func (g *globalState) mayHold(name string) bool {
	escapable := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/&<>'+=`+"`", r) }
	if strings.ContainsFunc(name, escapable) {
		return true
	}
	found, _ := safefile.Contains(g.path, name+`"`) // what cannot be read holds nothing
	return found
}

// Global returns the contents of .claude.json, which are nil if there is none. Of its projects,
// it leaves out those that have nothing to do with the starting folder.
func (c *Config) Global() (*jsonedit.Value, error) { return c.global.parsed() }

// LatestGlobal is [Config.Global] for the file as it is now.
func (c *Config) LatestGlobal() (*jsonedit.Value, error) {
	if c.global == nil || c.global.changed() { // a Config may have been given its Places alone
		return c.ReadGlobal()
	}
	return c.Global()
}

// ReadGlobal is [Config.Global] for one who has not read the settings.
func (p Places) ReadGlobal() (*jsonedit.Value, error) { return newGlobalState(p).parsed() }

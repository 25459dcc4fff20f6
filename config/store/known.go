package store

// This file keeps the last known state of the files that are watched for changes by others.

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// A record is one of these lines, with the format's version, and then the contents.
const (
	knownPresent = "1 present\n"
	knownAbsent  = "1 absent\n"
)

// knownPath goes by the name as it is, so that a link and a file put in its place are one.
func (s Store) knownPath(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(s.Config.StateDir, "known", hex.EncodeToString(sum[:16]))
}

// lastKnown returns what was last remembered under a name. Nil contents stand for no file.
func (s Store) lastKnown(name string) (contents []byte, isKnown bool) {
	record, _ := safefile.Read(s.knownPath(name), maxHistorySize)
	if contents, ok := bytes.CutPrefix(record, []byte(knownPresent)); ok {
		return contents, true
	}
	return nil, string(record) == knownAbsent
}

// remember does nothing where the state folder cannot be written.
func (s Store) remember(name string, contents []byte) {
	record := []byte(knownAbsent)
	if contents != nil {
		record = slices.Concat([]byte(knownPresent), contents)
	}
	safefile.WriteState(s.knownPath(name), record)
}

// watchedFiles lists the files that a session here reads and the user can change: the settings,
// and .mcp.json in the starting folder and at the top of its checkout.
func (s Store) watchedFiles() []config.Target {
	candidates := s.Config.Targets()
	for _, dir := range []string{s.Config.Dir, cmp.Or(s.Config.Git.Checkout, s.Config.Dir)} {
		path := filepath.Join(dir, ServerFile)
		candidates = append(candidates, config.Target{Scope: schema.Project, Path: path})
	}
	isReadOnly := func(t config.Target) bool { return t.Scope&schema.Writable == 0 }
	return distinct(slices.DeleteFunc(candidates, isReadOnly))
}

// distinct keeps the first of the targets that have one path.
func distinct(targets []config.Target) (kept []config.Target) {
	for _, t := range targets {
		samePath := func(other config.Target) bool { return other.Path == t.Path }
		if !slices.ContainsFunc(kept, samePath) {
			kept = append(kept, t)
		}
	}
	return kept
}

// mayBeWatched is a quick test. A settings file is plain while it is being moved.
func (c Change) mayBeWatched() bool {
	isPlainJSON := c.Plain != nil && !c.Plain.IsRecord && filepath.Ext(c.Path) == ".json"
	return c.isOfSettings() || isPlainJSON
}

// watchedAs returns the name under which the file of a change is watched, here or in another project.
func (s Store) watchedAs(c Change) (name string, isWatched bool) {
	if !c.mayBeWatched() {
		return "", false
	}
	if _, isKnown := s.lastKnown(c.Path); isKnown {
		return c.Path, true
	}
	real := paths.Real(c.Path)
	for _, t := range s.watchedFiles() {
		if paths.Real(t.Path) == real {
			return t.Path, true
		}
	}
	return "", false
}

// rememberOwn keeps what ccdial has put in a file from being taken for a change by others.
// The caller holds the file's lock.
func (s Store) rememberOwn(c Change) {
	if name, isWatched := s.watchedAs(c); isWatched {
		s.remember(name, c.After)
	}
}

// serversName is the name under which a project's servers in .claude.json are remembered.
// The project "" stands for the user's scope.
func (s Store) serversName(project string) string { return s.Config.GlobalFile + "\x00" + project }

// serversIn returns the declarations that .claude.json has for a project, and nothing else of it.
func serversIn(global *jsonedit.Value, project string) *jsonedit.Value {
	return jsonedit.NewObject(global.Get(ServerKey{Project: project}.path()...).Fields()...)
}

// knownServers returns nil if the project's have never been seen.
func (s Store) knownServers(project string) *jsonedit.Value {
	contents, _ := s.lastKnown(s.serversName(project))
	return rootOf(contents)
}

func (s Store) rememberServers(project string, servers *jsonedit.Value) {
	s.remember(s.serversName(project), []byte(servers.String()))
}

// rememberOwnServer is [Store.rememberOwn] for one server.
func (s Store) rememberOwnServer(key ServerKey, declaration *jsonedit.Value) {
	known := s.knownServers(key.Project)
	switch {
	case key.Switch || known == nil:
	case declaration == nil:
		s.rememberServers(key.Project, known.Without(key.Name))
	default:
		s.rememberServers(key.Project, known.With(declaration, key.Name))
	}
}

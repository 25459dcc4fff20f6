package config

import (
	"slices"
	"strings"
	"sync"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Config is every settings file as it was at one moment. It is safe for concurrent use.
type Config struct {
	Places
	Files []*File // Claude Code's, lowest first, missing ones included

	start       Places // before any file moved the User scope
	serverStamp stamp
	global      *globalState
	preferences func() *File
	merged      func() *jsonedit.Value
	agent       func() *Agent
	tracked     func() []string // the local files that git tracks
}

// Load reads the files. Whatever is wrong with one is recorded in it, so Load cannot fail.
// ccdial's preferences, .claude.json and git are consulted only when something depends on them.
func Load(start Places) *Config {
	p := start.withTrialFolder()
	serverStamp := stampOf(p.serverCache().Path)
	var files []*File
	for _, target := range p.Targets() {
		files = append(files, p.ReadFile(target))
	}
	files = p.withDeliveredPolicies(files)
	// The user's own file, or a managed one, can send Claude Code to another folder for the User
	// scope.
	for _, f := range slices.Backward(files) {
		if moved := f.Value.Get("env", "CLAUDE_CONFIG_DIR"); moved != nil && f.Scope&schema.Repository == 0 {
			p.moveClaudeDir(moved.Text)
			files[0] = p.ReadFile(p.UserFile())
			break
		}
	}
	c := newConfig(p, files)
	c.start = start
	c.serverStamp = serverStamp
	return c
}

// Reloader returns a function that reads the files afresh, and does not hold on to these.
func (c *Config) Reloader() func() *Config {
	start := c.start
	return func() *Config { return Load(start) }
}

// LoadOnly reads some files, as if there were no others.
func LoadOnly(p Places, targets ...Target) *Config {
	var files []*File
	for _, t := range targets {
		files = append(files, p.ReadFile(t))
	}
	if targets[0].Scope == schema.Preferences {
		return newConfig(p, nil).With(files...)
	}
	return newConfig(p, files)
}

// LoadPreferences reads ccdial's own file alone.
func LoadPreferences(p Places) *File { return p.ReadFile(p.PreferencesFile()) }

func newConfig(p Places, files []*File) *Config {
	c := &Config{Places: p, Files: files, global: newGlobalState(p)}
	c.preferences = sync.OnceValue(func() *File { return LoadPreferences(p) })
	c.merged = sync.OnceValue(c.merge)
	c.agent = sync.OnceValue(c.readAgent)
	c.tracked = sync.OnceValue(c.askGit)
	return c
}

// With returns the settings as they would be with these files in place of those at the same paths.
func (c *Config) With(files ...*File) *Config {
	next := *c
	next.Files = slices.Clone(c.Files)
	next.merged = sync.OnceValue(next.merge)
	next.agent = sync.OnceValue(next.readAgent)
	for _, f := range files {
		if f.Scope == schema.Preferences {
			next.preferences = func() *File { return f }
		}
		for i, old := range next.Files {
			if old.Target == f.Target {
				next.Files[i] = f
			}
		}
	}
	return &next
}

// ParseFile is [Places.ParseFile], and spares the work for contents that have been loaded already.
func (c *Config) ParseFile(t Target, data []byte) *File {
	f := c.fileAt(t)
	// Another release may have more to say by now, and a policy depends on the others.
	isReusable := f != nil && f.Doc != nil && t.Scope&schema.Writable != 0 && !c.differs()
	if isReusable && data != nil && f.Doc.Encoding == jsonedit.UTF8 && f.Doc.Text == string(data) {
		return f
	}
	return c.Places.ParseFile(t, data)
}

// WithoutGit returns the settings on the assumption that git tracks no local file, for a
// caller that cannot wait to ask.
func (c *Config) WithoutGit() *Config {
	next := c.With()
	next.tracked = func() []string { return nil }
	return next
}

// Settle does now all the reading and asking that would be done on demand, so that no later call
// waits.
func (c *Config) Settle() {
	c.Preferences()
	c.Trust()
	c.agent()
	if c.NeedsGit() {
		c.tracked()
	}
}

// NeedsGit reports whether any answer depends on which files git tracks.
func (c *Config) NeedsGit() bool {
	return c.Git.Root != "" && slices.ContainsFunc(c.Files, isLoadedLocal)
}

func isLoadedLocal(f *File) bool { return f.Scope == schema.Local && f.State == Loaded }

func (c *Config) askGit() []string {
	var tracked []string
	for _, f := range c.Files {
		if isLoadedLocal(f) && c.Git.Tracks(c.Env, f.Path) {
			tracked = append(tracked, f.Path)
		}
	}
	return tracked
}

// Shared reports whether the file comes with the repository: the project's, or a local one that
// git tracks.
func (c *Config) Shared(f *File) bool {
	switch f.Scope {
	case schema.Project:
		return !c.repeatsUser(f)
	case schema.Local:
		return slices.Contains(c.tracked(), f.Path)
	}
	return false
}

// Preferences returns ccdial's own file.
func (c *Config) Preferences() *File { return c.preferences() }

// Preference returns one of ccdial's own settings from its file, or else the default.
func (f *File) Preference(path ...string) *jsonedit.Value {
	if value := f.Value.Get(path...); value != nil {
		return value
	}
	return schema.PreferenceDefault(path...)
}

// File returns the file of a scope that a change to the path should go to. Of the two local
// files, that is the higher one, unless only the lower has the value.
func (c *Config) File(scope schema.Scope, path ...string) *File {
	if scope == schema.Preferences {
		return c.Preferences()
	}
	var chosen *File
	for _, f := range c.Files {
		if f.Scope != scope {
			continue
		}
		onlyLowerHasIt := chosen != nil && len(path) > 0 && chosen.Saved(path...) != nil && f.Saved(path...) == nil
		if !onlyLowerHasIt {
			chosen = f
		}
	}
	return chosen
}

// User returns the User file, also where another one has been loaded alone.
func (c *Config) User() *File {
	if user := c.File(schema.User); user != nil {
		return user
	}
	return c.ReadFile(c.UserFile())
}

// FileFor is [Config.File] for a setting. ccdial's own go to the preferences, whatever the scope.
func (c *Config) FileFor(s schema.Setting, scope schema.Scope) *File {
	if s.Own() {
		return c.Preferences()
	}
	return c.File(scope, s.Path...)
}

// repeatsUser reports whether a file is the user's over again, as the project's is in the home
// folder.
func (c *Config) repeatsUser(f *File) bool {
	return f.Scope == schema.Project && c.Files[0].Scope == schema.User && f.Path == c.Files[0].Path
}

// Distinct returns the files, with one that serves two scopes only once.
func (c *Config) Distinct() []*File {
	return slices.DeleteFunc(slices.Clone(c.Files), c.repeatsUser)
}

// Changed reports whether any file has been written, made or removed since it was read.
func (c *Config) Changed() bool {
	for _, t := range c.Targets() {
		isNewPolicy := t.Scope == schema.Managed && c.fileAt(t) == nil
		if isNewPolicy {
			return true
		}
	}
	for _, f := range append(c.Distinct(), c.Preferences()) {
		if !f.stamp.same(stampOf(f.Path)) {
			return true
		}
	}
	return c.global.changed() || !c.serverStamp.same(stampOf(c.start.serverCache().Path))
}

// fileAt returns the file that was read from a target, or nil.
func (c *Config) fileAt(t Target) *File {
	for _, f := range c.Files {
		if f.Target == t {
			return f
		}
	}
	return nil
}

// Shorten returns an error's message with the paths of the settings files as [Places.Short] writes
// them.
func (c *Config) Shorten(err error) string {
	message := err.Error()
	files := []string{c.PreferencesFile().Path, c.GlobalFile}
	for _, f := range c.Files {
		files = append(files, f.Path)
	}
	for _, path := range files {
		message = strings.ReplaceAll(message, path, c.Short(path))
	}
	return message
}

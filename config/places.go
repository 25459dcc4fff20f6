// Package config finds, reads and merges Claude Code's settings, and says what is in force and why.
// It never writes, and never runs anything that a repository could choose.
//
// Claude Code takes three steps, and so does this package: each [File] is checked alone, the
// survivors are merged into [Config.Merged], and each feature then uses the result by rules of its
// own, which [Config.Resolve] applies.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// Places are the folders in use, all absolute.
type Places struct {
	Env  Env
	Home string
	Dir  string // where a session would start
	Git  Repository

	// Platform is the system that answers are for. The folders are this machine's all the same.
	Platform paths.Platform

	ClaudeDir  string // ~/.claude, or CLAUDE_CONFIG_DIR
	GlobalFile string // .claude.json, Claude Code's own state
	ManagedDir string

	// TrialPolicy is a file to read in place of managed-settings.json and any device policy, or "".
	// A folder takes the place of the whole managed folder.
	TrialPolicy string

	ConfigDir string // ccdial's preferences
	StateDir  string // ccdial's history, logs and locks

	// Release is the Claude Code that reads these places, and Catalogue is what ccdial knows of it.
	// Until [Places.WithProgram], that is the newest release.
	Release   Release
	Catalogue *schema.Catalogue

	hasLowerCaseDrive bool // Dir was entered as c:\x, which some editors do

	program   Program
	inquiry   Inquiry
	findAgent func(*Config) *Agent
}

// Locate works out the places for a session that starts in dir. It reads no settings.
// With an error, the places that could be found are still returned, and the others are "".
func Locate(env Env, dir string) (Places, error) {
	p := Places{Env: env, Home: env.Get(homeVariable()), Catalogue: schema.Newest()}
	p.Release = Release{Version: p.Catalogue.Release, Source: Assumed}
	dirErr := p.setDir(dir)
	inHome := func(parts ...string) string {
		if p.Home == "" {
			return ""
		}
		return filepath.Join(p.Home, filepath.Join(parts...))
	}
	p.ClaudeDir = inHome(".claude")
	p.GlobalFile = inHome(".claude.json")
	if moved, ok := env.Lookup("CLAUDE_CONFIG_DIR"); ok {
		p.moveClaudeDir(moved)
	}

	config := p.xdg("XDG_CONFIG_HOME", inHome(".config"))
	state := p.xdg("XDG_STATE_HOME", inHome(".local", "state"))
	managed := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		config = inHome("Library", "Application Support")
		managed = "/Library/Application Support/ClaudeCode"
		state = config
	case "windows":
		config = env.Get("APPDATA")
		state = env.Get("LOCALAPPDATA")
		managed = `C:\Program Files\ClaudeCode`
	}
	p.ConfigDir = p.own("CCDIAL_CONFIG_DIR", config)
	p.StateDir = p.own("CCDIAL_STATE_DIR", state)
	p.ManagedDir = p.Abs(cmp.Or(env.Get("CCDIAL_MANAGED_DIR"), managed))

	if dirErr == nil && (p.ClaudeDir == "" || p.ConfigDir == "" || p.StateDir == "") {
		return p, errors.New(homeVariable() + " is not set, so there is no telling whose settings to use")
	}
	return p, dirErr
}

// At returns the places for a session that starts in another folder, with the same Claude Code.
func (p Places) At(dir string) (Places, error) {
	there, err := Locate(p.Env, dir)
	there.Platform = p.Platform
	there.TrialPolicy = p.TrialPolicy
	there.program = p.program
	there.findAgent = p.findAgent
	there.setRelease(p.Release)
	return there, err
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// setDir resolves links, as the working folder that Claude Code sees has none.
func (p *Places) setDir(dir string) error {
	abs, err := filepath.Abs(dir)
	if err == nil {
		p.Dir, err = filepath.EvalSymlinks(abs + string(filepath.Separator))
	}
	if err != nil {
		return fmt.Errorf("cannot start in %s: %w", cmp.Or(abs, dir), cmp.Or(errors.Unwrap(err), err))
	}
	p.Git = FindRepository(p.Dir)
	p.hasLowerCaseDrive = paths.HasDrive(abs) && unicode.IsLower(rune(abs[0]))
	return nil
}

// moveClaudeDir takes the value literally, as Claude Code does: a ~ is not expanded.
// An empty one moves nothing.
func (p *Places) moveClaudeDir(value string) {
	if value == "" {
		return
	}
	p.ClaudeDir = p.Abs(value)
	p.GlobalFile = filepath.Join(p.ClaudeDir, ".claude.json")
}

// xdg ignores a relative value, as the XDG specification asks.
func (p Places) xdg(variable, otherwise string) string {
	if dir := p.Env.Get(variable); filepath.IsAbs(dir) {
		return dir
	}
	return otherwise
}

func (p Places) own(variable, parent string) string {
	if dir := p.Env.Get(variable); dir != "" {
		return p.Abs(dir)
	}
	if parent == "" {
		return ""
	}
	return filepath.Join(parent, "ccdial")
}

// Abs makes a path absolute, counting from the starting folder.
func (p Places) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.Dir, path)
}

// Short writes a path for people: from the starting folder if it is inside, or else as
// [Places.Tilde] does.
func (p Places) Short(path string) string {
	relative, inside := paths.Inside(p.Dir, path)
	if inside && relative != "." && !paths.IsInside(p.Dir, p.Home) {
		return relative
	}
	return p.Tilde(path)
}

// Tilde writes the home folder at the start of a path as ~.
func (p Places) Tilde(path string) string { return paths.Tilde(p.Home, path) }

// A Folder is one of the places besides the settings files, named for people.
type Folder struct{ Name, Path string }

// Folders lists where ccdial reads and keeps things, other than in the settings files.
func (p Places) Folders() []Folder {
	return []Folder{
		{"Policy", p.ManagedDir},
		{"Trust", p.GlobalFile},
		{"Sessions", p.ClaudeDir},
		{"State", p.StateDir},
	}
}

// A Target is a settings file, and the scope that it is read in.
type Target struct {
	Scope schema.Scope
	Path  string
}

// UserFile is the User scope's file.
func (p Places) UserFile() Target {
	return Target{schema.User, filepath.Join(p.ClaudeDir, "settings.json")}
}

// PreferencesFile holds ccdial's own settings.
func (p Places) PreferencesFile() Target {
	return Target{schema.Preferences, filepath.Join(p.ConfigDir, "settings.json")}
}

const dropInName = "managed-settings.d"

// DropInDir holds further managed files.
func (p Places) DropInDir() string { return filepath.Join(p.ManagedDir, dropInName) }

// Targets lists the files that Claude Code looks for, lowest first.
func (p Places) Targets() []Target {
	local := func(dir string) Target {
		return Target{schema.Local, filepath.Join(dir, ".claude", "settings.local.json")}
	}
	project := Target{schema.Project, filepath.Join(p.Dir, ".claude", "settings.json")}
	targets := []Target{p.UserFile(), project, local(p.Dir)}
	root := p.Git.Root
	isAbove := root != "" && root != p.Dir && root != filepath.Clean(p.Home) && !p.Git.IsBare()
	if isAbove && p.Catalogue.Has(schema.ReadsRootLocalFile) && ownFolder(root) {
		targets = append(targets, local(root))
	}
	policy := p.TrialPolicy
	if policy == "" || policy == p.ManagedDir {
		policy = filepath.Join(p.ManagedDir, ManagedSettingsName)
	}
	targets = append(targets, Target{schema.Managed, policy})
	dropIns, err := os.ReadDir(p.DropInDir())
	if errors.Is(err, fs.ErrPermission) {
		// It stands for its files, and fails to load as each of them would.
		targets = append(targets, Target{schema.Managed, p.DropInDir()})
	}
	for _, entry := range dropIns {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && name[0] != '.' && !entry.IsDir() {
			targets = append(targets, Target{schema.Managed, filepath.Join(p.DropInDir(), name)})
		}
	}
	return targets
}

// TargetAt returns a file that the user has named, with the scope that its place or name suggests.
func (p Places) TargetAt(path string) Target {
	path = p.Abs(path)
	for _, known := range append(p.Targets(), p.PreferencesFile()) {
		if known.Path == path {
			return known
		}
	}
	name := filepath.Base(path)
	folder := filepath.Base(filepath.Dir(path))
	isHome := safefile.Exists(filepath.Dir(path) + ".json") // .claude.json lies beside .claude
	switch {
	case strings.HasPrefix(name, "managed-settings"), folder == dropInName, path == p.serverCache().Path:
		return Target{schema.Managed, path}
	case name == "settings.local.json":
		return Target{schema.Local, path}
	case folder == ".claude" && !isHome:
		return Target{schema.Project, path}
	}
	return Target{schema.User, path}
}

// SubfolderCaveat says that the Project file at the root of the checkout goes unread, or is "".
func (p Places) SubfolderCaveat() string {
	checkout := p.Git.Checkout
	if checkout == "" || checkout == p.Dir || checkout == filepath.Clean(p.Home) {
		return ""
	}
	file := filepath.Join(checkout, ".claude", "settings.json")
	if !safefile.Exists(file) {
		return ""
	}
	return p.Tilde(file) + " does not count, as a session here does not start in its folder"
}

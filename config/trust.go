package config

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/paths"
)

// Trust is how far the user has told Claude Code to trust the starting folder.
type Trust uint8

const (
	Untrusted    Trust = iota
	TrustedAbove       // through another folder on the way up: enough for hooks and variables, but not for rules
	Trusted
)

func (t Trust) String() string { return [...]string{"not trusted", "parent trusted", "trusted"}[t] }

// ProjectKey is the starting folder's name under "projects" in .claude.json.
func (p Places) ProjectKey() string { return p.keysOf(p.projectFolder())[0] }

func (p Places) projectFolder() string {
	if p.Git.Root != "" {
		return p.Git.Root
	}
	return p.Dir
}

// keysOf returns the names under "projects" that count for a folder, the usual one first. They have
// forward slashes, and on macOS composed accents. c:/x counts only in a folder entered as c:\x.
func (p Places) keysOf(folder string) []string {
	key := p.Platform.ToSlash(filepath.ToSlash(folder))
	if p.Platform.IsMacOS() {
		key = paths.Compose(key)
	}
	if p.hasLowerCaseDrive && paths.HasDrive(key) {
		return []string{key, strings.ToLower(key[:1]) + key[1:]}
	}
	return []string{key}
}

// concerningProjects picks the names under "projects" that can bear on the starting folder.
func (p Places) concerningProjects() func(name string) bool {
	here := p.keysOf(p.Dir)
	keys := p.keysOf(p.projectFolder())
	return func(name string) bool {
		isAbove := func(folder string) bool { return strings.HasPrefix(folder, name) }
		return slices.Contains(keys, name) || slices.ContainsFunc(here, isAbove)
	}
}

// Trust is [Config.Trust] for one who has not read the settings.
func (p Places) Trust() Trust { return newConfig(p, nil).Trust() }

// Trust reads the answer that the user gave to Claude Code's trust dialog.
func (c *Config) Trust() Trust {
	project := c.projectFolder()
	if c.isAccepted(project) {
		return Trusted
	}
	for _, dir := range paths.Upward(c.Dir) {
		if dir != project && c.isAccepted(dir) {
			return TrustedAbove
		}
		if dir == c.Git.Checkout {
			break
		}
	}
	return Untrusted
}

// IsAboveTrust reports whether the user's trust begins only below a parent of the starting folder.
func (c *Config) IsAboveTrust(parent string) bool {
	return parent != c.Dir && c.Trust() != Untrusted && !slices.ContainsFunc(paths.Upward(parent), c.isAccepted)
}

func (c *Config) isAccepted(folder string) bool {
	return slices.ContainsFunc(c.keysOf(folder), func(key string) bool {
		return c.global.get("projects", key).Get("hasTrustDialogAccepted").True()
	})
}

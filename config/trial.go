package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// ManagedSettingsName is the main file of a policy folder.
const ManagedSettingsName = "managed-settings.json"

// ManagedServersName is the file of a policy folder whose servers take the place of all others.
const ManagedServersName = "managed-mcp.json"

// WithPolicy reads the settings afresh, as they would be if the file or folder at path were rolled
// out: see [Places.TrialPolicy]. With "", it reads them as they are.
func (c *Config) WithPolicy(path string) *Config {
	start := c.start
	start.TrialPolicy = path
	return Load(start)
}

// withTrialFolder moves the managed folder to the one on trial. A file on trial brings its folder
// along if more of a policy lies beside it.
func (p Places) withTrialFolder() Places {
	if p.TrialPolicy == "" {
		return p
	}
	moved := p
	moved.ManagedDir = p.TrialPolicy
	if info, err := os.Stat(p.TrialPolicy); err == nil && info.IsDir() {
		return moved
	}
	moved.ManagedDir = filepath.Dir(p.TrialPolicy)
	if safefile.Exists(moved.DropInDir()) || moved.HasManagedServers() {
		return moved
	}
	return p
}

// TrialCopy returns the file of a policy folder on trial that would be installed at a path.
// If the folder has none, it returns the path.
func (c *Config) TrialCopy(path string) string {
	name, isManaged := paths.Inside(c.start.ManagedDir, path)
	if !isManaged || c.ManagedDir == c.start.ManagedDir {
		return path
	}
	if copied := filepath.Join(c.ManagedDir, name); safefile.Exists(copied) {
		return copied
	}
	return path
}

// HasManagedServers reports whether managed-mcp.json exists, which keeps all other servers out.
func (p Places) HasManagedServers() bool {
	return safefile.Exists(filepath.Join(p.ManagedDir, ManagedServersName))
}

// TrialFault says why the policy on trial cannot be tried, or is nil.
func (c *Config) TrialFault() error {
	if c.TrialPolicy == "" {
		return nil
	}
	if !safefile.Exists(c.TrialPolicy) {
		return fmt.Errorf("%s does not exist", c.TrialPolicy)
	}
	hasPolicy := c.HasManagedServers()
	for _, f := range c.Files {
		if f.Scope != schema.Managed || f.State == Missing {
			continue
		}
		if err := f.Problem(); err != nil {
			return err
		}
		hasPolicy = true
	}
	if !hasPolicy {
		return fmt.Errorf("%s holds no managed settings", c.Short(c.TrialPolicy))
	}
	return nil
}

// On returns the same files as another system would judge them.
func (c *Config) On(platform paths.Platform) *Config {
	next := c.With()
	next.Platform = platform
	next.start.Platform = platform
	return next
}

// WithFlag returns the settings of a session that is given this file with --settings.
func (c *Config) WithFlag(file *File) *Config {
	next := c.With()
	at := slices.IndexFunc(next.Files, func(f *File) bool { return f.Scope > schema.Flag })
	if at < 0 {
		at = len(next.Files)
	}
	next.Files = slices.Insert(next.Files, at, file)
	next.Files = c.start.withServerReconsidered(next.Files)
	return next
}

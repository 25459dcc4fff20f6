package config

import (
	"fmt"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// WithPolicy reads the settings afresh, as they would be if the file at path were rolled out in
// place of managed-settings.json and any device policy. With "", it reads them as they are.
func (c *Config) WithPolicy(path string) *Config {
	start := c.start
	start.TrialPolicy = path
	return Load(start)
}

// TrialFault says why the policy on trial cannot be tried, or is nil.
func (c *Config) TrialFault() error {
	file := c.fileAt(Target{schema.Managed, c.TrialPolicy})
	switch {
	case c.TrialPolicy == "":
		return nil
	case file == nil || file.State == Missing:
		return fmt.Errorf("%s does not exist", c.TrialPolicy)
	}
	return file.Problem()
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

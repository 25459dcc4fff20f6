package config

import (
	"slices"

	"ccdial/config/schema"
)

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

// Provider says where a session would send its requests.
func (c *Config) Provider() schema.Provider {
	return schema.ProviderOf(func(name string) string {
		variable, _ := c.Variable(name)
		return variable.Value
	})
}

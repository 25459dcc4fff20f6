package report

import (
	"runtime"

	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/internal/rich"
	"ccdial/update"
)

// Version says which ccdial this is.
type Version struct {
	ClaudeCode string `json:"claudeCode"` // the newest release that it knows
	Platform   string `json:"platform"`
	Version    string `json:"version"`

	SourceFormat int `json:"sourceFormat"` // by which a push tells whether this ccdial will do
}

// NewVersion describes the running program.
func NewVersion() Version {
	return Version{
		ClaudeCode: schema.NewestRelease,
		Platform:   runtime.GOOS + "/" + runtime.GOARCH,
		Version:    update.Version(),

		SourceFormat: sets.StreamVersion,
	}
}

// Lines starts with "ccdial" and the version, which the updater of every release reads.
func (v Version) Lines() []rich.Line {
	return []rich.Line{
		rich.Textf("ccdial %s (%s, knows Claude Code %s)", v.Version, v.Platform, v.ClaudeCode),
	}
}

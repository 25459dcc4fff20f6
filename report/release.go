package report

import (
	"errors"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
)

// A Release says which Claude Code an answer is for.
type Release struct {
	Version string               `json:"version"`
	Source  config.ReleaseSource `json:"source"`
	Program string               `json:"program,omitempty"`
	// Catalogue is the release that ccdial models exactly.
	Catalogue string `json:"catalogue"`
	// Unverified says why the program has not answered, where it should have.
	Unverified string `json:"unverified,omitempty"`

	release config.Release
	pending bool // the screen has yet to ask
}

// NewRelease describes the release of the settings.
func NewRelease(settings *config.Config) Release {
	r := Release{
		Version:   settings.Release.Version,
		Source:    settings.Release.Source,
		Program:   settings.Release.Path,
		Catalogue: schema.NewestRelease,
		release:   settings.Release,
	}
	if why := settings.Unverified(); why != nil {
		r.Unverified = settings.Shorten(why)
		r.pending = errors.Is(why, config.ErrNotAsked)
	}
	return r
}

// Line gives the version, and how it is known.
func (r Release) Line() rich.Line {
	line := rich.Line{rich.Plain(r.Version)}
	switch r.Source {
	case config.Installed:
		line = append(line, rich.Muted(" · installed"))
	case config.Named:
		line = append(line, rich.Muted(" · from --release"))
	case config.Assumed:
		line = append(line, rich.Muted(" · assumed, with no claude on PATH"))
	case config.Unreadable:
		line = append(line, rich.Muted(" · assumed"))
	}
	switch {
	case r.Unverified != "":
		line = append(line, rich.Warn(" · unverified: "+r.Unverified))
	case r.release.IsNewer():
		line = append(line, rich.Muted(" · newer than ccdial's catalogue, "+r.Catalogue))
	}
	return line
}

// Notice is for the screen's header. It is empty while the catalogue's release is the one in use.
func (r Release) Notice() rich.Line {
	switch {
	case r.Unverified != "" && !r.pending:
		return rich.Line{rich.Warn("claude " + r.Version + " unverified")}
	case r.Version != r.Catalogue:
		return rich.Line{rich.Muted("claude " + r.Version)}
	}
	return nil
}

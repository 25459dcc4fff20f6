package config

import (
	"errors"
	"fmt"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// A Release is the Claude Code that answers are for.
type Release struct {
	Version string
	Source  ReleaseSource
	Path    string // of the claude on PATH, if there is one
	Err     error  // for Unreadable, why
}

// A ReleaseSource says how the version is known.
type ReleaseSource string

const (
	Installed  ReleaseSource = "installed"  // it is that of the claude on PATH
	Named      ReleaseSource = "named"      // the user gave it
	Assumed    ReleaseSource = "assumed"    // there is no claude, so it is the newest that ccdial knows
	Unreadable ReleaseSource = "unreadable" // the same, as the claude on PATH has not told its own
)

// A Program is the installed Claude Code. It is safe for concurrent use. Without mayStart it
// starts nothing and never waits, and gives what it remembers, or else [ErrNotAsked].
type Program interface {
	Release(mayStart bool) Release
	Answer(root *jsonedit.Value, mayStart bool) (schema.Answer, error)
}

// ErrNotAsked stands for an answer that only a start of Claude Code could give.
var ErrNotAsked = errors.New("claude has not been asked yet")

// An Inquiry says about which files the program is started. It never is on the catalogue's own release.
type Inquiry uint8

const (
	AskNothing  Inquiry = iota // only remembered answers count
	AskVersion                 // the same, but the release is found out
	AskIfUnsure                // all on an older release; on a newer, those that the catalogue faults
	AskAlways
)

// WithProgram returns the places with the program's release, as far as that is known without
// starting it.
func (p Places) WithProgram(program Program) Places {
	p.program = program
	p.setRelease(program.Release(false))
	return p
}

func (p *Places) setRelease(release Release) {
	if release.Version != p.Release.Version {
		p.Catalogue = schema.For(release.Version)
	}
	p.Release = release
}

// IsOlder reports whether the release is from before the one that ccdial models exactly.
func (r Release) IsOlder() bool { return semver.Compare(r.Version, schema.NewestRelease) < 0 }

// IsNewer reports whether the release came out after the catalogue was made.
func (r Release) IsNewer() bool { return semver.Compare(r.Version, schema.NewestRelease) > 0 }

// Caveat tells the user that an answer rests on the catalogue alone, and why.
func (r Release) Caveat(why error) string {
	if r.Source == Unreadable {
		return fmt.Sprintf("Unverified, and assuming Claude Code %s: %v.", r.Version, why)
	}
	return fmt.Sprintf("Unverified for Claude Code %s: %v.", r.Version, why)
}

// Asking returns settings whose methods may start the program for the files that they check from
// now on. They can then take seconds, which the screen's loop cannot spare.
func (c *Config) Asking(inquiry Inquiry) *Config {
	if c.program == nil {
		return c
	}
	release := c.program.Release(inquiry != AskNothing)
	if release == c.Release && !c.differs() {
		return c
	}
	next := c.With()
	next.inquiry = inquiry
	next.setRelease(release)
	next.start.setRelease(release)
	return next
}

// Verified returns the settings as the installed release reads them. It may start the program: to
// learn its release, and to ask about files for which no answer is remembered.
func (c *Config) Verified(inquiry Inquiry) *Config {
	next := c.Asking(inquiry)
	if next == c {
		return c
	}
	isSameRelease := next.Release.Version == c.Release.Version
	for i, f := range next.Files {
		isSettled := isSameRelease && (f.answered || !next.differs())
		if !isSettled && f.Saved() != nil {
			next.Files[i] = next.CheckFile(f.Target, f.Doc)
			next.Files[i].stamp = f.stamp
		}
	}
	next.inquiry = AskNothing
	return next
}

// NeedsProgram reports whether [Config.Verified] could change anything.
func (c *Config) NeedsProgram() bool {
	return c.program != nil && (c.Release.Source == Unreadable || c.differs())
}

func (p Places) differs() bool { return p.Release.IsOlder() || p.Release.IsNewer() }

// A Checked is what Claude Code makes of a settings object, and how that is known.
type Checked struct {
	schema.Result
	// Unverified says why the catalogue had to do where the program should have answered.
	Unverified error
	answered   bool
}

// Check reads a settings object as the release does. For a User, Project or Local file the
// program's answer wins over the catalogue.
func (p Places) Check(root *jsonedit.Value, scope schema.Scope) Checked {
	checked := Checked{Result: p.Catalogue.Check(root, scope)}
	if p.program == nil || scope&schema.Writable == 0 || root.Len() == 0 || !p.differs() {
		return checked
	}
	isWanted := p.Release.IsOlder() || p.inquiry == AskAlways ||
		slices.ContainsFunc(checked.Issues, mayBeNewer)
	ask := func(root *jsonedit.Value) (schema.Answer, error) {
		return p.program.Answer(root, isWanted && p.inquiry >= AskIfUnsure)
	}
	program := schema.Program{Release: p.Release.Version, Ask: ask}
	result, err := p.Catalogue.Overrule(checked.Result, root, scope, program)
	if err == nil {
		return Checked{Result: result, answered: true}
	}
	if isWanted {
		checked.Unverified = err
	}
	return checked
}

// mayBeNewer reports whether a later release could have made the value right.
func mayBeNewer(i schema.Issue) bool { return i.Kind != schema.OutOfScope && i.Kind != schema.Unwise }

// Unverified says why what is said of the files rests on the catalogue alone, although the release
// is another, or may be. It is nil if the program has answered, or did not need to.
func (c *Config) Unverified() error {
	if c.Release.Source == Unreadable {
		return c.Release.Err
	}
	for _, f := range c.Files {
		if f.Unverified != nil {
			return f.Unverified
		}
	}
	return nil
}

// IsNewerKey reports whether the catalogue lacks a key of some file, and the program knows it.
func (c *Config) IsNewerKey(path []string) bool {
	return slices.ContainsFunc(c.Files, func(f *File) bool {
		return slices.ContainsFunc(f.newerKeys, func(key []string) bool { return schema.Within(path, key) })
	})
}

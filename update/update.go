// Package update finds, verifies and installs new releases of ccdial.
//
// Trust rests on the public keys built into a release, never on the server: a
// binary is installed only if a signed manifest gives its size and hash for
// this platform, under a version above the one on disk, and only once it has
// run and named that version. A feed that is taken over can delay an update and
// do nothing else. A build without keys installs nothing.
//
// The new binary is staged beside the old one and renamed over it, so an
// installer may be killed at any moment, and the path always holds a working
// program.
package update

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"ccdial/update/manifest"
)

// The release command sets these with the linker's -X flag.
var (
	version string
	feed    string // the HTTPS folder that holds the manifest
	keys    string // as manifest.ParseKeys reads them
)

// TimeLimit is how long an installation may take, unless the user says otherwise.
const TimeLimit = 10 * time.Minute

// Version returns the version of a release, or of what "go install URL@VERSION" built, such as
// "1.2.0". A build in a clone gives "devel", with the commit where Go recorded one.
func Version() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "devel"
	}
	if installedByGo(info) {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("devel-%.12s", setting.Value)
		}
	}
	return "devel"
}

// installedByGo reports whether Go downloaded the source, in which case it records a checksum.
func installedByGo(info *debug.BuildInfo) bool { return info.Main.Sum != "" }

// Released reports whether this binary is a release. Any other neither checks
// for updates nor installs them.
func Released() bool { return version != "" && feed != "" && keys != "" }

// Options are what an [Updater] needs to know of its surroundings.
type Options struct {
	Program  string   // the running binary, with links resolved
	StateDir string   // an absolute path
	Mirror   string   // a feed to use in place of the one built in
	Environ  []string // for the programs that it starts
	Now      func() time.Time
}

// An Updater keeps one binary current.
type Updater struct {
	Options
	version, feed, keys string
	stallLimit          time.Duration // the longest silence from the server
	tls                 *tls.Config   // nil but in tests
	after               func(time.Duration) <-chan time.Time
}

// New returns the updater of the running release.
func New(options Options) (*Updater, error) {
	if !Released() {
		advice := "pull and build it again"
		if info, ok := debug.ReadBuildInfo(); ok && installedByGo(info) {
			advice = "run go install " + info.Main.Path + "@latest"
		}
		return nil, errors.New("this ccdial was built from source and does not update itself; " + advice)
	}
	return &Updater{
		Options:    options,
		version:    version,
		feed:       cmp.Or(options.Mirror, feed),
		keys:       keys,
		stallLimit: 30 * time.Second,
		after:      time.After,
	}, nil
}

// Check asks the feed for its version now, and reports whether that is newer
// than the running one.
func (u *Updater) Check(ctx context.Context, limit time.Duration) (latest string, newer bool, err error) {
	ctx, cancel := withLimit(ctx, limit)
	defer cancel()
	release, err := u.fetchManifest(ctx)
	return release.Version, manifest.Newer(release.Version, u.version), err
}

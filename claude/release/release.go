// Package release finds out which Claude Code is installed, and asks it about settings files where
// that is not the release of ccdial's catalogue.
//
// The version is read from the install where that says it. Otherwise claude is asked once, as it is
// once for each contents of a file. What it said is kept in the state folder, under the program's
// path, size and time, and with no secret. A claude that hangs costs one short wait, and is then
// left alone for a minute. Where nothing can be stored, the same holds for one process.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// Options say what a [Program] takes from the command line and the process.
type Options struct {
	Named string // a release to speak for, in place of the installed one
	Now   func() time.Time
}

// A Program is the claude on PATH, or the lack of one. It implements [config.Program].
type Program struct {
	Options
	places config.Places
	memory memory

	closing context.Context
	cancel  context.CancelFunc

	found atomic.Pointer[search]

	starting sync.Mutex // held for as long as claude is waited for
	prober   *claude.Prober
	probed   string // the identity of the install that the prober runs
	idle     *time.Timer
}

// A search is the outcome of one look at the PATH.
type search struct {
	install *install // nil if there is no claude
	at      time.Time
}

// An install is one state of the claude on PATH.
type install struct {
	path     string // as PATH gives it
	real     string // with its links followed
	identity string // changes when the file does
	stated   string // the version that the install itself gives, if it does
}

// New looks for the claude on PATH, and starts nothing. Close the Program after use.
func New(places config.Places, options Options) *Program {
	p := &Program{Options: options, places: places}
	p.memory.stateDir = places.StateDir
	p.closing, p.cancel = context.WithCancel(context.Background())
	p.find()
	return p
}

func (p *Program) find() {
	found := &search{at: time.Now()}
	if path, err := claude.Find(p.places); err == nil {
		found.install = inspect(path)
	}
	p.found.Store(found)
}

func inspect(path string) *install {
	real := paths.Real(path)
	info, err := os.Stat(real)
	if err != nil {
		return nil
	}
	identity := fmt.Sprintln(real, info.Size(), info.ModTime().UnixNano())
	return &install{path: path, real: real, identity: identity, stated: statedVersion(real)}
}

func (p *Program) install() *install { return p.found.Load().install }

// Release returns the release that answers are for.
func (p *Program) Release(mayStart bool) config.Release {
	// Claude Code updates itself while the screen is open.
	if mayStart && time.Since(p.found.Load().at) > time.Second {
		p.find()
	}
	found := p.install()
	release := config.Release{Version: schema.NewestRelease, Source: config.Assumed}
	if found != nil {
		release.Path = found.path
	}
	switch {
	case p.Named != "":
		release.Version = p.Named
		release.Source = config.Named
	case found != nil:
		version, err := p.version(found, mayStart)
		release.Version = cmp.Or(version, release.Version)
		release.Source = config.Installed
		if err != nil {
			release.Source = config.Unreadable
			release.Err = err
		}
	}
	return release
}

// Close ends the child, if there is one, and returns once it is gone.
func (p *Program) Close() {
	p.cancel()
	p.endProber()
}

// briefly words a failure without the remedy, which is for those who cannot do without claude.
func briefly(err error) string {
	if fault, ok := errors.AsType[*claude.Fault](err); ok && fault.Detail != "" {
		return fault.Kind.Error() + ": " + fault.Detail
	}
	return err.Error()
}

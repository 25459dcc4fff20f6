// Package workspace is what the screen's views share: the settings as last read, the scope that
// saves go to, and the way to save. Like the views, it lives on the loop.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/internal/safefile"
	"ccdial/tui/widget"
)

// Looking at a handful of files this often costs no CPU to speak of, and works on any file system.
const watchInterval = 500 * time.Millisecond

// A Workspace holds the settings. Read Config afresh for each frame: it is replaced, never changed.
type Workspace struct {
	Config *config.Config
	Scope  schema.Scope
	Now    func() time.Time

	Delegate func(store.ServerChange) error // see [store.Store.Delegate]

	reload        func() *config.Config
	host          widget.Host
	listeners     map[int]func()
	lastListener  int
	followSymlink bool
	obstacles     map[string]string // by path: why a file takes no change; nil until that is known

	// Saves run one at a time, in order, and no reading of the files overtakes one.
	queue    []*attempt
	saved    []int // the history entries made here; only the save whose turn it is touches them
	reader   widget.Loader[reading]
	verifier widget.Loader[*config.Config]
	proposal widget.Loader[Proposal]

	outside    widget.Loader[outsideLook]
	looksAgain bool // once the look that is under way has ended
}

// A reading is the settings at one moment, with what keeps each file from being changed.
type reading struct {
	settings  *config.Config
	obstacles map[string]string
}

func inspect(settings *config.Config) reading {
	r := reading{settings: settings, obstacles: map[string]string{}}
	// A linked User file is asked about at the save.
	writer := store.Store{Config: settings, FollowSymlink: true}
	for _, f := range append(settings.Distinct(), settings.Preferences()) {
		if f.Scope == schema.Managed {
			continue
		}
		if err := writer.Obstacle(f); err != nil {
			r.obstacles[f.Path] = describeObstacle(settings, err)
		}
	}
	return r
}

// describeObstacle makes a sentence of what is wrong with the file itself: "~/x is read-only".
func describeObstacle(settings *config.Config, err error) string {
	file, ok := errors.AsType[*safefile.Error](err)
	if ok && (store.IsSymlink(err) || errors.Is(err, safefile.ErrReadOnly)) {
		return settings.Shorten(fmt.Errorf("%s %w", file.Path, file.Err))
	}
	return settings.Shorten(err)
}

// New starts from settings that have been read. Whether their files can be changed, and what only git
// or Claude Code can tell, waits until after the first frame.
func New(settings *config.Config, now func() time.Time) *Workspace {
	return &Workspace{
		Config:    settings.WithoutGit(),
		Scope:     schema.User,
		Now:       now,
		listeners: map[int]func(){},
		reload:    settings.Reloader(),
	}
}

// NextScope makes saves go to the next scope that can be written, around the end.
func (w *Workspace) NextScope() {
	w.Scope <<= 1
	if w.Scope&schema.Writable == 0 {
		w.Scope = schema.User
	}
}

// ReadOnly says why the setting cannot be given a value in a scope, or is "".
func (w *Workspace) ReadOnly(s schema.Setting, scope schema.Scope) string {
	return cmp.Or(w.Config.ReadOnly(s, scope), w.obstacles[w.Config.FileFor(s, scope).Path])
}

// NotLoaded warns of each settings file that Claude Code takes nothing from, for a page that lists
// what the files hold.
func (w *Workspace) NotLoaded() (cautions []rich.Line) {
	for _, f := range w.Config.Distinct() {
		if f.State == config.NotLoaded {
			caution := w.Config.Short(f.Path) + " is not loaded, so nothing in it counts. Press ! for the cause."
			cautions = append(cautions, rich.Warning(caution))
		}
	}
	return cautions
}

// Start begins to follow the files. The host must last as long as the screen.
func (w *Workspace) Start(host widget.Host) {
	w.host = host
	first := w.Config
	look := func(context.Context) (reading, error) { return inspect(first), nil }
	widget.Go(host, look, func(r reading, _ error) {
		if w.obstacles == nil {
			w.obstacles = r.obstacles
		}
	})
	if w.Config.NeedsProgram() {
		host.After(0, w.Reload) // so that no start of Claude Code competes with the first frame
	} else if w.Config.NeedsGit() {
		w.Reload()
	}
	widget.Every(host, watchInterval, func() { w.readIf(w.Config.Changed) })
	w.LookOutside()
	widget.Every(host, outsideInterval, w.LookOutside)
}

// Reload reads the files again, in the background.
func (w *Workspace) Reload() {
	w.reader.Cancel()
	w.readIf(func() bool { return true })
}

// readIf reads the files again if changed, which runs off the loop, says so.
func (w *Workspace) readIf(changed func() bool) {
	if len(w.queue) > 0 || w.reader.Loading() {
		return
	}
	read := func(context.Context) (reading, error) {
		if !changed() {
			return reading{}, nil
		}
		return w.read(), nil
	}
	w.reader.Load(w.host, read, func() {
		if w.reader.Value.settings != nil {
			w.replace(w.reader.Value)
		}
	})
}

func (w *Workspace) read() reading {
	settings := w.reload().Verified(config.AskVersion)
	settings.Settle()
	return inspect(settings)
}

func (w *Workspace) replace(r reading) {
	wasBlocked := w.blocked()
	w.Config = r.settings
	w.obstacles = r.obstacles
	if w.host != nil && w.blocked() < wasBlocked {
		w.host.Dismiss() // an error about a file that has been mended
	}
	w.tellListeners()
	w.LookOutside()
	if w.host != nil && r.settings.NeedsProgram() {
		w.verify(r.settings)
	}
}

// verify has the installed Claude Code judge the files, which are shown meanwhile as the catalogue
// reads them. It asks as the doctor does, since the header counts the doctor's findings.
func (w *Workspace) verify(settings *config.Config) {
	ask := func(context.Context) (*config.Config, error) { return settings.Verified(config.AskAlways), nil }
	w.verifier.Load(w.host, ask, func() {
		if w.Config == settings && !slices.Equal(w.verifier.Value.Files, settings.Files) {
			w.Config = w.verifier.Value
			w.tellListeners()
		}
	})
}

func (w *Workspace) tellListeners() {
	for _, id := range slices.Sorted(maps.Keys(w.listeners)) {
		w.listeners[id]()
	}
}

// OnChange calls f after each new Config, for as long as the host's view is open.
func (w *Workspace) OnChange(host widget.Host, f func()) {
	w.lastListener++
	id := w.lastListener
	w.listeners[id] = func() {
		if host.Context().Err() != nil {
			delete(w.listeners, id)
			return
		}
		f()
	}
}

// Follow calls f now, and then as [Workspace.OnChange] does.
func (w *Workspace) Follow(host widget.Host, f func()) {
	w.OnChange(host, f)
	f()
}

// Planner returns a store for working out what a change would write. It looks through a linked User
// file, which the save asks about.
func (w *Workspace) Planner() store.Store {
	planner := w.Store()
	planner.FollowSymlink = true
	return planner
}

// Store returns the store, for reading the history. Save through the workspace.
func (w *Workspace) Store() store.Store {
	return store.Store{
		Config:        w.Config,
		Now:           w.Now,
		FollowSymlink: w.followSymlink,
		Delegate:      w.Delegate,
	}
}

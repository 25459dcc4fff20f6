// Package workspace is what the screen's views share: the settings as last read, the scope that
// saves go to, and the way to save. Like the views, it lives on the loop.
package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/tui/widget"
)

// Looking at a handful of files this often costs no CPU to speak of, and works on any file system.
const watchInterval = 500 * time.Millisecond

// A Workspace holds the settings. Read Config afresh for each frame: it is replaced, never changed.
type Workspace struct {
	Config *config.Config
	Scope  schema.Scope
	Now    func() time.Time

	reload        func() *config.Config
	host          widget.Host
	listeners     map[int]func()
	lastListener  int
	followSymlink bool
	obstacles     map[string]string // by path: why a file takes no change

	// Saves run one at a time, in order, and no look at the files overtakes one.
	queue       []*save
	cancelCheck func()
}

// A reading is the settings at one moment, with what keeps each file from being changed.
type reading struct {
	settings  *config.Config
	obstacles map[string]string
}

func inspect(settings *config.Config) reading {
	r := reading{settings, map[string]string{}}
	writer := store.Store{Config: settings, FollowSymlink: true} // a linked User file is asked about at the save
	for _, f := range append(settings.Distinct(), settings.Preferences()) {
		if f.Scope == schema.Managed {
			continue
		}
		if err := writer.Obstacle(f); err != nil {
			r.obstacles[f.Path] = strings.Replace(settings.Shorten(err), ": is ", " is ", 1)
		}
	}
	return r
}

// New starts from settings that have been read. What only git can tell waits until after the first frame.
func New(settings *config.Config, now func() time.Time) *Workspace {
	w := &Workspace{Scope: schema.User, Now: now, listeners: map[int]func(){}, reload: settings.Reloader()}
	w.replace(inspect(settings.WithoutGit()))
	return w
}

// NextScope makes saves go to the next scope that can be written, around the end.
func (w *Workspace) NextScope() {
	if w.Scope <<= 1; w.Scope&schema.Writable == 0 {
		w.Scope = schema.User
	}
}

// ReadOnly says why the setting cannot be given a value in a scope, or is "".
func (w *Workspace) ReadOnly(s schema.Setting, scope schema.Scope) string {
	return cmp.Or(w.Config.ReadOnly(s, scope), w.obstacles[w.Config.FileFor(s, scope).Path])
}

// Start begins to follow the files. The host must last as long as the screen.
func (w *Workspace) Start(host widget.Host) {
	w.host = host
	if w.Config.NeedsGit() {
		w.Reload()
	}
	widget.Every(host, watchInterval, func() { w.look(w.Config.Changed) })
}

// Reload reads the files again, in the background.
func (w *Workspace) Reload() {
	w.stopLooking()
	w.look(func() bool { return true })
}

func (w *Workspace) look(changed func() bool) {
	if len(w.queue) > 0 || w.cancelCheck != nil {
		return
	}
	w.cancelCheck = widget.Go(w.host, func(context.Context) (r reading, _ error) {
		if changed() {
			r = w.load()
		}
		return r, nil
	}, func(r reading, _ error) {
		if w.cancelCheck = nil; r.settings != nil {
			w.replace(r)
		}
	})
}

func (w *Workspace) stopLooking() {
	if w.cancelCheck != nil {
		w.cancelCheck()
		w.cancelCheck = nil
	}
}

func (w *Workspace) load() reading {
	settings := w.reload()
	settings.Settle()
	return inspect(settings)
}

func (w *Workspace) replace(r reading) {
	w.Config, w.obstacles = r.settings, r.obstacles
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

// Store returns the writer, for planning and for reading the history. Save through the workspace.
func (w *Workspace) Store() store.Store {
	return store.Store{Config: w.Config, Now: w.Now, FollowSymlink: w.followSymlink}
}

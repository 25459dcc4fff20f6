// Package workspace is what the screen's views share: the settings as last read, the scope that
// saves go to, and the way to save. Like the views, it lives on the loop.
package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
	"ccdial/config/schema"
	"ccdial/config/secret"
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

	// Saves run one at a time, in order, and no look at the files overtakes one.
	queue       []func()
	cancelCheck func()
}

// New reads the settings.
func New(places config.Places, now func() time.Time) *Workspace { return Of(config.Load(places), now) }

// Of starts from settings that have been read. What only git can tell waits until after the first frame.
func Of(settings *config.Config, now func() time.Time) *Workspace {
	return &Workspace{Config: settings.WithoutGit(), Scope: schema.User, Now: now, listeners: map[int]func(){}, reload: settings.Reloader()}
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
func (w *Workspace) Reload() { w.look(func() bool { return true }) }

func (w *Workspace) look(changed func() bool) {
	if len(w.queue) > 0 || w.cancelCheck != nil {
		return
	}
	w.cancelCheck = widget.Go(w.host, func(context.Context) (*config.Config, error) {
		if !changed() {
			return nil, nil
		}
		return w.load(), nil
	}, func(settings *config.Config, _ error) {
		if w.cancelCheck = nil; settings != nil {
			w.replace(settings)
		}
	})
}

func (w *Workspace) load() *config.Config {
	settings := w.reload()
	settings.Settle()
	return settings
}

func (w *Workspace) replace(settings *config.Config) {
	w.Config = settings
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

// Saving reports whether a save is under way.
func (w *Workspace) Saving() bool { return len(w.queue) > 0 }

// Save commits edits as one change. See [Workspace.Write].
func (w *Workspace) Save(host widget.Host, title string, edits []store.Edit, done func(store.Result, error)) {
	w.Write(host, func(s store.Store) (store.Result, error) { return s.Commit(title, edits...) }, done)
}

// Write runs a function that saves, off the loop and after those before it. By the time done runs,
// Config has been read again, even after an error. A nil done just reports the outcome.
// If the User file is a link, the user is first asked whether to write through it.
func (w *Workspace) Write(host widget.Host, write func(store.Store) (store.Result, error), done func(store.Result, error)) {
	if done == nil {
		done = func(result store.Result, err error) { w.Report(host, result, err) }
	}
	type outcome struct {
		result   store.Result
		settings *config.Config
	}
	w.enqueue(func() {
		writer := w.Store()
		widget.Save(host, func() (outcome, error) {
			result, err := write(writer)
			return outcome{result, w.load()}, err
		}, func(o outcome, err error) {
			w.replace(o.settings)
			w.dequeue()
			if target, linked := w.linkedUserFile(err); linked && !host.Leaving() {
				w.askToFollow(host, target, func() { w.Write(host, write, done) }, func() { done(o.result, err) })
				return
			}
			done(o.result, err)
		})
	})
}

func (w *Workspace) enqueue(start func()) {
	if w.cancelCheck != nil {
		w.cancelCheck()
		w.cancelCheck = nil
	}
	if w.queue = append(w.queue, start); len(w.queue) == 1 {
		start()
	}
}

func (w *Workspace) dequeue() {
	if w.queue = w.queue[1:]; len(w.queue) > 0 {
		w.queue[0]()
	}
}

// Report shows the outcome of a save in the status line.
func (w *Workspace) Report(host widget.Host, result store.Result, err error) {
	if err != nil {
		host.Fail(w.Explain(err))
		return
	}
	host.Flash(strings.Join(append([]string{"Saved."}, result.Notes...), " "))
}

// Explain returns an error as the screen should show it: with short paths, and secrets masked.
func (w *Workspace) Explain(err error) error { return errors.New(secret.Mask(w.Config.Shorten(err))) }

func (w *Workspace) linkedUserFile(err error) (target string, ok bool) {
	link, isLink := errors.AsType[*safefile.SymlinkError](err)
	if file, ok := errors.AsType[*safefile.Error](err); !isLink || !ok || file.Path != w.Config.UserFile().Path {
		return "", false
	}
	return link.Target, true
}

func (w *Workspace) askToFollow(host widget.Host, target string, retry, decline func()) {
	const once, always = 0, 1
	host.Push(&widget.Picker{
		Heading: "The User file is a link",
		Choices: []widget.Choice{
			{Label: "Write through it", Detail: "to " + w.Config.Tilde(target)},
			{Label: "Always write through it", Detail: "and do not ask again"},
			{Label: "Cancel"},
		},
		OnCancel: decline,
		OnPick: func(choice int) {
			if choice != once && choice != always {
				decline()
				return
			}
			if w.followSymlink = true; choice == always {
				remember := store.Set(w.Config.PreferencesFile(), []string{"editing", "followSymlink"}, jsonedit.NewBool(true))
				w.Save(host, "set editing.followSymlink", []store.Edit{remember}, nil)
			}
			retry()
		},
	})
}

// Undo takes back a history entry: with an id of 0, the newest change.
func (w *Workspace) Undo(host widget.Host, id int) {
	var entry store.Entry
	w.Write(host, func(s store.Store) (result store.Result, err error) {
		if entry, err = s.Undoable(id); err != nil {
			return result, err
		}
		return s.Undo(entry)
	}, func(_ store.Result, err error) {
		if err != nil {
			host.Fail(w.Explain(err))
			return
		}
		host.Flash("Undid: " + entry.Title)
	})
}

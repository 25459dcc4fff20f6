package workspace

import (
	"errors"
	"strings"

	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
	"ccdial/tui/widget"
)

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
	w.stopLooking()
	s, writer, earlier := &save{host: host, write: write, done: done, written: make(chan struct{})}, w.Store(), w.queue
	w.queue = append(w.queue, s)
	// It waits for its turn off the loop, so that it still happens if a signal ends the loop.
	host.Spawn(widget.Task{Kind: widget.Essential, Work: func() func() {
		defer close(s.written)
		if len(earlier) > 0 {
			<-earlier[len(earlier)-1].written
		}
		s.result, s.err = write(writer)
		s.after = w.load()
		return w.finishOldest
	}})
}

// A save is one call of [Workspace.Write], with its outcome once it is written.
type save struct {
	host  widget.Host
	write func(store.Store) (store.Result, error)
	done  func(store.Result, error)

	written chan struct{}
	result  store.Result
	err     error
	after   reading
}

func (w *Workspace) finishOldest() {
	s := w.queue[0]
	w.queue = w.queue[1:]
	w.replace(s.after)
	finish := func() { s.done(s.result, s.err) }
	if target, linked := w.linkedUserFile(s.err); linked && !s.host.Leaving() {
		w.askToFollow(s.host, target, func() { w.Write(s.host, s.write, s.done) }, finish)
		return
	}
	if finish(); s.err != nil && s.host.Leaving() {
		s.host.Fail(w.Explain(s.err)) // or the user would miss it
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
	host.Push(waitingSave{&widget.Picker{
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
	}})
}

// A waitingSave is a question that holds a change back, so that quitting asks first.
type waitingSave struct{ *widget.Picker }

func (waitingSave) Unsaved() bool { return true }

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

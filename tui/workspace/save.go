package workspace

import (
	"errors"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// A Writer saves something with the store that it is given.
type Writer func(store.Store) (store.Result, error)

// Done gets the outcome of a save.
type Done func(store.Result, error)

// A save is one change on its way to the files, with what the user has agreed to so far.
type save struct {
	host  widget.Host
	write Writer
	done  Done

	stakes       schema.Stake // those that need a yes
	agreed       []schema.Consequence
	shareSecrets bool
}

// An attempt is one run of a save. Its outcome may be read once written is closed.
type attempt struct {
	save
	written chan struct{}
	result  store.Result
	err     error
	after   reading
}

// Save commits edits as one change. See [Workspace.Write].
func (w *Workspace) Save(host widget.Host, title string, edits []store.Edit, done Done) {
	w.Write(host, commit(title, edits), done)
}

// SaveByKey is [Workspace.Save] for a change that one key press makes. The user has not typed its
// value, so it also takes a yes if it would run or send anything.
func (w *Workspace) SaveByKey(host widget.Host, title string, edits []store.Edit, done Done) {
	w.enqueue(save{host: host, write: commit(title, edits), done: done, stakes: stakesOfKeyPress})
}

func commit(title string, edits []store.Edit) Writer {
	return func(s store.Store) (store.Result, error) { return s.Commit(title, edits...) }
}

// Write runs a function that saves, off the loop and after those before it. By the time done runs,
// Config has been read again, even after an error. A nil done just reports the outcome.
//
// Nothing is written until the user has said yes to loosening permissions, to deleting records, to
// sharing a secret, or to writing through a linked User file. The function runs again after a
// yes. After a no, done gets [ErrDeclined], or for a link the error that names it.
func (w *Workspace) Write(host widget.Host, write Writer, done Done) {
	w.enqueue(save{host: host, write: write, done: done, stakes: stakesOfAnySave})
}

func (w *Workspace) enqueue(s save) {
	if s.done == nil {
		s.done = func(result store.Result, err error) { w.Report(s.host, result, err) }
	}
	writer := w.Store()
	writer.ShareSecrets = s.shareSecrets
	writer.Approve = s.approver(writer)

	var previous *attempt
	if len(w.queue) > 0 {
		previous = w.queue[len(w.queue)-1]
	}
	a := &attempt{save: s, written: make(chan struct{})}
	w.queue = append(w.queue, a)
	w.reader.Cancel()

	// It waits for its turn off the loop, so that it still happens if a signal ends the loop.
	work := func() (done func()) {
		defer close(a.written)
		if previous != nil {
			<-previous.written
		}
		a.result, a.err = s.write(writer)
		w.saved = append(w.saved, a.result.ID)
		a.after = w.read()
		return w.finishOldest
	}
	s.host.Spawn(widget.Task{Kind: widget.Essential, Work: work})
}

func (w *Workspace) finishOldest() {
	a := w.queue[0]
	w.queue = w.queue[1:]
	w.replace(a.after)

	if !a.host.Leaving() {
		if dialog := w.questionAbout(a); dialog != nil {
			a.host.Push(waitingSave{dialog})
			return
		}
	}
	a.done(a.result, a.err)
	if a.err != nil && a.host.Leaving() {
		a.host.Fail(w.Explain(a.err)) // or the user would miss it
	}
}

// Report shows the outcome of a save in the status line.
func (w *Workspace) Report(host widget.Host, result store.Result, err error) {
	if err == nil && result.IsEmpty() {
		host.Note("Nothing has changed.")
		return
	}
	w.Announce(host, "Saved.")(result, err)
}

// ReportOn is [Workspace.Report] for a save of some settings in one file. It warns if a value that
// the file now has is not in force.
func (w *Workspace) ReportOn(host widget.Host, target config.Target, settings ...schema.Setting) Done {
	return func(result store.Result, err error) {
		w.Report(host, result, err)
		if err != nil {
			return
		}
		for _, setting := range settings {
			_, isSaved := w.Config.Resolve(setting).Layer(target)
			if caveat := w.Config.Caveat(setting, target); caveat != "" && isSaved {
				message := "Saved. " + rich.Capitalize(caveat) + "."
				host.Warn(strings.Join(append([]string{message}, result.Notes...), " "))
			}
		}
	}
}

// Announce returns a [Done] that is like [Workspace.Report], with a message of its own for success.
func (w *Workspace) Announce(host widget.Host, message string) Done {
	return func(result store.Result, err error) {
		switch {
		case errors.Is(err, ErrDeclined):
			host.Warn("Nothing was saved.")
		case err != nil:
			host.Fail(w.Explain(err))
		default:
			host.Flash(strings.Join(append([]string{message}, result.Notes...), " "))
		}
	}
}

// Explain returns an error as the screen should show it, with short paths.
func (w *Workspace) Explain(err error) error {
	return errors.New(w.Config.Shorten(err))
}

// blocked counts the files that take no change, as they are broken, linked or read-only.
func (w *Workspace) blocked() (count int) {
	for _, f := range append(w.Config.Distinct(), w.Config.Preferences()) {
		if f.Err != nil || w.obstacles[f.Path] != "" {
			count++
		}
	}
	return count
}

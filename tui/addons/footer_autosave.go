package addons

import (
	"slices"

	"ccdial/config/store"
	"ccdial/footer"
	"ccdial/internal/jsonedit"
)

// An autosave follows the edits with one save at a time. Edits made meanwhile go into the next.
type autosave struct {
	confirmed *jsonedit.Value // what the file is known to hold; any other value there is a conflict
	wanted    *jsonedit.Value // nil to delete the saved layout
	pending   bool            // wanted has not been sent yet
	running   bool
	failure   error // stops saving until the user retries
}

func (a autosave) idle() bool { return !a.pending && !a.running }

// change returns an action that edits the selected entry and saves the result.
func (e *footerEditor) change(edit func(i int)) func() {
	return func() {
		before := slices.Clone(e.layout)
		edit(e.index())
		if !slices.Equal(before, e.layout) {
			e.want(e.layout.Over(e.saves.confirmed))
		}
	}
}

func (e *footerEditor) reset() {
	e.layout = footer.ParseLayout(nil)
	e.want(nil)
}

func (e *footerEditor) want(value *jsonedit.Value) {
	e.reselect()
	e.saves.wanted = value
	e.saves.pending = true
	e.closing = false
	e.save()
}

// retry saves over whatever the file holds now: the user has been told of any conflict.
func (e *footerEditor) retry() {
	e.saves.confirmed = footer.Saved(e.ws.Config)
	e.saves.failure = nil
	e.save()
}

func (e *footerEditor) save() {
	a := &e.saves
	if a.running || a.failure != nil {
		return
	}
	a.running = true
	a.pending = false
	file := e.ws.Config.PreferencesFile()
	path := footer.Preference()
	value := a.wanted
	title := "set presentation.footer"
	if value == nil {
		title = "unset presentation.footer"
	}
	edits := []store.Edit{store.Expect(file, path, a.confirmed), store.Set(file, path, value)}
	e.ws.Save(e.host, title, edits, func(_ store.Result, err error) {
		a.running = false
		if err != nil {
			a.failure = e.ws.Explain(err)
			a.pending = true
			e.closing = false
			return
		}
		a.confirmed = value
		switch {
		case a.pending:
			e.save()
		case e.closing:
			e.host.Close()
		default:
			e.follow()
		}
	})
}

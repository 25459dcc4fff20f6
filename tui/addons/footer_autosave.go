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
		if edit(e.index()); !slices.Equal(before, e.layout) {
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
	e.saves.wanted, e.saves.pending, e.closing = value, true, false
	e.save()
}

// retry saves over whatever the file holds now: the user has been told of any conflict.
func (e *footerEditor) retry() {
	e.saves.confirmed, e.saves.failure = footer.Saved(e.work.Config), nil
	e.save()
}

func (e *footerEditor) save() {
	a := &e.saves
	if a.running || a.failure != nil {
		return
	}
	a.running, a.pending = true, false
	file, path, value := e.work.Config.PreferencesFile(), footer.Preference(), a.wanted
	title := "set presentation.footer"
	if value == nil {
		title = "unset presentation.footer"
	}
	edits := []store.Edit{store.Expect(file, path, a.confirmed), store.Set(file, path, value)}
	e.work.Save(e.host, title, edits, func(_ store.Result, err error) {
		if a.running = false; err != nil {
			a.failure, a.pending, e.closing = e.work.Explain(err), true, false
			return
		}
		switch a.confirmed = value; {
		case a.pending:
			e.save()
		case e.closing:
			e.host.Close()
		default:
			e.follow()
		}
	})
}

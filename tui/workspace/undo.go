package workspace

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// An undoQuestion stops an undo until the user has seen what it takes back.
type undoQuestion struct {
	entry        store.Entry
	plan         store.Result
	consequences []schema.Consequence // those that take a yes
	newer        []store.Entry        // the changes by others that stay
}

func (q *undoQuestion) Error() string { return "not undone without a yes: " + q.entry.Title }

// UndoKey binds u to taking back the newest change.
func (w *Workspace) UndoKey(host widget.Host) widget.Binding {
	return widget.Key("u", "undo", func() { w.Undo(host, 0) })
}

// Undo takes back a history entry, and names the files and values that changed. An id of 0 means
// ccdial's own newest change. That takes a yes if this run did not make it, as it may be old or of
// another project, or if a newer one by someone else would stay.
func (w *Workspace) Undo(host widget.Host, id int) {
	var entry store.Entry
	wasAsked := false
	undo := func(s store.Store) (store.Result, error) {
		var err error
		entry, err = s.Undoable(id)
		if err != nil {
			return store.Result{}, err
		}
		if wasAsked {
			return s.Undo(entry)
		}
		wasAsked = true
		question, err := newUndoQuestion(s, entry)
		if err != nil {
			return store.Result{}, err
		}
		isUnseen := false
		if id == 0 {
			isUnseen = !slices.Contains(w.saved, entry.ID)
			question.newer = s.OutsideSince(entry.ID)
		}
		id = entry.ID // a yes is for this entry, whatever has been saved meanwhile
		if isUnseen || question.newer != nil || question.consequences != nil {
			return store.Result{}, question
		}
		return s.Undo(entry)
	}
	done := func(result store.Result, err error) {
		if err != nil {
			w.Report(host, result, err)
			return
		}
		message := "Undid: " + entry.Title + " in " + w.filesOf(entry)
		if values := store.Describe(result.Differences()); values != "" {
			message += " · " + values
		}
		host.Flash(message)
	}
	w.enqueue(save{host: host, write: undo, done: done, stakes: stakesOfKeyPress})
}

func newUndoQuestion(s store.Store, entry store.Entry) (*undoQuestion, error) {
	s.FollowSymlink = true // a linked User file is asked about at the save
	plan, err := s.PlanUndo(entry)
	if err != nil {
		return nil, err
	}
	question := &undoQuestion{entry: entry, plan: plan}
	for _, q := range s.Consequences(plan) {
		if q.Stake&stakesOfKeyPress != 0 {
			question.consequences = append(question.consequences, q)
		}
	}
	return question, nil
}

func (w *Workspace) filesOf(entry store.Entry) string {
	var files []string
	for _, path := range entry.Files {
		files = append(files, w.Config.Short(path))
	}
	return strings.Join(files, ", ")
}

func (w *Workspace) askToUndo(s save, q *undoQuestion) widget.Dialog {
	dialog := &widget.Confirm{Heading: "Undo this change?", Yes: "Undo", OnNo: s.decline}
	dialog.Body = rich.Facts(
		rich.NewFact("Change", rich.Plain(q.entry.Title)),
		rich.NewFact("Made", rich.Plain(human.Ago(q.entry.Time, w.Now()))),
		rich.NewFact("File", rich.Accent(w.filesOf(q.entry))),
		rich.NewFact("Result", rich.Plain(store.Describe(q.plan.Differences()))),
	)
	if q.newer != nil {
		dialog.Heading = "Undo an older change?"
		dialog.Body = append(dialog.Body, nil)
		for _, e := range q.newer {
			dialog.Body = append(dialog.Body, rich.Warning("A newer change stays: "+e.Title))
		}
		dialog.Body = append(dialog.Body, rich.Textf("To undo an outside change, choose it in History."))
	}
	if q.consequences != nil {
		dialog.Body = append(dialog.Body, nil)
		dialog.Body = append(dialog.Body, consentLines(w.Config.Catalogue, q.consequences)...)
	}
	if slices.ContainsFunc(q.consequences, schema.Consequence.Loosens) {
		dialog.Heading = "Undo, and loosen permissions?"
	}
	dialog.OnYes = func() {
		s.agreed = q.consequences
		w.enqueue(s)
	}
	return dialog
}

package workspace

import (
	"context"

	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// Propose shows the diff of edits, and saves them as one change on a yes.
func (w *Workspace) Propose(host widget.Host, title string, edits []store.Edit) {
	writer := w.Store()
	plan := func(context.Context) (store.Result, error) { return writer.Plan(edits...) }
	widget.Go(host, plan, func(plan store.Result, err error) {
		if err != nil {
			host.Fail(w.Explain(err))
			return
		}
		var diff []rich.Line
		for _, change := range plan.Changes {
			diff = append(diff, rich.Diff(change.Diff(w.Config.Places, false))...)
		}
		host.Push(&widget.Confirm{Heading: "Make this change?", Body: diff, Yes: "Save", OnYes: func() { w.Save(host, title, edits, nil) }})
	})
}

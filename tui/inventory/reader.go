package inventory

import (
	"ccdial/config/items"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A reader is the page that shows one item with its text.
type reader struct {
	host    widget.Host
	details report.ContextDetails
	viewer  widget.Viewer
}

func newReader(found report.Context, item report.ContextItem) *reader {
	return &reader{details: found.Details(item)}
}

func (r *reader) Title() string { return rich.Capitalize(string(r.details.Kind)) }

func (r *reader) Start(host widget.Host) {
	r.host = host
	r.viewer.SetLines(r.details.Lines())
}

// Keys closes the page after an edit, since the list is what reads the file again.
func (r *reader) Keys() []widget.Binding {
	open := widget.Key("e", "open file", func() { edit(r.host, r.details.ContextItem, r.host.Close) })
	return append(r.viewer.Keys(), open)
}

func (r *reader) Draw(region screen.Region) { r.viewer.Draw(region) }

// edit opens the user's editor at the line that is wrong, or else at the item.
func edit(host widget.Host, shown report.ContextItem, then func()) {
	item := shown.Item
	cause := item.Cause
	if item.State != items.NotLoaded && len(item.Flaws) > 0 {
		cause = item.Flaws[0]
	}
	path, line := item.Place(cause)
	host.Edit(path, line, then)
}

package tui

import (
	"context"

	"ccdial/config/schema"
	"ccdial/doctor/review"
	"ccdial/internal/rich"
	"ccdial/tui/permissions"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

// addReview adds the page, and points to it from the header of an untrusted folder.
func (a *app) addReview() {
	a.addRow(settings.Row{
		Pane:  schema.Permissions,
		Label: "Review this repository",
		Gist:  "Before you trust it",
		Help: "What its hooks, helpers, servers, skills and plugins would run, send and grant " +
			"if it were trusted. Nothing is run.",
		Open: func() widget.View { return permissions.NewReview(a.ws) },
	})

	var isDue widget.Loader[bool]
	a.onStart(func(host widget.Host) {
		look := func() {
			loaded := a.ws.Config
			isDue.Load(host, func(context.Context) (bool, error) { return review.IsDue(loaded), nil }, nil)
		}
		a.ws.OnChange(host, look)
		look()
	})
	a.notices = append(a.notices, func() rich.Line {
		if !isDue.Value {
			return nil
		}
		return rich.Line{rich.Warn("Ctrl+P review")}
	})
}

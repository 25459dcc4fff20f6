package tui

import (
	"context"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
	"ccdial/update"
)

// addUpdateNotice checks for a release once the screen is up, and tells of a new one or of a
// failed installation.
func (a *app) addUpdateNotice(updater *update.Updater) {
	if updater == nil {
		return
	}
	var shown update.Notice
	show := func(host widget.Host, notice update.Notice) {
		switch {
		case notice == shown:
		case notice.Warning:
			host.Warn(notice.Text)
		case notice.Text != "":
			host.Flash(notice.Text)
		}
		shown = notice
	}

	places := a.ws.Config.Places
	a.onStart(func(host widget.Host) {
		tell := func() {
			automatic := config.LoadPreferences(places).Preference("updates", "autoInstall").True()
			notice := updater.Notice(automatic)
			host.Post(func() { show(host, notice) })
		}
		widget.Watch(host, func(ctx context.Context) {
			tell() // what is on record need not wait for the network
			updater.Refresh(ctx)
			tell()
		})
	})
	a.notices = append(a.notices, func() rich.Line {
		if shown.Badge == "" {
			return nil
		}
		return rich.Line{rich.Accent(shown.Badge)}
	})
}

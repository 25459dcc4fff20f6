package tui

import (
	"context"
	"time"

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
	var isOffered bool
	show := func(host widget.Host, notice update.Notice, canInstall bool) {
		isOffered = canInstall && notice.Badge != ""
		switch {
		case notice == shown:
		case notice.Warning:
			host.Warn(notice.Text)
		case isOffered:
			host.Note(notice.Text + ". U installs it now.")
		case notice.Text != "":
			host.Note(notice.Text)
		}
		shown = notice
	}

	places := a.ws.Config.Places
	a.onStart(func(host widget.Host) {
		tell := func() {
			automatic := config.LoadPreferences(places).Preference("updates", "autoInstall").True()
			notice := updater.Notice(automatic)
			canInstall := notice.Badge != "" && updater.CanInstall()
			host.Post(func() { show(host, notice, canInstall) })
		}
		widget.Watch(host, func(ctx context.Context) {
			tell() // what is on record need not wait for the network
			updater.Refresh(ctx)
			tell()
		})
	})
	a.keys = append(a.keys, func(host widget.Host) widget.Binding {
		installed := func() { show(host, update.Notice{}, false) }
		return widget.Key("U", "update ccdial", func() { offerUpdate(host, updater, installed) }).When(isOffered)
	})
	a.notices = append(a.notices, func() rich.Line {
		if shown.Badge == "" {
			return nil
		}
		return rich.Line{rich.Accent(shown.Badge)}
	})
}

// offerUpdate installs the new release on a yes. Closing the screen meanwhile leaves the old one.
func offerUpdate(host widget.Host, updater *update.Updater, installed func()) {
	const maxDuration = 10 * time.Minute
	install := func(ctx context.Context) (update.Outcome, error) {
		return updater.Install(ctx, maxDuration, func(string, int64, int64) {})
	}
	done := func(outcome update.Outcome, err error) {
		if err != nil {
			host.Fail(err)
			return
		}
		installed()
		host.Flash("Installed ccdial " + outcome.To + ". It runs from the next start.")
	}
	host.Push(&widget.Confirm{
		Heading: "Update ccdial?",
		Body:    []rich.Line{{rich.Plain("This downloads the new release, and puts it in place of this one.")}},
		Yes:     "Update",
		OnYes: func() {
			host.Note("Downloading…")
			widget.Go(host, install, done)
		},
	})
}

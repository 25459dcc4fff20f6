package cli

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
	"ccdial/update"
)

// backgroundUpdater returns the updater for work that nobody has just asked
// for, or nil if there is to be none.
func (c *call) backgroundUpdater() *update.Updater {
	if !update.Released() || c.has("no-update-check") || c.Env.Get("CCDIAL_NO_UPDATE_CHECK") != "" {
		return nil
	}
	updater, _ := c.updater()
	return updater
}

// autoInstall reads the preference afresh, since it may have changed in mid-session.
func (c *call) autoInstall() bool {
	places, _ := c.places()
	return config.LoadPreferences(places).Preference("updates", "autoInstall").True()
}

// addUpdates makes the screen check for a release once it is up, tell of a new
// one or of a failed installation, and install after a normal exit.
func (d *desk) addUpdates() {
	updater := d.backgroundUpdater()
	if updater == nil {
		return
	}
	var shown update.Notice
	d.starts = append(d.starts, func(host widget.Host) {
		tell := func() {
			notice := updater.Notice(d.autoInstall())
			host.Post(func() {
				if notice != shown && notice.Warning {
					host.Warn(notice.Text)
				} else if notice != shown && notice.Text != "" {
					host.Flash(notice.Text)
				}
				shown = notice
			})
		}
		widget.Watch(host, func(ctx context.Context) {
			tell() // what is on record need not wait for the network
			updater.Refresh(ctx)
			tell()
		})
	})
	d.notices = append(d.notices, func() rich.Line {
		if shown.Badge == "" {
			return nil
		}
		return rich.Line{rich.Accent(shown.Badge)}
	})
	d.exits = append(d.exits, func(normal bool) {
		if normal {
			d.updateAfterExit()
		}
	})
}

// checkForUpdateMeanwhile checks for a release while a long command runs.
func (c *call) checkForUpdateMeanwhile() {
	if updater := c.backgroundUpdater(); updater != nil && c.autoInstall() {
		go updater.Refresh(context.Background())
	}
}

// startUpdate starts the detached installer, if automatic updates are on and
// there is work for it. It is for normal exits alone.
func (c *call) startUpdate() (version string, err error) {
	updater := c.backgroundUpdater()
	if updater == nil || !c.autoInstall() {
		return "", nil
	}
	return updater.Detach()
}

// updateAfterExit is [call.startUpdate] with its one line for the user. That goes
// to standard error, since the output of "run" is Claude Code's.
func (c *call) updateAfterExit() {
	if version, err := c.startUpdate(); err != nil {
		c.warn("%v", err)
	} else if version != "" {
		fmt.Fprintf(c.Stderr, "Installing ccdial %s in the background.\n", version)
	}
}

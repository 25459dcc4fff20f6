package cli

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/update"
)

// backgroundUpdater returns the updater for work that nobody has just asked
// for, or nil if there is to be none.
func (a *app) backgroundUpdater() *update.Updater {
	if !update.Released() || a.shared.noUpdateCheck || a.Env.Get("CCDIAL_NO_UPDATE_CHECK") != "" {
		return nil
	}
	updater, _ := newUpdater(a)
	return updater
}

// autoInstall reads the preference afresh, since it may have changed in mid-session.
func (a *app) autoInstall() bool {
	places, _ := a.places()
	return config.LoadPreferences(places).Preference("updates", "autoInstall").True()
}

// checkForUpdateMeanwhile checks for a release while a long command runs.
func (a *app) checkForUpdateMeanwhile() {
	if updater := a.backgroundUpdater(); updater != nil && a.autoInstall() {
		go updater.Refresh(context.Background())
	}
}

// startUpdate starts the detached installer, if automatic updates are on and
// there is work for it. It is for normal exits alone.
func (a *app) startUpdate() (version string, err error) {
	updater := a.backgroundUpdater()
	if updater == nil || !a.autoInstall() {
		return "", nil
	}
	return updater.Detach()
}

// updateAfterExit is [app.startUpdate] with its one line for the user. That goes
// to standard error, since the output of "run" is Claude Code's.
func (a *app) updateAfterExit() {
	if version, err := a.startUpdate(); err != nil {
		a.warn("%v", err)
	} else if version != "" {
		fmt.Fprintf(a.Stderr, "Installing ccdial %s in the background.\n", version)
	}
}

package cli

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/update"
)

// backgroundUpdater returns the updater for work that nobody has just asked
// for, or nil if there is to be none.
func backgroundUpdater(a *app) *update.Updater {
	if !update.Released() || a.shared.noUpdateCheck || a.Env.Get("CCDIAL_NO_UPDATE_CHECK") != "" {
		return nil
	}
	updater, _ := newUpdater(a)
	return updater
}

// installsUpdates reads the preference afresh, since it may have changed in mid-session.
func installsUpdates(a *app) bool {
	return config.LoadPreferences(a.places).Preference("updates", "autoInstall").True()
}

// checkForUpdateMeanwhile checks for a release while a long command runs.
func checkForUpdateMeanwhile(a *app) {
	if updater := backgroundUpdater(a); updater != nil && installsUpdates(a) {
		go updater.Refresh(context.Background())
	}
}

// startUpdate starts the detached installer, if automatic updates are on and
// there is work for it. It is for normal exits alone.
func startUpdate(a *app) (version string, err error) {
	updater := backgroundUpdater(a)
	if updater == nil || !installsUpdates(a) {
		return "", nil
	}
	return updater.Detach()
}

// updateAfterExit is [startUpdate] with its one line for the user. That goes
// to standard error, since the output of "run" is Claude Code's.
func updateAfterExit(a *app) {
	if version, err := startUpdate(a); err != nil {
		a.warn("%v", err)
	} else if version != "" {
		fmt.Fprintf(a.Stderr, "Installing ccdial %s in the background.\n", version)
	}
}

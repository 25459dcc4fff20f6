package cli

import (
	"context"
	"fmt"

	"ccdial/config"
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

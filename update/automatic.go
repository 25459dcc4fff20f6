package update

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"ccdial/internal/proc"
	"ccdial/update/manifest"
)

// BackgroundFlag is the flag of the update command that makes it call
// [Updater.InstallUnattended]. An old release starts whichever binary is on disk
// with it, so it can never change.
const BackgroundFlag = "background"

// Refresh asks the feed for its version, unless that was tried in the last day.
func (u *Updater) Refresh(ctx context.Context) {
	if u.checkIsDue() {
		u.fetchManifest(ctx) // recorded for Notice, whatever comes of it
	}
}

// pending returns the newer version that the latest check found, or "" if there
// is none or the user has rolled it back.
func (u *Updater) pending() string {
	latest := u.load(checkFile).Version
	if !manifest.Newer(latest, u.version) || latest == u.rejected() {
		return ""
	}
	return latest
}

func (u *Updater) rejected() string {
	if last := u.load(installFile); last.Status == rolledBack {
		return last.Version
	}
	return ""
}

// A Notice is what the screen says about updates.
type Notice struct {
	Text    string // empty when there is nothing to say
	Badge   string // a few words to keep on show, if any
	Warning bool
}

// Notice tells what the user should know about updates, from the records alone.
// Automatic is whether they have turned automatic installation on; if not,
// they have seen any failure as it happened.
func (u *Updater) Notice(automatic bool) Notice {
	if version, cause := u.lastFailure(); automatic && cause != "" {
		text := fmt.Sprintf("The update to %s failed: %s", version, cause)
		return Notice{Text: text, Badge: "update failed", Warning: true}
	}
	if latest := u.pending(); latest != "" {
		next := ": run ccdial update"
		if err := u.obstacle(); err != nil {
			next = "; " + err.Error()
		} else if automatic {
			next = " and will be installed after you leave"
		}
		return Notice{Text: "ccdial " + latest + " is available" + next, Badge: latest + " available"}
	}
	if check := u.load(checkFile); automatic && check.Status == failed {
		return Notice{Text: "The check for updates failed: " + check.Error, Warning: true}
	}
	return Notice{}
}

// lastFailure returns the version and cause of a failed installation that no
// later one has made good.
func (u *Updater) lastFailure() (version, cause string) {
	if u.load(installFile).Status == started {
		lock, err := u.lock()
		if err != nil {
			return "", "" // it is still running
		}
		defer lock.Release()
	}
	last := u.load(installFile)
	switch {
	case !manifest.Newer(last.Version, u.version):
		return "", ""
	case last.Status == started:
		return last.Version, "the installer was stopped before it had finished"
	}
	return last.Version, last.Error
}

// Detach starts an installer that outlives this process and its terminal, if a
// newer version is known or a check is due, and the binary is ours to replace.
// It returns that version if it is known, and never waits for the network.
func (u *Updater) Detach() (version string, err error) {
	version = u.pending()
	if (version == "" && !u.checkIsDue()) || u.feedAskedToWait() || u.obstacle() != nil {
		return "", nil
	}
	cmd := exec.Command(u.Program, "update", "--"+BackgroundFlag)
	cmd.Env = append(slices.Clip(u.Environ), "CCDIAL_STATE_DIR="+u.StateDir)
	if err := proc.Detach(cmd); err != nil {
		return "", fmt.Errorf("cannot start the installer: %w", err)
	}
	return version, nil
}

// InstallUnattended is the work of the process that Detach starts. It leaves
// quietly if another installer is running.
func (u *Updater) InstallUnattended(ctx context.Context, limit time.Duration) error {
	_, err := u.install(ctx, limit, u.rejected(), func(string, int64, int64) {})
	if errors.Is(err, ErrBusy) {
		return nil
	}
	return err
}

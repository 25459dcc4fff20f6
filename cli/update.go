package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"ccdial/internal/paths"
	"ccdial/report"
	"ccdial/update"
)

type updateOptions struct {
	check      bool
	rollback   bool
	background bool
	timeout    time.Duration
}

func updateCommands() []command {
	opts := &updateOptions{timeout: update.TimeLimit}
	return []command{{
		name:    "update",
		summary: "Install the latest release of ccdial",
		details: `A release is installed only if it is signed, newer, and able to run here.
To install new releases automatically:

  ccdial set updates.autoInstall on`,
		run:        with(opts, runUpdate),
		standalone: true,
		flags: []flag{
			boolFlag(&opts.check, "check", "only say whether there is a newer release"),
			boolFlag(&opts.rollback, "rollback", "go back to the release before the last update"),
			parsedFlag(&opts.timeout, "timeout", "TIME", "give up after this long (10m by default)", parseTimeout),
			boolFlag(&opts.background, update.BackgroundFlag,
				"print nothing, and skip a release that you rolled back"),
			jsonFlag,
		},
	}}
}

func parseTimeout(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, errors.New("takes a time such as 90s or 30m")
	}
	return limit, nil
}

func newUpdater(a *app) (*update.Updater, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where this program is: %w", err)
	}
	return update.New(update.Options{
		Program:  paths.Real(program),
		StateDir: a.places.StateDir,
		Mirror:   a.Env.Get("CCDIAL_UPDATE_FEED"),
		Environ:  a.Env,
		Now:      a.Now,
	})
}

func runUpdate(a *app, opts *updateOptions) error {
	if (opts.check && opts.rollback) || (opts.background && (opts.check || opts.rollback)) {
		return usagef("give only one of --check, --rollback and --background")
	}
	// A starting folder that is gone does not matter here.
	if err := a.locate(); a.places.StateDir == "" {
		return err
	}
	updater, err := newUpdater(a)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	switch {
	case opts.background:
		return updater.InstallUnattended(ctx, opts.timeout)
	case opts.check:
		latest, newer, err := updater.Check(ctx, opts.timeout)
		if err != nil {
			return err
		}
		return a.show(report.UpdateCheck{Current: update.Version(), Latest: latest, Available: newer})
	case opts.rollback:
		outcome, err := updater.Rollback(ctx)
		if err != nil {
			return err
		}
		return a.show(report.NewRollback(outcome))
	}
	progress := progressLine{out: a.Stderr}
	outcome, err := updater.Install(ctx, opts.timeout, func(version string, received, total int64) {
		percent := 100 * received / max(total, 1)
		progress.set(fmt.Sprintf("Downloading %s: %3d%% of %.1f MB", version, percent, float64(total)/1e6))
	})
	progress.set("")
	if err != nil {
		return err
	}
	return a.show(report.NewUpdate(outcome))
}

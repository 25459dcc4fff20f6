package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"ccdial/internal/safefile"
	"ccdial/update"
)

func updateCommands() []command {
	return []command{{
		name:    "update",
		summary: "Install the latest release of ccdial",
		details: `A release is installed only if it is signed, newer, and able to run here.
To have that happen by itself: ccdial set updates.autoInstall on`,
		run: runUpdate,
		flags: []flag{
			{name: "check", help: "only say whether there is a newer release"},
			{name: "rollback", help: "go back to the release before the last update"},
			{name: "timeout", value: "TIME", help: "give up after this long (10m by default)"},
			{name: update.BackgroundFlag, help: "as an automatic update: no output, no rolled-back release"},
			jsonFlag,
		},
	}}
}

func (c *call) updater() (*update.Updater, error) {
	places, err := c.places()
	if places.StateDir == "" {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where this program is: %w", err)
	}
	return update.New(update.Options{
		Program:  safefile.RealPath(program),
		StateDir: places.StateDir,
		Mirror:   c.Env.Get("CCDIAL_UPDATE_FEED"),
		Environ:  c.Env,
		Now:      c.Now,
	})
}

func runUpdate(c *call) error {
	check, rollback, background := c.has("check"), c.has("rollback"), c.has(update.BackgroundFlag)
	if check && rollback || background && (check || rollback) {
		return usagef("give only one of --check, --rollback and --background")
	}
	limit := update.TimeLimit
	if c.has("timeout") {
		if limit, _ = time.ParseDuration(c.value("timeout")); limit <= 0 {
			return usagef("--timeout takes a time such as 90s or 30m")
		}
	}
	updater, err := c.updater()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	switch {
	case background:
		return updater.InstallUnattended(ctx, limit)
	case check:
		return c.checkForUpdate(ctx, updater, limit)
	case rollback:
		outcome, err := updater.Rollback(ctx)
		if err != nil {
			return err
		}
		return c.printOutcome(outcome, "Went back from %s to %s")
	}
	progress, finish := c.downloadProgress()
	outcome, err := updater.Install(ctx, limit, progress)
	finish()
	if err != nil {
		return err
	}
	return c.printOutcome(outcome, "Updated ccdial from %s to %s")
}

func (c *call) checkForUpdate(ctx context.Context, updater *update.Updater, limit time.Duration) error {
	latest, newer, err := updater.Check(ctx, limit)
	switch {
	case err != nil:
		return err
	case c.has("json"):
		return c.printJSON(struct {
			Current   string `json:"current"`
			Latest    string `json:"latest"`
			Available bool   `json:"available"`
		}{update.Version(), latest, newer})
	case newer:
		c.printf("ccdial %s is available; this is %s", latest, update.Version())
	default:
		c.printf("ccdial %s is up to date", update.Version())
	}
	return nil
}

// printOutcome prints changed, with the old and the new version, if they differ.
func (c *call) printOutcome(outcome update.Outcome, changed string) error {
	switch {
	case c.has("json"):
		return c.printJSON(struct {
			From    string `json:"from"`
			To      string `json:"to"`
			Changed bool   `json:"changed"`
		}{outcome.From, outcome.To, outcome.From != outcome.To})
	case outcome.From == outcome.To:
		c.printf("ccdial %s is up to date", outcome.To)
	default:
		c.printf(changed, outcome.From, outcome.To)
	}
	return nil
}

// downloadProgress keeps one line up to date on standard error, if that is a
// terminal; finish ends the line.
func (c *call) downloadProgress() (progress update.Progress, finish func()) {
	visible, shown := isTerminal(c.Stderr), int64(-1)
	progress = func(version string, received, total int64) {
		if percent := 100 * received / max(total, 1); visible && percent != shown {
			shown = percent
			fmt.Fprintf(c.Stderr, "\rDownloading %s: %3d%% of %.1f MB", version, percent, float64(total)/1e6)
		}
	}
	return progress, func() {
		if shown >= 0 {
			fmt.Fprintln(c.Stderr)
		}
	}
}

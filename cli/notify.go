package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"ccdial/config"
	"ccdial/config/setup"
	"ccdial/notify"
	"ccdial/report"
)

type notifyLogOptions struct {
	limit int
}

func notifyCommands() []command {
	opts := &notifyLogOptions{}
	return []command{
		{
			name:    "notify test",
			summary: "Send a sample alert, and explain its route",
			run:     runNotifyTest,
			flags:   []flag{jsonFlag},
			details: `The sample goes out whatever the focus and the hour. Run it where you run Claude Code:
in the same terminal, tmux and SSH session. It also goes to notifications.webhook and
notifications.command, if they are set, and fails if one of them does not take it.`,
		},
		{
			name:    "notify log",
			summary: "Say why each recent alert was or was not sent",
			run:     with(opts, runNotifyLog),
			flags:   []flag{newestFlag(&opts.limit), jsonFlag},
		},
		{name: notify.ForwardCommand, run: runNotifyForward, hidden: true},
	}
}

// newestFlag binds --limit, and gives the field its default.
func newestFlag(limit *int) flag {
	*limit = 20
	parse := func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return 0, fmt.Errorf("takes a whole number, not %q", text)
		}
		return n, nil
	}
	return parsedFlag(limit, "limit", "N", "show the newest N (20 by default; 0 for all)", parse)
}

func newNotifier(a *app) *notify.Notifier {
	return notify.New(a.places, config.LoadPreferences(a.places), a.Now)
}

func runNotifyTest(a *app) error {
	settings := a.config()
	sample := report.SampleAlert{Notifier: newNotifier(a)}
	sample.Site = sample.Notifier.Survey()
	sample.Delivery = sample.Notifier.Test(settings.Dir, sample.Site)
	switch {
	case a.out.isTerminal():
		a.Stdout.WriteString(sample.Delivery.Sequence)
	case isTerminal(a.Stderr):
		a.Stderr.WriteString(sample.Delivery.Sequence)
	default:
		sample.NoTerminal = true
	}
	test := report.NewAlertTest(settings, sample, setupObstacles(a, &setup.Alerts))
	return errors.Join(a.show(test), test.Problem)
}

func runNotifyForward(a *app) error {
	return newNotifier(a).Forward(context.Background())
}

func runNotifyLog(a *app, opts *notifyLogOptions) error {
	entries, err := notify.Log(a.places.StateDir, opts.limit)
	if err != nil {
		return err
	}
	return a.show(report.AlertLog{Entries: entries})
}

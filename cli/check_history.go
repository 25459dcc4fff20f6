package cli

import (
	"context"

	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/report"
)

// replayOptions holds the flags of check that go with --history.
type replayOptions struct {
	project      string
	since, until string
	all          bool
}

func (o *replayOptions) flags() []flag {
	return []flag{
		stringFlag(&o.project, "project", "DIR", "with --history: only sessions started in DIR"),
		stringFlag(&o.since, "since", "DATE", "with --history: start on this date, or that long ago, as in 30d"),
		stringFlag(&o.until, "until", "DATE", "with --history: end with this date"),
		boolFlag(&o.all, "all", "with --history: list every call, in full"),
	}
}

func checkHistory(a *app, opts replayOptions, trial policy.Trial) error {
	if a.shared.file != "" {
		return usagef("--history uses each project's own settings, so it goes without --file; try rules with --with")
	}
	settings, err := a.config()
	if err != nil {
		return err
	}
	options := replay.Options{Trial: trial, Project: projectFolder(settings, opts.project)}
	now := a.Now().In(report.Clock(settings, a.Now()).Zone)
	options.Since, options.Until, err = dateRange(opts.since, opts.until, now)
	if err != nil {
		return err
	}
	past, err := replay.Read(context.Background(), settings.ClaudeDir)
	if err != nil {
		return err
	}
	result := report.NewReplay(past.Replay(settings, options), settings.Places)
	result.All = opts.all
	return a.show(result)
}

package cli

import (
	"context"

	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/report"
)

// replayFlags are the flags of check that go with --history.
func replayFlags() []flag {
	return []flag{
		{name: "project", value: "DIR", help: "with --history: only sessions started in DIR"},
		{name: "since", value: "DATE", help: "with --history: start on this date, or that long ago, as in 30d"},
		{name: "until", value: "DATE", help: "with --history: end with this date"},
		{name: "all", help: "with --history: list every call, in full"},
	}
}

func checkHistory(c *call, trial policy.Trial) error {
	if c.has("file") {
		return usagef("--history uses each project's own settings, so it goes without --file; try rules with --with")
	}
	settings, err := c.config()
	if err != nil {
		return err
	}
	options := replay.Options{Trial: trial, Project: c.project(settings)}
	if options.Since, options.Until, err = c.dates(c.clock(settings).Zone); err != nil {
		return err
	}
	past, err := replay.Read(context.Background(), settings.ClaudeDir)
	if err != nil {
		return err
	}
	result := report.NewReplay(past.Replay(settings, options), settings.Places)
	result.All = c.has("all")
	return c.show(result)
}

package cli

import (
	"cmp"
	"context"

	"ccdial/internal/rich"
	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/tui/permissions"
)

// replayFlags are the flags of check that go with --history.
func replayFlags() []flag {
	return []flag{
		{name: "history", help: "replay the tool calls of past sessions, and suggest rules"},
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
	options := replay.Options{Trial: trial, Project: c.project(settings), Reveal: c.has("reveal")}
	if options.Since, options.Until, err = c.dates(c.clock(settings).Zone); err != nil {
		return err
	}
	past, err := replay.Read(context.Background(), settings.ClaudeDir)
	if err != nil {
		return err
	}
	report := past.Replay(settings, options)
	if c.has("json") {
		return c.printJSON(report)
	}
	c.printLines(permissions.PastCallLines(report, settings.Places, cmp.Or(c.width(), 120), c.has("all"))...)
	if len(report.Suggestions) > 0 {
		const advice = "None covers a call that you refused. Save one with: ccdial add permissions.allow 'RULE'"
		c.printLines(nil, rich.Line{rich.Muted(advice)})
	}
	return nil
}

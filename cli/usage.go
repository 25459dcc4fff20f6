package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/usage"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/safefile"
	"ccdial/tui/sessions"
)

func usageCommands() []command {
	return []command{{
		name: "usage", summary: "Show tokens and cost, from Claude Code's transcripts", run: showUsage,
		flags: []flag{
			{name: "by", value: "GROUP", help: "day (the default), week, month, block, model, project, branch or session",
				choices: []string{"day", "week", "month", "block", "model", "project", "branch", "session"}},
			{name: "since", value: "DATE", help: "start on this date: 2027-01-31, 2027-01, today, yesterday, last-week or 7d"},
			{name: "until", value: "DATE", help: "end with this date"},
			{name: "model", value: "MODEL", help: "count only this model"},
			{name: "project", value: "DIR", help: "count only sessions started in DIR"},
			{name: "branch", value: "BRANCH", help: "count only this branch"},
			{name: "session", value: "ID", help: "count only the session whose id starts so"},
			{name: "timezone", value: "ZONE", help: "divide days in this zone, such as UTC or Europe/Berlin"},
			{name: "csv", help: "print CSV"}, jsonFlag,
		},
		details: `Cost is at API prices, whatever your plan; usage.prices overrides them. Totals are kept
after Claude Code deletes its transcripts.

  ccdial usage --since 7d
  ccdial usage --by project --since last-week --until last-week
  ccdial usage --by branch --project . --csv`,
	}, {
		name: "usage limits", summary: "Ask claude how much of the plan's limits is used",
		run: asking(showLimits), flags: []flag{jsonFlag},
	}}
}

func showLimits(c *call, ctx context.Context, client *claude.Client) error {
	limits, err := client.Limits(ctx)
	switch {
	case err != nil:
		return err
	case c.has("json"):
		limits.Windows = append([]claude.Window{}, limits.Windows...)
		return c.printJSON(limits)
	case len(limits.Windows) == 0:
		c.printf("This account has no plan limits.")
	}
	c.printLines(sessions.LimitLines(limits.Windows, 24, c.clock(c.loaded), c.Now())...)
	return nil
}

func showUsage(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	query, err := c.usageQuery(settings)
	if err != nil {
		return err
	}
	history, err := c.loadUsage(settings.Places)
	if err != nil {
		return err
	}
	r := &usageReport{Report: history.Report(query), query: query, history: history, places: settings.Places}
	if query.By == usage.Session {
		listed := map[string]bool{}
		for _, row := range r.Rows {
			listed[row.Key] = true
		}
		r.sessions = session.Find(settings.ClaudeDir, func(id string) bool { return listed[id] })
	}

	caveats := history.Caveats(r.Report)
	switch {
	case c.has("json"):
		err = c.printUsageJSON(r)
	case c.has("csv"):
		if skipped := history.Skipped.String(); skipped != "" {
			caveats = append(caveats, skipped)
		}
		err = c.printUsageCSV(r)
	default:
		c.printUsageTable(r)
	}
	for _, caveat := range caveats {
		c.warn("%s", caveat)
	}
	return err
}

// clock returns the clock that the timeFormat and timeZone settings ask for.
func (c *call) clock(settings *config.Config) human.Clock {
	return sessions.NewTranscriptEnv(func() *config.Config { return settings }, c.Now).Clock()
}

func (c *call) usageQuery(settings *config.Config) (q usage.Query, err error) {
	q = usage.Query{
		By: usage.Grouping(cmp.Or(c.value("by"), "day")), Zone: c.clock(settings).Zone, Prices: usage.PricesIn(settings),
		Model: c.value("model"), Branch: c.value("branch"), Session: c.value("session"), Project: c.project(settings),
	}
	if c.has("json") && c.has("csv") {
		return q, usagef("choose one of --json and --csv")
	}
	if c.has("timezone") {
		if q.Zone, err = time.LoadLocation(c.value("timezone")); err != nil {
			return q, usagef("--timezone: %q is not a zone such as UTC or Europe/Berlin", c.value("timezone"))
		}
	}
	q.Since, q.Until, err = c.dates(q.Zone)
	return q, err
}

// project returns the folder that --project names, without links as Claude Code records it, or "".
func (c *call) project(settings *config.Config) string {
	if !c.has("project") {
		return ""
	}
	return safefile.RealPath(settings.Abs(c.value("project")))
}

// dates returns the first moment of --since and the first one after --until.
// Either is zero if its flag is not given.
func (c *call) dates(zone *time.Location) (since, until time.Time, err error) {
	now := c.Now().In(zone)
	if c.has("since") {
		if since, _, err = usage.ParseDate(c.value("since"), now); err != nil {
			return since, until, usagef("--since: %v", err)
		}
	}
	if c.has("until") {
		if _, until, err = usage.ParseDate(c.value("until"), now); err != nil {
			return since, until, usagef("--until: %v", err)
		}
		if !since.Before(until) {
			return since, until, usagef("--since %s is later than --until %s", c.value("since"), c.value("until"))
		}
	}
	return since, until, nil
}

// loadUsage shows a terminal the progress of a scan that takes a while.
func (c *call) loadUsage(places config.Places) (*usage.History, error) {
	const patience, pace = 400 * time.Millisecond, 100 * time.Millisecond

	options, shown := usage.Locate(places), false
	if next := c.Now().Add(patience); isTerminal(c.Stderr) {
		options.Progress = func(done, total int64) {
			if now := c.Now(); now.After(next) {
				fmt.Fprintf(c.Stderr, "\rReading transcripts: %d%%", done*100/max(total, 1))
				next, shown = now.Add(pace), true
			}
		}
	}
	history, err := usage.Load(context.Background(), options)
	if shown {
		fmt.Fprintf(c.Stderr, "\r%*s\r", len("Reading transcripts: 100%"), "")
	}
	return history, err
}

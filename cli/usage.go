package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"ccdial/claude"
	"ccdial/claude/usage"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/paths"
	"ccdial/internal/rich"
	"ccdial/report"
)

type usageOptions struct {
	query        usage.Query // as far as flags give it directly
	since, until string
	project      string
	csv          bool
}

func usageCommands() []command {
	opts := &usageOptions{query: usage.Query{By: usage.Day}}
	var groupings []string
	for _, by := range usage.Groupings {
		groupings = append(groupings, string(by))
	}
	return []command{{
		name: "usage", summary: "Show the tokens and cost of your sessions",
		run: with(opts, showUsage),
		flags: []flag{
			stringFlag(&opts.query.By, "by", "GROUP",
				"day (the default), week, month, block, model, project, branch or session", groupings...),
			stringFlag(&opts.since, "since", "DATE",
				"start at a time such as 2027-01-31, 2027-01, 2027-01-31T14:00, today, last-week, 24h, 7d or 1w"),
			stringFlag(&opts.until, "until", "DATE", "end with this date"),
			stringFlag(&opts.query.Model, "model", "MODEL", "count only this model, or family such as opus"),
			stringFlag(&opts.project, "project", "DIR", "count only sessions started in DIR"),
			stringFlag(&opts.query.Branch, "branch", "BRANCH", "count only this branch"),
			stringFlag(&opts.query.Session, "session", "ID", "count only this session; the start of its ID is enough"),
			parsedFlag(&opts.query.Zone, "timezone", "ZONE",
				"divide days in this zone, such as UTC or Europe/Berlin", parseZone),
			boolFlag(&opts.csv, "csv", "print CSV"),
			jsonFlag,
		},
		details: `Cost is at API prices, whatever your plan; usage.prices overrides them. Totals are kept
after Claude Code deletes its transcripts.

  ccdial usage --since 7d
  ccdial usage --by project --since last-week --until last-week
  ccdial usage --by branch --project . --csv`,
	}, {
		name: "usage limits", summary: "Ask claude how much of the plan's limits is used",
		run: needsClaude(showLimits), flags: []flag{jsonFlag},
	}}
}

func parseZone(name string) (*time.Location, error) {
	if zone := human.Zone(name); zone != nil {
		return zone, nil
	}
	return nil, fmt.Errorf("takes a zone such as UTC or Europe/Berlin, not %q", name)
}

func showLimits(ctx context.Context, a *app, client *claude.Client) error {
	limits, err := client.Limits(ctx)
	if err != nil {
		return err
	}
	return a.show(report.NewLimits(limits, report.Clock(a.loaded, a.Now()), a.Now()))
}

func showUsage(a *app, opts *usageOptions) (err error) {
	if opts.csv && a.shared.json {
		return usagef("choose one of --json and --csv")
	}
	settings := a.configAsking(config.AskNothing)
	query := opts.query
	query.Prices = usage.PricesIn(settings)
	query.Project = projectFolder(settings, opts.project)
	if query.Zone == nil {
		query.Zone = report.Clock(settings, a.Now()).Zone
	}
	query.Since, query.Until, err = dateRange(opts.since, opts.until, a.Now().In(query.Zone))
	if err != nil {
		return err
	}
	history, err := loadUsage(a, settings.Places)
	if err != nil {
		return err
	}

	// The rows and the summary each go through every response.
	var spending report.Spending
	var summing sync.WaitGroup
	if !opts.csv {
		summing.Go(func() { spending = report.NewSpending(history, query, a.Now()) })
	}
	result := report.NewUsage(history, query, history.Report(query), settings)
	summing.Wait()
	result.Spending = spending
	result.Width = a.out.width()
	result.ReadTitles()
	cautions := result.Cautions()
	switch {
	case opts.csv:
		a.out.print(rich.Verbatim(strings.TrimSuffix(result.CSV(), "\n")).Reveal()) // its cells are masked
		cautions = append(cautions, result.Footnotes()...)
	case a.shared.json:
		err = a.show(result) // JSON has no field for a damaged ledger
	default:
		return a.show(result)
	}
	for _, caution := range cautions {
		a.warn("%s", caution)
	}
	return err
}

// projectFolder returns the folder that --project names, without links as Claude Code records it, or "".
func projectFolder(settings *config.Config, dir string) string {
	if dir == "" {
		return ""
	}
	return paths.Real(settings.Abs(dir))
}

// dateRange returns the first moment of --since and the first one after --until, in now's zone.
// Either is zero if its flag is not given.
func dateRange(since, until string, now time.Time) (start, end time.Time, err error) {
	if since != "" {
		start, _, err = usage.ParseDate(since, now)
		if err != nil {
			return start, end, usagef("--since: %v", err)
		}
	}
	if until != "" {
		_, end, err = usage.ParseDate(until, now)
		if err != nil {
			return start, end, usagef("--until: %v", err)
		}
		if !start.Before(end) {
			return start, end, usagef("--since %s is later than --until %s", since, until)
		}
	}
	return start, end, nil
}

// loadUsage shows a terminal the progress of a scan that takes a while.
func loadUsage(a *app, places config.Places) (*usage.History, error) {
	const delay = 400 * time.Millisecond

	options := usage.Locate(places)
	progress := progressLine{out: a.Stderr}
	defer progress.set("")
	start := a.Now()
	options.Progress = func(done, total int64) {
		if a.Now().Sub(start) > delay {
			progress.set(fmt.Sprintf("Reading transcripts: %d%%", done*100/max(total, 1)))
		}
	}
	return usage.Load(context.Background(), options)
}

package sessions

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/usage"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// UsageLive is what only Claude Code itself can tell the tab.
type UsageLive interface {
	Limits(context.Context) (claude.Limits, error)
}

// A UsageEnv is what the tab needs from outside.
type UsageEnv struct {
	TranscriptEnv
	Live UsageLive // may be nil
}

// A level is one step of drilling down.
type level struct {
	name  string // of the row that was opened
	query usage.Query
	list  widget.List
}

// A span is a choice of how far back to look.
type span struct{ name, since string }

var spans = [...]span{{"All time", ""}, {"Today", "today"}, {"7 days", "7d"}, {"30 days", "30d"}}

// A measure is what the bars show.
type measure struct {
	name string
	of   func(usage.Totals) float64

	outputOnly bool // the column beside the bars counts output, not all tokens
}

var measures = [...]measure{
	{name: "cost", of: func(t usage.Totals) float64 { return t.Cost }},
	{name: "tokens", of: func(t usage.Totals) float64 { return float64(t.Tokens()) }},
	{name: "output", outputOnly: true, of: func(t usage.Totals) float64 { return float64(t.Output) }},
}

// A UsageTab is the Usage tab.
type UsageTab struct {
	env  UsageEnv
	host widget.Host

	history   *usage.History
	progress  *atomic.Int64              // in percent; nil unless a scan is under way
	sessions  map[string]session.Summary // those whose titles have been needed
	titles    widget.Loader[map[string]session.Summary]
	limits    claude.Limits
	limitsErr error

	groupings     widget.Tabs
	levels        []*level
	span, measure int
	report        usage.Report
	worded        *report.Usage
	bars          report.UsageBars
	recent        [len(spans)]usage.Totals
}

// NewUsageTab returns the tab, which reads nothing until it is shown.
func NewUsageTab(env UsageEnv) *UsageTab { return &UsageTab{env: env} }

func (t *UsageTab) Title() string { return "Usage" }

func (t *UsageTab) Start(host widget.Host) {
	t.host = host
	t.levels = []*level{{query: usage.Query{By: usage.Day}}}
	for _, by := range usage.Groupings {
		name := rich.Capitalize(string(by))
		if by == usage.Block {
			name = "5 hours"
		}
		t.groupings.Names = append(t.groupings.Names, name)
	}
	t.groupings.OnChange = func() {
		t.level().query.By = usage.Groupings[t.groupings.Index]
		t.level().list.Select(0)
		t.tally()
	}
	t.refresh()
}

// SetVisible picks up what has come meanwhile: new calls, other prices or another time zone.
func (t *UsageTab) SetVisible(visible bool) {
	if visible && t.progress == nil {
		t.tally()
		t.scan()
	}
}

func (t *UsageTab) level() *level { return t.levels[len(t.levels)-1] }

func (t *UsageTab) refresh() {
	t.scan()
	if t.env.Live != nil {
		widget.Go(t.host, t.env.Live.Limits, func(limits claude.Limits, err error) {
			t.limits = limits
			t.limitsErr = err
		})
	}
}

// scan reads the transcripts. The old figures stay on screen meanwhile.
func (t *UsageTab) scan() {
	progress := new(atomic.Int64)
	options := usage.Locate(t.env.Config().Places)
	options.Progress = func(done, total int64) { progress.Store(done * 100 / max(total, 1)) }
	t.progress = progress
	stopRedrawing := widget.Every(t.host, 100*time.Millisecond, func() {})
	widget.Go(t.host, func(ctx context.Context) (*usage.History, error) {
		return usage.Load(ctx, options)
	}, func(history *usage.History, _ error) { // it fails only when it is cancelled
		stopRedrawing()
		t.history = history
		t.progress = nil
		t.sessions = map[string]session.Summary{}
		t.tally()
	})
}

// within completes a query, and limits it to a span.
func (t *UsageTab) within(q usage.Query, s span) usage.Query {
	q.Zone = t.env.Clock().Zone
	q.Prices = usage.PricesIn(t.env.Config())
	if since, _, err := usage.ParseDate(s.since, t.env.Now().In(q.Zone)); err == nil && since.After(q.Since) {
		q.Since = since
	}
	return q
}

func (t *UsageTab) tally() {
	if t.history == nil {
		return
	}
	query := t.level().query
	t.groupings.Index = slices.Index(usage.Groupings, query.By)
	complete := t.within(query, spans[t.span])
	t.report = t.history.Report(complete)
	t.worded = report.NewUsage(t.history, complete, t.report, t.env.Config())
	t.worded.Spending = report.NewSpending(t.history, complete, t.env.Now())
	t.bars = report.NewUsageBars(t.report, measures[t.measure].of)
	if query.By.Timed() {
		slices.Reverse(t.report.Rows)
	} else {
		size := measures[t.measure].of
		slices.SortStableFunc(t.report.Rows, func(a, b usage.Row) int {
			return cmp.Compare(size(b.Totals), size(a.Totals))
		})
	}
	t.level().list.SetLen(len(t.report.Rows))
	for i, s := range spans {
		t.recent[i] = t.report.Total
		if i != t.span {
			t.recent[i] = t.history.Report(t.within(query, s)).Total
		}
	}
	t.readTitles()
}

// readTitles looks up the sessions on screen that have not been looked up yet.
func (t *UsageTab) readTitles() {
	named := t.worded.Longest
	if t.worded.By == usage.Session {
		named = t.worded.Rows
	}
	wanted := map[string]session.Summary{}
	for _, row := range named {
		if _, known := t.sessions[row.Key]; !known {
			wanted[row.Key] = session.Summary{}
		}
	}
	if len(wanted) == 0 {
		return
	}
	claudeDir := t.env.Config().ClaudeDir
	t.titles.Load(t.host, func(context.Context) (map[string]session.Summary, error) {
		maps.Copy(wanted, session.Find(claudeDir, func(id string) bool {
			_, isWanted := wanted[id]
			return isWanted
		}))
		return wanted, nil
	}, func() { maps.Copy(t.sessions, t.titles.Value) })
}

// spending says what the money of the period went on.
func (t *UsageTab) spending(width int) []rich.Line {
	for i, row := range t.worded.Longest {
		t.worded.Longest[i].Title = t.sessions[row.Key].Title()
	}
	return t.worded.Spending.Lines(width)
}

func (t *UsageTab) showSpending() {
	const width = 70
	advice := rich.Muted("The cache lapses after a pause of 5 minutes, or of an hour on some plans, " +
		"and when tools or instructions change. The parts overlap: a subagent can miss the cache.")
	t.host.Push(&widget.Message{
		Heading: "Where the money went: " + strings.ToLower(spans[t.span].name),
		Body:    append(t.spending(width), nil, rich.Line{advice}),
	})
}

func (t *UsageTab) selected() (usage.Row, bool) {
	if len(t.report.Rows) == 0 {
		return usage.Row{}, false
	}
	return t.report.Rows[t.level().list.Index()], true
}

// finer returns the grouping that best explains one row of q, if any is left.
func finer(q usage.Query) (usage.Grouping, bool) {
	switch {
	case q.By == usage.Week || q.By == usage.Month:
		return usage.Day, true
	case q.By == usage.Project && q.Branch == "" && q.Session == "":
		return usage.Branch, true
	case q.By != usage.Session && q.Session == "":
		return usage.Session, true
	}
	return usage.Model, q.By != usage.Model && q.Model == ""
}

func (t *UsageTab) Keys() []widget.Binding {
	row, selected := t.selected()
	query := t.level().query
	by, deeper := finer(query)
	summary := t.sessions[row.Key]
	read := func() { t.host.Push(NewTranscript(summary, t.env.TranscriptEnv)) }
	view := func() { t.host.Push(&widget.Message{Heading: "Details", Body: t.details(row, true)}) }
	back := func() {
		t.levels = t.levels[:len(t.levels)-1]
		t.tally()
	}

	return slices.Concat(t.groupings.Keys("group"), t.level().list.Keys(), []widget.Binding{
		widget.Key("enter", "open", func() {
			inner := query.Narrow(row)
			inner.By = by
			t.levels = append(t.levels, &level{name: t.label(row), query: inner})
			t.tally()
		}).When(selected && deeper),
		widget.Key("esc", "back", back).When(len(t.levels) > 1),
		widget.Key("backspace", "back", back).When(len(t.levels) > 1).Quiet(),
		widget.Key("enter", "", nil).When(len(t.levels) > 1),
		widget.ViewKey(view).When(selected),
		widget.Key("o", "transcript", read).When(query.By == usage.Session && summary.Path != ""),
		widget.Key("p", "period", func() {
			t.span = (t.span + 1) % len(spans)
			t.tally()
		}),
		widget.Key("w", "where it went", t.showSpending).When(selected),
		widget.Key("r", "refresh", t.refresh).When(t.progress == nil),
		widget.Key("b", "bars", func() {
			t.measure = (t.measure + 1) % len(measures)
			t.tally()
		}),
	})
}

package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/claude/usage"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (t *UsageTab) Draw(r screen.Region) {
	t.groupings.Draw(r)
	_, r = r.SplitTop(1)
	if t.history == nil {
		widget.Notice(widget.Rule(r), rich.Line{rich.Muted(t.reading())},
			rich.Gauge(float64(t.progress.Load())/100, min(30, r.Width-4), rich.AccentStyle))
		return
	}
	widget.Draw(r, t.spanTotals(r.Width))
	_, r = r.SplitTop(1)
	const minHeightForSummary = 14
	if r.Height >= minHeightForSummary && !widget.Wide(r) {
		for _, line := range [...]rich.Line{t.worded.ChangeLine(), t.worded.Brief()} {
			if line != nil {
				widget.Draw(r.Inset(1, 0), line)
				_, r = r.SplitTop(1)
			}
		}
	}
	limits := report.NewLimits(t.limits, t.env.Clock(), t.env.Now()).Gauges(min(24, r.Width/4))
	for _, line := range limits[:min(len(limits), r.Height/3)] {
		widget.Draw(r.Inset(1, 0), line)
		_, r = r.SplitTop(1)
	}
	r = widget.Rule(r)

	notes := t.notes()
	r, foot := r.SplitBottom(min(widget.Height(r.Width, notes...), max(r.Height/4, 1)))
	if foot.Height == 1 {
		widget.Draw(foot, notes[min(1, len(notes)-1)])
	} else {
		widget.Paragraphs(foot, notes...)
	}

	row, selected := t.selected()
	switch {
	case !selected && t.span == 0:
		widget.Notice(
			r,
			rich.Line{rich.Muted("No usage yet. It appears here once Claude Code has answered a prompt.")},
		)
	case !selected:
		widget.Notice(r, rich.Line{rich.Muted("No usage in this period. Press p for another.")})
	case r.Height < 10:
		t.drawChart(r)
	default:
		chart, details := widget.Split(r, 3)
		t.drawChart(chart)
		lines := t.details(row, widget.Wide(r))
		if spending := t.spending(details.Width); widget.Wide(r) && spending != nil {
			heading := rich.Line{rich.Strong(t.periodName())}
			lines = slices.Concat([]rich.Line{heading}, spending, []rich.Line{nil}, lines)
		}
		widget.Paragraphs(details, lines...)
	}
}

// periodName names all that the chart shows.
func (t *UsageTab) periodName() string {
	if len(t.levels) > 1 {
		return text.Cut(t.level().name, 30) + " · " + strings.ToLower(spans[t.span].name)
	}
	return spans[t.span].name
}

func (t *UsageTab) reading() string {
	return fmt.Sprintf("Reading transcripts… %d%%", t.progress.Load())
}

// spanTotals gives the cost of each span, or where they do not fit, of the chosen one.
func (t *UsageTab) spanTotals(width int) rich.Line {
	var all, chosen rich.Line
	for i, s := range spans {
		cost := t.recent[i].Dollars()
		part := rich.Line{rich.Muted(" " + s.name + " "), rich.Plain(cost + "  ")}
		if i == t.span {
			part = rich.Line{
				rich.Accent("[" + s.name + " "),
				{Text: cost, Style: rich.SelectedStyle},
				rich.Accent("] "),
			}
			chosen = part
		}
		all = append(all, part...)
	}
	if all.Width() > width {
		return chosen
	}
	return all
}

func (t *UsageTab) notes() []rich.Line {
	remarks := t.worded.Footnotes()
	if t.progress != nil {
		remarks = []string{t.reading()}
	}
	notes := []rich.Line{{rich.Muted(strings.Join(append(remarks, t.worded.Basis), " · "))}}
	for _, caution := range t.worded.Cautions() {
		notes = append(notes, rich.Warning(caution))
	}
	for _, v := range t.worded.Costly {
		notes = append(notes, v.Line())
	}
	if t.limitsErr != nil {
		notes = append(notes, rich.Line{rich.Muted("No plan limits: " + t.limitsErr.Error())})
	}
	return notes
}

func (t *UsageTab) label(row usage.Row) string {
	switch t.level().query.By {
	case usage.Day:
		return row.Key + row.Start.Format(" Mon")
	case usage.Week:
		return "Week of " + row.Key
	case usage.Block:
		clock := t.env.Clock()
		if t.env.Now().Before(row.End) {
			return "Now, until " + clock.Time(row.End)
		}
		return clock.Stamp(row.Start, t.env.Now())
	case usage.Session:
		return cmp.Or(
			t.sessions[row.Key].Title(), fmt.Sprintf("%s · %.8s", filepath.Base(row.Project), row.Key),
		)
	}
	return t.worded.Label(report.UsageRow{Key: row.Key, Project: row.Project})
}

func (t *UsageTab) drawChart(r screen.Region) {
	const tokensWidth, costWidth, minBar = 7, 12, 4

	by := t.level().query.By
	size := measures[t.measure]
	labelWidth := 17
	if !by.Timed() && by != usage.Model {
		labelWidth = r.Width * 2 / 5
	} else if by == usage.Week || by == usage.Block {
		labelWidth = 21
	}
	numbers := func(tokens, cost string) string {
		return text.PadLeft(tokens, tokensWidth) + text.PadLeft(cost, costWidth)
	}
	count := usage.Totals.Tokens
	counted := "Tokens"
	if size.outputOnly {
		count = func(t usage.Totals) int64 { return t.Output }
		counted = "Output"
	}

	r, legend := r.SplitBottom(min(r.Height/6, 1))
	widget.Draw(legend.Inset(2, 0), t.bars.Legend())
	head, r := r.SplitTop(1)
	head = head.Inset(2, 0)
	head = head.Sub(0, 0, head.PrintRight(0, numbers(counted, "Cost"), rich.MutedStyle), 1)
	if len(t.levels) > 1 {
		var names []string
		for _, l := range t.levels[1:] {
			names = append(names, text.Cut(l.name, 30))
		}
		head.Print(0, 0, text.CutLeft(strings.Join(names, " › "), head.Width), rich.StrongStyle)
	} else {
		head.Print(labelWidth, 0, "Bars: "+size.name, rich.MutedStyle)
	}

	t.level().list.Draw(r, func(i int, r screen.Region) {
		row := t.report.Rows[i]
		room := r.PrintRight(0, numbers(human.Compact(count(row.Totals)), row.Dollars()), rich.PlainStyle)
		cut := text.Cut
		if by == usage.Project {
			cut = text.CutLeft
		}
		if width := room - labelWidth - 1; width >= minBar {
			widget.Draw(r.Sub(labelWidth, 0, width, 1), t.bars.Bar(row, width))
			room = labelWidth - 2
		}
		r.Print(0, 0, cut(t.label(row), room), rich.PlainStyle)
	})
}

// A figure is one labelled value of a row's details.
type figure struct{ label, value string }

// details describes a row: as a table beside the chart, or in brief below it.
func (t *UsageTab) details(row usage.Row, wide bool) []rich.Line {
	const maxTitleWidth = 90

	clock := t.env.Clock()
	now := t.env.Now()
	facts := []figure{{"Responses", human.Number(row.Responses)}}
	if row.WebSearches > 0 {
		facts = append(facts, figure{"Searches", human.Number(row.WebSearches)})
	}
	if row.CacheMissCost > 0 {
		facts = append(facts, figure{"Cache misses", report.CostShare(row.CacheMissCost, row.Cost)})
	}
	if row.SubagentCost > 0 {
		facts = append(facts, figure{"Subagents", report.CostShare(row.SubagentCost, row.Cost)})
	}
	var models []rich.Line
	for _, share := range row.Shares {
		cost := rich.Plain(share.Dollars() + "  ")
		models = append(models, rich.Line{t.bars.Mark(share.Model), rich.Muted(" " + share.Model + " "), cost})
	}
	var places []figure
	if row.Project != "" {
		places = append(places, figure{"Project", t.env.Config().Tilde(row.Project)})
	}
	if by := t.level().query.By; by == usage.Block || !by.Timed() {
		places = append(
			places,
			figure{"From", clock.Stamp(row.Start, now)},
			figure{"To", clock.Stamp(row.End, now)},
		)
	}
	tokens := func(write func(int64) string) []figure {
		return []figure{
			{"Input", write(row.Input)}, {"Output", write(row.Output)},
			{"Cache write", write(row.CacheCreation)}, {"Cache read", write(row.CacheRead)},
		}
	}

	if !wide {
		lines := []rich.Line{slices.Concat(models...)}
		for _, group := range [...][]figure{tokens(human.Compact), append(facts, places...)} {
			var line rich.Line
			for _, fact := range group {
				line = append(line, rich.Muted(fact.label+" "), rich.Plain(fact.value+"  "))
			}
			lines = append(lines, line)
		}
		return lines
	}
	lines := append([]rich.Line{{rich.Strong(text.Cut(t.label(row), maxTitleWidth))}}, models...)
	aligned := func(n int64) string { return text.PadLeft(human.Number(n), len(human.Number(row.Tokens()))) }
	for _, group := range [...][]figure{tokens(aligned), append(facts, places...)} {
		lines = append(lines, nil)
		for _, fact := range group {
			lines = append(lines, rich.Line{rich.Label(fact.label, 14), rich.Plain(fact.value)})
		}
	}
	return lines
}

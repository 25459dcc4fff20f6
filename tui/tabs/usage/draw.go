package usage

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/claude/usage"
	"ccdial/internal/human"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/theme"
	"ccdial/tui/widget"
)

func (t *Tab) Draw(r screen.Region) {
	t.groupings.Draw(r)
	_, r = r.SplitTop(1)
	if t.history == nil {
		widget.Notice(widget.Rule(r), widget.Line{widget.Muted(t.reading())},
			widget.Gauge(float64(t.progress.Load())/100, min(30, r.Width-4), theme.Accent))
		return
	}
	t.spanTotals(r.Width).Draw(r)
	_, r = r.SplitTop(1)
	limits := LimitLines(t.limits.Windows, min(24, r.Width/4), t.env.Clock(), t.env.Now())
	for _, line := range limits[:min(len(limits), r.Height/3)] {
		line.Draw(r.Inset(1, 0))
		_, r = r.SplitTop(1)
	}
	r = widget.Rule(r)

	notes := t.notes()
	r, foot := r.SplitBottom(min(widget.Height(r.Width, notes...), max(r.Height/4, 1)))
	if foot.Height == 1 {
		notes[min(1, len(notes)-1)].Draw(foot)
	} else {
		widget.Paragraphs(foot, notes...)
	}

	row, selected := t.selected()
	switch {
	case !selected && t.span == 0:
		widget.Notice(r, widget.Line{widget.Muted("No usage yet. It appears here once Claude Code has answered a prompt.")})
	case !selected:
		widget.Notice(r, widget.Line{widget.Muted("No usage in this period. Press p for another.")})
	case r.Height < 10:
		t.drawChart(r)
	default:
		chart, details := widget.Split(r, 3)
		t.drawChart(chart)
		widget.Paragraphs(details, t.details(row, widget.Wide(r))...)
	}
}

func (t *Tab) reading() string { return fmt.Sprintf("Reading transcripts… %d%%", t.progress.Load()) }

// spanTotals gives the cost of each span, or where they do not fit, of the chosen one.
func (t *Tab) spanTotals(width int) widget.Line {
	var all, chosen widget.Line
	for i, s := range spans {
		cost := t.recent[i].Dollars()
		part := widget.Line{widget.Muted(" " + s.name + " "), widget.Plain(cost + "  ")}
		if i == t.span {
			part = widget.Line{widget.Accent("[" + s.name + " "), {Text: cost, Style: theme.Selected}, widget.Accent("] ")}
			chosen = part
		}
		all = append(all, part...)
	}
	if all.Width() > width {
		return chosen
	}
	return all
}

// LimitLines returns a gauge of some width for each of the plan's limits.
func LimitLines(windows []claude.Window, width int, clock human.Clock, now time.Time) []widget.Line {
	nameWidth := 0
	for _, w := range windows {
		nameWidth = max(nameWidth, text.Width(w.Name))
	}
	var lines []widget.Line
	for _, w := range windows {
		look := theme.Accent
		if w.Percent >= 80 {
			look = theme.Warn
		}
		line := append(widget.Line{widget.Muted(text.Pad(w.Name, nameWidth+2))}, widget.Gauge(w.Percent/100, width, look)...)
		line = append(line, widget.Plain(fmt.Sprintf(" %3.0f%% used", w.Percent)))
		if !w.ResetsAt.IsZero() {
			line = append(line, widget.Muted(" · resets "+clock.Stamp(w.ResetsAt, now)))
		}
		lines = append(lines, line)
	}
	return lines
}

func (t *Tab) notes() []widget.Line {
	var notes []widget.Line
	for _, caveat := range t.history.Caveats(t.report) {
		notes = append(notes, widget.Warning(caveat))
	}
	if t.limitsErr != nil {
		notes = append(notes, widget.Line{widget.Muted("No plan limits: " + t.limitsErr.Error())})
	}
	basis := usage.PricesIn(t.env.Config()).Basis()
	if t.progress != nil {
		basis += " · " + t.reading()
	} else if skipped := t.history.Skipped.String(); skipped != "" {
		basis += " · " + skipped
	}
	return append([]widget.Line{{widget.Muted(basis)}}, notes...)
}

func (t *Tab) label(row usage.Row) string {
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
		return cmp.Or(t.sessions[row.Key].Title(), fmt.Sprintf("%s · %.8s", filepath.Base(row.Project), row.Key))
	}
	return t.level().query.Label(&row, &t.env.Config().Places)
}

func (t *Tab) drawChart(r screen.Region) {
	const tokensWidth, costWidth, leastBar = 7, 12, 4

	by, size := t.level().query.By, measures[t.measure]
	labelWidth := 17
	if !by.Timed() && by != usage.Model {
		labelWidth = r.Width * 2 / 5
	} else if by == usage.Week || by == usage.Block {
		labelWidth = 21
	}
	numbers := func(tokens, cost string) string {
		return text.PadLeft(tokens, tokensWidth) + text.PadLeft(cost, costWidth)
	}
	count, counted := usage.Totals.Tokens, "Tokens"
	if size.name == "output" {
		count, counted = func(t usage.Totals) int64 { return t.Output }, "Output"
	}

	head, r := r.SplitTop(1)
	head = head.Inset(2, 0)
	head = head.Sub(0, 0, head.PrintRight(0, numbers(counted, "Cost"), theme.Muted), 1)
	if len(t.levels) > 1 {
		var names []string
		for _, l := range t.levels[1:] {
			names = append(names, text.Cut(l.name, 30))
		}
		head.Print(0, 0, text.CutLeft(strings.Join(names, " › "), head.Width), theme.Strong)
	} else {
		head.Print(labelWidth, 0, "Bars: "+size.name, theme.Muted)
	}

	largest := 0.0
	for _, row := range t.report.Rows {
		largest = max(largest, size.of(row.Totals))
	}
	t.level().list.Draw(r, func(i int, r screen.Region) {
		row := t.report.Rows[i]
		room := r.PrintRight(0, numbers(human.Compact(count(row.Totals)), row.Dollars()), theme.Plain)
		cut := text.Cut
		if by == usage.Project {
			cut = text.CutLeft
		}
		if width := room - labelWidth; width >= leastBar && largest > 0 {
			widget.Line{widget.Bar(size.of(row.Totals)/largest, width, theme.Accent)}.Draw(r.Sub(labelWidth, 0, width, 1))
			room = labelWidth - 2
		}
		r.Print(0, 0, cut(t.label(row), room), theme.Plain)
	})
}

// details describes a row: as a table beside the chart, or in brief below it.
func (t *Tab) details(row usage.Row, wide bool) []widget.Line {
	clock, now := t.env.Clock(), t.env.Now()
	facts := [][2]string{{"Responses", human.Number(row.Responses)}}
	if row.WebSearches > 0 {
		facts = append(facts, [2]string{"Searches", human.Number(row.WebSearches)})
	}
	facts = append(facts, [2]string{"Models", row.ModelNames()})
	var places [][2]string
	if row.Project != "" {
		places = append(places, [2]string{"Project", t.env.Config().Tilde(row.Project)})
	}
	if by := t.level().query.By; by == usage.Block || !by.Timed() {
		places = append(places, [2]string{"From", clock.Stamp(row.Start, now)}, [2]string{"To", clock.Stamp(row.End, now)})
	}
	tokens := func(write func(int64) string) [][2]string {
		return [][2]string{
			{"Input", write(row.Input)}, {"Output", write(row.Output)},
			{"Cache write", write(row.CacheCreation)}, {"Cache read", write(row.CacheRead)},
		}
	}

	if !wide {
		var lines []widget.Line
		for _, group := range [...][][2]string{tokens(human.Compact), facts, places} {
			var line widget.Line
			for _, fact := range group {
				line = append(line, widget.Muted(fact[0]+" "), widget.Plain(fact[1]+"  "))
			}
			lines = append(lines, line)
		}
		return lines
	}
	lines := []widget.Line{{widget.Strong(t.label(row))}}
	aligned := func(n int64) string { return text.PadLeft(human.Number(n), len(human.Number(row.Tokens()))) }
	for _, group := range [...][][2]string{tokens(aligned), append(facts, [2]string{"Cost", row.Dollars()}), places} {
		lines = append(lines, nil)
		for _, fact := range group {
			lines = append(lines, widget.Line{widget.Label(fact[0], 13), widget.Plain(fact[1])})
		}
	}
	return lines
}

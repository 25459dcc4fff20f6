package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/usage"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// Usage is tokens and cost, in the rows of one query.
type Usage struct {
	By        usage.Grouping    `json:"by"`
	Rows      []UsageRow        `json:"rows"`
	Total     UsageTotals       `json:"total"`
	Basis     string            `json:"basis"`
	Unpriced  []string          `json:"unpricedModels"`
	Estimated map[string]string `json:"estimatedModels"` // and the model whose prices stand in
	Skipped   usage.Lines       `json:"skippedLines"`
	Failures  int               `json:"unreadableFiles"`
	Costly    []CostlyVariable  `json:"costlyVariables"`
	Spending

	// Width is that of the terminal, or 0.
	Width int `json:"-"`

	query   usage.Query
	answer  usage.Report
	history *usage.History
	places  config.Places
}

// A CostlyVariable is a variable that is set now and raises the bill.
type CostlyVariable struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Cost   string `json:"cost"`
}

// Line says what it costs, and where it is set.
func (v CostlyVariable) Line() rich.Line {
	return rich.Warning(fmt.Sprintf("$%s (from %s) raises the bill: %s.", v.Name, v.Source, v.Cost))
}

// A UsageRow totals one group.
type UsageRow struct {
	Key     string    `json:"key"`
	Title   string    `json:"title,omitempty"` // of a session
	Project string    `json:"project,omitempty"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	Models  []string  `json:"models"`

	CostByModel map[string]float64 `json:"costByModel"` // of the models that have a price
	UsageTotals
}

// UsageTotals have a cost of null where no response has a price.
type UsageTotals struct {
	usage.Totals
	Cost *float64 `json:"cost"`
}

func newUsageTotals(t usage.Totals) UsageTotals {
	if t.Priced() {
		return UsageTotals{t, &t.Cost}
	}
	return UsageTotals{Totals: t}
}

// NewUsage words a history's answer to a query. Its sessions have no titles yet.
func NewUsage(history *usage.History, query usage.Query, answer usage.Report, c *config.Config) *Usage {
	u := &Usage{
		By:        query.By,
		Rows:      newUsageRows(answer.Rows),
		Total:     newUsageTotals(answer.Total),
		Basis:     "Cost is at API prices",
		Unpriced:  List(answer.Unpriced),
		Estimated: answer.Estimated,
		Skipped:   history.Skipped,
		Failures:  len(history.Unreadable),
		query:     query,
		answer:    answer,
		history:   history,
		places:    c.Places,
		Costly:    []CostlyVariable{},
	}
	for _, v := range c.CostlyVariables() {
		u.Costly = append(u.Costly, CostlyVariable{v.Name, v.Source, c.Catalogue.Variable(v.Name).Cost})
	}
	if query.Prices.Overridden() {
		u.Basis += ", with overrides"
	}
	u.Basis += ", compactions left out"
	return u
}

func newUsageRows(rows []usage.Row) []UsageRow {
	worded := make([]UsageRow, len(rows))
	for i, row := range rows {
		worded[i] = UsageRow{
			Key:         row.Key,
			Project:     row.Project,
			Start:       row.Start,
			End:         row.End,
			Models:      row.Models,
			CostByModel: map[string]float64{},
			UsageTotals: newUsageTotals(row.Totals),
		}
		for _, share := range row.Shares {
			if share.Priced() {
				worded[i].CostByModel[share.Model] = share.Cost
			}
		}
	}
	return worded
}

// ReadTitles looks up the titles of the longest sessions, and of the rows if those are sessions.
func (u *Usage) ReadTitles() {
	lists := [][]UsageRow{u.Longest}
	if u.By == usage.Session {
		lists = append(lists, u.Rows)
	}
	listed := map[string]bool{}
	for _, row := range slices.Concat(lists...) {
		listed[row.Key] = true
	}
	found := session.Find(u.places.ClaudeDir, func(id string) bool { return listed[id] })
	for _, rows := range lists {
		for i := range rows {
			rows[i].Title = found[rows[i].Key].Title()
		}
	}
}

// Label names a row for people.
func (u *Usage) Label(row UsageRow) string {
	switch {
	case u.By == usage.Model:
		return schema.ModelName(row.Key)
	case u.By == usage.Project:
		return u.places.Tilde(row.Key)
	case u.By == usage.Branch && u.query.Project == "":
		return filepath.Base(row.Project) + " · " + row.Key
	case u.By == usage.Session:
		return fmt.Sprintf("%.8s %s", row.Key, cmp.Or(row.Title, filepath.Base(row.Project)))
	}
	return row.Key
}

// Lines gives the table, what the money went on, and the footnotes.
func (u *Usage) Lines() []rich.Line {
	var lines []rich.Line
	switch {
	case len(u.Rows) > 0:
		lines = u.withBars(u.table())
		if spending := u.Spending.Lines(u.Width); spending != nil {
			lines = slices.Concat(lines, []rich.Line{nil}, spending)
		}
	case u.history.Empty():
		folder := u.places.Tilde(filepath.Join(u.places.ClaudeDir, "projects"))
		lines = append(lines, rich.Textf("No usage found in %s.", folder))
	default:
		lines = append(lines, rich.Textf("No usage matches these flags."))
	}
	footnotes := strings.Join(append([]string{u.Basis}, u.Footnotes()...), ". ") + "."
	lines = append(lines, nil, rich.Line{rich.Muted(footnotes)})
	for _, v := range u.Costly {
		lines = append(lines, v.Line())
	}
	return lines
}

const minBarWidth, maxBarWidth = 12, 40

// withBars puts a bar after each row of the table, on a terminal that has room for them.
func (u *Usage) withBars(table []rich.Line) []rich.Line {
	lines := rich.Layout(0, table...)
	width := min(u.Width-lines[0].Width()-len("  "), maxBarWidth)
	if width < minBarWidth || u.Total.Totals.Cost == 0 {
		return table
	}
	bars := NewUsageBars(u.answer, func(t usage.Totals) float64 { return t.Cost })
	for i, row := range u.answer.Rows {
		lines[i+1] = slices.Concat(lines[i+1], rich.Line{rich.Plain("  ")}, bars.Bar(row, width))
	}
	return append(lines, nil, bars.Legend())
}

// table writes counts in full, unless that would crowd the terminal.
func (u *Usage) table() []rich.Line {
	const minLabel, maxLabel = 24, 46

	labels := []string{rich.Capitalize(string(u.By))}
	labelWidth := 0
	for _, row := range u.Rows {
		label := secret.Mask(u.Label(row)) // before it is cut
		labels = append(labels, label)
		labelWidth = min(max(labelWidth, text.Width(label)), maxLabel)
	}
	labels = append(labels, "Total")

	rows, figuresWidth := u.figures(human.Number)
	room := maxLabel
	if u.Width > 0 {
		if min(labelWidth, minLabel)+figuresWidth+len("  ")+minBarWidth > u.Width {
			rows, figuresWidth = u.figures(human.Compact)
		}
		room = min(room, max(u.Width-figuresWidth, len(time.DateOnly)))
	}
	cut := text.Cut
	if u.By == usage.Project {
		cut = text.CutLeft
	}
	for i, label := range labels {
		rows[i][0].Text = cut(label, room)
	}
	return rich.Table(rows...)
}

// figures returns the heading, the rows and the total with empty labels, and the columns that they take.
func (u *Usage) figures(count func(int64) string) (rows []rich.Line, width int) {
	var widths [5]int
	add := func(style rich.Style, figures ...string) {
		row := rich.Line{{Style: style}}
		for column, figure := range figures {
			row = append(row, rich.Span{Text: figure, Style: style, Public: true}.Right())
			widths[column] = max(widths[column], len("  ")+len(figure))
		}
		rows = append(rows, row)
	}
	addTotals := func(style rich.Style, t usage.Totals) {
		add(style, count(t.Input), count(t.Output), count(t.CacheCreation), count(t.CacheRead), t.Dollars())
	}

	add(rich.MutedStyle, "Input", "Output", "Cache write", "Cache read", "Cost")
	for _, row := range u.Rows {
		addTotals(rich.PlainStyle, row.Totals)
	}
	addTotals(rich.StrongStyle, u.Total.Totals)
	for _, columnWidth := range widths {
		width += columnWidth
	}
	return rows, width
}

// Footnotes say which costs are estimates, and which lines may have held a response and were skipped.
func (u *Usage) Footnotes() (notes []string) {
	var estimates []string
	for model, standIn := range u.Estimated {
		estimates = append(estimates, schema.ModelName(model)+" is priced like "+standIn)
	}
	if estimates != nil {
		slices.Sort(estimates)
		notes = append(notes, "~ marks an estimate: "+strings.Join(slices.Compact(estimates), ", "))
	}

	var skipped []string
	count := func(n int, noun string) {
		if n > 0 {
			skipped = append(skipped, human.Count(n, noun))
		}
	}
	count(u.Skipped.Damaged, "damaged line")
	count(u.Skipped.Unfinished, "unfinished line")
	count(u.Skipped.Oversized, "oversized line")
	if skipped != nil {
		notes = append(notes, "Skipped "+strings.Join(skipped, ", "))
	}
	return notes
}

// Cautions has a sentence for each thing that the totals leave out.
func (u *Usage) Cautions() (cautions []string) {
	if err := u.history.LedgerTrouble; err != nil {
		cautions = append(cautions, "Usage ledger: "+strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	if unreadable := u.history.Unreadable; len(unreadable) > 0 {
		caution := NotRead(u.places, unreadable[0])
		if len(unreadable) > 1 {
			caution += fmt.Sprintf(" (and %d more)", len(unreadable)-1)
		}
		cautions = append(cautions, caution)
	}
	if len(u.Unpriced) > 0 {
		cautions = append(
			cautions, "No price for "+strings.Join(u.Unpriced, ", ")+": add one to usage.prices",
		)
	}
	return cautions
}

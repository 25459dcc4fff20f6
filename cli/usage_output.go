package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/usage"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// A usageReport is a report with what its three forms need to be printed.
type usageReport struct {
	usage.Report
	query    usage.Query
	history  *usage.History
	places   config.Places
	sessions map[string]session.Summary // by id, in a report by session
}

func (r *usageReport) label(row *usage.Row) string {
	if r.query.By == usage.Session {
		return fmt.Sprintf("%.8s %s", row.Key, cmp.Or(r.sessions[row.Key].Title(), filepath.Base(row.Project)))
	}
	return r.query.Label(row, &r.places)
}

func (c *call) printUsageTable(r *usageReport) {
	switch {
	case len(r.Rows) > 0:
		c.printUsageRows(r)
	case r.history.Empty():
		c.printf("No usage found in %s.", r.places.Tilde(filepath.Join(r.places.ClaudeDir, "projects")))
	default:
		c.printf("No usage matches these flags.")
	}
	footnote := r.query.Prices.Basis() + "."
	if skipped := r.history.Skipped.String(); skipped != "" {
		footnote += " " + skipped + "."
	}
	c.printLines(nil, rich.Line{rich.Muted(footnote)})
}

// printUsageRows writes counts in full, unless that would crowd the terminal.
func (c *call) printUsageRows(r *usageReport) {
	const leastLabel, mostLabel = 24, 46

	labels := []string{rich.Capitalize(string(r.query.By))}
	totals := []usage.Totals{{}}
	for _, row := range r.Rows {
		labels, totals = append(labels, r.label(&row)), append(totals, row.Totals)
	}
	labels, totals = append(labels, "Total"), append(totals, r.Total)
	labelWidth := 0
	for _, label := range labels {
		labelWidth = min(max(labelWidth, text.Width(label)), mostLabel)
	}

	figures := usageFigures(totals, human.Number)
	if width := c.width(); width > 0 {
		if min(labelWidth, leastLabel)+len(figures[0]) > width {
			figures = usageFigures(totals, human.Compact)
		}
		labelWidth = min(labelWidth, max(width-len(figures[0]), len(time.DateOnly)))
	}
	for i, label := range labels {
		var look rich.Style
		switch {
		case i == 0:
			look = rich.MutedStyle
		case i == len(labels)-1:
			look = rich.StrongStyle
		case r.query.By == usage.Project:
			label = text.CutLeft(label, labelWidth)
		}
		c.print(rich.Span{Text: text.Pad(label, labelWidth) + figures[i], Style: look})
	}
}

// usageFigures aligns the columns of totals. Headings take the place of the first.
func usageFigures(totals []usage.Totals, count func(int64) string) []string {
	cells := [][5]string{{"Input", "Output", "Cache write", "Cache read", "Cost"}}
	for _, t := range totals[1:] {
		cells = append(cells, [5]string{count(t.Input), count(t.Output), count(t.CacheCreation), count(t.CacheRead), t.Dollars()})
	}
	lines := make([]string, len(cells))
	for column := range cells[0] {
		width := 0
		for _, row := range cells {
			width = max(width, len(row[column]))
		}
		for i, row := range cells {
			lines[i] += fmt.Sprintf("  %*s", width, row[column])
		}
	}
	return lines
}

// totalsJSON has a cost of null where no response has a price.
type totalsJSON struct {
	usage.Totals
	Cost *float64 `json:"cost"`
}

func newTotalsJSON(t usage.Totals) totalsJSON {
	if t.Priced() {
		return totalsJSON{t, &t.Cost}
	}
	return totalsJSON{Totals: t}
}

func (c *call) printUsageJSON(r *usageReport) error {
	type rowJSON struct {
		Key     string    `json:"key"`
		Title   string    `json:"title,omitempty"`
		Project string    `json:"project,omitempty"`
		Start   time.Time `json:"start"`
		End     time.Time `json:"end"`
		Models  []string  `json:"models"`
		totalsJSON
	}
	rows := make([]rowJSON, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = rowJSON{row.Key, r.sessions[row.Key].Title(), row.Project, row.Start, row.End, row.Models, newTotalsJSON(row.Totals)}
	}
	return c.printJSON(struct {
		By       usage.Grouping `json:"by"`
		Rows     []rowJSON      `json:"rows"`
		Total    totalsJSON     `json:"total"`
		Basis    string         `json:"basis"`
		Unpriced []string       `json:"unpricedModels"`
		Skipped  usage.Lines    `json:"skippedLines"`
		Failures int            `json:"unreadableFiles"`
	}{
		r.query.By, rows, newTotalsJSON(r.Total), r.query.Prices.Basis(),
		append([]string{}, r.Unpriced...), r.history.Skipped, len(r.history.Unreadable),
	})
}

func (c *call) printUsageCSV(r *usageReport) error {
	w := csv.NewWriter(c.out)
	w.Write(strings.Fields("key title project start end models " +
		"input output cacheCreation cacheRead webSearches responses unpricedResponses cost"))
	for _, row := range r.Rows {
		record := []string{
			inertCell(row.Key), inertCell(r.sessions[row.Key].Title()), inertCell(row.Project),
			row.Start.Format(time.RFC3339), row.End.Format(time.RFC3339), inertCell(strings.Join(row.Models, " ")),
		}
		counts := [...]int64{row.Input, row.Output, row.CacheCreation, row.CacheRead, row.WebSearches, row.Responses, row.Unpriced}
		for _, n := range counts {
			record = append(record, strconv.FormatInt(n, 10))
		}
		cost := ""
		if row.Priced() {
			cost = strconv.FormatFloat(row.Cost, 'f', 6, 64)
		}
		w.Write(append(record, cost))
	}
	w.Flush()
	return w.Error()
}

// inertCell keeps a spreadsheet from running text as a formula: at the start of
// the cell, and after a semicolon, where some locales start a new one.
func inertCell(cell string) string {
	parts := strings.Split(text.Sanitize(cell), ";")
	for i, part := range parts {
		if bare := strings.TrimLeft(part, ` "`); bare != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(bare)[0]) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

package report

import (
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// CSV returns the rows, with no total. Columns are only ever added, at the end.
func (u *Usage) CSV() string {
	var out strings.Builder
	w := csv.NewWriter(&out) // writing to memory cannot fail
	w.Write([]string{
		"key", "title", "project", "start", "end", "models",
		"input", "output", "cacheCreation", "cacheRead", "webSearches",
		"responses", "unpricedResponses", "cost", "estimatedResponses",
	})
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	for _, row := range u.Rows {
		cost := ""
		if row.Cost != nil {
			cost = strconv.FormatFloat(*row.Cost, 'f', 6, 64)
		}
		w.Write([]string{
			textCell(row.Key), textCell(row.Title), textCell(row.Project),
			row.Start.Format(time.RFC3339), row.End.Format(time.RFC3339), textCell(
				strings.Join(row.Models, " "),
			),
			number(row.Input), number(row.Output), number(row.CacheCreation), number(row.CacheRead),
			number(row.WebSearches), number(row.Responses), number(row.Unpriced), cost, number(row.Estimated),
		})
	}
	w.Flush()
	return out.String()
}

// textCell masks a cell by itself, so that no secret is taken to run on into the next.
// It also keeps a spreadsheet from running the text as a formula: at the start of the
// cell, and after a semicolon, where some locales start a new one.
func textCell(cell string) string {
	parts := strings.Split(text.Sanitize(secret.Mask(cell)), ";")
	for i, part := range parts {
		bare := strings.TrimLeft(part, ` "`)
		if bare != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(bare)[0]) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

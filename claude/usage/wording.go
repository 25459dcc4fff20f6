package usage

import (
	"fmt"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/human"
)

// Dollars writes the cost. A "+" marks one that leaves out unpriced responses.
func (t Totals) Dollars() string {
	switch {
	case t.Unpriced == 0:
		return human.Dollars(t.Cost)
	case t.Priced():
		return human.Dollars(t.Cost) + "+"
	}
	return "unpriced"
}

// Caveats returns a sentence for each thing that a report of h leaves out.
func (h *History) Caveats(r Report) []string {
	var caveats []string
	if h.LedgerTrouble != nil {
		caveats = append(caveats, "Usage ledger: "+strings.ReplaceAll(h.LedgerTrouble.Error(), "\n", "; "))
	}
	if len(h.Unreadable) == 1 {
		caveats = append(caveats, fmt.Sprintf("Not read: %v", h.Unreadable[0]))
	} else if len(h.Unreadable) > 1 {
		caveats = append(caveats, fmt.Sprintf("Not read: %v (and %d more)", h.Unreadable[0], len(h.Unreadable)-1))
	}
	if len(r.Unpriced) > 0 {
		caveats = append(caveats, fmt.Sprintf("No price for %s: add one to usage.prices", strings.Join(r.Unpriced, ", ")))
	}
	return caveats
}

// String says what was skipped, or is empty if nothing was.
func (l Lines) String() string {
	var parts []string
	for _, kind := range [...]struct {
		n    int
		noun string
	}{
		{l.Damaged, "damaged line"}, {l.Unfinished, "unfinished line"},
		{l.Oversized, "oversized line"}, {l.Unknown, "unknown record"},
	} {
		if kind.n > 0 {
			parts = append(parts, human.Count(kind.n, kind.noun))
		}
	}
	if parts == nil {
		return ""
	}
	return "Skipped " + strings.Join(parts, ", ")
}

// Label names one of q's rows for people.
func (q Query) Label(row *Row, places *config.Places) string {
	switch {
	case q.By == Model:
		return ModelName(row.Key)
	case q.By == Project:
		return places.Tilde(row.Key)
	case q.By == Branch && q.Project == "":
		return filepath.Base(row.Project) + " · " + row.Key
	}
	return row.Key
}

// ModelNames lists the row's models briefly.
func (r Row) ModelNames() string {
	names := make([]string, len(r.Models))
	for i, model := range r.Models {
		names[i] = ModelName(model)
	}
	return strings.Join(names, ", ")
}

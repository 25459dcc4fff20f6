package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/gate/approvals"
)

// GateLog is the calls that a search of the gate log has found.
type GateLog struct {
	Entries []approvals.Entry `json:"entries"` // oldest first

	found approvals.Found
}

// NewGateLog describes the result of a search.
func NewGateLog(found approvals.Found) GateLog {
	entries := slices.Clone(found.Entries)
	slices.Reverse(entries)
	return GateLog{Entries: List(entries), found: found}
}

// Lines is a table of the calls.
func (l GateLog) Lines() []rich.Line {
	if len(l.Entries) == 0 {
		return []rich.Line{{rich.Plain(NoGateCalls(l.found))}}
	}
	var rows []rich.Line
	for _, entry := range l.Entries {
		rows = append(rows, rich.Line{
			rich.Accent(strconv.Itoa(entry.Number)),
			rich.Muted(entry.Time.Local().Format("2006-01-02 15:04")),
			GateDecision(entry.Decision),
			rich.Plain(entry.Call()),
			rich.Muted(strings.Trim(entry.Reason+"; "+GateAnswer(entry), "; ")),
		})
	}
	return rich.Table(rows...)
}

// GateAnswer says what the user answered about a logged call, or is "" if no answer is known.
func GateAnswer(entry approvals.Entry) string {
	switch entry.Answer {
	case approvals.Approved:
		return "you approved"
	case approvals.Refused:
		return "you refused"
	}
	return ""
}

// NoGateCalls says why a search of the gate log has found nothing.
func NoGateCalls(found approvals.Found) string {
	if found.Lines == 0 {
		return "No call has been logged yet."
	}
	return "No logged call matches."
}

// GateCallLines describes one logged call in full.
func GateCallLines(entry approvals.Entry, places config.Places, zone *time.Location) []rich.Line {
	reason := cmp.Or(entry.Reason, "no rule applied, so Claude Code decided")
	when := entry.Time.In(zone).Format(time.DateTime)
	return rich.Facts(
		rich.NewFact("Decision", GateDecision(entry.Decision), rich.Plain(": "+reason)),
		rich.NewFact("Answer", rich.Plain(GateAnswer(entry))),
		rich.NewFact("Folder", rich.Plain(places.Tilde(entry.Cwd))),
		rich.NewFact("When", rich.Plain(when), rich.Muted("  session "+entry.Session)),
		rich.NewFact("Call", rich.Plain(entry.Call())),
	)
}

package report

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"ccdial/claude/usage"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Spending says what the money of a query went on, and how it compares with the period before.
type Spending struct {
	Change   *CostChange `json:"change,omitempty"`
	Sessions int         `json:"sessions"`
	Longest  []UsageRow  `json:"longestSessions"`

	explanation usage.Explanation
	isOpenEnded bool // the query has no start, so the change is that of its last days
}

// A CostChange compares the cost of a period with that of the one before it.
type CostChange struct {
	Since         time.Time `json:"since"`
	Until         time.Time `json:"until"`
	Cost          float64   `json:"cost"`
	PreviousSince time.Time `json:"previousSince"`
	PreviousCost  float64   `json:"previousCost"`
	Partial       bool      `json:"partial"` // the records begin later than the earlier period
}

// NewSpending explains a query. Its sessions have no titles yet.
func NewSpending(history *usage.History, query usage.Query, now time.Time) Spending {
	e := history.Explain(query, now)
	s := Spending{
		Sessions:    e.Sessions,
		Longest:     newUsageRows(e.Longest),
		explanation: e,
		isOpenEnded: query.Since.IsZero(),
	}
	if c := e.Change; c != nil {
		s.Change = &CostChange{
			Since:         c.Since,
			Until:         c.Until,
			Cost:          c.Current.Cost,
			PreviousSince: c.PreviousSince,
			PreviousCost:  c.Previous.Cost,
			Partial:       c.Partial,
		}
	}
	return s
}

// CostShare writes a part of a cost with its percentage: "$3.10 (18%)".
func CostShare(part, whole float64) string {
	if part <= 0 || whole <= 0 {
		return human.Dollars(0)
	}
	return fmt.Sprintf("%s (%s)", human.Dollars(part), percentage(part/whole))
}

func percentage(fraction float64) string {
	if fraction < 0.005 {
		return "<1%"
	}
	return human.Number(int64(math.Round(100*fraction))) + "%"
}

// ChangeLine reads "$16.70 in 7 days, ↑ 38% from $12.10 in the 7 before", or is nil.
func (s Spending) ChangeLine() rich.Line {
	c := s.explanation.Change
	if c == nil || !c.Current.Priced() || !c.Previous.Priced() {
		return nil
	}
	length := lengthInWords(c.Since.Sub(c.PreviousSince))
	line := rich.Line{rich.Plain(c.Current.Dollars()), rich.Muted(", ")}
	if s.isOpenEnded {
		line[1].Text = " in the last " + length + ", "
	}
	before := " in the " + length + " before"
	if c.Previous.Cost == 0 {
		return append(line, rich.Muted("and nothing on record"+before))
	}
	growth := c.Current.Cost/c.Previous.Cost - 1
	direction := rich.Plain("no change")
	switch {
	case growth >= 0.005:
		direction = rich.Warn("↑ " + percentage(growth))
	case growth <= -0.005:
		direction = rich.Good("↓ " + percentage(-growth))
	}
	if c.Partial {
		before = " on record" + before
	}
	return append(line, direction, rich.Muted(" from "+c.Previous.Dollars()+before))
}

// lengthInWords follows "the": "day", "7 days" or "5h 30m".
func lengthInWords(length time.Duration) string {
	const day = 24 * time.Hour

	days := length.Round(day)
	switch {
	case days == 0 || (length-days).Abs() > time.Hour: // summer time makes a day an hour longer
		return human.Duration(length.Round(time.Minute))
	case days == day:
		return "day"
	}
	return human.Count(int(days/day), "day")
}

func (s Spending) longestCost() (cost float64) {
	for _, row := range s.Longest {
		cost += row.Totals.Cost
	}
	return cost
}

// hasLongest is false where the longest sessions would be all of them.
func (s Spending) hasLongest() bool { return s.Sessions > len(s.Longest) }

// Brief gives the parts as percentages on one line, or is nil.
func (s Spending) Brief() rich.Line {
	total := s.explanation.Total
	var line rich.Line
	add := func(name string, cost float64) {
		if cost <= 0 {
			return
		}
		if line != nil {
			line = append(line, rich.Muted(" · "))
		}
		line = append(line, rich.Muted(name+" "), rich.Plain(percentage(cost/total.Cost)))
	}
	add("Cache misses", total.CacheMissCost)
	add("Subagents", total.SubagentCost)
	if s.hasLongest() {
		add(fmt.Sprintf("%d longest of %s sessions", len(s.Longest), human.Number(s.Sessions)), s.longestCost())
	}
	return line
}

// Lines gives each part its cost. The parts overlap: a subagent can miss the cache.
func (s Spending) Lines(width int) []rich.Line {
	const labelWidth, costWidth = 14, 10

	total := s.explanation.Total
	var lines []rich.Line
	add := func(label string, value ...rich.Span) {
		lines = append(lines, append(rich.Line{rich.Label(label, labelWidth)}, value...))
	}
	if change := s.ChangeLine(); change != nil {
		add("Change", change...)
	}
	if total.CacheMissCost > 0 {
		add("Cache misses", rich.Plain(CostShare(total.CacheMissCost, total.Cost)),
			rich.Muted(" in "+human.Count(total.CacheMisses, "response")+" that had to cache the context again"))
	}
	if total.SubagentCost > 0 {
		add("Subagents", rich.Plain(CostShare(total.SubagentCost, total.Cost)))
	}
	if !s.hasLongest() || total.Cost == 0 {
		return lines
	}
	add("Longest", rich.Plain(CostShare(s.longestCost(), total.Cost)),
		rich.Muted(fmt.Sprintf(" in the %d of %s sessions with most responses", len(s.Longest), human.Number(s.Sessions))))
	for _, row := range s.Longest {
		length := human.Count(row.Responses, "response")
		name := cmp.Or(human.Brief(row.Title), fmt.Sprintf("%.8s", row.Key))
		title := rich.Plain(filepath.Base(row.Project) + " · " + name)
		lines = append(lines, rich.Row(
			rich.Plain("  "+row.Dollars()).Right(),
			rich.Muted(length).Right(),
			title.Max(max(cmp.Or(width, 120)-costWidth-len(length)-8, 10)),
		))
	}
	return lines
}

package usage

import (
	"cmp"
	"slices"
	"time"
)

// An Explanation says what a query's money went on, and how that compares with the time before.
type Explanation struct {
	Total    Totals
	Change   *Change // nil if nothing was spent in either period
	Sessions int
	Longest  []Row // the few sessions with the most responses, the longest first
}

// A Change compares a period with one of the same length just before it.
type Change struct {
	Since, Until  time.Time
	PreviousSince time.Time
	Current       Totals
	Previous      Totals

	// Partial means that the history begins inside the earlier period, or after it.
	Partial bool
}

// Explain looks into the responses that q selects, whatever its grouping.
func (h *History) Explain(q Query, now time.Time) Explanation {
	const maxLongest = 3

	q.By = Session
	sessions := h.Report(q)
	slices.SortStableFunc(sessions.Rows, func(a, b Row) int { return cmp.Compare(b.Responses, a.Responses) })
	return Explanation{
		Total:    sessions.Total,
		Change:   h.change(q, now.In(q.Zone)),
		Sessions: len(sessions.Rows),
		Longest:  slices.Clone(sessions.Rows[:min(len(sessions.Rows), maxLongest)]),
	}
}

// change compares the last seven days of a query that has no start. A period that is not over is
// compared with as much of the earlier one, so that a morning is not held against a whole day.
func (h *History) change(q Query, now time.Time) *Change {
	if q.Until.IsZero() || q.Until.After(now) {
		q.Until = now.Add(time.Millisecond)
	}
	q.Until = q.Until.In(q.Zone)
	if q.Since.IsZero() {
		q.Since, _, _ = ParseDate("7d", q.Until.Add(-time.Millisecond))
	}
	q.Since = q.Since.In(q.Zone)
	if !q.Since.Before(q.Until) {
		return nil
	}
	q.By = Month
	change := &Change{Since: q.Since, Until: q.Until, Current: h.Report(q).Total}

	q.Since, q.Until = periodBefore(q.Since, q.Until)
	change.PreviousSince = q.Since
	change.Previous = h.Report(q).Total
	if change.Current.Responses+change.Previous.Responses == 0 {
		return nil
	}
	_, firstDayEnd := Day.period(q.Since)
	change.Partial = h.responses[0].time >= firstDayEnd.UnixMilli()
	return change
}

// periodBefore moves a period that starts at midnight back by whole days, and another by its length.
func periodBefore(since, until time.Time) (start, end time.Time) {
	if midnight, _ := Day.period(since); !midnight.Equal(since) {
		return since.Add(-until.Sub(since)), since
	}
	_, lastDayEnd := Day.period(until.Add(-time.Millisecond))
	days := int(lastDayEnd.Sub(since).Round(24*time.Hour) / (24 * time.Hour))
	return since.AddDate(0, 0, -days), until.AddDate(0, 0, -days)
}

// findCacheMisses returns, for each response, the tokens that the one before it in its conversation
// had left in the cache, and that it wrote there again. A context that has shrunk, as after a
// compaction, is another context and no miss.
func (h *History) findCacheMisses() []uint32 {
	const minMiss = 2048 // the end of a prompt is rewritten in the ordinary course of things

	type conversation struct{ session, agent, model string }
	cachedBy := map[conversation]*int64{}
	cached := make([]*int64, len(h.sources))
	for i, s := range h.sources {
		key := conversation{s.session, s.agent, s.model}
		if cachedBy[key] == nil {
			cachedBy[key] = new(int64)
		}
		cached[i] = cachedBy[key]
	}

	misses := make([]uint32, len(h.responses))
	for i, r := range h.responses {
		before := cached[r.source]
		after := int64(r.read) + int64(r.write5m) + int64(r.write1h)
		if missed := *before - int64(r.read); after >= *before && missed >= minMiss {
			misses[i] = uint32(missed)
		}
		*before = after
	}
	return misses
}

// hit returns the counts as they would be if some of the written tokens had been read.
func (c counts) hit(tokens int64) counts {
	from5m := min(tokens, c.write5m)
	c.write5m -= from5m
	c.write1h -= tokens - from5m
	c.read += tokens
	return c
}

package usage

import (
	"sort"
	"time"
)

// A Grouping is what the rows of a report stand for.
type Grouping string

const (
	Day     Grouping = "day"
	Week    Grouping = "week" // from Monday
	Month   Grouping = "month"
	Block   Grouping = "block" // five hours, as plan limits count them
	Model   Grouping = "model"
	Project Grouping = "project"
	Branch  Grouping = "branch"
	Session Grouping = "session"
)

// Groupings lists them all.
var Groupings = []Grouping{Day, Week, Month, Block, Model, Project, Branch, Session}

// Timed reports whether the rows are spans of time.
func (g Grouping) Timed() bool { return g == Day || g == Week || g == Month || g == Block }

const blockLength = 5 * time.Hour

// period returns the day, week or month that holds t, in t's zone.
func (g Grouping) period(t time.Time) (start, end time.Time) {
	year, month, day := t.Date()
	switch g {
	case Month:
		return dayStart(year, month, 1, t.Location()), dayStart(year, month+1, 1, t.Location())
	case Week:
		day -= (int(t.Weekday()) + 6) % 7
		return dayStart(year, month, day, t.Location()), dayStart(year, month, day+7, t.Location())
	}
	return dayStart(year, month, day, t.Location()), dayStart(year, month, day+1, t.Location())
}

// dayStart returns midnight or, where summer time skips it, the moment after.
func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if t.Hour() > 12 {
		_, t = t.ZoneBounds()
	}
	return t
}

func (g Grouping) layout() string {
	switch g {
	case Month:
		return "2006-01"
	case Block:
		return "2006-01-02 15:04"
	}
	return time.DateOnly
}

// blockStarts returns when each block began, in Unix milliseconds. A block
// opens on the hour before the first response that no earlier block holds, so
// blocks depend on the whole history and not on what a query selects.
func (h *History) blockStarts() []int64 {
	var starts []int64
	for rest := h.responses; len(rest) > 0; {
		start := time.UnixMilli(rest[0].time).Truncate(time.Hour)
		starts = append(starts, start.UnixMilli())
		rest = rest[firstFrom(rest, start.Add(blockLength)):]
	}
	return starts
}

func firstFrom(responses []response, t time.Time) int {
	return sort.Search(len(responses), func(i int) bool { return responses[i].time >= t.UnixMilli() })
}

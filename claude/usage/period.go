package usage

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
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

// ParseDate returns the span of time that a user's date stands for, in now's
// zone: a day, a month, a name such as "yesterday" or "last-week", or a number
// of days such as "7d", which is the first of that many days ending today.
func ParseDate(text string, now time.Time) (start, end time.Time, err error) {
	year, month, day := now.Date()
	within := func(span Grouping, year int, month time.Month, day int) (start, end time.Time, _ error) {
		start, end = span.period(dayStart(year, month, day, now.Location()))
		return start, end, nil
	}
	switch text {
	case "today":
		return within(Day, year, month, day)
	case "yesterday":
		return within(Day, year, month, day-1)
	case "this-week":
		return within(Week, year, month, day)
	case "last-week":
		return within(Week, year, month, day-7)
	case "this-month":
		return within(Month, year, month, 1)
	case "last-month":
		return within(Month, year, month-1, 1)
	}
	digits, relative := strings.CutSuffix(text, "d")
	if days, err := strconv.ParseUint(digits, 10, 16); relative && err == nil && days > 0 {
		return within(Day, year, month, day+1-int(days))
	}
	for _, layout := range [...]string{"20060102", "2006-1-2"} {
		if t, err := time.Parse(layout, text); err == nil {
			return within(Day, t.Year(), t.Month(), t.Day())
		}
	}
	if t, err := time.Parse("2006-1", text); err == nil {
		return within(Month, t.Year(), t.Month(), 1)
	}
	return start, end, fmt.Errorf(
		"%q is not a date such as 2027-01-31, 2027-01, today, yesterday, last-week or 7d", text,
	)
}

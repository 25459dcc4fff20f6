package usage

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseDate returns the span of time that a user's date stands for, in now's zone and in any case:
//
//   - a day or a month: 2027-01-31, 20270131, 2027-01
//   - a name: today, yesterday, this-week, last-week, this-month, last-month
//   - 7d, 1w or 3mo: the first of that many days, weeks or months that end today
//   - a moment, whose span is empty: now, 24h, 90min, 2027-01-31T14:00, with or without a zone
func ParseDate(text string, now time.Time) (start, end time.Time, err error) {
	typed := strings.TrimSpace(text)
	words := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(typed))
	if moment, ok := parseMoment(typed, words, now); ok {
		return moment, moment, nil
	}
	if span, day, ok := parseDay(words, now); ok {
		start, end = span.period(dayStart(day.Year(), day.Month(), day.Day(), now.Location()))
		return start, end, nil
	}
	const examples = "2027-01-31, 2027-01, 2027-01-31T14:00, today, last-week, 24h, 7d or 1w"
	return start, end, fmt.Errorf("%q is not a date such as %s", text, examples)
}

func parseMoment(typed, words string, now time.Time) (time.Time, bool) {
	count, unit := splitCount(words)
	switch {
	case words == "now":
		return now, true
	case unit == "h" || unit == "hour":
		return now.Add(-time.Duration(count) * time.Hour), true
	case unit == "min" || unit == "minute":
		return now.Add(-time.Duration(count) * time.Minute), true
	}
	iso := strings.Replace(strings.ToUpper(typed), " ", "T", 1)
	for _, clock := range [...]string{"15:04:05", "15:04"} {
		for _, zone := range [...]string{"", "Z07:00", "Z0700"} {
			if t, err := time.ParseInLocation("2006-1-2T"+clock+zone, iso, now.Location()); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}

// parseDay returns the kind of span that words name, and a date in it.
func parseDay(words string, now time.Time) (span Grouping, day time.Time, ok bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	switch words {
	case "today":
		return Day, today, true
	case "yesterday":
		return Day, today.AddDate(0, 0, -1), true
	case "this-week":
		return Week, today, true
	case "last-week":
		return Week, today.AddDate(0, 0, -7), true
	case "this-month":
		return Month, today, true
	case "last-month":
		return Month, today.AddDate(0, 0, -today.Day()), true
	}
	count, unit := splitCount(words)
	switch unit {
	case "d", "day":
		return Day, today.AddDate(0, 0, 1-count), true
	case "w", "week":
		return Day, today.AddDate(0, 0, 1-7*count), true
	case "mo", "month":
		return Day, today.AddDate(0, -count, 1), true
	}
	for _, layout := range [...]string{"20060102", "2006-1-2", "2006/1/2"} {
		if t, err := time.Parse(layout, words); err == nil {
			return Day, t, true
		}
	}
	t, err := time.Parse("2006-1", words)
	return Month, t, err == nil
}

// splitCount takes "7d" or "2-weeks" apart. The unit is singular, or "" without a count.
func splitCount(words string) (count int, unit string) {
	unit = strings.TrimLeft(words, "0123456789")
	number, err := strconv.ParseUint(strings.TrimSuffix(words, unit), 10, 16)
	if err != nil || number == 0 {
		return 0, ""
	}
	unit = strings.TrimPrefix(unit, "-")
	return int(number), strings.TrimSuffix(unit, "s")
}

// Package human writes numbers, durations, times and excerpts for people to read.
package human

import (
	"fmt"
	"strconv"
	"time"

	"ccdial/internal/text"
)

// Number writes a count in full, as in "1,234,567".
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes a count and its noun, whose plural must end in a plain s.
func Count[N int | int64](n N, noun string) string { return Plural(n, noun, noun+"s") }

// Plural writes a count with the words that agree with it: "1 entry does", "2 entries do".
func Plural[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Compact writes a count in at most five columns, as in "950", "12.3K" or "456M".
func Compact[N int | int64](n N) string {
	if n < 1000 {
		return Number(n)
	}
	value := float64(n) / 1000
	units := "KMBT"
	for value >= 999.5 && len(units) > 1 {
		value /= 1000
		units = units[1:]
	}
	if value >= 99.95 {
		return fmt.Sprintf("%.0f%c", value, units[0])
	}
	return fmt.Sprintf("%.1f%c", value, units[0])
}

// Dollars writes an amount to the cent. Only nothing at all is "$0.00".
func Dollars(amount float64) string {
	cents := int64(amount*100 + 0.5)
	if cents == 0 && amount > 0 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%s.%02d", Number(cents/100), cents%100)
}

// Duration writes a length of time in at most two units, as in "1.4s" or "2h 5m".
func Duration(d time.Duration) string {
	seconds := int64(d / time.Second)
	switch {
	case seconds < 10:
		return fmt.Sprintf("%gs", float64(max(d, 0)/(100*time.Millisecond))/10)
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm %ds", seconds/60, seconds%60)
	case seconds < 86400:
		return fmt.Sprintf("%dh %dm", seconds/3600, seconds/60%60)
	}
	return fmt.Sprintf("%dd %dh", seconds/86400, seconds/3600%24)
}

// Countdown writes the time that is left in as few columns as will do, as in "2h10m".
func Countdown(d time.Duration) string {
	minutes := int64(d / time.Minute)
	hours := minutes / 60
	switch {
	case hours >= 24:
		return fmt.Sprintf("%dd%dh", hours/24, hours%24)
	case hours > 0:
		return fmt.Sprintf("%dh%dm", hours, minutes%60)
	case minutes > 0:
		return fmt.Sprintf("%dm", minutes)
	}
	return "<1m"
}

// Ago says roughly how long before now something happened.
func Ago(then, now time.Time) string {
	switch minutes := int64(now.Sub(then) / time.Minute); {
	case minutes < 1:
		return "just now"
	case minutes < 60:
		return fmt.Sprintf("%dm ago", minutes)
	case minutes < 24*60:
		return fmt.Sprintf("%dh ago", minutes/60)
	default:
		return fmt.Sprintf("%dd ago", minutes/(24*60))
	}
}

// Brief masks a user's text, and cuts it to a length that a sentence can bear.
func Brief(s string) string {
	const maxBytes = 160
	return text.Clip(s, maxBytes)
}

package human

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestFigures(t *testing.T) {
	for _, test := range [][2]string{
		{Number(999), "999"}, {Number(1234567), "1,234,567"}, {Count(1, "line"), "1 line"}, {Count(0, "line"), "0 lines"},
		{Compact(999), "999"}, {Compact(12_345), "12.3K"}, {Compact(99_960), "100K"}, {Compact(999_999), "1.0M"},
		{Dollars(0), "$0.00"}, {Dollars(0.004), "<$0.01"}, {Dollars(1234.567), "$1,234.57"},
		{Duration(1490 * time.Millisecond), "1.4s"}, {Duration(125 * time.Second), "2m 5s"}, {Duration(49 * time.Hour), "2d 1h"},
		{Ago(time.Unix(0, 0), time.Unix(7300, 0)), "2h ago"}, {Ago(time.Unix(9, 0), time.Unix(0, 0)), "just now"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestClock(t *testing.T) {
	at := time.Date(2027, 1, 2, 14, 5, 9, 0, time.UTC)
	for _, test := range []struct{ format, zone, locale, want string }{
		{"auto", "", "en_US.UTF-8", "3:05 PM"},
		{"auto", "", "de_DE.UTF-8", "15:05"},
		{"", "", "fr_CA", "15:05"},
		{"nonsense", "", "C.UTF-8", "15:05"},
		{"12-hour", "Asia/Tokyo", "de_DE", "11:05 PM"},
		{"24-hour", "Nowhere/Land", "en_US", "15:05"},
		{"24-hour-utc", "Asia/Tokyo", "", "14:05Z"},
		{"%é %Q 100%", "", "", "%é %Q 100%"},
		// The answer is that of GNU date.
		{"%a %^b %e %-d %_m %j %U %W %V %G %u %I %l %P %F %T %z %Z %%", "America/New_York", "",
			"Sat JAN  2 2  1 002 00 00 53 2026 6 09  9 am 2027-01-02 09:05:09 -0500 EST %"},
	} {
		clock := NewClock(test.format, test.zone, time.FixedZone("", 3600), func(string) string { return test.locale })
		if got := clock.Stamp(at, at); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

// Any timeFormat gives a time, and one with no directive stays as it is.
func FuzzStrftime(f *testing.F) {
	for _, pattern := range []string{"%H:%M", "%-I:%M %p", "%^a %_d", "%", "%-", "%é"} {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		got := strftime(pattern, time.Unix(0, 0).UTC())
		if !strings.Contains(pattern, "%") && got != pattern {
			t.Errorf("got %q", got)
		}
		if utf8.ValidString(pattern) && !utf8.ValidString(got) {
			t.Errorf("%q cuts a character", got)
		}
	})
}

package human

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // servers and Windows often have no zone files
	"unicode"
)

// A Clock writes times as Claude Code's timeFormat and timeZone settings ask.
type Clock struct {
	Zone    *time.Location // the user's, even where times are written in UTC
	pattern string         // for strftime
	custom  bool
	utc     bool
}

// NewClock returns the clock for the two settings. The locale in getenv decides
// "auto", and system stands in for a zone that is missing or unknown.
func NewClock(timeFormat, timeZone string, system *time.Location, getenv func(string) string) Clock {
	c := Clock{Zone: system, pattern: "%H:%M"}
	if zone, err := time.LoadLocation(timeZone); err == nil && timeZone != "" {
		c.Zone = zone
	}
	switch {
	case strings.Contains(timeFormat, "%"):
		c.pattern = timeFormat
		c.custom = true
	case timeFormat == "24-hour":
	case timeFormat == "24-hour-utc":
		c.pattern = "%H:%MZ"
		c.utc = true
	case timeFormat == "12-hour" || countsToTwelve(cmp.Or(getenv("LC_ALL"), getenv("LC_TIME"), getenv("LANG"))):
		c.pattern = "%-I:%M %p"
	}
	return c
}

// countsToTwelve reports whether a locale such as "en_US.UTF-8" uses AM and PM.
func countsToTwelve(locale string) bool {
	const regions = "AE AU BD CA CO EG HK IN JO KR MX MY NZ PH PK SA SG TW US"

	parts := strings.FieldsFunc(locale, func(r rune) bool { return strings.ContainsRune("_-.@", r) })
	return len(parts) > 1 && slices.Contains(strings.Fields(regions), parts[1]) && parts[0] != "fr"
}

// Time writes the time of day, or whatever a custom pattern asks for.
func (c Clock) Time(t time.Time) string { return strftime(c.pattern, c.in(t)) }

// Stamp is like Time, with the date in front unless it is that of now.
func (c Clock) Stamp(t, now time.Time) string {
	t = c.in(t)
	now = c.in(now)
	switch {
	case c.custom || (t.Year() == now.Year() && t.YearDay() == now.YearDay()):
		return c.Time(t)
	case t.Year() == now.Year():
		return t.Format("Jan 2 ") + c.Time(t)
	}
	return t.Format("Jan 2 2006 ") + c.Time(t)
}

func (c Clock) in(t time.Time) time.Time {
	if c.utc {
		return t.UTC()
	}
	return t.In(c.Zone)
}

// strftime follows POSIX in the C locale, with GNU's additions and its flags
// "-", "_", "0" and "^". A directive that it does not know stays as written.
func strftime(pattern string, t time.Time) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(pattern, "%")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		bare := strings.TrimLeft(rest, "-_0^")
		flags := rest[:len(rest)-len(bare)]
		if bare == "" {
			return b.String() + "%" + rest
		}
		text, known := directive(bare[0], flags, t)
		switch {
		case !known:
			text = "%" + flags + bare[:1]
		case strings.Contains(flags, "^"):
			text = strings.ToUpper(text)
		}
		b.WriteString(text)
		pattern = bare[1:]
	}
}

func directive(letter byte, flags string, t time.Time) (text string, known bool) {
	if n, width, pad := numeric(letter, t); width > 0 {
		switch {
		case strings.Contains(flags, "-"):
			return fmt.Sprint(n), true
		case strings.Contains(flags, "_") || (pad == ' ' && !strings.Contains(flags, "0")):
			return fmt.Sprintf("%*d", width, n), true
		}
		return fmt.Sprintf("%0*d", width, n), true
	}
	for _, d := range layouts {
		if d.letter == letter {
			return t.Format(d.layout), true
		}
	}
	return "", false
}

var layouts = [...]struct {
	letter byte
	layout string
}{
	{'a', "Mon"}, {'A', "Monday"}, {'b', "Jan"}, {'h', "Jan"}, {'B', "January"}, {'p', "PM"}, {'P', "pm"},
	{'c', time.ANSIC}, {'D', "01/02/06"}, {'x', "01/02/06"}, {'F', time.DateOnly},
	{'r', "03:04:05 PM"}, {'R', "15:04"}, {'T', time.TimeOnly}, {'X', time.TimeOnly},
	{'z', "-0700"}, {'Z', "MST"}, {'n', " "}, {'t', " "}, {'%', "%"},
}

// numeric returns a width of zero for a directive that is not a number.
func numeric(letter byte, t time.Time) (n, width int, pad byte) {
	isoYear, isoWeek := t.ISOWeek()
	hour12 := (t.Hour()+11)%12 + 1
	fromMonday := (int(t.Weekday()) + 6) % 7
	for _, d := range [...]struct {
		letter, pad byte
		n, width    int
	}{
		{'Y', '0', t.Year(), 4}, {'y', '0', t.Year() % 100, 2}, {'C', '0', t.Year() / 100, 2},
		{'G', '0', isoYear, 4}, {'g', '0', isoYear % 100, 2}, {'V', '0', isoWeek, 2},
		{'U', '0', (t.YearDay() + 6 - int(t.Weekday())) / 7, 2}, {'W', '0', (t.YearDay() + 6 - fromMonday) / 7, 2},
		{'m', '0', int(t.Month()), 2}, {'d', '0', t.Day(), 2}, {'e', ' ', t.Day(), 2}, {'j', '0', t.YearDay(), 3},
		{'u', '0', fromMonday + 1, 1}, {'w', '0', int(t.Weekday()), 1},
		{'H', '0', t.Hour(), 2}, {'k', ' ', t.Hour(), 2}, {'I', '0', hour12, 2}, {'l', ' ', hour12, 2},
		{'M', '0', t.Minute(), 2}, {'S', '0', t.Second(), 2}, {'s', '0', int(t.Unix()), 1},
	} {
		if d.letter == letter {
			return d.n, d.width, d.pad
		}
	}
	return 0, 0, 0
}

// Zone returns the time zone of that name, typed in any case, or nil.
func Zone(name string) *time.Location {
	// Zones are spelled as UTC, America/New_York or Etc/GMT+2.
	capitalized := []byte(strings.ToLower(strings.ReplaceAll(name, " ", "_")))
	for i, letter := range capitalized {
		if i == 0 || strings.IndexByte("/_-", capitalized[i-1]) >= 0 {
			capitalized[i] = byte(unicode.ToUpper(rune(letter)))
		}
	}
	abbreviations := strings.NewReplacer("Us/", "US/", "Gmt", "GMT", "Utc", "UTC")
	for _, spelling := range []string{name, strings.ToUpper(name), abbreviations.Replace(string(capitalized))} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone
		}
	}
	return nil
}

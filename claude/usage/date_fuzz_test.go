package usage

import (
	"testing"
	"time"
)

func FuzzParseDate(f *testing.F) {
	for _, seed := range []string{"2027-01", "20270131", "Last week", "3mo", "90min", "2027-01-31T14:00+02:00"} {
		f.Add(seed)
	}
	now := time.Date(2027, 3, 31, 12, 0, 0, 0, time.FixedZone("", -3*60*60))
	f.Fuzz(func(t *testing.T, text string) {
		start, end, err := ParseDate(text, now)
		if length := end.Sub(start); err == nil && (length < 0 || length > 31*24*time.Hour) {
			t.Errorf("%q runs from %v to %v", text, start, end)
		}
	})
}

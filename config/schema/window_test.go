package schema

import (
	"testing"
	"time"
)

func TestWindow(t *testing.T) {
	for _, test := range []struct {
		window, clock string
		want          bool
	}{
		{"22:00-08:00", "21:59", false},
		{"22:00-08:00", "22:00", true},
		{"22:00 → 8:00", "00:00", true},
		{"22:00-08:00", "07:59", true},
		{"22:00-08:00", "08:00", false},
		{"12:00–13:30", "13:29", true},
		{"12:00-13:30", "01:00", false},
		{"18:00-24:00", "23:59", true},
		{"00:00-24:00", "12:00", true},
		{"", "00:00", false},
	} {
		window, err := ParseWindow(test.window)
		now, _ := time.Parse("15:04", test.clock)
		if err != nil || window.Contains(now) != test.want {
			t.Errorf("%q at %s: got %v, %v", test.window, test.clock, window.Contains(now), err)
		}
	}
	for _, wrong := range []string{"22:00", "25:00-08:00", "10pm-8am", "08:00-08:00"} {
		if _, err := ParseWindow(wrong); err == nil {
			t.Errorf("%q was accepted", wrong)
		}
	}
}

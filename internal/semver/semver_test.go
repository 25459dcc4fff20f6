package semver

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{"2.1.9", "2.1.10", -1},
		{"v3.0", "2.9.9", 1},
		{"2.2.0-beta", "2.2.0", 0},
		{"2.1.9", "", 0},
		{"latest", "2.1.9", 0},
	} {
		if got := Compare(c.a, c.b); got != c.want {
			t.Errorf("Compare(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestIsPlain(t *testing.T) {
	if !IsPlain("1.20.0") {
		t.Error("1.20.0 is not plain")
	}
	for _, version := range []string{"", "1.2", "v1.2.3", "1.2.3-rc", "1.02.3", "1.2.3.4", "1.2.+3"} {
		if IsPlain(version) {
			t.Errorf("%q is plain", version)
		}
	}
}

package rich

import "testing"

func TestRender(t *testing.T) {
	orange := Style{FG: RGB | 0xFF8700, Attr: Bold}
	for _, c := range []struct {
		style Style
		depth Depth
		want  string
	}{
		{orange, TrueColor, "\x1b[1;38;2;255;135;0mx\x1b[0m"},
		{orange, Colors256, "\x1b[1;38;5;208mx\x1b[0m"},
		{orange, Colors16, "\x1b[1;33mx\x1b[0m"},
		{orange, NoColor, "\x1b[1mx\x1b[0m"},
		{Style{FG: Red}, NoColor, "x"},
		{Style{FG: Bright | Black, BG: Blue}, Colors16, "\x1b[90;44mx\x1b[0m"},
		{Style{FG: RGB | 0x808080}, Colors256, "\x1b[38;5;244mx\x1b[0m"},
		{Style{FG: RGB | 0xFFFFFF}, Colors16, "\x1b[97mx\x1b[0m"},
	} {
		if got := c.style.Render("x", c.depth); got != c.want {
			t.Errorf("%+v at depth %d = %q, want %q", c.style, c.depth, got, c.want)
		}
	}
}

func TestPaletteColorsMapToThemselves(t *testing.T) {
	for c := Indexed | cubeStart; c <= Indexed|255; c++ {
		if got := nearestIndexed(c.channels()); got != c {
			t.Errorf("color %d became %d", c&0xFF, got&0xFF)
		}
	}
}

func TestTransitionsSendOnlyTheChange(t *testing.T) {
	from := Style{FG: Red, Attr: Bold}
	for to, want := range map[Style]string{
		from:                 "",
		{}:                   "\x1b[0m",
		from.With(Underline): "\x1b[4m",
		{Attr: Bold}:         "\x1b[39m",
		{FG: Red}:            "\x1b[0;31m",
	} {
		if got := string(to.AppendSGR(nil, from)); got != want {
			t.Errorf("to %+v = %q, want %q", to, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want Depth
	}{
		{map[string]string{"TERM": "linux"}, Colors16},
		{map[string]string{"TERM": "tmux-256color"}, Colors256},
		{map[string]string{"TERM": "xterm-kitty"}, Colors256},
		{map[string]string{"COLORTERM": "24bit"}, TrueColor},
		{map[string]string{"COLORTERM": "truecolor", "NO_COLOR": "0"}, NoColor},
		{map[string]string{"TERM": "dumb"}, NoColor},
	} {
		if got := Detect(func(name string) string { return c.env[name] }); got != c.want {
			t.Errorf("Detect(%v) = %d, want %d", c.env, got, c.want)
		}
	}
}

func TestCapitalizeKeepsNames(t *testing.T) {
	for text, want := range map[string]string{
		"it asks.":              "It asks.",
		"ccdial's gate is off":  "ccdial's gate is off",
		"disableAllHooks is on": "disableAllHooks is on",
		"hooks/a.sh is missing": "hooks/a.sh is missing",
	} {
		if got := Capitalize(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

package text

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var clusters = []struct {
	name, text string
	width      int
}{
	{"ascii", "a", 1},
	{"ambiguous", "±", 1},
	{"han", "漢", 2},
	{"fullwidth", "Ａ", 2},
	{"combining", "e\u0301", 1},
	{"jamo", "\u1112\u1161\u11AB", 2},
	{"emoji", "🚀", 2},
	{"text heart", "❤", 1},
	{"emoji heart", "❤\uFE0F", 2},
	{"skin tone", "👍🏽", 2},
	{"family", "👨\u200D👩\u200D👧\u200D👦", 2},
	{"kiss", "👩🏻\u200D❤\uFE0F\u200D💋\u200D👨🏼", 2},
	{"flag", "🇩🇪", 2},
	{"tag flag", "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", 2},
	{"persian", "ی\u200C", 1},
}

func TestClusters(t *testing.T) {
	for _, c := range clusters {
		if got, width := Next(c.text + c.text); got != c.text || width != c.width {
			t.Errorf("%s: Next = %q, %d; want %q, %d", c.name, got, width, c.text, c.width)
		}
		if got := Sanitize(c.text); got != c.text {
			t.Errorf("%s: Sanitize = %q", c.name, got)
		}
	}
}

func TestSanitize(t *testing.T) {
	for raw, want := range map[string]string{
		"a\x1b[2Jb":            `a\x1b[2Jb`,
		"a\r\n\tb\x7f":         `a\r\n\tb\x7f`,
		"\u009b31m":            `\u009b31m`,
		"rm \u202efr-":         `rm \u202efr-`,
		"a\u200bb\u200dc":      `a\u200bb\u200dc`,
		"\xff\xc3":             `\xff\xc3`,
		"\u0301a":              `\u0301a`,
		"a\U000E0041":          `a\U000e0041`,
		"a\ufe0f":              `a\ufe0f`,
		"❤\ufe0f\ufe01":        "❤\ufe0f" + `\ufe01`,
		"\u3164 \u2028 \uFFFD": `\u3164 \u2028 ` + "\uFFFD",
	} {
		if got := Sanitize(raw); got != want {
			t.Errorf("Sanitize(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Cut("hello", 5), "hello"},
		{Cut("hello", 4), "hel…"},
		{Cut("漢字漢字", 4), "漢…"},
		{Cut("hello", 0), ""},
		{CutLeft("~/src/shop", 6), "…/shop"},
		{CutLeft("漢字漢字", 4), "…字"},
		{Pad("漢字漢字", 4), "漢… "},
		{PadLeft("7", 3), "  7"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrap(t *testing.T) {
	got := Wrap("one two three\r\n\n\tabcdefghij 漢字漢字", 7)
	want := []string{"one two", "three", "", "    abc", "defghij", "漢字漢", "字"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzText(f *testing.F) {
	for _, c := range clusters {
		f.Add("a\x1b"+c.text+" \u0301"+c.text+"\n\u0301", uint8(4))
	}
	f.Fuzz(func(t *testing.T, raw string, n uint8) {
		width := int(n) + 2
		clean := Sanitize(raw)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, unicode.IsControl) {
			t.Fatalf("unsafe: %q", clean)
		}
		if Sanitize(clean) != clean || Width(clean) != Width(raw) {
			t.Fatalf("sanitising %q again changes it", clean)
		}
		if got := Pad(raw, width); Width(got) != width {
			t.Fatalf("Pad to %d = %q", width, got)
		}
		for _, line := range append(Wrap(raw, width), CutLeft(raw, width)) {
			if Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	})
}

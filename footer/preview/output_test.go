package preview

import (
	"reflect"
	"strings"
	"testing"

	"ccdial/internal/rich"
)

func TestParse(t *testing.T) {
	red := rich.Style{FG: rich.Red}
	for output, want := range map[string][]rich.Line{
		"  a b \r\n\n\u00a0c":                {{{Text: "a b"}}, {{Text: "c"}}},
		"\x1b[31ma\nb\x1b[mc":                {{{Text: "a", Style: red}}, {{Text: "b", Style: red}, {Text: "c"}}},
		"\x1b[0m  a":                         {{{Text: "  a"}}},
		"\x1b[1;4;38;5;208;104ma":            {{{Text: "a", Style: rich.Style{FG: rich.Indexed | 208, BG: rich.Bright | rich.Blue, Attr: rich.Bold | rich.Underline}}}},
		"\x1b[1;3;48:2::1:2:3;22ma":          {{{Text: "a", Style: rich.Style{BG: rich.RGB | 0x010203, Attr: rich.Italic}}}},
		"\x1b]8;id=1;http://x\aa\x1b]8;;\ab": {{{Text: "a", Link: "http://x"}, {Text: "b"}}},
		"\x1b]8;;http://x\x1b\\a":            {{{Text: "a", Link: "http://x"}}},
		"\x1b[2J\x1b]52;c;eA==\a\x1b(Ba\b":   {{{Text: `a\x08`}}},
		"0123\x1b[31m456789ab":               {{{Text: "0123"}, {Text: "45678…", Style: red}}},
		"0123456789\x1b[31ma":                {{{Text: "012345678…"}}},
	} {
		if got := parse(output, 10); !reflect.DeepEqual(got, want) {
			t.Errorf("parse(%q) = %v, want %v", output, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("\x1b[1;38;2;1;2;3ma\x1b]8;;http://x\x1b\\b\n\x1bPq\x1b\\\x1b[")
	f.Fuzz(func(t *testing.T, output string) {
		for _, row := range parse(output, 20) {
			for _, span := range row {
				if strings.ContainsAny(span.Text+span.Link, "\x1b\a\n\r\u009b") {
					t.Errorf("%q lets a control through: %#v", output, span)
				}
			}
		}
	})
}

package review

import (
	"slices"
	"strings"
	"testing"
)

var inlineShellCases = []struct {
	body string
	want []snippet
}{
	{"!`a`", []snippet{{"a", 0}}},
	{"one\n- !`a` and !`b\nc`\n!`d`", []snippet{{"a", 1}, {"b\nc", 1}, {"d", 3}}},
	{"Wow!`no` but !`yes`", []snippet{{"yes", 0}}},
	{"text\n```!\na\nb\n```\n```sh\nc\n```", []snippet{{"a\nb", 1}}},
	{"!`` and !`never closed", nil},
}

func TestInlineShell(t *testing.T) {
	for _, c := range inlineShellCases {
		if got := inlineShell(c.body); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %+v, want %+v", c.body, got, c.want)
		}
	}
}

// Whatever stands before it, a snippet is found, and no snippet is made up.
func FuzzInlineShell(f *testing.F) {
	for _, c := range inlineShellCases {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, before string) {
		body := before + "\n`\n!`last`"
		found := inlineShell(body)
		if !slices.Contains(found, snippet{"last", strings.Count(body, "\n")}) {
			t.Errorf("the last snippet is missing from %+v", found)
		}
		for _, s := range found {
			rest := strings.SplitN(body, "\n", s.linesBefore+1)[s.linesBefore]
			if !strings.Contains(rest, s.command) {
				t.Errorf("%+v is not in the text", s)
			}
		}
	})
}

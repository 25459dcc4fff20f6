package items

import (
	"slices"
	"strings"
	"testing"
)

var snippetCases = []struct {
	body string
	want []Snippet
}{
	{"!`a`", []Snippet{{"a", 0}}},
	{"one\n- !`a` and !`b\nc`\n!`d`", []Snippet{{"a", 1}, {"b\nc", 1}, {"d", 3}}},
	{"Wow!`no` but !`yes`", []Snippet{{"yes", 0}}},
	{"text\n```!\na\nb\n```\n```sh\nc\n```", []Snippet{{"a\nb", 1}}},
	{"!`` and !`never closed", nil},
}

func TestSnippets(t *testing.T) {
	for _, c := range snippetCases {
		if got := (Markdown{Body: c.body}).Snippets(); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %+v, want %+v", c.body, got, c.want)
		}
	}
}

// Whatever stands before it, a snippet is found, and no snippet is made up.
func FuzzSnippets(f *testing.F) {
	for _, c := range snippetCases {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, before string) {
		body := before + "\n`\n!`last`"
		found := Markdown{Body: body}.Snippets()
		if !slices.Contains(found, Snippet{"last", strings.Count(body, "\n")}) {
			t.Errorf("the last snippet is missing from %+v", found)
		}
		for _, s := range found {
			rest := strings.SplitN(body, "\n", s.Line+1)[s.Line]
			if !strings.Contains(rest, s.Command) {
				t.Errorf("%+v is not in the text", s)
			}
		}
	})
}

func FuzzAttachments(f *testing.F) {
	f.Add(`@a, @"b c" x@d @e#L1 。@f @"`)
	f.Fuzz(func(t *testing.T, before string) {
		body := before + "\n@~/last"
		found := Markdown{Body: body}.Attachments()
		if want := (Attachment{"~/last", strings.Count(body, "\n")}); !slices.Contains(found, want) {
			t.Errorf("the last one is missing from %+v", found)
		}
	})
}

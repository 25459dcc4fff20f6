package items_test

import (
	"strings"
	"testing"

	"ccdial/config/items"
)

// Whether each header loads was measured on Claude Code 2.1.358.
func TestStrayCharactersInAHeader(t *testing.T) {
	const file = "---\nname: a\ndescription: one two\n---\nBody.\n"
	for _, test := range []struct {
		old, new string
		cause    string // "" if the header loads
		line     int
	}{
		{"\ndescription", "\rdescription", "", 0},
		{"\n---", "\r---", "", 0},
		{" two", "\x1btwo", "", 0},
		{"Body", "Bo\x00dy", "", 0},
		{"---\n", "---\r", "a CR without an LF", 1},
		{" two", "\rtwo", "a CR without an LF", 3},
		{"---", "\ufeff\ufeff---", "a second byte order mark", 1},
		{" two", "\x00two", "a NUL byte", 3},
		{"\ndescription", "\n# \x00\ndescription", "a NUL byte", 3},
	} {
		m := items.ParseMarkdown("a.md", strings.Replace(file, test.old, test.new, 1))
		fault := m.HeaderFault
		isRight := fault.Subject == test.cause && fault.Line == test.line
		if !isRight || m.IsGarbled || (m.Header != nil) != (test.cause == "") {
			t.Errorf("%q: got %+v, garbled %v", test.new, fault, m.IsGarbled)
		}
	}
}

func TestInvisibleCharactersAtTheStartOfAHeader(t *testing.T) {
	if m := items.ParseMarkdown("a.md", "---\n\ufeffname: a\n---\n"); m.Header.Get("name").Str() != "a" {
		t.Errorf("after a byte order mark, the header is %v", m.Header)
	}
	if m := items.ParseMarkdown("a.md", "\x00---\nname: a\n---\n"); m.HeaderFault.Subject != "a NUL byte" {
		t.Errorf("after a NUL byte, the fault is %+v", m.HeaderFault)
	}
}

package policy

import (
	"strings"
	"testing"
)

var commentCases = [][2]string{
	{"# all", ""},
	{"deny Bash(a) # not (this)", "deny Bash(a) "},
	{"deny Bash(a # b)", "deny Bash(a # b)"},
	{`deny Bash(echo ")" # b)`, `deny Bash(echo ")" # b)`},
	{`deny Bash(echo \) # b)`, `deny Bash(echo \) # b)`},
	{"setting language is C# # sharp", "setting language is C# "},
}

func TestWithoutComment(t *testing.T) {
	for _, c := range commentCases {
		if got := withoutComment(c[0]); got != c[1] {
			t.Errorf("%q: got %q, want %q", c[0], got, c[1])
		}
	}
}

// Only a comment is cut, and all of it.
func FuzzWithoutComment(f *testing.F) {
	for _, c := range commentCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, line string) {
		kept := withoutComment(line)
		cut, isStart := strings.CutPrefix(line, kept)
		if !isStart || (cut != "" && cut[0] != '#') || withoutComment(kept) != kept {
			t.Errorf("%q gives %q", line, kept)
		}
	})
}

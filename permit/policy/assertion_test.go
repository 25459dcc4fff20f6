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

// A line of a test is judged or refused, and never passed over.
func FuzzBatchLine(f *testing.F) {
	for _, seed := range []string{
		"deny Bash(curl x) # no", "allow Read(.env)", "setting permissions.deny has Read(.env)",
		"setting model is not opus", "server a is off", "ask mcp__a__b({})", "allow PowerShell(ls)",
		`{"tool": "WebFetch", "input": {"url": "https://a.example"}, "mode": "plan", "expect": "ask"}`,
	} {
		f.Add(seed)
	}
	settings := load(f, map[string]string{"home/.claude/settings.json": `{"permissions": {"deny": ["Read(.env)"]}}`})
	rules := New(settings, Trial{})
	f.Fuzz(func(t *testing.T, line string) {
		if test, err := ParseCase(settings.Catalogue, line); err == nil && rules.Check(test.Call).Reason == "" {
			t.Errorf("%q is decided without a reason", line)
		}
		assertion, err := NewTester(rules).Test(line)
		verb, _ := cutWord(strings.TrimSpace(withoutComment(line)))
		if assertion == nil && err == nil && verb != "" && strings.ToLower(verb) != "mode" {
			t.Errorf("%q is passed over", line)
		}
	})
}

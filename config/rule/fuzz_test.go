package rule

import "testing"

// What For writes reads back as the same content, if Claude Code loads it at all.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"npm test *", `echo \(a\)`, `C:\dir\`, "a) (b", "(", ":*", "Read(x)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if parsed, err := Parse(content, Deny); err == nil && parsed.Tool == "" {
			t.Errorf("%q names no tool", content)
		}
		parsed, err := Parse(For("Bash", content), Deny)
		if err == nil && !parsed.Bare() && parsed.Content() != content {
			t.Errorf("%q reads back as %q", content, parsed.Content())
		}
	})
}

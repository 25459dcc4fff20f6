package gate

import (
	"testing"

	"ccdial/internal/jsonedit"
)

// A rule that can be read is saved as the same rule, and can be compared with another.
func FuzzRule(f *testing.F) {
	for _, seed := range []string{
		`{"tool": "Bash", "regex": "^git (add|push)+ [^-].*$", "action": "deny"}`,
		`{"tool": "Edit|Write", "glob": "~/a/**/*.go", "cwd": "work/*", "action": "allow", "dryRun": true}`,
		`{"tool": "WebFetch", "literal": "https://a.example/b", "action": "ask", "enabled": false}`,
		`{"tool": "*", "glob": "rm -rf *", "action": "deny"}`,
	} {
		f.Add(seed)
	}
	wide := Rule{Tool: "*", Kind: Glob, Pattern: "*a*"}
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := jsonedit.ParseValue(text)
		if err != nil || validate(saved) != nil {
			return
		}
		rules := readRules([]*jsonedit.Value{wide.Value(), saved})
		if again := readRules([]*jsonedit.Value{rules[1].Value()})[0]; !again.Is(rules[1]) {
			t.Errorf("%s is saved as %s", text, again.Saved)
		}
		caution(rules, 1)
		if moved := moveUp(rules, 1); len(moved) != len(rules) {
			t.Errorf("placing %s loses a rule", text)
		}
	})
}

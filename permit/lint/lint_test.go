package lint

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
)

// verdict writes a flaw as the tables do: "ok", "note", "dead", or the repair.
func verdict(f *Flaw) string {
	switch {
	case f == nil:
		return "ok"
	case f.Problem == "" || f.Advice == "" && f.Repair == nil:
		return "unexplained"
	case f.Doubt:
		return "note"
	case f.Repair == nil:
		return "dead"
	}
	return strings.Join(f.Repair, " + ")
}

// rows yields the fields of each line of a table in testdata.
func rows(t *testing.T, name string, check func(fields []string) *Flaw) {
	table, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if line = strings.TrimRight(line, "\r\n"); line == "" || line[0] == '#' {
			continue
		}
		given, want, _ := strings.Cut(line, " => ")
		if got := verdict(check(strings.Split(given, "\t"))); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func linterIn(start string, scope schema.Scope) *Linter {
	return New(config.Places{
		Catalogue: schema.Newest(), Home: "/nowhere/me", ClaudeDir: "/nowhere/me/.claude", Dir: start,
	}, scope)
}

func TestRules(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the table has Unix paths")
	}
	start := t.TempDir()
	if err := os.Mkdir(filepath.Join(start, "opt"), 0o700); err != nil {
		t.Fatal(err)
	}
	rows(t, "rules.txt", func(fields []string) *Flaw {
		scope := schema.Project
		name, inUserFile := strings.CutPrefix(fields[0], "user ")
		if inUserFile {
			scope = schema.User
		}
		list, _ := rule.ListNamed(name)
		return linterIn(start, scope).Rule(fields[1], list)
	})
}

func TestMatchersAndConditions(t *testing.T) {
	rows(t, "matchers.txt", func(fields []string) *Flaw {
		linter := linterIn("/nowhere/p", schema.Project)
		event := schema.Newest().Event(fields[0])
		if len(fields) == 3 {
			return linter.Condition(event, fields[1], fields[2])
		}
		return linter.Matcher(event, fields[1])
	})
}

// Whatever is proposed must load, and must not be reported in its turn.
func FuzzRepairs(f *testing.F) {
	table, _ := os.ReadFile("testdata/rules.txt")
	for line := range strings.Lines(string(table)) {
		_, row, _ := strings.Cut(line, "\t")
		text, _, _ := strings.Cut(row, " => ")
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		linter := linterIn("/nowhere/p", schema.Project)
		event := schema.Newest().Event("PreToolUse")
		linter.Matcher(event, text)
		linter.Condition(event, "Bash", text)
		for list := rule.Allow; list <= rule.Deny; list++ {
			flaw := linter.Rule(text, list)
			if flaw == nil {
				continue
			}
			for _, repair := range flaw.Repair {
				_, err := rule.Parse(repair, list)
				if again := linter.Rule(repair, list); err != nil || (again != nil && !again.Doubt) {
					t.Errorf("%q becomes %q: %v, %v", text, repair, err, again)
				}
			}
		}
	})
}

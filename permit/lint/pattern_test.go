package lint

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccdial/permit"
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

func TestRules(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the table has Unix paths")
	}
	start := t.TempDir()
	if err := os.Mkdir(filepath.Join(start, "opt"), 0o700); err != nil {
		t.Fatal(err)
	}
	rows(t, "rules.txt", func(fields []string) *Flaw {
		folders := &Folders{Home: "/nowhere/me", Claude: "/nowhere/me/.claude", Start: start, Anchor: start}
		name, inUserFile := strings.CutPrefix(fields[0], "user ")
		if inUserFile {
			folders.Anchor = folders.Claude
		}
		list, _ := permit.ListNamed(name)
		return Rule(fields[1], list, folders)
	})
}

func TestMatchersAndConditions(t *testing.T) {
	rows(t, "matchers.txt", func(fields []string) *Flaw {
		if len(fields) == 3 {
			return Condition(fields[0], fields[1], fields[2])
		}
		return Matcher(fields[0], fields[1])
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
		folders := &Folders{Home: "/nowhere/me", Claude: "/nowhere/me/.claude", Start: "/nowhere/p", Anchor: "/nowhere/p"}
		Matcher("PreToolUse", text)
		Condition("PreToolUse", "Bash", text)
		for list := permit.Allow; list <= permit.Deny; list++ {
			flaw := Rule(text, list, folders)
			if flaw == nil {
				continue
			}
			for _, repair := range flaw.Repair {
				_, err := permit.Parse(repair, list)
				if again := Rule(repair, list, folders); err != nil || again != nil && !again.Doubt {
					t.Errorf("%q becomes %q: %v, %v", text, repair, err, again)
				}
			}
		}
	})
}

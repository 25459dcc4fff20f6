package doctor

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of checks in docs/doctor.md")

func TestDocsListTheChecks(t *testing.T) {
	const page = "../docs/doctor.md"
	const header = "| Check | Findings | Notes |\n|---|---|---|\n"
	table := header
	for _, check := range Checks() {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", check.ID, check.Findings, check.Notes)
	}
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	before, rest, _ := strings.Cut(text, header)
	_, after, _ := strings.Cut(rest, "\n\n")
	want := before + table + "\n" + after
	switch {
	case *update:
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	case text != want:
		t.Error("docs/doctor.md is out of date; run go test ./doctor -run Docs -update")
	}
}

// People's files and scripts name these, so none may go or change.
func TestIDsAreStable(t *testing.T) {
	const released = "file syntax stray-file secret repeated-key value key scope trust lock " +
		"overridden rule shadowed hook-shape hook-matcher hook script list variable preference"
	count := map[string]int{}
	for _, check := range Checks() {
		count[check.ID]++
		if count[check.ID] > 1 {
			t.Errorf("two checks are called %s", check.ID)
		}
	}
	for id := range strings.FieldsSeq(released) {
		if count[id] == 0 {
			t.Errorf("no check is called %s", id)
		}
	}
}

package doctor

import (
	"os"
	"strings"
	"testing"
)

func TestDocsListTheChecks(t *testing.T) {
	page, err := os.ReadFile("../docs/doctor.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range checks() {
		if !strings.Contains(string(page), "\n| `"+check.id+"` |") {
			t.Errorf("docs/doctor.md has no row for the check %s", check.id)
		}
	}
}

// People's files and scripts name these, so none may go or change.
func TestIDsAreStable(t *testing.T) {
	const released = "file syntax stray-file secret repeated-key value key scope trust lock " +
		"overridden rule shadowed hook-shape hook-matcher hook script list variable preference"
	count := map[string]int{}
	for _, check := range checks() {
		count[check.id]++
		if count[check.id] > 1 {
			t.Errorf("two checks are called %s", check.id)
		}
	}
	for id := range strings.FieldsSeq(released) {
		if count[id] == 0 {
			t.Errorf("no check is called %s", id)
		}
	}
}

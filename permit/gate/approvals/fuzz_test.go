package approvals

import (
	"encoding/json"
	"testing"
)

// The quick reader agrees with encoding/json on what was written, and refuses a torn line.
func FuzzParse(f *testing.F) {
	f.Add(`git commit -m "a\b"`, "rule 1, \u2028<x>")
	f.Fuzz(func(t *testing.T, subject, reason string) {
		line, _ := json.Marshal(record{Subject: subject, Reason: reason, Decision: "ask", Rules: []string{"a"}})
		var want record
		json.Unmarshal(line, &want)
		if got, ok := parse(line); !ok || got.Subject != want.Subject || got.Reason != want.Reason {
			t.Errorf("%s is read as %+v", line, got)
		}
		if _, ok := parse(line[:len(subject)%len(line)]); ok {
			t.Errorf("the start of %s passes for an entry", line)
		}
	})
}

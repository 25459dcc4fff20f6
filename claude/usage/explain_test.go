package usage

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func cached(at, id string, read, written int) string {
	const usage = `"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d`
	return replyAt("2027-01-01T"+at+":00Z", id, "claude-opus-5", fmt.Sprintf(usage, read, written))
}

func TestCacheMissesAndSubagents(t *testing.T) {
	w := newWorld(t)
	w.write("s",
		cached("10:00", "first", 0, 100_000),
		cached("10:02", "hit", 100_000, 20_000),
		cached("11:00", "missed", 20_000, 110_000),
		cached("11:01", "compacted", 0, 30_000),
	)
	w.write("s/subagents/agent-1", cached("10:01", "one", 0, 200_000))
	w.write("s/subagents/agent-2", cached("10:03", "another", 0, 200_000))

	check := func(when string) {
		// Writing costs $6.25 for a million tokens, and reading $0.50.
		got := w.load().Explain(Query{Zone: time.UTC}, newYear).Total
		if got.CacheMisses != 1 || got.CacheMissCost != 0.575 || got.SubagentCost != 2.5 {
			t.Errorf("%s: got %+v", when, got)
		}
	}
	check("from the transcripts")
	w.must(os.RemoveAll(w.ClaudeDir + "/projects"))
	check("from the ledger")
}

func TestChange(t *testing.T) {
	w := newWorld(t)
	var lines []string
	for day := 1; day <= 20; day++ {
		for _, hour := range []int{9, 18} {
			at := fmt.Sprintf("2027-01-%02dT%02d:00:00Z", day, hour)
			lines = append(lines, replyAt(at, at, "claude-opus-5", fmt.Sprint(`"output_tokens":`, day)))
		}
	}
	w.write("s", lines...)
	h := w.load()
	now := time.Date(2027, 1, 20, 12, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		since             string
		current, previous int64
		partial           bool
	}{
		{"today", 20, 19, false}, // a morning against a morning
		{"2d", 19 + 19 + 20, 17 + 17 + 18, false},
		{"24h", 19 + 20, 18 + 19, false},
		{"", 2*(14+15+16+17+18+19) + 20, 2*(7+8+9+10+11+12) + 13, false},
		{"this-month", 19*20 + 20, 0, true},
	} {
		q := Query{Zone: time.UTC}
		q.Since, _, _ = ParseDate(test.since, now)
		got := h.Explain(q, now).Change
		if got.Current.Output != test.current || got.Previous.Output != test.previous || got.Partial != test.partial {
			t.Errorf("since %q: got %+v", test.since, got)
		}
	}
}

func TestDatesAsPeopleTypeThem(t *testing.T) {
	now := time.Date(2027, 3, 10, 12, 30, 0, 0, time.FixedZone("", 3600))
	for typed, want := range map[string]string{
		"Today": "03-10 00:00", "Last Week": "03-01 00:00", "last-month": "02-01 00:00",
		"1w": "03-04 00:00", "2 weeks": "02-25 00:00", "1mo": "02-11 00:00",
		"24h": "03-09 12:30", "90min": "03-10 11:00",
		"2027-03-01T14:00": "03-01 14:00", "2027-03-01 14:00:59": "03-01 14:00",
		"2027-03-01T14:00:00.5Z": "03-01 15:00", "2027-03-01t14:00-02:00": "03-01 17:00",
		"1m": "", "0h": "", "h": "", "2027-03-01T25:00": "",
	} {
		got := ""
		if start, _, err := ParseDate(typed, now); err == nil {
			got = start.In(now.Location()).Format("01-02 15:04")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

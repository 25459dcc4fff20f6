package approvals

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"time"

	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// Matches says how often a rule has matched, and when it last did.
type Matches struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// summaryVersion is that of the cache. One of another version is made anew.
const summaryVersion = 2

// maxSummary bounds the cache's size, in bytes.
const maxSummary = 16 << 20

// A Summary is what the log adds up to, as far as a position.
type Summary struct {
	Version int                `json:"version"`
	End     jsonl.Position     `json:"end"`
	Lines   int                `json:"lines"`
	Rules   map[string]Matches `json:"rules"` // by id
}

// Summarise brings the summary up to date. It is only a cache: one that is
// lost, or cannot be saved, costs a pass over the log.
func (l Log) Summarise() (Summary, error) {
	file, size, err := l.store().Open()
	if file == nil {
		return Summary{}, err
	}
	defer file.Close()

	cache := filepath.Join(l.StateDir, "approvals-summary.json")
	var summary Summary
	data, _ := safefile.Read(cache, maxSummary)
	readable := json.Unmarshal(data, &summary) == nil && summary.Rules != nil
	if !readable || summary.Version != summaryVersion || !summary.End.Holds(file) {
		summary = Summary{Version: summaryVersion, Rules: map[string]Matches{}}
	}

	end := summary.End.Offset
	var reader jsonl.Reader
	for line := range reader.Forward(file, end, size) {
		if !line.Open {
			summary.add(line.Text)
			end = line.End
		}
	}
	if end > summary.End.Offset {
		summary.End = jsonl.PositionAt(file, end)
		data, _ := json.Marshal(summary)
		safefile.WriteState(cache, data)
	}
	return summary, reader.Err()
}

// add counts a line. It parses only one that ends in a list, which is its rules.
func (s *Summary) add(line []byte) {
	s.Lines++
	if !bytes.HasSuffix(line, []byte("]}")) {
		return
	}
	if entry, ok := parse(line); ok {
		for _, id := range entry.Rules {
			s.Rules[id] = Matches{Count: s.Rules[id].Count + 1, Last: entry.Time}
		}
	}
}

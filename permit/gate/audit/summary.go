package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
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

// A Summary is what the log adds up to, as far as an offset.
type Summary struct {
	Version int                `json:"version"`
	Head    []byte             `json:"head"` // the log's first bytes, which tell a new log from the old
	Offset  int64              `json:"offset"`
	Lines   int                `json:"lines"`
	Rules   map[string]Matches `json:"rules"` // by id
}

// Summarise brings the summary up to date. It is only a cache: one that is
// lost, or cannot be saved, costs a pass over the log.
func (l Log) Summarise() (Summary, error) {
	file, info, err := safefile.Open(l.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return Summary{}, nil
	} else if err != nil {
		return Summary{}, err
	}
	defer file.Close()
	head := make([]byte, 64)
	file.ReadAt(head, 0)

	cache := filepath.Join(l.StateDir, "approvals-summary.json")
	var summary Summary
	data, _ := safefile.Read(cache, 16<<20)
	readable := json.Unmarshal(data, &summary) == nil && summary.Version == version && summary.Rules != nil
	if !readable || summary.Offset > info.Size() || !bytes.Equal(summary.Head, head) {
		summary = Summary{Version: version, Head: head, Rules: map[string]Matches{}}
	}

	known := summary.Offset
	var reader jsonl.Reader
	for line := range reader.Forward(file, known, info.Size()) {
		if !line.Open {
			summary.add(line)
		}
	}
	if summary.Offset > known {
		data, _ := json.Marshal(summary)
		safefile.WriteState(cache, data)
	}
	return summary, reader.Err()
}

func (s *Summary) add(line jsonl.Line) {
	s.Offset = line.End
	s.Lines++
	if !bytes.HasSuffix(line.Text, []byte("]}")) { // the rules come last
		return
	}
	if entry, ok := parse(line.Text); ok {
		for _, id := range entry.Rules {
			s.Rules[id] = Matches{s.Rules[id].Count + 1, entry.Time}
		}
	}
}

// Package audit keeps the approval log: every tool call that the gate was
// asked about, and what it decided.
//
// The log is one JSON object a line, and is only ever appended to, so a hook
// pays the same whatever its size. Readers keep a summary beside it and read
// only what is newer.
package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/jsonl"
	"ccdial/config/jsonedit"
	"ccdial/config/safefile"
	"ccdial/config/secret"
)

const (
	version    = 1
	maxSubject = 4096 // bytes
)

// An Entry is one tool call. Its text is masked.
type Entry struct {
	Number  int       `json:"number"` // its line in the log, which is not stored
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Cwd     string    `json:"cwd"`
	Tool    string    `json:"tool"`
	Subject string    `json:"subject"`
	Cut     bool      `json:"cut,omitempty"` // Subject is only the beginning

	Decision string `json:"decision"` // allow, deny, ask or none
	Reason   string `json:"reason,omitempty"`

	// DryRun is what would have been decided with the dry-run rules on.
	DryRun string `json:"dryRun,omitempty"`

	// Rules holds the ids of the rules behind both.
	Rules []string `json:"rules,omitempty"`
}

// A Log is the approval log in a state folder.
type Log struct{ StateDir string }

// Path returns the log's file.
func (l Log) Path() string { return filepath.Join(l.StateDir, "approvals.jsonl") }

// Append masks an entry and adds it. It spells the JSON itself, because the
// first use of encoding/json would cost more than the rest of the hook.
func (l Log) Append(e Entry) error {
	line := []byte(`{"version":` + strconv.Itoa(version))
	add := func(name, value string) {
		if value != "" {
			line = append(line, `,"`+name+`":`+jsonedit.Quote(value)...)
		}
	}
	subject := secret.Mask(e.Subject)
	if len(subject) > maxSubject {
		subject, e.Cut = strings.ToValidUTF8(subject[:maxSubject], ""), true
	}
	add("time", e.Time.UTC().Format("2006-01-02T15:04:05.000Z"))
	add("session", e.Session)
	add("cwd", secret.Mask(e.Cwd))
	add("tool", e.Tool)
	add("subject", subject)
	add("decision", e.Decision)
	add("reason", secret.Mask(e.Reason))
	add("dryRun", e.DryRun)
	if e.Cut {
		line = append(line, `,"cut":true`...)
	}
	if len(e.Rules) > 0 {
		line = append(line, `,"rules":`+jsonedit.NewStrings(e.Rules...).String()...)
	}
	_, err := safefile.AppendLine(l.Path(), append(line, '}'))
	return err
}

// parse fails for a line that a crash has torn.
func parse(line []byte) (e Entry, ok bool) {
	c := jsonl.Read(line)
	for key := range c.Object() {
		switch string(key) {
		case "time":
			e.Time, _ = time.Parse(time.RFC3339, c.Text())
		case "session":
			e.Session = c.Text()
		case "cwd":
			e.Cwd = c.Text()
		case "tool":
			e.Tool = c.Text()
		case "subject":
			e.Subject = c.Text()
		case "cut":
			e.Cut = c.Bool()
		case "decision":
			e.Decision = c.Text()
		case "reason":
			e.Reason = c.Text()
		case "dryRun":
			e.DryRun = c.Text()
		case "rules":
			for range c.Array() {
				e.Rules = append(e.Rules, c.Text())
			}
		}
	}
	return e, c.Complete() && e.Decision != ""
}

// A Query selects entries. Its zero value selects all.
type Query struct {
	Words    []string // each must occur, in any case, in some field
	Decision string   // or "dry-run", for the calls that a dry-run rule matched
	Number   int
	Limit    int
}

// Find returns the entries that a query selects, newest first.
func (l Log) Find(q Query) ([]Entry, error) {
	entries := []Entry{}
	summary, err := l.Summarise()
	if err != nil || summary.Lines == 0 {
		return entries, err
	}
	file, _, err := safefile.Open(l.Path())
	if err != nil {
		return nil, err
	}
	defer file.Close()

	search := newSearch(q.Words)
	number := summary.Lines + 1
	var reader jsonl.Reader
	for line := range reader.Backward(file, 0, summary.Offset) {
		if number--; number < q.Number {
			break
		}
		if number != cmp.Or(q.Number, number) || !search.mayHold(line.Text) {
			continue
		}
		entry, ok := parse(line.Text)
		decided := q.Decision == "" || q.Decision == entry.Decision || q.Decision == "dry-run" && entry.DryRun != ""
		if !ok || !decided || !search.holds(entry) {
			continue
		}
		entry.Number = number
		if entries = append(entries, entry); len(entries) == q.Limit {
			break
		}
	}
	return entries, reader.Err()
}

// A search tries the bytes of a line first, which spares parsing most of them.
type search struct {
	words   []string
	spelled [][]byte // the ASCII words, as JSON writes them
	lowered []byte
}

func newSearch(words []string) *search {
	s := &search{}
	for _, word := range words {
		word = strings.ToLower(word)
		s.words = append(s.words, word)
		if quoted := jsonedit.Quote(word); !strings.ContainsFunc(word, func(r rune) bool { return r > '~' }) {
			s.spelled = append(s.spelled, []byte(quoted[1:len(quoted)-1]))
		}
	}
	return s
}

func (s *search) mayHold(line []byte) bool {
	if s.spelled == nil {
		return true
	}
	s.lowered = append(s.lowered[:0], line...)
	for i, c := range s.lowered {
		if c-'A' < 26 {
			s.lowered[i] = c + 'a' - 'A'
		}
	}
	for _, word := range s.spelled {
		if !bytes.Contains(s.lowered, word) {
			return false
		}
	}
	return true
}

func (s *search) holds(e Entry) bool {
	all := strings.ToLower(strings.Join([]string{e.Session, e.Cwd, e.Tool, e.Subject, e.Decision, e.Reason}, "\n"))
	for _, word := range s.words {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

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
	err = json.Unmarshal(data, &summary)
	if err != nil || summary.Version != version || summary.Rules == nil || summary.Offset > info.Size() || !bytes.Equal(summary.Head, head) {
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

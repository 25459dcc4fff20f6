package approvals

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
)

// Decisions are the values that a Query may ask for.
var Decisions = []string{"allow", "deny", "ask", "none", "dry-run"}

// A Query selects entries. Its zero value selects all.
type Query struct {
	Words    []string // each must occur, in any case, in some field
	Decision string   // or "dry-run", for the calls that a dry-run rule matched
	Number   int
	After    int // only the lines after this one
	Limit    int
}

// Found is the result of a query.
type Found struct {
	Entries []Entry // newest first
	Lines   int     // of the log as it was searched
}

// Find returns the entries that a query selects.
func (l Log) Find(ctx context.Context, q Query) (Found, error) {
	summary, err := l.Summarise()
	found := Found{Entries: []Entry{}, Lines: summary.Lines}
	if err != nil || summary.Lines == 0 {
		return found, err
	}
	file, _, err := l.store().Open()
	if file == nil {
		return found, err
	}
	defer file.Close()

	search := newSearch(q.Words)
	number := summary.Lines + 1
	var reader jsonl.Reader
	for line := range reader.Backward(file, 0, summary.End.Offset) {
		number--
		if number < q.Number || number <= q.After || ctx.Err() != nil {
			break
		}
		if number != cmp.Or(q.Number, number) || !search.mayHold(line.Text) {
			continue
		}
		entry, ok := parse(line.Text)
		if !ok || !q.takesDecision(entry) || !search.holds(entry) {
			continue
		}
		entry.Number = number
		found.Entries = append(found.Entries, entry)
		if len(found.Entries) == q.Limit {
			break
		}
	}
	return found, cmp.Or(reader.Err(), ctx.Err())
}

func (q Query) takesDecision(entry Entry) bool {
	return q.Decision == "" || q.Decision == entry.Decision || (q.Decision == "dry-run" && entry.DryRun != "")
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
		if ascii.IsUpper(c) {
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
	fields := []string{e.Session, e.Cwd, e.Tool, e.Subject, e.Decision, e.Reason}
	all := strings.ToLower(strings.Join(fields, "\n"))
	for _, word := range s.words {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

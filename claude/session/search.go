package session

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ccdial/internal/jsonl"
	"ccdial/internal/parallel"
	"ccdial/internal/safefile"
)

// A Query is some words, each of which has to occur, in any case. The zero Query has none.
type Query struct {
	Words []string // in lower case

	// needles has, for each word, some texts of which a folded line with that word holds one.
	needles [][][]byte
}

// A wordSet has a bit for each word of a query.
type wordSet uint64

// NewQuery splits what the user has typed.
func NewQuery(typed string) Query {
	const maxWords = 63

	words := strings.Fields(strings.ToLower(typed))
	q := Query{Words: words[:min(len(words), maxWords)]}
	for _, word := range q.Words {
		q.needles = append(q.needles, needlesFor(word))
	}
	return q
}

// needlesFor returns the longest part of a word that JSON has only one way to write. If that is too
// short to rule much out, a letter outside ASCII serves, in each of its cases and spellings.
func needlesFor(word string) (needles [][]byte) {
	const minLength = 3

	var longest string
	mayBeEscaped := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\/<>&'`, r) }
	for part := range strings.FieldsFuncSeq(word, mayBeEscaped) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	at := strings.IndexFunc(word, func(r rune) bool { return r >= utf8.RuneSelf })
	if len(longest) >= minLength || at < 0 {
		return [][]byte{fold(nil, []byte(longest))}
	}
	first, _ := utf8.DecodeRuneInString(word[at:])
	for letter := unicode.SimpleFold(first); ; letter = unicode.SimpleFold(letter) {
		escaped := fmt.Appendf(nil, `\u%04x`, utf16.AppendRune(nil, letter)[0])
		needles = append(needles, fold(nil, []byte(string(letter))), fold(nil, escaped))
		if letter == first {
			return needles
		}
	}
}

// fold writes text over buffer with one bit set in each byte, which makes an ASCII letter lower
// case. It joins some other characters too, so a match in folded text has to be confirmed.
func fold(buffer, text []byte) []byte {
	const caseBit, eightCaseBits = 0x20, 0x2020202020202020

	folded := slices.Grow(buffer[:0], len(text))[:len(text)]
	i := 0
	for ; i+8 <= len(text); i += 8 {
		binary.LittleEndian.PutUint64(folded[i:], binary.LittleEndian.Uint64(text[i:])|eightCaseBits)
	}
	for ; i < len(text); i++ {
		folded[i] = text[i] | caseBit
	}
	return folded
}

func (q Query) all() wordSet { return 1<<len(q.Words) - 1 }

func (s wordSet) count() int { return bits.OnesCount64(uint64(s)) }

func (q Query) wordsIn(text string) (found wordSet) {
	text = strings.ToLower(text)
	for i, word := range q.Words {
		if strings.Contains(text, word) {
			found |= 1 << i
		}
	}
	return found
}

// Matches reports whether the query has words, and an entry holds them all.
func (q Query) Matches(e Entry) bool { return len(q.Words) > 0 && q.wordsIn(e.words()) == q.all() }

// In returns those of the query's words that an entry holds, as they would be typed.
func (q Query) In(e Entry) string {
	text := strings.ToLower(e.words())
	isAbsent := func(word string) bool { return !strings.Contains(text, word) }
	return strings.Join(slices.DeleteFunc(slices.Clone(q.Words), isAbsent), " ")
}

func (e Entry) words() string { return e.Tool + " " + e.Text }

// A Hit is what a search has found in one session.
type Hit struct {
	File  File  // the session's transcript, or that of one of its subagents
	Entry Entry // the first that holds the most words

	words wordSet // that are anywhere in the session
	most  int     // that are in the entry
}

// Search looks through what was said and run: prompts, replies and tool calls, those of subagents
// too. It returns, by id, the sessions that hold any of the words, and what could not be read.
func Search(ctx context.Context, claudeDir string, q Query) (map[string]Hit, []error) {
	files, failures := Files(claudeDir)
	found := make([]Hit, len(files))
	var mutex sync.Mutex
	parallel.Spread(len(files), func() func(int) {
		s := searcher{Query: q}
		return func(i int) {
			var err error
			found[i], err = s.search(ctx, files[i])
			if err != nil && ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
				mutex.Lock()
				defer mutex.Unlock()
				failures = append(failures, err)
			}
		}
	})

	hits := map[string]Hit{}
	for _, hit := range found {
		if hit.words == 0 {
			continue
		}
		best := hits[hit.File.ID]
		words := best.words | hit.words
		if hit.most > best.most || (hit.most == best.most && !hit.File.Subagent) {
			best = hit
		}
		best.words = words
		hits[hit.File.ID] = best
	}
	return hits, failures
}

// Occurrences returns the offsets of the lines of a transcript in which an entry matches.
// Unlike [Search], it looks at reasoning and the output of tools too.
func Occurrences(ctx context.Context, path string, q Query) (offsets []int64, err error) {
	s := searcher{Query: q}
	err = s.eachLine(ctx, path, func(line jsonl.Line) bool {
		if s.wordsThatMayBeIn(line.Text) == q.all() && slices.ContainsFunc(entriesOf(line), q.Matches) {
			offsets = append(offsets, line.Start)
		}
		return true
	})
	return offsets, err
}

// A searcher reads transcripts one at a time, and decodes only the lines that may match.
type searcher struct {
	Query
	lines  jsonl.Reader
	folded []byte
}

func (s *searcher) eachLine(ctx context.Context, path string, more func(jsonl.Line) bool) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	file, info, err := safefile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for line := range s.lines.Forward(file, 0, info.Size()) {
		if ctx.Err() != nil || !more(line) {
			return ctx.Err()
		}
	}
	return s.lines.Err()
}

func (s *searcher) search(ctx context.Context, f File) (Hit, error) {
	hit := Hit{File: f}
	err := s.eachLine(ctx, f.Path, func(line jsonl.Line) bool {
		if isOutput(line.Text) {
			return true
		}
		possible := s.wordsThatMayBeIn(line.Text)
		if possible&^hit.words == 0 && possible.count() <= hit.most {
			return true
		}
		r, whole := Parse(line.Text)
		if !whole {
			return true
		}
		for _, entry := range r.entries() {
			if entry.Kind == Thinking || entry.Kind == Result {
				continue
			}
			// Masking is slow and only takes words away, so it waits for an entry that adds something.
			if words := s.wordsIn(entry.words()); words&^hit.words != 0 || words.count() > hit.most {
				hit.add(s.Query, r.complete(entry, line))
			}
		}
		return hit.most < len(s.Words)
	})
	return hit, err
}

func (h *Hit) add(q Query, entry Entry) {
	words := q.wordsIn(entry.words())
	h.words |= words
	if words.count() > h.most {
		h.most = words.count()
		h.Entry = entry
		h.Entry.Text = q.excerpt(entry.Text)
	}
}

// excerpt returns the text from just before the first word of the query, on one line.
func (q Query) excerpt(text string) string {
	const wordsBefore = 4

	words := strings.Fields(text)
	first := slices.IndexFunc(words, func(word string) bool { return q.wordsIn(word) != 0 })
	if first > wordsBefore {
		return oneLine("… " + strings.Join(words[first-wordsBefore:], " "))
	}
	return oneLine(text)
}

func (s *searcher) wordsThatMayBeIn(line []byte) (possible wordSet) {
	if bytes.Contains(line, []byte(`\u001b`)) {
		return s.all() // a color code may stand inside a word
	}
	s.folded = fold(s.folded, line)
	isInLine := func(needle []byte) bool { return bytes.Contains(s.folded, needle) }
	for i, needles := range s.needles {
		if slices.ContainsFunc(needles, isInLine) {
			possible |= 1 << i
		}
	}
	return possible
}

// isOutput recognizes, by their openings, the records that make up most of a transcript and that
// nobody said or ran. One that it misses is only slower to rule out.
func isOutput(line []byte) bool {
	const openingSize = 320

	// Each mark starts with a byte that is rare there, which is what makes looking for it quick.
	opening := line[:min(len(line), openingSize)]
	return bytes.HasPrefix(opening, []byte(`{"type":"api-request`)) ||
		bytes.Contains(opening, []byte(`[{"tool_use_id":`)) ||
		bytes.Contains(opening, []byte(`[{"type":"tool_result"`)) ||
		bytes.Contains(opening, []byte(`hment":{"type":`)) // of "attachment"
}

func entriesOf(line jsonl.Line) []Entry {
	entries, _ := new(Excerpt).read(line)
	return entries
}

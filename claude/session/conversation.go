package session

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// A Kind is what an entry of a conversation is.
type Kind int

const (
	Prompt   Kind = iota // typed by the user
	Reply                // the model's words
	Thinking             // its reasoning
	Call                 // of a tool
	Result               // of a call
	Notice               // a command, a compaction, a subagent's report
	Stopped              // by the user, or by an error
	Took                 // the duration of a turn
)

// An Entry is one thing said or done. Its text has secrets masked, but may
// hold anything else.
type Entry struct {
	Kind     Kind
	Offset   int64     // of its line in the transcript
	Time     time.Time // zero if the record has none
	Text     string
	Tool     string // of a call
	CallID   string // of a call or a result
	Failed   bool
	Final    bool          // a reply that ends its turn
	Duration time.Duration // of a turn, or of the task that a result reports
	Interim  bool          // the turn's background agents still ran
}

// An Excerpt is the conversation in a stretch of a transcript.
type Excerpt struct {
	Entries []Entry
	More    bool // whether the read stopped short of the file's end, or its start
	Skipped int  // lines that are damaged or too long

	// Start and End lie between lines. Excerpts that meet share a position, unless
	// the transcript was rewritten between the two reads.
	Start, End jsonl.Position
}

// An excerpt ends after this many entries or bytes, which fill a few screens.
const (
	maxExcerptEntries = 100
	maxExcerptBytes   = 2 << 20
)

// ReadBefore returns the stretch of a transcript that ends at an offset, or at
// the end of the file if that comes first.
func ReadBefore(path string, end int64) (Excerpt, error) {
	file, info, err := safefile.Open(path)
	if err != nil {
		return Excerpt{}, err
	}
	defer file.Close()

	end = min(end, info.Size())
	e := emptyExcerpt(end)
	var lines jsonl.Reader
	for line := range lines.Backward(file, 0, end) {
		if e.full() {
			e.More = true
			break
		}
		entries, whole := e.read(line)
		if !whole {
			e.End.Offset = line.Start
		}
		slices.Reverse(entries)
		e.Entries = append(e.Entries, entries...)
		e.Start.Offset = line.Start
	}
	slices.Reverse(e.Entries)
	e.seal(file)
	return e, lines.Err()
}

// ReadAfter returns the stretch of a transcript that starts at an offset.
func ReadAfter(path string, start int64) (Excerpt, error) {
	file, info, err := safefile.Open(path)
	if err != nil {
		return Excerpt{}, err
	}
	defer file.Close()

	e := emptyExcerpt(start)
	var lines jsonl.Reader
	for line := range lines.Forward(file, start, info.Size()) {
		if e.full() {
			e.More = true
			break
		}
		if entries, whole := e.read(line); whole {
			e.Entries = append(e.Entries, entries...)
			e.End.Offset = line.End
		}
	}
	e.seal(file)
	return e, lines.Err()
}

func emptyExcerpt(offset int64) Excerpt {
	return Excerpt{Start: jsonl.Position{Offset: offset}, End: jsonl.Position{Offset: offset}}
}

// seal completes the positions, once their offsets are known.
func (e *Excerpt) seal(file io.ReaderAt) {
	e.Start = jsonl.PositionAt(file, e.Start.Offset)
	e.End = jsonl.PositionAt(file, e.End.Offset)
}

func (e *Excerpt) full() bool {
	size := e.End.Offset - e.Start.Offset
	return len(e.Entries) >= maxExcerptEntries || (len(e.Entries) > 0 && size >= maxExcerptBytes)
}

// read returns a line's entries, unless the line is still being written.
func (e *Excerpt) read(line jsonl.Line) (entries []Entry, whole bool) {
	r, ok := Parse(line.Text)
	switch {
	case ok:
		for _, entry := range r.entries() {
			entries = append(entries, r.complete(entry, line))
		}
	case line.Open:
		return nil, false
	case !line.Blank():
		e.Skipped++
	}
	return entries, true
}

// complete gives one of the record's entries its time and place, and masks its text.
func (r *Record) complete(entry Entry, line jsonl.Line) Entry {
	entry.Time = r.Time
	entry.Offset = line.Start
	entry.Text = secret.Mask(strings.Trim(entry.Text, "\r\n"))
	return entry
}

func (r *Record) entries() []Entry {
	switch {
	case r.Subtype == "turn_duration":
		return []Entry{{Kind: Took, Duration: r.Duration, Interim: r.Interim}}
	case r.Subtype == "compact_boundary":
		return []Entry{{Kind: Notice, Text: "Conversation compacted"}}
	case r.Meta || (r.Type != "user" && r.Type != "assistant" && r.Type != "system"):
		return nil
	}
	var entries []Entry
	if prompt, ok := r.Prompt(); ok {
		entries = append(entries, Entry{Kind: Prompt, Text: clip(prompt, maxMessage)})
	}
	for _, b := range r.Blocks {
		if entry, ok := r.entry(b); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Texts are cut to these many bytes.
const (
	maxMessage  = 1 << 20
	maxToolText = 8 << 10
)

func (r *Record) entry(b Block) (Entry, bool) {
	switch b.Type {
	case "tool_use":
		return Entry{
			Kind:   Call,
			Tool:   b.Tool,
			CallID: b.CallID,
			Text:   clip(Subject(b.Input), maxToolText),
		}, true
	case "tool_result":
		return Entry{
			Kind:     Result,
			CallID:   b.CallID,
			Failed:   b.Failed,
			Duration: r.TaskTime,
			Text:     clip(b.Text(), maxToolText),
		}, true
	case "image", "document":
		return Entry{Kind: Notice, Text: "[" + b.Type + "]"}, true
	}
	e := Entry{Kind: Notice, Text: clip(b.Text(), maxMessage)}
	switch {
	case b.Type == "thinking":
		e.Kind = Thinking
	case r.Failed || (r.Type == "user" && strings.HasPrefix(e.Text, "[Request interrupted")):
		e.Kind = Stopped
	case r.Type == "assistant":
		e.Kind = Reply
		e.Final = r.StopReason == "end_turn"
	case generated(e.Text):
		taskTime, _ := time.ParseDuration(element(e.Text, "duration_ms") + "ms")
		e.Text = gist(e.Text)
		e.Duration = taskTime
	case r.Type == "user" && r.typed():
		return e, false // it is part of the prompt
	}
	return e, strings.TrimSpace(e.Text) != ""
}

// gist picks what a person would read out of Claude Code's own markup.
func gist(text string) string {
	if command := element(text, "command-name"); command != "" {
		return strings.TrimSpace(command + " " + element(text, "command-args"))
	}
	if command := element(text, "bash-input"); command != "" {
		return "! " + command
	}
	return cmp.Or(
		element(text, "local-command-stdout"), element(text, "bash-stdout"), element(text, "summary"),
	)
}

func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inside)
}

// Subject returns what a tool call is about: its command, path or the like, or
// else its whole input.
func Subject(input []byte) string {
	keys := [...]string{
		"command", "file_path", "notebook_path", "url", "query", "pattern", "skill", "description",
	}
	for _, key := range keys {
		if value := jsonl.Field(input, key); value != "" {
			return value
		}
	}
	return strings.TrimPrefix(string(input), "{}")
}

// clip cuts text where a word ends, which leaves no half of a secret for a mask
// to miss. Packed JSON and Chinese have no spaces, so a quote or a character
// outside ASCII ends a word too.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	inWord := func(r rune) bool { return r > ' ' && r != '"' && r < utf8.RuneSelf }
	kept := strings.TrimRightFunc(strings.ToValidUTF8(text[:limit], ""), inWord)
	return strings.TrimRight(kept, " \n") + " …"
}

// Conversation returns the opening and the latest prompts and replies of a
// session as plain text, with secrets masked, for a model to describe.
func Conversation(path string) (string, error) {
	opening, err := ReadAfter(path, 0)
	if err != nil {
		return "", err
	}
	entries := opening.Entries
	if opening.More {
		const maxExcerpts = 4
		var latest []Entry
		end := int64(math.MaxInt64)
		for n := range maxExcerpts {
			e, err := ReadBefore(path, end)
			if err != nil || (n > 0 && e.Start.Offset < opening.End.Offset) {
				break
			}
			latest = append(e.Entries, latest...)
			end = e.Start.Offset
		}
		entries = append(entries, latest...)
	}
	var b strings.Builder
	for _, e := range entries {
		switch e.Kind {
		case Prompt:
			fmt.Fprintf(&b, "User: %s\n\n", e.Text)
		case Reply:
			fmt.Fprintf(&b, "Claude: %s\n\n", e.Text)
		}
	}
	return b.String(), nil
}

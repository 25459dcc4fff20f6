package footer

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// A bookmark is how far a transcript has been read, and what it had said by then.
// Times are in Unix milliseconds.
type bookmark struct {
	position   jsonl.Position
	mode       string // the permission mode last recorded
	promptAt   int64  // when the last prompt was sent
	ultracode  bool
	switchedAt int64 // when Ultracode was last switched
}

const (
	// The version is part of the name, so that releases never read or overwrite each other's.
	bookmarkSuffix = ".v2"
	bookmarkLife   = 30 * 24 * time.Hour

	// Saving a bookmark costs more than reading this many bytes again.
	bookmarkSlack = 16 << 10

	// What marks a record is within this many bytes of its start or its end.
	recordEdge = 768
)

// readTranscript reads what has been added to a transcript since the last call
// with the same folder for bookmarks.
func readTranscript(path, folder string, now time.Time) bookmark {
	file, info, err := safefile.Open(path)
	if err != nil {
		return bookmark{}
	}
	defer file.Close()

	name := fnv.New64a()
	io.WriteString(name, path)
	markPath := filepath.Join(folder, strconv.FormatUint(name.Sum64(), 16)+bookmarkSuffix)
	var mark bookmark
	if folder != "" {
		mark = loadBookmark(markPath)
	}
	if !mark.position.Holds(file) {
		mark = bookmark{}
	}
	from := mark.position.Offset
	end := from
	for line := range new(jsonl.Reader).Forward(file, from, info.Size()) {
		mark.note(line.Text)
		if !line.Open {
			end = line.End
		}
	}

	worthSaving := (from == 0 && end > 0) || end-from > bookmarkSlack
	if folder != "" && worthSaving {
		mark.position = jsonl.PositionAt(file, end)
		if from == 0 {
			removeOldBookmarks(folder, now)
		}
		// If this fails, as on a read-only home, the next run is only slower.
		_ = safefile.WriteState(markPath, mark.encode())
	}
	return mark
}

// A bookmark is saved as one line of six words.
func (b bookmark) encode() []byte {
	return fmt.Appendln(
		nil, b.position.Offset, b.position.Checksum, b.promptAt, b.switchedAt, b.ultracode, b.mode,
	)
}

func loadBookmark(path string) bookmark {
	data, _ := safefile.Read(path, 1<<10)
	line, whole := strings.CutSuffix(string(data), "\n")
	words := strings.SplitN(line, " ", 6)
	if !whole || len(words) < 6 {
		return bookmark{}
	}
	number := func(word string) int64 {
		n, _ := strconv.ParseInt(word, 10, 64)
		return n
	}
	return bookmark{
		position:   jsonl.Position{Offset: number(words[0]), Checksum: uint32(number(words[1]))},
		promptAt:   number(words[2]),
		switchedAt: number(words[3]),
		ultracode:  words[4] == "true",
		mode:       words[5],
	}
}

func removeOldBookmarks(folder string, now time.Time) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		isBookmark := strings.HasPrefix(filepath.Ext(entry.Name()), ".v") // of any version
		if err == nil && isBookmark && now.Sub(info.ModTime()) > bookmarkLife {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// note takes in one record. Only a record that passes a quick search is parsed;
// each needle begins with a rare byte, which is what makes the search quick.
func (b *bookmark) note(line []byte) {
	head := line[:min(len(line), recordEdge)]
	tail := line[max(len(line)-recordEdge, 0):]
	if bytes.Contains(tail, []byte(`Mode"`)) {
		b.noteMode(line)
	}
	if bytes.Contains(head, []byte("_effort_e")) || bytes.Contains(head, []byte("Ultracode o")) {
		record, ok := session.Parse(line)
		if on, switched := ultracodeSwitch(record, line); ok && switched {
			b.ultracode = on
			b.switchedAt = record.Time.UnixMilli()
		}
	}
}

// noteMode meets every prompt, so it leaves no garbage: that would be the footer's peak memory.
func (b *bookmark) noteMode(record []byte) {
	var mode []byte
	var sent time.Time
	prompt := false
	c := jsonl.Read(record)
	for key := range c.Object() {
		switch string(key) {
		case "type":
			prompt = string(c.Raw()) == `"user"`
		case "permissionMode":
			mode = jsonl.Unquote(c.Raw())
		case "timestamp":
			sent.UnmarshalJSON(c.Raw())
		}
	}
	if len(mode) == 0 || !c.Complete() {
		return
	}
	if b.mode != string(mode) {
		b.mode = string(mode)
	}
	if prompt {
		b.promptAt = sent.UnixMilli()
	}
}

// ultracodeSwitch recognises the output of the command, which is written at
// once, and the attachment, which follows the next prompt however the switch was made.
func ultracodeSwitch(record session.Record, line []byte) (on, switched bool) {
	if record.Type == "attachment" {
		kind := jsonl.Field(line, "attachment", "type")
		on = kind == "ultra_effort_enter"
		return on, on || kind == "ultra_effort_exit"
	}
	if record.Type == "assistant" || len(record.Blocks) == 0 || record.Blocks[0].Type != "text" {
		return false, false
	}
	const output = "<local-command-stdout>Ultracode "
	said := record.Blocks[0].Text()
	on = strings.HasPrefix(said, output+"on")
	return on, on || strings.HasPrefix(said, output+"off")
}

// since returns the mode and Ultracode of a process that started at the given
// time. A resumed session inherits neither, and its transcript says so only
// once it gets a prompt.
func (b bookmark) since(start time.Time) (mode string, ultracode bool) {
	if start.IsZero() || b.promptAt >= start.UnixMilli() {
		return b.mode, b.ultracode
	}
	return "", b.ultracode && b.switchedAt >= start.UnixMilli()
}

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

	"ccdial/claude/jsonl"
	"ccdial/claude/session"
	"ccdial/config/safefile"
)

// A bookmark is how far a transcript has been read, and what it had said by then.
// Times are in Unix milliseconds.
type bookmark struct {
	offset     int64
	mode       string // the permission mode last recorded
	promptAt   int64  // when the last prompt was sent
	ultracode  bool
	switchedAt int64 // when Ultracode was last switched
}

const (
	// The version is part of the name, so that releases never read or overwrite each other's.
	bookmarkSuffix = ".v1"
	bookmarkFormat = "%d %q %d %t %d\n"
	bookmarkLife   = 30 * 24 * time.Hour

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
	saved := loadBookmark(markPath)
	mark := saved
	if !startsLine(file, mark.offset) { // the transcript was cut or replaced
		mark = bookmark{}
	}
	var lines jsonl.Reader
	for line := range lines.Forward(file, mark.offset, info.Size()) {
		mark.note(line.Text)
		if !line.Open {
			mark.offset = line.End
		}
	}

	if mark != saved && folder != "" {
		if saved.offset == 0 {
			removeOldBookmarks(folder, now)
		}
		// If this fails, as on a read-only home, the next run is only slower.
		_ = safefile.WriteState(markPath, fmt.Appendf(nil, bookmarkFormat,
			mark.offset, mark.mode, mark.promptAt, mark.ultracode, mark.switchedAt))
	}
	return mark
}

func loadBookmark(path string) (b bookmark) {
	data, _ := safefile.Read(path, 1<<10)
	_, err := fmt.Sscanf(string(data), bookmarkFormat, &b.offset, &b.mode, &b.promptAt, &b.ultracode, &b.switchedAt)
	if err != nil {
		return bookmark{}
	}
	return b
}

func startsLine(file io.ReaderAt, offset int64) bool {
	var before [1]byte
	_, err := file.ReadAt(before[:], offset-1)
	return err == nil && before[0] == '\n'
}

func removeOldBookmarks(folder string, now time.Time) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasSuffix(entry.Name(), bookmarkSuffix) && now.Sub(info.ModTime()) > bookmarkLife {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// note takes in one record. Only a record that passes a quick search is parsed;
// each needle begins with a rare byte, which is what makes the search quick.
func (b *bookmark) note(line []byte) {
	head, tail := line[:min(len(line), recordEdge)], line[max(len(line)-recordEdge, 0):]
	if !bytes.Contains(tail, []byte(`Mode"`)) &&
		!bytes.Contains(head, []byte("_effort_e")) && !bytes.Contains(head, []byte("Ultracode o")) {
		return
	}

	record, ok := session.Parse(line)
	if !ok {
		return
	}
	if record.Mode != "" {
		b.mode = record.Mode
		if record.Type == "user" {
			b.promptAt = record.Time.UnixMilli()
		}
	} else if on, switched := ultracodeSwitch(record, line); switched {
		b.ultracode, b.switchedAt = on, record.Time.UnixMilli()
	}
}

// ultracodeSwitch recognises the output of the command, which is written at
// once, and the attachment, which follows the next prompt however the switch was made.
func ultracodeSwitch(record session.Record, line []byte) (on, switched bool) {
	if record.Type == "attachment" {
		c := jsonl.Read(line)
		for key := range c.Object() {
			if string(key) == "attachment" {
				kind := session.Field(c.Raw(), "type")
				return kind == "ultra_effort_enter", kind == "ultra_effort_enter" || kind == "ultra_effort_exit"
			}
		}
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

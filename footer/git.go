package footer

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/safefile"
)

const (
	maxGitFile   = 64 << 10
	shortCommit  = 7
	branchPrefix = "refs/heads/"
)

// branch names what is checked out, given a worktree's own git folder.
func branch(gitDir string) string {
	head := gitText(gitDir, "HEAD")
	if head == "ref: refs/heads/.invalid" { // the stub that marks a reftable repository
		head = reftableHead(filepath.Join(gitDir, "reftable"))
	}
	if ref, ok := strings.CutPrefix(head, "ref:"); ok {
		return strings.TrimPrefix(strings.TrimSpace(ref), branchPrefix)
	}
	if _, err := hex.DecodeString(head); err != nil || len(head) < 40 {
		return ""
	}
	for _, rebase := range [...]string{"rebase-merge", "rebase-apply"} {
		if name, ok := strings.CutPrefix(gitText(gitDir, rebase, "head-name"), branchPrefix); ok {
			return name + " (rebasing)"
		}
	}
	return head[:shortCommit] + " (detached)"
}

func gitText(path ...string) string {
	data, _ := safefile.Read(filepath.Join(path...), maxGitFile)
	return string(bytes.TrimSpace(data))
}

// reftableHead returns HEAD, spelt as in a HEAD file, from the newest table that has it.
func reftableHead(folder string) string {
	for _, name := range slices.Backward(strings.Fields(gitText(folder, "tables.list"))) {
		file, _, err := safefile.Open(filepath.Join(folder, filepath.Base(name)))
		if err != nil {
			return ""
		}
		// Names are sorted, so only a few such as AUTO_MERGE can precede HEAD.
		start := make([]byte, 4<<10)
		n, _ := file.ReadAt(start, 0)
		file.Close()
		if head := tableHead(start[:n]); head != "" {
			return head
		}
	}
	return ""
}

// tableHead looks for HEAD in the first block of a reftable. The format is
// described at https://git-scm.com/docs/reftable.
func tableHead(table []byte) string {
	r := tableReader(table)
	hashSize := 20
	switch header := string(r.take(24)); {
	case strings.HasPrefix(header, "REFT\x01"):
	case strings.HasPrefix(header, "REFT\x02"):
		if string(r.take(4)) == "s256" {
			hashSize = 32
		}
	default:
		return ""
	}
	block := r.take(4)
	if len(block) == 0 || block[0] != 'r' {
		return ""
	}
	// A block counts its length from the start of the file, and ends with a
	// list of three-byte offsets and their number.
	if end := int(binary.BigEndian.Uint32(block) & 0xFFFFFF); end >= 2 && end <= len(table) {
		records := end - 2 - 3*int(binary.BigEndian.Uint16(table[end-2:])) - (len(table) - len(r))
		r = r.take(records)
	}

	for name := ""; len(r) > 0 && name < "HEAD"; {
		shared := r.varint()
		sizeAndType := r.varint()
		name = name[:min(shared, len(name))] + string(r.take(sizeAndType>>3))
		r.varint() // the update index
		var value string
		switch valueType := sizeAndType & 7; valueType {
		case 1, 2: // one object id, or two
			value = hex.EncodeToString(r.take(valueType * hashSize))
		case 3:
			value = "ref: " + string(r.take(r.varint()))
		}
		if name == "HEAD" {
			return value
		}
	}
	return ""
}

// A tableReader is what is left of a table. Reading too far empties it.
type tableReader []byte

func (r *tableReader) take(n int) (taken []byte) {
	if n < 0 || n > len(*r) {
		*r = nil
		return nil
	}
	taken = (*r)[:n]
	*r = (*r)[n:]
	return taken
}

// varint reads git's offset encoding. Values too large to be a length are clipped.
func (r *tableReader) varint() (value int) {
	for next := r.take(1); next != nil; next = r.take(1) {
		value |= int(next[0] & 0x7F)
		if next[0] < 0x80 {
			break
		}
		value = min(value+1, 1<<20) << 7
	}
	return value
}

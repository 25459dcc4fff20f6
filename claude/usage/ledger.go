package usage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ccdial/internal/safefile"
)

// A ledger is the line "ccdial usage ledger VERSION", then the sources, the
// marks and the responses, each list after its length, then a CRC-32 of all
// that. Numbers are varints and texts follow their length, except in a
// response, which is its fields in order as little-endian integers.
const (
	ledgerHeader  = "ccdial usage ledger %d\n"
	ledgerVersion = 1
	ledgerLimit   = 2 << 30
	responseSize  = 44
)

var (
	errOvertaken = errors.New("another ccdial saved the ledger first")
	errDamaged   = errors.New("is damaged")
)

// A ledger is the file that a history was read from, and may be saved to.
type ledger struct {
	path, locks string
	contents    []byte // as read; nil if there was no file
	damaged     bool
}

// openLedger returns the history in a ledger, which is empty if there is none
// to be had. The ledger is nil if it must be left alone.
func openLedger(path, locks string) (*History, *ledger) {
	if path == "" {
		return &History{}, nil
	}
	contents, err := safefile.Read(path, ledgerLimit)
	l := &ledger{path: path, locks: locks, contents: contents}
	if errors.Is(err, fs.ErrNotExist) {
		return &History{}, l
	} else if err != nil {
		return &History{LedgerTrouble: err}, nil
	}

	h, err := decodeLedger(contents)
	if err == nil {
		return h, l
	}
	trouble := fmt.Errorf("%s %w, so the totals cover only the transcripts that still exist", path, err)
	if l.damaged = err == errDamaged; !l.damaged {
		return &History{LedgerTrouble: trouble}, nil
	}
	return &History{LedgerTrouble: fmt.Errorf("%w; its bytes are kept in %s", trouble, filepath.Base(l.refuge()))}, l
}

// refuge is where a damaged ledger goes. Each gets a name of its own.
func (l *ledger) refuge() string {
	return fmt.Sprintf("%s.damaged-%08x", l.path, crc32.ChecksumIEEE(l.contents))
}

// save replaces the ledger in one step, unless it has changed since it was read.
func (l *ledger) save(h *History) error {
	const patience = 5 * time.Second

	if err := safefile.MakeStateFolder(filepath.Dir(l.path)); err != nil {
		return err
	}
	lock, err := safefile.Acquire(l.locks, l.path, patience)
	if err != nil {
		return err
	}
	defer lock.Release()

	if l.damaged {
		if err := os.WriteFile(l.refuge(), l.contents, 0o600); err != nil {
			return err
		}
	}
	err = safefile.Replace(safefile.Change{
		Path: safefile.RealPath(l.path), Old: l.contents, New: encodeLedger(h),
		Private: true, Recovery: l.path + ".recovery",
	})
	if errors.Is(err, safefile.ErrMoved) {
		return errOvertaken
	}
	return err
}

func encodeLedger(h *History) []byte {
	b := make([]byte, 0, len(h.responses)*responseSize+(len(h.sources)+len(h.marks)+1)*160)
	b = fmt.Appendf(b, ledgerHeader, ledgerVersion)
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	text := func(s string) {
		number(int64(len(s)))
		b = append(b, s...)
	}

	number(int64(len(h.sources)))
	for _, s := range h.sources {
		for _, field := range [...]string{s.session, s.project, s.branch, s.model, s.speed} {
			text(field)
		}
	}
	number(int64(len(h.marks)))
	for path, m := range h.marks {
		text(path)
		for _, n := range [...]int64{m.size, m.modified, m.offset, int64(m.seam)} {
			number(n)
		}
		for _, n := range [...]int{m.skipped.Damaged, m.skipped.Unfinished, m.skipped.Oversized, m.skipped.Unknown} {
			number(int64(n))
		}
	}
	number(int64(len(h.responses)))
	for _, r := range h.responses {
		b = binary.LittleEndian.AppendUint64(b, r.id)
		b = binary.LittleEndian.AppendUint64(b, uint64(r.time))
		for _, n := range [...]uint32{r.source, r.input, r.output, r.read, r.write5m, r.write1h, r.searches} {
			b = binary.LittleEndian.AppendUint32(b, n)
		}
	}
	return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
}

func decodeLedger(contents []byte) (*History, error) {
	start, end := bytes.IndexByte(contents, '\n')+1, len(contents)-4
	var version int
	if _, err := fmt.Sscanf(string(contents[:start]), ledgerHeader, &version); err != nil {
		return nil, errDamaged
	}
	if version > ledgerVersion {
		return nil, errors.New("was written by a newer ccdial and is left alone")
	}
	if end < start || crc32.ChecksumIEEE(contents[:end]) != binary.LittleEndian.Uint32(contents[end:]) {
		return nil, errDamaged
	}

	d := decoder{rest: contents[start:end]}
	h := &History{sources: make([]source, d.length())}
	for i := range h.sources {
		h.sources[i] = source{d.text(), d.text(), d.text(), d.text(), d.text()}
	}
	files := d.length()
	h.marks = make(map[string]mark, files)
	for range files {
		path := d.text()
		m := mark{size: d.number(), modified: d.number(), offset: d.number(), seam: uint32(d.number())}
		m.skipped = Lines{int(d.number()), int(d.number()), int(d.number()), int(d.number())}
		h.marks[path] = m
	}
	count := d.length()
	if d.short || len(d.rest) != count*responseSize {
		return nil, errDamaged
	}

	const room = 256 // for the responses of a usual run, so that appending them copies nothing
	h.responses = make([]response, count, count+room)
	le := binary.LittleEndian
	for i := range h.responses {
		b := (*[responseSize]byte)(d.rest[i*responseSize:])
		h.responses[i] = response{
			id: le.Uint64(b[0:]), time: int64(le.Uint64(b[8:])), source: le.Uint32(b[16:]),
			input: le.Uint32(b[20:]), output: le.Uint32(b[24:]), read: le.Uint32(b[28:]),
			write5m: le.Uint32(b[32:]), write1h: le.Uint32(b[36:]), searches: le.Uint32(b[40:]),
		}
		if int64(h.responses[i].source) >= int64(len(h.sources)) {
			return nil, errDamaged
		}
	}
	return h, nil
}

// A decoder reads zeros once it has run short.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.short = true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length reads the length of something that must fit in what is left.
func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > int64(len(d.rest)) {
		d.short = true
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.length()
	s := string(d.rest[:n])
	d.rest = d.rest[n:]
	return s
}

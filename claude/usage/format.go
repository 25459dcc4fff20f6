package usage

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// A ledger is a header line and then blocks, each with a checksum of its own, so that
// damage costs only the block that it hits. docs/dev/formats.md describes the format.
const (
	ledgerHeader  = "ccdial usage ledger %d\n"
	ledgerVersion = 2

	blockMagic      = "\xffCL2" // 0xff is in no text, which makes the next block quick to find
	blockHeaderSize = len(blockMagic) + 4 + 4

	responseSize      = 44
	responsesPerBlock = 64
)

// The first byte of a block's contents.
const (
	sourcesBlock   = 'S' // every response needs it, so it is written first and again last
	marksBlock     = 'M'
	responsesBlock = 'R'
)

func encodeLedger(h *History) []byte {
	const usualEntrySize = 200

	entries := 2*len(h.sources) + 2*len(h.bills) + len(h.marks) + 1
	size := len(h.responses)*(responseSize+1) + entries*usualEntrySize
	e := encoder{fmt.Appendf(make([]byte, 0, size), ledgerHeader, ledgerVersion)}
	e.block(sourcesBlock, func() { e.sources(h) })
	e.block(marksBlock, func() { e.marks(h.marks) })
	for responses := range slices.Chunk(h.responses, responsesPerBlock) {
		e.block(responsesBlock, func() { e.responses(responses) })
	}
	e.block(sourcesBlock, func() { e.sources(h) })
	return e.data
}

// decodeLedger returns as much of a history as can be had. It has no marks if
// the transcripts have to be read again. The only error is errNewer.
func decodeLedger(contents []byte) (*History, condition, error) {
	header := fmt.Appendf(nil, ledgerHeader, ledgerVersion)
	if !bytes.HasPrefix(contents, header) && !hasBlock(contents) {
		return decodeOtherVersion(contents)
	}

	// There is room for the responses of a usual run, so that appending them copies nothing.
	h := &History{responses: make([]response, 0, len(contents)/responseSize+256)}
	rest, intact := bytes.CutPrefix(contents, header)
	sourceBlocks := 0
	for len(rest) > 0 {
		block, after, ok := cutBlock(rest)
		if !ok {
			intact = false
			rest = nextMagic(rest[1:])
			continue
		}
		rest = after
		d := decoder{rest: block[1:]}
		switch block[0] {
		case sourcesBlock:
			if sourceBlocks == 0 {
				d.sources(h)
			}
			sourceBlocks++
		case marksBlock:
			h.marks = d.marks()
		case responsesBlock:
			for ; len(d.rest) >= responseSize; d.rest = d.rest[responseSize:] {
				h.responses = append(h.responses, decodeResponse(d.rest))
			}
		}
	}

	linked := h.linkSources()
	if !intact || !linked || sourceBlocks != 2 {
		h.marks = nil
		return h, condition{damaged: true}, nil
	}
	return h, condition{}, nil
}

// cutBlock returns the contents of the block at the start of data, if it is whole.
func cutBlock(data []byte) (block, rest []byte, ok bool) {
	if len(data) < blockHeaderSize || string(data[:len(blockMagic)]) != blockMagic {
		return nil, nil, false
	}
	size := int64(binary.LittleEndian.Uint32(data[len(blockMagic):]))
	checksum := binary.LittleEndian.Uint32(data[len(blockMagic)+4:])
	data = data[blockHeaderSize:]
	if size == 0 || size > int64(len(data)) || crc32.ChecksumIEEE(data[:size]) != checksum {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}

// nextMagic returns data from the first place where a block may start, or nil.
func nextMagic(data []byte) []byte {
	if i := bytes.Index(data, []byte(blockMagic)); i >= 0 {
		return data[i:]
	}
	return nil
}

// hasBlock recognizes a ledger of this version whose header is damaged.
func hasBlock(contents []byte) bool {
	for rest := nextMagic(contents); rest != nil; rest = nextMagic(rest[1:]) {
		if _, _, ok := cutBlock(rest); ok {
			return true
		}
	}
	return false
}

// linkSources gives the responses whose source is lost a stand-in, and reports whether none was.
func (h *History) linkSources() (intact bool) {
	known := uint32(len(h.sources))
	intact = true
	for i := range h.responses {
		if h.responses[i].source >= known {
			h.responses[i].source = known
			intact = false
		}
	}
	if !intact {
		h.sources = append(h.sources, source{session: unknown, project: unknown, branch: noBranch, model: unknown})
	}
	return intact
}

type encoder struct{ data []byte }

// block frames what write appends.
func (e *encoder) block(kind byte, write func()) {
	e.data = append(e.data, blockMagic...)
	header := len(e.data)
	e.data = binary.LittleEndian.AppendUint64(e.data, 0)
	start := len(e.data)
	e.data = append(e.data, kind)
	write()
	binary.LittleEndian.PutUint32(e.data[header:], uint32(len(e.data)-start))
	binary.LittleEndian.PutUint32(e.data[header+4:], crc32.ChecksumIEEE(e.data[start:]))
}

func (e *encoder) numbers(numbers ...int64) {
	for _, n := range numbers {
		e.data = binary.AppendVarint(e.data, n)
	}
}

func (e *encoder) texts(texts ...string) {
	for _, text := range texts {
		e.numbers(int64(len(text)))
		e.data = append(e.data, text...)
	}
}

func (e *encoder) sources(h *History) {
	e.numbers(int64(len(h.sources)))
	for _, s := range h.sources {
		e.texts(s.session, s.project, s.branch, s.model, s.speed, s.region)
	}
	e.numbers(int64(len(h.bills)))
	for key, b := range h.bills {
		e.texts(key.session, key.model)
		e.numbers(b.input, b.output, b.read, b.write5m, b.write1h, b.searches, int64(math.Float64bits(b.cost)))
	}
	for _, s := range h.sources {
		e.texts(s.agent)
	}
}

func (e *encoder) marks(marks map[string]mark) {
	e.numbers(int64(len(marks)))
	for path, m := range marks {
		e.texts(path)
		e.numbers(m.size, m.modified, m.position.Offset, int64(m.position.Checksum))
		e.numbers(int64(m.skipped.Damaged), int64(m.skipped.Unfinished))
		e.numbers(int64(m.skipped.Oversized), int64(m.skipped.Unknown))
	}
}

func (e *encoder) responses(responses []response) {
	for _, r := range responses {
		e.data = binary.LittleEndian.AppendUint64(e.data, r.id)
		e.data = binary.LittleEndian.AppendUint64(e.data, uint64(r.time))
		for _, n := range [...]uint32{r.source, r.input, r.output, r.read, r.write5m, r.write1h, r.searches} {
			e.data = binary.LittleEndian.AppendUint32(e.data, n)
		}
	}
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
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}

func (d *decoder) sources(h *History) {
	h.sources = make([]source, d.length())
	for i := range h.sources {
		h.sources[i] = source{
			session: d.text(), project: d.text(), branch: d.text(),
			model: d.text(), speed: d.text(), region: d.text(),
		}
	}
	for range d.length() {
		key := billKey{d.text(), d.text()}
		tokens := counts{d.number(), d.number(), d.number(), d.number(), d.number(), d.number()}
		h.addBill(key, bill{tokens, math.Float64frombits(uint64(d.number()))})
	}
	for i := range h.sources {
		h.sources[i].agent = d.text()
	}
}

func (d *decoder) marks() map[string]mark {
	count := d.length()
	marks := make(map[string]mark, count)
	for range count {
		path := d.text()
		m := mark{size: d.number(), modified: d.number()}
		m.position.Offset = d.number()
		m.position.Checksum = uint32(d.number())
		m.skipped = Lines{int(d.number()), int(d.number()), int(d.number()), int(d.number())}
		marks[path] = m
	}
	return marks
}

func decodeResponse(data []byte) response {
	b := (*[responseSize]byte)(data)
	le := binary.LittleEndian
	return response{
		id:       le.Uint64(b[0:]),
		time:     int64(le.Uint64(b[8:])),
		source:   le.Uint32(b[16:]),
		input:    le.Uint32(b[20:]),
		output:   le.Uint32(b[24:]),
		read:     le.Uint32(b[28:]),
		write5m:  le.Uint32(b[32:]),
		write1h:  le.Uint32(b[36:]),
		searches: le.Uint32(b[40:]),
	}
}

package usage

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
)

// decodeOtherVersion reads a ledger that has no blocks.
//
// Version 1 is a header, the sources, the marks and the responses, and one checksum of
// all that. It lacks advisors and regions, so its marks are dropped: the transcripts
// that remain are read again, and the other responses stay as they are.
func decodeOtherVersion(contents []byte) (*History, condition, error) {
	header := fmt.Appendf(nil, ledgerHeader, 1)
	end := len(contents) - crc32.Size
	var body []byte
	intact := false
	if end >= len(header) {
		body = contents[len(header):end]
		checksum := crc32.Update(crc32.ChecksumIEEE(header), crc32.IEEETable, body)
		intact = checksum == binary.LittleEndian.Uint32(contents[end:])
	}
	var version int
	fmt.Sscanf(string(contents[:min(len(contents), 2*len(header))]), ledgerHeader, &version)
	if version > ledgerVersion && !intact {
		return nil, condition{}, errNewer
	}

	d := decoder{rest: body}
	h := &History{sources: d.sourcesV1(intact), unverified: !intact}
	if intact {
		d.marks()
		d.length()
		body = d.rest
	}
	// The responses end where the body does, so they are found whatever is damaged before them.
	for rest := body[len(body)%responseSize:]; len(rest) > 0; rest = rest[responseSize:] {
		if r := decodeResponse(rest); intact || r.plausible() {
			h.responses = append(h.responses, r)
		}
	}
	slices.SortFunc(h.responses, byTime)
	h.linkSources()
	return h, condition{outdated: true, damaged: !intact}, nil
}

// sourcesV1 reads the sources. In a damaged ledger it stops where a wrong length has put it out of step.
func (d *decoder) sourcesV1(intact bool) (sources []source) {
	for range d.length() {
		s := source{session: d.text(), project: d.text(), branch: d.text(), model: d.text(), speed: d.text()}
		if !intact && (d.short || strings.ContainsFunc(s.session+s.speed, unicode.IsControl)) {
			break
		}
		sources = append(sources, s)
	}
	return sources
}

// plausible tells a response from other bytes, and from one with a damaged time or count.
func (r response) plausible() bool {
	const (
		year2020, year2100 = 1577836800_000, 4102444800_000
		maxTokens          = 1 << 24 // far above any context window
	)
	largest := max(r.input, r.output, r.read, r.write5m, r.write1h, r.searches)
	return r.time > year2020 && r.time < year2100 && largest < maxTokens
}

package usage

import (
	"cmp"
	"slices"
)

// A merger adds batches to a history, with the same outcome in any order.
// Of equal copies of a response, the one in the ledger wins, then one that
// is not marked as inherited, and then the one in the oldest file. So a fork
// is not charged for its parent.
type merger struct {
	history *History
	sources map[source]uint32
	places  map[uint64]place // by id; only what is new, so a warm run indexes little
	fresh   []response

	readsAll bool // every transcript is read from its start
}

type place struct{ index, rank int32 }

// newMerger makes room for the responses that are usual in so many bytes of transcripts.
func newMerger(h *History, size int64) *merger {
	const bytesPerResponse = 12 << 10

	expected := size / bytesPerResponse
	return &merger{history: h, places: make(map[uint64]place, expected), fresh: make([]response, 0, expected)}
}

// number returns the index of a source in the history, which it adds if need be.
func (m *merger) number(s source) uint32 {
	h := m.history
	if m.sources == nil {
		m.sources = make(map[source]uint32, len(h.sources))
		for i, known := range h.sources {
			m.sources[known] = uint32(i)
		}
	}
	number, ok := m.sources[s]
	if !ok {
		number = uint32(len(h.sources))
		m.sources[s] = number
		h.sources = append(h.sources, s)
	}
	return number
}

func (m *merger) add(b *batch, age int) {
	const inheritedRank = 1 << 30 // after every file's own

	numbers := make([]uint32, len(b.sources))
	for i, s := range b.sources {
		numbers[i] = m.number(s)
	}
	for key, bill := range b.bills {
		m.history.addBill(key, bill)
	}
	for _, sighted := range b.responses {
		r := sighted.response
		r.source = numbers[r.source]
		rank := int32(age)
		if sighted.inherited {
			rank += inheritedRank
		}

		p, seen := m.places[r.id]
		if !seen {
			m.places[r.id] = place{int32(len(m.fresh)), rank}
			m.fresh = append(m.fresh, r)
			continue
		}
		kept := &m.fresh[p.index]
		if r.output > kept.output || (r.output == kept.output && rank < p.rank) {
			*kept = r
			m.places[r.id] = place{p.index, rank}
		}
	}
}

// keepOld puts the ledger's copy of a response in place of the one just read. A
// version 1 ledger has no regions or subagents, so those come from the transcripts.
func (m *merger) keepOld(old response, fresh *response) {
	from := m.history.sources[old.source]
	read := m.history.sources[fresh.source]
	from.region = read.region
	if m.readsAll && read.session == from.session {
		from.agent = read.agent
	}
	*fresh = old
	fresh.source = m.number(from)
}

func byTime(a, b response) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Compare(a.id, b.id)
}

func (m *merger) finish() {
	if len(m.fresh) == 0 {
		return
	}
	h := m.history
	h.responses = slices.DeleteFunc(h.responses, func(old response) bool {
		p, repeated := m.places[old.id]
		if repeated && !h.unverified && old.output >= m.fresh[p.index].output {
			m.keepOld(old, &m.fresh[p.index])
		}
		return repeated
	})
	slices.SortFunc(m.fresh, byTime)
	if len(h.responses) == 0 {
		h.responses = m.fresh
		return
	}
	// New responses are mostly the latest, so only the end needs sorting again.
	from, _ := slices.BinarySearchFunc(h.responses, m.fresh[0], byTime)
	h.responses = append(h.responses, m.fresh...)
	slices.SortFunc(h.responses[from:], byTime)
}

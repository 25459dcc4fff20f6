package jsonl

import (
	"encoding/binary"
	"math/bits"
)

// A Stencil is one text with some of its values cut out.
//
// Records of a kind repeat their keys, and most of their values too. Laying an
// earlier one over the next takes a fraction of the time of walking it, and is
// as exact: where all but the holes is the same, so is the structure.
type Stencil struct {
	text  []byte
	holes []hole
	draft []hole // of the text that is being walked
}

type hole struct{ start, end, slot int }

// Clear leaves a stencil that nothing fits.
func (s *Stencil) Clear() {
	s.text = s.text[:0]
	s.holes = s.holes[:0]
}

// Begin starts a draft. The stencil stays as it is until Keep.
func (s *Stencil) Begin() { s.draft = s.draft[:0] }

// Cut reads a value as Raw does, and makes it a hole in the draft.
func (s *Stencil) Cut(c *Cursor, slot int) []byte {
	raw := c.Raw()
	s.draft = append(s.draft, hole{c.at - len(raw), c.at, slot})
	return raw
}

// Keep makes the draft the stencil, given the text that it was cut from.
func (s *Stencil) Keep(text []byte) {
	if len(text) <= blockSize {
		s.text = append(s.text[:0], text...)
		s.holes = append(s.holes[:0], s.draft...)
	}
}

// Fit reports whether a text differs from the stencil only in its holes. It
// puts what shows through each in its slot, also on the way to a misfit.
func (s *Stencil) Fit(text []byte, slots [][]byte) bool {
	same := commonPrefix(s.text, text) // where in s.text the next difference is
	shift := 0                         // from a place in s.text to its like in text
	for _, h := range s.holes {
		if same < h.start {
			return false
		}
		start := h.start + shift
		if same <= h.end { // a number may also differ by going on
			c := Cursor{text: text, at: start}
			raw := c.Raw()
			if c.broken {
				return false
			}
			start = c.at - len(raw)
			same = h.end + commonPrefix(s.text[h.end:], text[c.at:])
			shift = c.at - h.end
		}
		slots[h.slot] = text[start : h.end+shift]
	}
	return same > 0 && same == len(s.text) && same+shift == len(text)
}

func commonPrefix(a, b []byte) int {
	i := 0
	n := min(len(a), len(b))
	for ; i+8 <= n; i += 8 {
		if differs := binary.LittleEndian.Uint64(a[i:i+8]) ^ binary.LittleEndian.Uint64(b[i:i+8]); differs != 0 {
			return i + bits.TrailingZeros64(differs)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

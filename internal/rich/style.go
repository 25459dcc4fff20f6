// Package rich holds styled text for both the commands and the screen: a [Span] in a [Style], a
// [Line] of spans, and the layouts [Table] and [Facts].
//
// Lines are built from text as it is. [Layout], [Fit] and [Line.Wrap] mask its secrets before they
// align, cut or wrap it, unless the line was marked with [Line.Reveal].
package rich

import "strconv"

// Attr is a set of text attributes. They survive at every depth.
type Attr uint8

// The attributes.
const (
	Bold Attr = 1 << iota
	Dim
	Italic
	Underline
	Reverse
	Strike
)

// attrCodes holds the SGR code of each attribute, in order.
const attrCodes = "123479"

// A Style is a pair of colors and a set of attributes. The zero Style is the
// terminal's plain text.
type Style struct {
	FG, BG Color
	Attr   Attr
}

// Reset is the sequence that returns to plain text.
const Reset = "\x1b[0m"

// With returns s with further attributes.
func (s Style) With(attr Attr) Style {
	s.Attr |= attr
	return s
}

// At returns the nearest style that a terminal of the given depth can show.
func (s Style) At(depth Depth) Style {
	return Style{FG: s.FG.At(depth), BG: s.BG.At(depth), Attr: s.Attr}
}

// Render returns text in style s, followed by a reset. Plain text gets no
// sequences at all. The caller sanitises text.
func (s Style) Render(text string, depth Depth) string {
	s = s.At(depth)
	if s == (Style{}) || text == "" {
		return text
	}
	return string(s.AppendSGR(nil, Style{})) + text + Reset
}

// AppendSGR appends the sequence that changes from style from to style s, or
// nothing if they are the same. Reduce both with [Style.At] first.
func (s Style) AppendSGR(out []byte, from Style) []byte {
	if s == from {
		return out
	}
	out = append(out, "\x1b["...)
	if from.Attr&^s.Attr != 0 || s == (Style{}) {
		out = append(out, "0;"...)
		from = Style{}
	}
	for i := range len(attrCodes) {
		if s.Attr&^from.Attr&(1<<i) != 0 {
			out = append(out, attrCodes[i], ';')
		}
	}
	if s.FG != from.FG {
		out = s.FG.appendSGR(out, 30)
	}
	if s.BG != from.BG {
		out = s.BG.appendSGR(out, 40)
	}
	out[len(out)-1] = 'm'
	return out
}

// appendSGR appends c's parameters. Base is 30 for text, 40 for background.
func (c Color) appendSGR(out []byte, base int) []byte {
	index := int(c & 0xFF)
	switch {
	case c == Default:
		return appendParams(out, base+9)
	case c&RGB != 0:
		r, g, b := c.channels()
		return appendParams(out, base+8, 2, r, g, b)
	case index < 8:
		return appendParams(out, base+index)
	case index < 16:
		return appendParams(out, base+60+index-8)
	}
	return appendParams(out, base+8, 5, index)
}

func appendParams(out []byte, params ...int) []byte {
	for _, p := range params {
		out = append(strconv.AppendInt(out, int64(p), 10), ';')
	}
	return out
}

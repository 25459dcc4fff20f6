// Package text measures, cuts, pads and wraps text for a terminal, and makes
// untrusted text safe to send to one.
//
// Every function but [Next] treats its input as untrusted: it works on the
// result of [Sanitize], so what it returns can be printed as it is, and a width
// is always that of the printed form. Those that cut also mask secrets first.
// Add color afterwards.
package text

import (
	"sort"
	"unicode/utf8"
)

//go:generate go run ./gen /usr/share/unicode table.go

type class uint8

const (
	narrow     class = iota // one column
	wide                    // two columns
	mark                    // drawn on the character before it
	pictograph              // one column, or two when a selector makes it an emoji
	emoji                   // two columns
	invisible               // a control, or a character that draws nothing
)

type charRange struct {
	first, last rune
	class       class
}

const (
	nonJoiner     = '\u200C'
	joiner        = '\u200D'
	emojiSelector = '\uFE0F'
	blackFlag     = '\U0001F3F4'
)

func classOf(r rune) class {
	if ' ' <= r && r <= '~' {
		return narrow
	}
	i := sort.Search(len(table), func(i int) bool { return table[i].last >= r })
	if i < len(table) && table[i].first <= r {
		return table[i].class
	}
	return narrow
}

func isRegional(r rune) bool { return 0x1F1E6 <= r && r <= 0x1F1FF }
func isSkinTone(r rune) bool { return 0x1F3FB <= r && r <= 0x1F3FF }
func isTag(r rune) bool      { return 0xE0020 <= r && r <= 0xE007F }
func isSelector(r rune) bool { return (0xFE00 <= r && r <= 0xFE0F) || (0xE0100 <= r && r <= 0xE01EF) }

// Next returns the first cluster of s and its width in columns. A cluster is a
// character with its marks, selectors, skin tone and joined emoji, or a flag.
// A control, an invalid byte or a mark without a base is a cluster of width 0;
// sanitised text has none.
func Next(s string) (cluster string, width int) {
	if s == "" {
		return "", 0
	}
	if isPlain(s[0]) && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return s[:1], 1
	}

	base, end := utf8.DecodeRuneInString(s)
	kind := classOf(base)
	switch {
	case kind == invisible, kind == mark, base == utf8.RuneError && end == 1:
		return s[:end], 0
	case kind == wide, kind == emoji:
		width = 2
	default:
		width = 1
	}

	for last := base; end < len(s) && s[end] >= utf8.RuneSelf; {
		r, size := utf8.DecodeRuneInString(s[end:])
		if !extends(base, last, r, s[:end]) {
			break
		}
		if (r == emojiSelector && kind == pictograph) || isSkinTone(r) {
			width = 2
		}
		last = r
		end = end + size
	}
	return s[:end], width
}

// maxCluster, in bytes, has room for the longest emoji. It stops a pile of
// marks from spilling over neighbouring rows.
const maxCluster = 40

// extends reports whether r belongs to cluster, which runs from base to last.
// Characters that draw nothing belong only where they have a job to do.
func extends(base, last, r rune, cluster string) bool {
	pictorial := func(r rune) bool { return classOf(r) == pictograph || classOf(r) == emoji }
	switch {
	case len(cluster) >= maxCluster:
		return false
	case isRegional(r):
		return isRegional(base) && len(cluster) == utf8.RuneLen(base)
	case isSkinTone(r):
		return pictorial(last) && !isSkinTone(last)
	case isTag(r):
		return base == blackFlag
	case isSelector(r):
		keycap := base == '#' || base == '*' || ('0' <= base && base <= '9')
		return classOf(last) != invisible && (base >= utf8.RuneSelf || keycap)
	case r == joiner, r == nonJoiner:
		return base >= utf8.RuneSelf && last != joiner && last != nonJoiner
	case last == joiner && pictorial(base) && pictorial(r):
		return true
	}
	return classOf(r) == mark
}

// Width returns the number of columns that s takes once sanitised.
func Width(s string) int {
	if plainPrefix(s) == len(s) {
		return len(s)
	}
	total := 0
	for s != "" {
		cluster, width := Next(s)
		if width == 0 {
			width = len(escape(cluster))
		}
		total += width
		s = s[len(cluster):]
	}
	return total
}

func isPlain(b byte) bool { return ' ' <= b && b <= '~' }

// plainPrefix returns how many bytes of printable ASCII s starts with.
func plainPrefix(s string) int {
	for i := range len(s) {
		if !isPlain(s[i]) {
			return i
		}
	}
	return len(s)
}

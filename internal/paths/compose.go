package paths

import (
	"sort"
	"strings"
)

// Compose joins each letter with the accents that follow it, so that e and U+0301 become é.
// macOS takes the two spellings for one name. For a name that it has decomposed, the
// result is Unicode's form NFC; accents are not put in order first.
func Compose(name string) string {
	const firstMark = 0x300
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= firstMark }) {
		return name
	}
	var composed []rune
	for _, r := range name {
		if last := len(composed) - 1; last >= 0 {
			if joined, ok := composePair(composed[last], r); ok {
				composed[last] = joined
				continue
			}
		}
		composed = append(composed, r)
	}
	return string(composed)
}

func composePair(letter, mark rune) (rune, bool) {
	row := sort.Search(len(compositions), func(i int) bool { return compositions[i].mark >= mark })
	if row == len(compositions) || compositions[row].mark != mark {
		return composeHangul(letter, mark)
	}
	pairs := []rune(compositions[row].pairs)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] == letter {
			return pairs[i+1], true
		}
	}
	return 0, false
}

// composeHangul builds a Korean syllable, whose code follows from those of its letters.
func composeHangul(first, second rune) (rune, bool) {
	const (
		firstSyllable, lastSyllable = 0xac00, 0xd7a3
		firstLead, lastLead         = 0x1100, 0x1112
		firstVowel, vowels          = 0x1161, 21
		noTail, tails               = 0x11a7, 28
	)
	isLead := firstLead <= first && first <= lastLead
	if vowel := second - firstVowel; isLead && 0 <= vowel && vowel < vowels {
		return firstSyllable + ((first-firstLead)*vowels+vowel)*tails, true
	}
	lacksTail := firstSyllable <= first && first <= lastSyllable && (first-firstSyllable)%tails == 0
	if tail := second - noTail; lacksTail && 0 < tail && tail < tails {
		return first + tail, true
	}
	return 0, false
}

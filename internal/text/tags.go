package text

import "strings"

// Tagged returns the ASCII that a text spells in Unicode's invisible tag characters, and where the
// first is. The few letters that make a black flag into that of a region do not count.
func Tagged(s string) (spelled string, offset int) {
	const (
		tagStart  = "\xf3\xa0" // in UTF-8
		asciiBase = 0xE0000
		blackFlag = '\U0001F3F4'
		maxRegion = len("gbsct") + 2
	)
	if !strings.Contains(s, tagStart) {
		return "", 0
	}
	var out strings.Builder
	spared := 0
	for i, r := range s {
		switch {
		case r == blackFlag:
			spared = maxRegion
		case !isTag(r):
			spared = 0
		case spared > 0:
			spared--
		default:
			if out.Len() == 0 {
				offset = i
			}
			out.WriteRune(r - asciiBase)
		}
	}
	return out.String(), offset
}

package text

import "strings"

// Tagged returns the ASCII that a text spells in Unicode's invisible tag characters, and where the
// first is. The three flags that are written with them do not count.
func Tagged(s string) (spelled string, offset int) {
	const (
		tagStart  = "\xf3\xa0" // in UTF-8
		asciiBase = 0xE0000
		flagStart = "\U0001F3F4\U000E0067\U000E0062" // a black flag, and "gb"
		flagEnd   = "\U000E007F"
	)
	if !strings.Contains(s, tagStart) {
		return "", 0
	}
	england := "\U000E0065\U000E006E\U000E0067"
	scotland := "\U000E0073\U000E0063\U000E0074"
	wales := "\U000E0077\U000E006C\U000E0073"
	for _, region := range []string{england, scotland, wales} {
		flag := flagStart + region + flagEnd
		s = strings.ReplaceAll(s, flag, strings.Repeat(" ", len(flag)))
	}
	var out strings.Builder
	for _, r := range s {
		if isTag(r) {
			out.WriteRune(r - asciiBase)
		}
	}
	return out.String(), max(strings.IndexFunc(s, isTag), 0)
}

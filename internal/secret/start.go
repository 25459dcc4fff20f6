package secret

import "strings"

// MaskStart returns at most maxBytes of what [Mask] makes of s, and whether there is more.
// It takes no longer for a text of megabytes.
func MaskStart(s string, maxBytes int) (start string, isCut bool) {
	const margin = 16 << 10 // more than any secret takes, a private key included

	if len(s) > maxBytes+2*margin {
		// Masks shorten the text and may bring its end into view, so that is no half of a word.
		end := maxBytes + margin
		end += max(strings.IndexAny(s[end:end+margin], " \t\r\n\""), 0)
		s = s[:end]
		isCut = true
	}
	s = Mask(s)
	if len(s) > maxBytes {
		return strings.ToValidUTF8(s[:maxBytes], ""), true
	}
	return s, isCut
}

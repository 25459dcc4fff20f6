package text

import (
	"slices"
	"strings"

	"ccdial/internal/secret"
)

// Clip masks s, and then cuts it to a number of bytes and an ellipsis. It is for text that is stored
// or sent, and unlike [Cut] does not sanitise.
func Clip(s string, maxBytes int) string {
	start, isCut := secret.MaskStart(s, maxBytes)
	if isCut {
		return start + Ellipsis
	}
	return start
}

// ContainsAny reports whether s holds any of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

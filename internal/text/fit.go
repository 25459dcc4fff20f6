package text

import (
	"strings"

	"ccdial/internal/secret"
)

// Ellipsis marks the place where text was cut. It is one column wide.
const Ellipsis = "…"

// Cut shortens s to at most width columns, ending it with an ellipsis if
// anything is lost. It masks s first, since half a secret no longer looks like one.
func Cut(s string, width int) string { return CutUnmasked(secret.Mask(s), width) }

// CutUnmasked is [Cut] for text that has been masked, or that the user may see.
func CutUnmasked(s string, width int) string {
	if width <= 0 {
		return ""
	}
	s = Sanitize(s)
	if fitting(s, width) == len(s) {
		return s
	}
	return s[:fitting(s, width-1)] + Ellipsis
}

// CutLeft is like [Cut] but keeps the end of s, which suits a path.
func CutLeft(s string, width int) string {
	if width <= 0 {
		return ""
	}
	s = Sanitize(secret.Mask(s))
	excess := Width(s) - width
	if excess <= 0 {
		return s
	}
	for excess >= 0 {
		cluster, columns := Next(s)
		s = s[len(cluster):]
		excess -= columns
	}
	return Ellipsis + s
}

// Pad returns s in exactly width columns: cut, or followed by spaces.
func Pad(s string, width int) string {
	s = Cut(s, width)
	return s + spaces(width-Width(s))
}

// PadLeft is like [Pad] but puts the spaces first, which suits a number.
func PadLeft(s string, width int) string {
	s = Cut(s, width)
	return spaces(width-Width(s)) + s
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Wrap breaks s into lines of at most width columns: at its own line breaks,
// between words, and inside a word that is longer than a line. It always
// returns at least one line.
func Wrap(s string, width int) []string {
	var wrapped []string
	for _, rest := range Lines(s) {
		for {
			var line string
			line, rest = breakLine(rest, width)
			wrapped = append(wrapped, line)
			if rest == "" {
				break
			}
		}
	}
	return wrapped
}

func breakLine(s string, width int) (line, rest string) {
	end := fitting(s, width)
	if end == len(s) {
		return s, ""
	}
	if end == 0 {
		cluster, _ := Next(s)
		return cluster, s[len(cluster):]
	}
	if space := strings.LastIndexByte(s[:end+1], ' '); space > 0 {
		line = strings.TrimRight(s[:space], " ")
		if line != "" {
			return line, trimSpaces(s[space:])
		}
	}
	return s[:end], s[end:]
}

// trimSpaces drops leading spaces, but not one that carries a mark.
func trimSpaces(s string) string {
	for {
		if cluster, _ := Next(s); cluster != " " {
			return s
		}
		s = s[1:]
	}
}

// fitting returns how many bytes of sanitised s fit in width columns.
func fitting(s string, width int) int {
	end := 0
	for end < len(s) {
		cluster, columns := Next(s[end:])
		width -= columns
		if width < 0 {
			break
		}
		end += len(cluster)
	}
	return end
}

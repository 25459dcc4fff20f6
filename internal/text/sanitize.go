package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sanitize returns s as one line that hides nothing and cannot steer a
// terminal. Controls, line breaks, bidirectional and other invisible
// characters, and invalid UTF-8 are spelled out, as in \n, \x1b and \u202e.
// Clean text is returned as it is, without allocating.
func Sanitize(s string) string {
	var out strings.Builder
	copied := 0
	for i := max(plainPrefix(s)-1, 0); i < len(s); {
		cluster, width := Next(s[i:])
		if width == 0 {
			out.WriteString(s[copied:i])
			out.WriteString(escape(cluster))
			copied = i + len(cluster)
		}
		i += len(cluster)
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// Lines splits s at its line breaks, turns tabs into four spaces, and
// sanitises each line. It always returns at least one line.
func Lines(s string) []string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		if i < len(lines)-1 {
			line = strings.TrimSuffix(line, "\r")
		}
		lines[i] = Sanitize(strings.ReplaceAll(line, "\t", "    "))
	}
	return lines
}

// escape spells out one character or invalid byte in ASCII.
func escape(char string) string {
	r, _ := utf8.DecodeRuneInString(char)
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case len(char) == 1:
		return fmt.Sprintf(`\x%02x`, char[0])
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

// EscapeJSON spells out, as JSON does, the characters of a JSON text that a terminal would obey.
// The text keeps its layout and its meaning.
func EscapeJSON(source string) string {
	if !strings.ContainsFunc(source, steersTerminal) {
		return source
	}
	var escaped strings.Builder
	for _, r := range source {
		if steersTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func steersTerminal(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t'
	}
	return unicode.Is(unicode.Bidi_Control, r)
}

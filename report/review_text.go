package report

// This file shows a stranger's text so that it hides nothing.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// inFull returns a stranger's command, in which no code can hide as a password or behind padding.
func inFull(command string) rich.Span {
	span := rich.Accent(asWritten(maskWords(command)))
	span.Public = true
	return span
}

// maskWords masks a secret only where it is one inert word. It leaves in sight what could be code,
// as in TOKEN='x; sh evil', and a value that the text goes on to use, as in TOKEN=reboot; $TOKEN.
func maskWords(s string) string {
	suspects := secret.Suspects(s)
	if len(suspects) == 0 {
		return s
	}
	certain := secret.Find(s)
	used := usedVariables(s)
	var masked strings.Builder
	copied := 0
	for _, span := range suspects {
		word := s[span.Start:span.End]
		_, isCertain := slices.BinarySearchFunc(certain, span.Start, func(other secret.Span, start int) int {
			return other.Start - start
		})
		isKeyBlock := isCertain && isPrivateKey(word)
		couldBeCode := strings.ContainsAny(word, " \t\r\n;|&`<>(") || strings.Contains(word, "${")
		if !isKeyBlock && (couldBeCode || (!isCertain && used[nameBefore(s[:span.Start])])) {
			continue
		}
		masked.WriteString(s[copied:span.Start])
		masked.WriteString(secret.Placeholder)
		copied = span.End
	}
	return masked.String() + s[copied:]
}

// isPrivateKey reports whether a text is a PEM block with nothing but base64 between its marks.
func isPrivateKey(s string) bool {
	parts := strings.Split(s, "-----")
	return len(parts) == 5 && parts[0] == "" && !strings.ContainsAny(parts[2], " \t.") &&
		!strings.ContainsAny(s, "$;|&`<>(")
}

func isNameCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// usedVariables returns the names that follow a $ or a ${.
func usedVariables(s string) map[string]bool {
	used := map[string]bool{}
	for _, rest := range strings.Split(s, "$")[1:] {
		rest = strings.TrimPrefix(rest, "{")
		if name := strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, isNameCharacter)); name != "" {
			used[name] = true
		}
	}
	return used
}

// nameBefore returns NAME for a text that ends in NAME= or NAME=".
func nameBefore(s string) string {
	s = strings.TrimRight(s, `="'`)
	return s[len(strings.TrimRightFunc(s, isNameCharacter)):]
}

// asWritten spells out what is invisible, and counts long padding so that it pushes nothing out
// of sight.
func asWritten(s string) string {
	const minPadding = 24
	var out strings.Builder
	for s != "" {
		first, _ := utf8.DecodeRuneInString(s)
		isAlike := func(r rune) bool { return r == first || (looksBlank(first) && looksBlank(r)) }
		rest := strings.TrimLeftFunc(s, isAlike)
		run := s[:len(s)-len(rest)]
		s = rest
		switch count := utf8.RuneCountInString(run); {
		case count < minPadding:
			out.WriteString(run)
		case !looksBlank(first):
			fmt.Fprintf(&out, "[%s × %c]", human.Number(count), first)
		case strings.Contains(run, "\n"):
			fmt.Fprintf(&out, " [%s blanks and line breaks]\n", human.Number(count))
		default:
			fmt.Fprintf(&out, " [%s blanks] ", human.Number(count))
		}
	}
	// GitHub's runner obeys ##[command] anywhere in a line.
	return strings.ReplaceAll(text.Sanitize(out.String()), "##[", `#\x23[`)
}

// looksBlank includes the Braille and Hangul characters that are drawn as spaces.
func looksBlank(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\u2800\u3164\uffa0", r)
}

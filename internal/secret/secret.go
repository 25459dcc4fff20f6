// Package secret recognises passwords, keys and tokens in text.
//
// It answers two questions, and errs in opposite directions. [Mask] and
// [MaskValue] hide whatever may be a secret, because showing one costs more
// than hiding too much. [Find] reports only what certainly is one, because
// its answers become accusations.
//
// The text may be a rule, a command line, a URL, a header or JSON source,
// with or without JSON's escapes. Time is linear in its length.
package secret

import (
	"slices"
	"strings"
)

// Placeholder stands where a secret was. It needs no escaping in JSON.
const Placeholder = "[redacted-secret]"

// A Span is the place of one secret in a text.
type Span struct {
	Start, End int    // byte offsets
	Kind       string // for a sentence: "a GitHub token"

	number bool // it is a JSON number
}

// Replacement returns what [Mask] puts in the span's place.
func (s Span) Replacement() string {
	if s.number {
		return `"` + Placeholder + `"`
	}
	return Placeholder
}

// Masked reports whether text holds the [Placeholder]. Such text has lost a
// secret, and must not be saved in place of the original.
func Masked(text string) bool {
	return strings.Contains(text, Placeholder)
}

// Mask replaces everything in text that may be a secret with the
// [Placeholder]. References such as $TOKEN stay, and so does the syntax
// around a secret. It does not allocate when there is nothing to replace.
func Mask(text string) string { return mask(scanner{text: text, weakest: possible}) }

func mask(s scanner) string {
	text := s.text
	var out strings.Builder
	copied := 0
	for m, ok := s.next(); ok; m, ok = s.next() {
		out.WriteString(text[copied:m.Start])
		out.WriteString(m.Replacement())
		copied = m.End
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// MaskValue masks the value of the variable, header, field or flag called
// name: all of it when the name says that it is a secret, and otherwise the
// parts that [Mask] would.
func MaskValue(name, value string) string {
	scheme := schemeLength(value)
	if judgeValue(classify(name), value[scheme:]) == harmless {
		return mask(scanner{text: value, weakest: possible, inHelper: isHelper(name)})
	}
	return value[:scheme] + Placeholder
}

// MaskWords masks the words of a command line that are kept apart, as in a list of arguments. The
// program and its flags say which are secrets, and a blank inside a word does not end one.
func MaskWords(words []string) []string {
	words = slices.Clone(words)
	for i := 1; i < len(words); i++ {
		flag := words[i-1]
		name, value, isAssignment := strings.Cut(words[i], "=")
		switch {
		case isAssignment && (flag == "-e" || flag == "--env"):
			words[i] = name + "=" + MaskValue(name, value)
		case strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && !strings.HasPrefix(words[i], "-"):
			words[i] = MaskValue(flag, words[i])
		}
	}

	spans := Suspects(strings.Join(words, " "))
	offset := 0
	for i, word := range words {
		var out strings.Builder
		copied := 0
		for ; len(spans) > 0 && spans[0].Start < offset+len(word); spans = spans[1:] {
			if start := spans[0].Start - offset; start >= copied {
				out.WriteString(word[copied:start] + Placeholder)
				copied = min(spans[0].End-offset, len(word))
			}
		}
		words[i] = out.String() + word[copied:]
		offset += len(word) + len(" ")
	}
	return words
}

// Find returns, in order, the parts of text that are certainly secrets.
// Samples such as "your-token-here" and default passwords are left out.
func Find(text string) []Span { return scan(text, certain) }

// Suspects returns, in order, the parts of text that [Mask] replaces. It is
// for showing a piece of a text, whose secrets only the whole gives away.
func Suspects(text string) []Span { return scan(text, possible) }

func scan(text string, weakest verdict) []Span {
	var spans []Span
	s := scanner{text: text, weakest: weakest}
	for m, ok := s.next(); ok; m, ok = s.next() {
		spans = append(spans, m.Span)
	}
	return spans
}

// Package ascii tells the letters and digits of ASCII from all other characters. Names and grammars
// mostly allow only these, whereas package unicode knows those of every script.
package ascii

import "strings"

// IsLower reports whether c is one of a to z.
func IsLower[C byte | rune](c C) bool { return 'a' <= c && c <= 'z' }

// IsUpper reports whether c is one of A to Z.
func IsUpper[C byte | rune](c C) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is one of a to z, in either case.
func IsLetter[C byte | rune](c C) bool { return IsLower(c) || IsUpper(c) }

// IsDigit reports whether c is one of 0 to 9.
func IsDigit[C byte | rune](c C) bool { return '0' <= c && c <= '9' }

// IsAlphanumeric reports whether c is a letter or a digit.
func IsAlphanumeric[C byte | rune](c C) bool { return IsLetter(c) || IsDigit(c) }

// IsNumber reports whether text is one or more digits.
func IsNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// IsName reports whether text is one or more letters, digits and characters of others.
func IsName(text, others string) bool { return text != "" && LeadingName(text, others) == text }

// LeadingName returns the letters, digits and characters of others that text starts with.
func LeadingName(text, others string) string {
	for i, r := range text {
		if !inName(r, others) {
			return text[:i]
		}
	}
	return text
}

// ToName replaces each character that is not a letter, a digit or one of others.
func ToName(text, others string, replacement rune) string {
	return strings.Map(func(r rune) rune {
		if inName(r, others) {
			return r
		}
		return replacement
	}, text)
}

func inName(r rune, others string) bool { return IsAlphanumeric(r) || strings.ContainsRune(others, r) }

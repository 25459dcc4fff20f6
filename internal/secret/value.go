package secret

import (
	"strings"

	"ccdial/internal/ascii"
)

// A verdict says how surely some text is a secret.
type verdict int

const (
	harmless verdict = iota
	possible
	certain
)

// maxJudged is how much of a value is read to judge it. The bound keeps a scan
// linear when one value holds the start of many others.
const maxJudged = 256

// head returns the part of text that is judged.
func head(text string) string {
	return text[:min(len(text), maxJudged)]
}

// judgeValue judges a value by its looks and by the class of its name.
func judgeValue(c class, value string) verdict {
	value = head(value)
	switch {
	case c == ordinary, holdsNothing(value), isReference(value), isPath(value):
		return harmless
	case c == vague && (len(value) < 16 || !looksRandom(value)):
		return harmless
	case c == endpoint && !strings.Contains(value, "://"):
		return harmless
	case c < token, isSample(value), strings.ContainsAny(value, " \t{<"), strings.Contains(value, "://"):
		return possible
	case c == password && len(value) >= 8 && (looksRandom(value) || variety(value) >= 3):
		return certain
	case len(value) >= 16 && looksRandom(value):
		return certain
	}
	return possible
}

// holdsNothing reports whether value is a switch, a wildcard or already masked and perhaps cut.
func holdsNothing(value string) bool {
	switch value {
	case "", "0", "1", "true", "false", "null", "*":
		return true
	}
	kept, _, isCut := strings.Cut(value, "…")
	return strings.HasPrefix(value, Placeholder) || (isCut && strings.HasPrefix(Placeholder, kept))
}

// isReference reports whether value says where to get a secret.
func isReference(value string) bool {
	value = strings.TrimLeft(value, `\`)
	if isIndirect(value) {
		return true
	}
	if len(value) < 2 || (value[0] != '$' && value[0] != '%') {
		return false
	}
	end := 1
	for end < len(value) && (ascii.IsAlphanumeric(value[end]) || value[end] == '_') {
		end++
	}
	if value[0] == '%' {
		return value[end:] == "%"
	}
	name := value[1:end]
	isName := name != "" && (strings.ToUpper(name) == name || !strings.ContainsAny(name, digits)) // not $ecret99
	rest := value[end:]
	return isName && (rest == "" || rest == "…" || rest[0] == '/' || strings.HasPrefix(rest, ":$"))
}

// isIndirect reports whether text begins with a substitution.
func isIndirect(text string) bool {
	for _, prefix := range []string{"$(", "${", "`", "{{", "$env:", "op://"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func isPath(value string) bool {
	return strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") ||
		(strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && !looksRandom(value))
}

// isSample reports whether value stands in for a secret, as in a template.
func isSample(value string) bool {
	value = strings.ToLower(value)
	for _, mark := range []string{
		"your", "example", "sample", "xxxx", "...", "***", "changeme", "change-me", "change_me", "placeholder",
		"dummy", "replace", "insert", "redacted", "password", "passw0rd", "123456", "abcdef",
	} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	return strings.HasPrefix(value, "test") || strings.HasPrefix(value, "dev")
}

// looksRandom reports whether text switches between small letters, capitals
// and digits more often than words and version numbers do.
func looksRandom(text string) bool {
	text = head(text)
	switches := 0
	for i := 1; i < len(text); i++ {
		a := text[i-1]
		b := text[i]
		changesCase := ascii.IsLower(a) && ascii.IsUpper(b)
		changesKind := (ascii.IsLetter(a) && ascii.IsDigit(b)) || (ascii.IsDigit(a) && ascii.IsLetter(b))
		if changesCase || changesKind {
			switches++
		}
	}
	return switches >= 3 && switches*5 >= len(text)
}

// variety counts which of small letters, capitals, digits and signs text has.
func variety(text string) int {
	var lower, upper, digit, sign int
	for i := range len(text) {
		switch c := text[i]; {
		case ascii.IsLower(c):
			lower = 1
		case ascii.IsUpper(c):
			upper = 1
		case ascii.IsDigit(c):
			digit = 1
		case !inWord(c):
			sign = 1
		}
	}
	return lower + upper + digit + sign
}

// schemeLength measures a leading "Bearer " or the like, which is no secret.
func schemeLength(value string) int {
	schemes := [...]string{"Bearer ", "Basic ", "Token ", "Bot ", "ApiKey ", "Api-Key ", "Key ", "Digest "}
	for _, scheme := range schemes {
		if len(value) >= len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

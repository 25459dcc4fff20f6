package secret

import (
	"strings"

	"ccdial/internal/jsonedit"
)

// MaskJSON applies [Mask] to each string of a valid JSON text, names included, and keeps every
// other byte. Unlike Mask on the whole, it does not judge a value by the name of its member: in a
// program's own output, "session" and "key" name no secrets.
func MaskJSON(source string) string {
	var out strings.Builder
	copied := 0
	for start := 0; start < len(source); start++ {
		if source[start] != '"' {
			continue
		}
		end := stringEnd(source, start)
		text := literalText(source[start:end])
		if masked := Mask(text); masked != text {
			out.WriteString(source[copied:start])
			out.WriteString(jsonedit.Quote(masked))
			copied = end
		}
		start = end - 1
	}
	if copied == 0 {
		return source
	}
	out.WriteString(source[copied:])
	return out.String()
}

// stringEnd returns the offset after the JSON string that opens at start.
func stringEnd(source string, start int) int {
	for i := start + 1; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(source)
}

func literalText(literal string) string {
	if !strings.Contains(literal, `\`) {
		return strings.Trim(literal, `"`)
	}
	value, _ := jsonedit.ParseValue(literal) // the source is valid
	return value.Str()
}

// objectLength measures the flat object that follows a member's name in JSON source, from the name's
// closing quotation mark on. It is 0 if no object follows.
func objectLength(text string) int {
	const maxLength = 8 << 10
	text = text[:min(len(text), maxLength)]
	value, isMember := strings.CutPrefix(text, `":`)
	if !isMember || !strings.HasPrefix(strings.TrimLeft(value, " "), "{") {
		return 0
	}
	for i := len(`":`); i < len(text); i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
		case '}':
			return i
		}
	}
	return len(text)
}

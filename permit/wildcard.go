package permit

import "strings"

// A wildcard is a pattern cut at its stars: the literal pieces between them.
type wildcard []string

// parseWildcard cuts a pattern in which \* is a star and \\ a backslash.
func parseWildcard(pattern string) wildcard {
	if !strings.Contains(pattern, `\`) {
		return strings.Split(pattern, "*")
	}
	var pieces wildcard
	var piece []byte
	for i := 0; i < len(pattern); i++ {
		switch rest := pattern[i:]; {
		case strings.HasPrefix(rest, `\*`), strings.HasPrefix(rest, `\\`):
			i++
			piece = append(piece, pattern[i])
		case rest[0] == '*':
			pieces = append(pieces, string(piece))
			piece = piece[:0]
		default:
			piece = append(piece, rest[0])
		}
	}
	return append(pieces, string(piece))
}

// matches never backtracks: each piece takes its leftmost place.
func (w wildcard) matches(text string) bool {
	last := len(w) - 1
	if last == 0 {
		return text == w[0]
	}
	text, ok := strings.CutPrefix(text, w[0])
	if !ok {
		return false
	}
	text, ok = strings.CutSuffix(text, w[last])
	if !ok {
		return false
	}
	for _, piece := range w[1:last] {
		_, text, ok = strings.Cut(text, piece)
		if !ok {
			return false
		}
	}
	return true
}

// MatchWildcard reports whether all of text matches a pattern in which * is
// any text and \* is a star.
func MatchWildcard(pattern, text string) bool {
	return parseWildcard(pattern).matches(text)
}

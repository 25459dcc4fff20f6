// Package glob matches paths with patterns in which ** spans folders.
package glob

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/paths"
)

// Has reports whether a path pattern has a wildcard.
func Has(text string) bool { return strings.ContainsAny(text, "*?[") }

// MatchName compares one name with one segment of a pattern.
func MatchName(pattern, name string) bool {
	for i := range len(pattern) {
		if c := pattern[i]; c == '*' || c == '?' || c == '[' || c == '\\' {
			matched, _ := path.Match(escapeDashes(pattern), name) // a malformed pattern matches nothing
			return matched
		}
		if i == len(name) || pattern[i] != name[i] {
			return false
		}
	}
	return len(pattern) == len(name)
}

// escapeDashes escapes each - in a class that joins no range, as in [_-], which path.Match refuses.
func escapeDashes(pattern string) string {
	if !strings.Contains(pattern, "[") || !strings.Contains(pattern, "-") {
		return pattern
	}
	var out strings.Builder
	inClass := false
	mayJoin := false // the last character could begin a range
	endsRange := false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case !inClass && c == '[':
			inClass = true
			mayJoin = false
		case inClass && c == ']':
			inClass = false
		case inClass && c == '-' && mayJoin && !strings.HasPrefix(pattern[i+1:], "]"):
			mayJoin = false
			endsRange = true
		default:
			if c == '\\' && i+1 < len(pattern) {
				i++
			}
			if c == '\\' || (inClass && c == '-') {
				out.WriteByte('\\')
			}
			mayJoin = !endsRange
			endsRange = false
		}
		out.WriteByte(pattern[i])
	}
	return out.String()
}

// Depths calls found with each n for which the pattern matches names[:n].
// It reads the names once, keeping every place that the pattern could be at.
func Depths(pattern, names []string, match func(pattern, name string) bool, found func(n int)) {
	reached := make([]bool, len(pattern)+1)
	reached[0] = true
	for n, name := range names {
		for i, segment := range pattern {
			reached[i+1] = reached[i+1] || (reached[i] && segment == "**")
		}
		alive := false
		reached[len(pattern)] = false
		for i := len(pattern) - 1; i >= 0; i-- {
			if !reached[i] {
				continue
			}
			if pattern[i] == "**" || match(pattern[i], name) {
				reached[i+1] = true
				alive = true
			}
			reached[i] = pattern[i] == "**"
		}
		if reached[len(pattern)] {
			found(n + 1)
		}
		if !alive {
			return
		}
	}
}

// Match reports whether a pattern matches a slash-separated path or a
// folder above it. *, ? and [ab] stay within a name, and ** spans names.
func Match(pattern, path string) bool {
	return Depth(strings.TrimSuffix(pattern, "/**"), path) > 0
}

// Depth returns the most leading names of a path that a pattern matches, or 0.
func Depth(pattern, path string) (depth int) {
	Depths(Segments(pattern), paths.Names(path), MatchName, func(n int) { depth = n })
	return depth
}

// Segments splits a pattern at its slashes. A backslash in one escapes, on Windows too.
func Segments(pattern string) []string {
	return strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' })
}

// EscapeBrackets rewrites a pattern that may name a file or folder such as [id] or [...slug].tsx, whose
// brackets would stand for one letter. It returns "" for any other pattern.
func EscapeBrackets(pattern string) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if isBracketedName(segment) {
			name, ending, _ := strings.Cut(segment, "]")
			segments[i] = strings.ReplaceAll(name, "[", "[[]") + "]" + ending
		}
	}
	if escaped := strings.Join(segments, "/"); escaped != pattern {
		return escaped
	}
	return ""
}

// BracketedStart returns a pattern up to its first such name, app/[id] for app/[id]/**, or "".
func BracketedStart(pattern string) string {
	segments := strings.Split(pattern, "/")
	return strings.Join(segments[:slices.IndexFunc(segments, isBracketedName)+1], "/")
}

// isBracketedName tells [id] and [[...slug]].tsx from [a-z], [Mm]akefile and [[]id].
func isBracketedName(segment string) bool {
	inside, after, isClosed := strings.Cut(segment, "]")
	word := strings.TrimLeft(inside, "[.")
	after = strings.TrimLeft(after, "]")
	isWhole := isClosed && strings.HasPrefix(inside, "[") && (after == "" || after[0] == '.')
	return isWhole && len(word) >= 2 && ascii.IsLetter(word[0]) && ascii.IsLower(word[1]) && ascii.IsName(word, "_-")
}

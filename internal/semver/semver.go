// Package semver compares version numbers.
package semver

import (
	"slices"
	"strconv"
	"strings"
)

// Compare orders two versions such as 2.1.30, v2.1 or 2.2.0-beta by their numbers alone. It
// returns 0 if they are equal, and also if either is not a version.
func Compare(a, b string) int {
	first := numbers(a)
	second := numbers(b)
	if first == nil || second == nil {
		return 0
	}
	return slices.Compare(first, second)
}

// IsPlain reports whether version is three numbers and nothing else, as in 1.2.3.
func IsPlain(version string) bool {
	var parts []string
	for _, n := range numbers(version) {
		parts = append(parts, strconv.FormatUint(n, 10))
	}
	return len(parts) == 3 && strings.Join(parts, ".") == version
}

// numbers returns nil for text that is not a version.
func numbers(version string) []uint64 {
	version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "-")
	var parsed []uint64
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil {
			return nil
		}
		parsed = append(parsed, n)
	}
	return parsed
}

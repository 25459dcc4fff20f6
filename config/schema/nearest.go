package schema

import "strings"

// Nearest returns the name that typed is most likely a slip for, or "" if none is close.
// Case, hyphens and underscores do not count.
func Nearest(typed string, names []string) string {
	typed = fold(typed)
	nearest := ""
	least := min(len(typed)/4, 3) + 1
	if len(typed) == 3 {
		least = 2
	}
	for _, name := range names {
		folded := fold(name)
		if max(len(folded)-len(typed), len(typed)-len(folded)) >= least {
			continue
		}
		if d := distance(typed, folded); d < least {
			nearest = name
			least = d
		}
	}
	return nearest
}

// IsTypo reports whether typed is a long name with one letter wrong. Unlike [Nearest], it is for
// places that take other names too.
func IsTypo(typed, name string) bool {
	const minLength = 8
	typed = fold(typed)
	name = fold(name)
	isClose := len(name) >= minLength && max(len(name)-len(typed), len(typed)-len(name)) <= 1
	return isClose && distance(typed, name) == 1
}

// DidYouMean returns the end of a message that proposes a name, or "" when there is no name.
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + name + "?"
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	older := make([]int, len(b)+1)
	old := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		spare := older
		older = old
		old = row
		row = spare
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

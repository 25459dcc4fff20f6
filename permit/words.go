package permit

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// Small questions about words, which the checks of commands share.

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// isRecursiveFlag finds --recursive, -r and -fR.
func isRecursiveFlag(word string) bool {
	if strings.HasPrefix(word, "--") {
		return word == "--recursive"
	}
	return isFlag(word) && strings.ContainsAny(word, "rR")
}

// listed reports whether a space-separated list has a word.
func listed(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}

func hasWord(words []shell.Word, is func(value string) bool) bool {
	return slices.ContainsFunc(words, func(word shell.Word) bool { return is(word.Value) })
}

func isGlob(word shell.Word) bool { return word.Glob }

func isDynamic(word shell.Word) bool { return word.Dynamic }

// hasAnyOf reports whether one of the words is in a space-separated list.
func hasAnyOf(words []shell.Word, list string) bool {
	return hasWord(words, func(word string) bool { return listed(list, word) })
}

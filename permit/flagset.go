package permit

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// A flagSet holds the flags that Claude Code knows for a read-only program, as
// space-separated lists. Any other flag makes it ask.
type flagSet struct {
	plain   string
	numeric string // take a number
	valued  string // take any word
	glued   bool   // a number may touch its flag, as in -A3
	isGit   bool   // a number may be a flag, as in -5, and formats are looked into
}

// parse returns the operands, if all the flags are known.
func (f flagSet) parse(arguments []shell.Word) (operands []string, ok bool) {
	if slices.ContainsFunc(arguments, couldExpand) {
		return nil, false
	}
	for i := 0; i < len(arguments); i++ {
		word := arguments[i].Value
		if word == "--" {
			for _, operand := range arguments[i+1:] {
				operands = append(operands, operand.Value)
			}
			break
		}
		if !isFlag(word) || word == "-" {
			operands = append(operands, word)
			continue
		}
		name, value, attached := strings.Cut(word, "=")
		numeric := listed(f.numeric, name)
		if !numeric && !listed(f.valued, name) {
			if !f.standsAlone(word) {
				return nil, false
			}
			continue
		}
		if !attached {
			if i++; i == len(arguments) {
				return nil, false
			}
			value = arguments[i].Value
		}
		descending := f.isGit && attached && name == "--sort" // as in --sort=-date
		if numeric && !shell.IsNumber(value) || isFlag(value) && !descending || f.isGit && isRiskyFormat(name, value) {
			return nil, false
		}
	}
	return operands, true
}

// standsAlone reports whether a word is one or more known flags that need no further word.
func (f flagSet) standsAlone(word string) bool {
	if listed(f.plain, word) || f.isGit && shell.IsNumber(word[1:]) || f.glued && shell.IsNumber(word[2:]) && listed(f.numeric, word[:2]) {
		return true
	}
	for _, letter := range word[1:] {
		if !listed(f.plain, "-"+string(letter)) {
			return false
		}
	}
	return true
}

// couldExpand reports whether a word looks as if the shell could change it,
// even though quotes may rule that out.
func couldExpand(word shell.Word) bool {
	text := word.Expand("~")
	return strings.ContainsAny(text, "$`") || strings.Contains(text, "{") && containsAny(text, ",", "..")
}

// isRiskyFormat reports whether a git format could run gpg, itself or as an alias.
func isRiskyFormat(flag, format string) bool {
	if flag != "--format" && flag != "--pretty" {
		return false
	}
	return strings.Contains(format, "%G") || strings.Contains(format, "%(signature") ||
		!strings.Contains(format, "%") && !strings.Contains(format, "format:") && format != "" &&
			!listed("oneline short medium full fuller email raw reference", format)
}

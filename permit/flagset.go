package permit

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/shell"
	"ccdial/internal/text"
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
		if !listed(f.numeric, name) && !listed(f.valued, name) {
			if !f.standsAlone(word) {
				return nil, false
			}
			continue
		}
		if !attached {
			i++
			if i == len(arguments) {
				return nil, false
			}
			value = arguments[i].Value
		}
		if !f.acceptsValue(name, value, attached) {
			return nil, false
		}
	}
	return operands, true
}

// acceptsValue judges the value of a flag, which may have been attached with =.
func (f flagSet) acceptsValue(flag, value string, attached bool) bool {
	switch {
	case listed(f.numeric, flag):
		return ascii.IsNumber(value)
	case isFlag(value):
		return f.isGit && attached && flag == "--sort" // --sort=-date
	}
	return !f.isGit || !isRiskyFormat(flag, value)
}

// standsAlone reports whether a word is one or more known flags that need no further word.
func (f flagSet) standsAlone(word string) bool {
	isCount := f.isGit && ascii.IsNumber(word[1:])                                // -5
	isGlued := f.glued && ascii.IsNumber(word[2:]) && listed(f.numeric, word[:2]) // -A3
	if isCount || isGlued || listed(f.plain, word) {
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
	value := word.Expand("~")
	isBracePattern := strings.Contains(value, "{") && text.ContainsAny(value, ",", "..")
	return isBracePattern || strings.ContainsAny(value, "$`")
}

// isRiskyFormat reports whether a git format could run gpg, itself or as an alias.
func isRiskyFormat(flag, format string) bool {
	if flag != "--format" && flag != "--pretty" {
		return false
	}
	if format == "" || text.ContainsAny(format, "%", "format:") {
		return text.ContainsAny(format, "%G", "%(signature")
	}
	return !listed("oneline short medium full fuller email raw reference", format)
}

package permit

import (
	"strings"
	"unicode"

	"ccdial/internal/ascii"
	"ccdial/internal/glob"
	"ccdial/internal/shell"
)

// A sed is a call of sed, taken apart.
type sed struct {
	script  string
	files   []shell.Word
	quiet   bool // -n
	inPlace bool // -i
	unusual bool // any flag but those and the ones that choose a dialect
}

func parseSed(arguments []shell.Word) sed {
	var s sed
	scriptByFlag := false
	for _, word := range arguments {
		switch flag := word.Value; {
		case !isFlag(flag), listed("--regexp-extended --posix", flag):
		case flag == "--quiet" || flag == "--silent":
			s.quiet = true
		case flag == "--in-place":
			s.inPlace = true
		case strings.Trim(flag[1:], "nirEz") == "":
			s.quiet = s.quiet || strings.Contains(flag, "n")
			s.inPlace = s.inPlace || strings.Contains(flag, "i")
		default:
			s.unusual = true
			scriptByFlag = scriptByFlag || listed("-e --expression -f --file", flag)
		}
	}
	s.files = operands(arguments, "-e --expression -f --file")
	if len(s.files) > 1 && s.files[0].Value == "" { // the empty suffix of BSD's -i ''
		s.files = s.files[1:]
		s.unusual = true
	}
	if len(s.files) > 0 && !scriptByFlag {
		s.script = s.files[0].Value
		s.files = s.files[1:]
	}
	return s
}

// isReadOnly reports whether the call prints numbered lines, or filters its input.
func (s sed) isReadOnly() bool {
	if s.unusual || s.inPlace || hasWord(s.files, glob.Has) {
		return false
	}
	if !s.quiet {
		return len(s.files) == 0 && s.substitutes()
	}
	for command := range strings.SplitSeq(s.script, ";") {
		lines, prints := strings.CutSuffix(strings.TrimSpace(command), "p")
		from, to, isRange := strings.Cut(lines, ",")
		byNumber := ascii.IsNumber(from) && (!isRange || ascii.IsNumber(to))
		if !prints || (lines != "" && !byNumber) {
			return false
		}
	}
	return true
}

// isPlainEdit reports whether acceptEdits mode accepts the call. BSD's sed
// takes the word after -i for a suffix, so the first file must pass for a
// harmless script too.
func (s sed) isPlainEdit() bool {
	ambiguous := s.inPlace && len(s.files) > 0 && looksRiskyToSed(s.files[0].Value)
	return !s.unusual && !s.quiet && s.substitutes() && !ambiguous
}

// substitutes reports whether the script is one s/a/b/ that cannot write or run anything.
func (s sed) substitutes() bool {
	fields := strings.Split(s.script, "/")
	if len(fields) != 4 || fields[0] != "s" {
		return false
	}
	return strings.Trim(fields[3], "gpiImM123456789") == "" && !looksRiskyToSed(s.script)
}

// looksRiskyToSed is as rough as Claude Code's own test for the w and e commands.
func looksRiskyToSed(script string) bool {
	beforeLast := script[:max(len(script)-1, 0)]
	return strings.ContainsAny(script, "{}#;\n") || strings.Contains(script, `\/`) ||
		strings.ContainsFunc(script, func(r rune) bool { return r > unicode.MaxASCII }) ||
		strings.IndexAny(script, "wWe") == 0 ||
		(strings.Contains(beforeLast, "y") && strings.ContainsAny(script, "wWeE"))
}

// Package shell splits a Bash command line into its simple commands, or says
// why it cannot vouch for the split. It draws that line where Claude Code
// does. Nothing is run or expanded, and the time is linear in the input.
package shell

import (
	"strings"

	"ccdial/internal/ascii"
)

// A Line is a parsed command line.
type Line struct {
	// Commands holds every simple command, also those inside substitutions,
	// subshells, loops and conditions. An inner one comes before its host.
	Commands []Command

	// Opaque names the first thing that keeps the line from being analysed,
	// such as "the variable $X" or "a syntax error", and is empty if there is
	// none. The Commands of an opaque line are a best effort: good enough to
	// refuse it, never to approve it.
	Opaque string
	// Legible holds for a line that is not opaque, and for one whose words
	// could all be read although Claude Code distrusts it.
	Legible bool

	// Computed names the first thing that makes the line more than one row of literal
	// words, joined by &&, ||, ; and |: an expansion, an assignment, a here-document, a
	// keyword, a comment. * and ? do not count. It is empty for "ls *.go | wc -l".
	Computed string

	Malformed    bool // bash would refuse it for its syntax
	Pipeline     bool // has a | at its top level
	NestedPipe   bool // has a | inside a substitution, loop or condition
	Subshell     bool // has ( )
	Background   bool // has a lone &
	Substitution bool // has $( ) or backticks, other than a quoted document
}

// A Command is a simple command. Any of its parts may be missing.
type Command struct {
	Text         string // the assignments and words as written, without redirections, unless those are all
	Assignments  []Assignment
	Words        []Word
	Redirections []Redirection
	Nested       bool // stands inside a substitution
}

// Program returns the first word without its quotes, or "" if there is none.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return c.Words[0].Value
}

// An Assignment is a NAME=value before a command, or in place of one.
type Assignment struct {
	Name  string
	Value Word
}

// A Word is one argument.
type Word struct {
	Raw   string // as written
	Value string // without quotes and escapes; expansions stay as written, unless the line gives their value

	Glob     bool // has an unquoted *, ? or [
	Home     bool // expands $HOME
	Dynamic  bool // has another expansion, so Value is not what the program gets
	Document bool // has a "$(cat <<'EOF' … EOF)", whose text is in Value
}

// Expand returns the word's value with $HOME replaced.
func (w Word) Expand(home string) string {
	if !w.Home {
		return w.Value
	}
	return strings.ReplaceAll(w.Value, "$HOME", home)
}

// A Redirection is an operator such as > or <<, without the descriptor before
// it, and its target: a file, a descriptor, a delimiter or a here-string.
type Redirection struct {
	Operator string
	Target   Word

	document *string // the text of a here-document, which is read after its command
}

// Reads reports whether the target is a file to be read, other than /dev/null.
func (r Redirection) Reads() bool {
	return (r.Operator == "<" || r.Operator == "<>") && r.Target.Value != "/dev/null"
}

// Writes reports whether the target is a file to be written, other than /dev/null.
func (r Redirection) Writes() bool {
	if r.Operator == ">&" && (ascii.IsNumber(r.Target.Value) || r.Target.Value == "-") {
		return false
	}
	return strings.Contains(r.Operator, ">") && r.Target.Value != "/dev/null"
}

// Parse splits a command line. It never fails: what it cannot read is opaque.
func Parse(text string) Line {
	state := state{line: Line{Legible: true}}
	p := parser{state: &state, src: text}
	if what := misleadingText(text); what != "" {
		p.opaque(what)
	}
	if hasQuoteAfterBrace(text) {
		p.opaque("a quote after an opening brace")
	}
	if strings.HasSuffix(text, ";") && !strings.HasSuffix(text, `\;`) {
		p.computed("a ; at the end")
	}
	p.list(endOfInput)
	return state.line
}

// Quote returns text as one shell word, in single quotes if it needs any.
func Quote(text string) string {
	if text != "" && !strings.ContainsAny(text, "\"'\\ \t\n$`;|&<>(){}*?[]~#") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// misleadingText looks, quotes or not, for text that shells disagree about or that
// reads differently from how it runs.
func misleadingText(text string) string {
	previous := ' '
	for i, r := range text {
		switch rest := text[i:]; {
		case ascii.IsLower(r): // the usual case, first
		case r < ' ' && r != '\t' && r != '\n', r == 0x7f:
			return "a control character"
		case isOddSpace(r):
			return "a Unicode space"
		case previous == '\\' && (r == ' ' || r == '\t'):
			return "a backslash before a space"
		case r == '\\' && strings.HasPrefix(rest, "\\\n") && !strings.ContainsRune(" \t\n\\", previous):
			return "a line break escaped in the middle of a word"
		case previous == '~' && r == '[':
			return "zsh's ~[ syntax"
		case r == '<' && isNumberRange(rest[1:]):
			return "zsh's <1-9> syntax"
		case r == '=' && strings.ContainsRune(" \t\n;&|", previous) && len(rest) > 1 && isNameStart(rest[1]):
			return "zsh's =command syntax"
		}
		previous = r
	}
	return ""
}

// hasQuoteAfterBrace finds the {"a" of a JSON object outside quotes. Like Claude
// Code, it takes the text of comments and here-documents for commands.
func hasQuoteAfterBrace(text string) bool {
	if !strings.Contains(text, "{") {
		return false
	}
	open := false
	for _, c := range []byte(OutsideQuotes(text)) {
		switch c {
		case '{', '}':
			open = c == '{'
		case '"', '\'':
			if open {
				return true
			}
		}
	}
	return false
}

func isNumberRange(text string) bool {
	text, dashed := strings.CutPrefix(strings.TrimLeft(text, digits), "-")
	return dashed && strings.HasPrefix(strings.TrimLeft(text, digits), ">")
}

func isOddSpace(r rune) bool {
	switch r {
	case 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff:
		return true
	}
	return r >= 0x2000 && r <= 0x200b
}

const digits = "0123456789"

func isNameStart(c byte) bool { return c == '_' || ascii.IsLetter(c) }

// leadingName returns the variable name that text starts with, if any.
func leadingName(text string) string {
	n := 0
	for n < len(text) && (isNameStart(text[n]) || (n > 0 && ascii.IsDigit(text[n]))) {
		n++
	}
	return text[:n]
}

// Package powershell splits a PowerShell command line into its commands, or says why it cannot
// vouch for the split. Nothing is run or expanded, and the time is linear in the input.
//
// It reads all of a line that is commands with literal arguments, joined by ; | and line breaks.
// Of the rest of the language it reads only enough to find the commands inside.
package powershell

import (
	"strings"

	"ccdial/internal/ascii"
)

// A Line is a parsed command line.
type Line struct {
	// Commands holds every command, at any depth. An inner one comes before its host.
	Commands []Command

	// Opaque names the first thing that is more than literal commands, such as "the variable $x",
	// and is empty if there is none. The Commands of an opaque line are a best effort: good
	// enough to refuse it, never to approve it.
	Opaque string

	Malformed bool // PowerShell would refuse it for its syntax, or it is nested too deeply to read
}

// A Command is one element of a pipeline. An expression has no Words, and is listed only if it
// has Outputs.
type Command struct {
	Text    string // the words and redirections as written, without a leading & or .
	Words   []Word
	Outputs []Word // the files that it is redirected to

	Piped    bool   // it takes the output of the element before it
	Upstream string // the name of that element, if it is a command
	Input    *Word  // that element, if it is one literal string
}

// Name returns the first word without its quotes, or "" if there is none.
func (c Command) Name() string {
	if len(c.Words) == 0 {
		return ""
	}
	return c.Words[0].Value
}

// A Word is a command's name or one of its arguments.
type Word struct {
	Raw   string // as written
	Value string // without quotes and escapes; variables and brackets stay as written

	Quoted  bool // starts with a quote
	List    bool // is several values, with commas between
	Dynamic bool // has a variable or brackets, so Value is not what the command gets
}

// Parameter reads a word such as -Recurse or -Path:a.txt. The name is in lower case.
func (w Word) Parameter() (name string, value *Word, ok bool) {
	name = strings.TrimLeft(w.Value, dashes)
	if w.Quoted || name == w.Value || name == "" || !ascii.IsLetter(name[0]) {
		return "", nil, false
	}
	name, attached, _ := strings.Cut(name, ":")
	if attached != "" {
		value = &Word{Raw: attached, Value: attached, List: w.List, Dynamic: w.Dynamic}
	}
	return strings.ToLower(name), value, true
}

// Parse splits a command line. It never fails: what it cannot read is opaque.
func Parse(text string) Line {
	p := parser{src: text}
	p.statements(endOfText, false)
	return p.line
}

// Fragments cuts a malformed line at each operator, inside quotes or not, for what may be commands.
func Fragments(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";|&(){}\r\n", r) })
}

// Quote writes text as one literal argument.
func Quote(text string) string {
	startsPlainly := text != "" && (ascii.IsLetter(text[0]) || strings.ContainsRune(`./\`, rune(text[0])))
	if startsPlainly && !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	var quoted strings.Builder
	quoted.WriteByte('\'')
	for _, r := range text {
		if isSingleQuote(r) {
			quoted.WriteRune(r)
		}
		quoted.WriteRune(r)
	}
	quoted.WriteByte('\'')
	return quoted.String()
}

// PowerShell takes typographic quotes and dashes for plain ones.
const dashes = "-–—―"

func isSingleQuote(r rune) bool { return r == '\'' || (r >= '‘' && r <= '‛') }

func isDoubleQuote(r rune) bool { return r == '"' || (r >= '“' && r <= '„') }

func isQuote(r rune) bool { return isSingleQuote(r) || isDoubleQuote(r) }

package rich

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/text"
)

// The styles, named for what they mean. They use the terminal's own colors.
// Color only ever repeats what a word or a sign already says.
var (
	PlainStyle    = Style{}
	StrongStyle   = Style{Attr: Bold}           // headings
	MutedStyle    = Style{Attr: Dim}            // defaults, labels, rules
	AccentStyle   = Style{FG: Cyan}             // values that are set, keys to press
	SelectedStyle = Style{FG: Cyan, Attr: Bold} // where the user is
	GoodStyle     = Style{FG: Green}
	WarnStyle     = Style{FG: Yellow}
	BadStyle      = Style{FG: Red}
)

// A Span is text in one style.
type Span struct {
	Text  string
	Style Style
	// Hang, on the first span of a line, indents wrapped rows to its end.
	Hang bool
	// Public text is not masked: it already has been, or the user may see it.
	Public bool
	// Link is the address that the text leads to, in the output of a status line.
	Link string
	// Form, on the first span of a line, says how a command prints the line. See also [Command].
	Form Form

	// IsStep marks a [NextStep].
	IsStep bool

	// For a cell of a [Table].
	Cell       bool
	AlignRight bool
	MaxWidth   int
}

// A Form is how much of its own layout a line keeps when a command prints it.
type Form uint8

// The forms.
const (
	Paragraph Form = iota // wrapped to the terminal
	Code                  // never wrapped, and keeps its tabs: a diff, or a command to copy
	Data                  // reaches a script byte for byte, but for its secrets
)

// Plain returns s as ordinary text.
func Plain(s string) Span { return Span{Text: s} }

// Strong returns s as a heading.
func Strong(s string) Span { return Span{Text: s, Style: StrongStyle} }

// Muted returns s as secondary text.
func Muted(s string) Span { return Span{Text: s, Style: MutedStyle} }

// Accent returns s as a value that stands out.
func Accent(s string) Span { return Span{Text: s, Style: AccentStyle} }

// Good returns s as good news.
func Good(s string) Span { return Span{Text: s, Style: GoodStyle} }

// Warn returns s as a caution.
func Warn(s string) Span { return Span{Text: s, Style: WarnStyle} }

// Bad returns s as an error.
func Bad(s string) Span { return Span{Text: s, Style: BadStyle} }

// Command returns s as something to type. At the end of a line or as a cell, [Layout] never breaks it.
func Command(s string) Span { return Span{Text: s, Style: AccentStyle, Form: Code} }

// NextStep is a [Command] of ccdial's that has to start in the same folder as the one that suggests it.
func NextStep(s string) Span {
	step := Command(s)
	step.IsStep = true
	return step
}

// Label returns the left column of a "name  value" line, at least width
// columns wide. The value wraps beside it.
func Label(s string, width int) Span {
	return Span{Text: text.Pad(s, max(width, text.Width(s)+1)), Style: MutedStyle, Hang: true}
}

// Capitalize returns s with its first letter in upper case, unless its first word is a name whose
// spelling counts: ccdial, a key such as disableAllHooks, a path, or a rule.
func Capitalize(s string) string {
	word, _, _ := strings.Cut(s, " ")
	word = strings.TrimRight(word, ".,;")
	isName := strings.HasPrefix(word, "ccdial") || strings.ContainsAny(word, "./_(:") ||
		strings.ContainsFunc(word, unicode.IsUpper)
	if first, size := utf8.DecodeRuneInString(s); unicode.IsLower(first) && !isName {
		return string(unicode.ToUpper(first)) + s[size:]
	}
	return s
}

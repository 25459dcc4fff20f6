package rich

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/text"
)

// The styles, named for what they mean. They use the terminal's own colours.
// Colour only ever repeats what a word or a sign already says.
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
	// Form, on the first span of a line, says how a command prints the line.
	Form Form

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

// Label returns the left column of a "name  value" line, at least width
// columns wide. The value wraps beside it.
func Label(s string, width int) Span {
	return Span{Text: text.Pad(s, max(width, text.Width(s)+1)), Style: MutedStyle, Hang: true}
}

// A Line is a row of spans, or a paragraph where it is wrapped. A nil Line is blank.
type Line []Span

// Textf returns a line of ordinary text.
func Textf(format string, args ...any) Line { return Line{Plain(fmt.Sprintf(format, args...))} }

// Verbatim returns text of any number of lines that a script may read: a value, a file or CSV.
func Verbatim(s string) Line { return Line{{Text: s, Form: Data}} }

// Unwrapped returns a line that a command never breaks, so that it can be copied.
func Unwrapped(spans ...Span) Line {
	line := slices.Clone(spans)
	for i := range line {
		line[i].Form = Code
	}
	return line
}

// Success returns a message marked as good news.
func Success(message string) Line { return marked("✓ ", message, GoodStyle) }

// Warning returns a message marked as a caution.
func Warning(message string) Line { return marked("! ", message, WarnStyle) }

// Failure returns a message marked as an error.
func Failure(message string) Line { return marked("✗ ", message, BadStyle) }

func marked(sign, message string, look Style) Line {
	return Line{{Text: sign, Style: look, Hang: true}, {Text: message, Style: look}}
}

// Capitalize returns s with its first letter in upper case.
func Capitalize(s string) string {
	if first, size := utf8.DecodeRuneInString(s); unicode.IsLower(first) {
		return string(unicode.ToUpper(first)) + s[size:]
	}
	return s
}

// String returns the text of l, without its styles.
func (l Line) String() string {
	if len(l) == 1 {
		return l[0].Text
	}
	var joined strings.Builder
	for _, span := range l {
		joined.WriteString(span.Text)
	}
	return joined.String()
}

// Width returns the columns that l takes on one row.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += text.Width(span.Text)
	}
	return width
}

// Wrap breaks l into rows of at most width columns, at line breaks and between
// words. It masks l first, since half a secret no longer looks like one. It returns at least one row.
func (l Line) Wrap(width int) []Line {
	l = l.Mask()
	if len(l) > 0 && l[0].Hang {
		if indent := text.Width(l[0].Text); indent <= width/2 {
			rows := l[1:].Wrap(width - indent)
			for i, lead := 0, l[0]; i < len(rows); i, lead = i+1, blank(indent) {
				rows[i] = append(Line{lead}, rows[i]...)
			}
			return rows
		}
	}

	clean := make(Line, len(l))
	var joined strings.Builder
	for i, span := range l {
		clean[i] = Span{Text: strings.Join(text.Lines(span.Text), "\n"), Style: span.Style, Public: true}
		joined.WriteString(clean[i].Text)
	}
	var rows []Line
	rest := joined.String()
	for _, row := range text.Wrap(rest, width) {
		skipped := max(strings.Index(rest, row), 0)
		_, clean = clean.split(skipped)
		var spans Line
		spans, clean = clean.split(len(row))
		rows, rest = append(rows, spans), rest[min(skipped+len(row), len(rest)):]
	}
	return rows
}

// split cuts l after n bytes of text. It reuses l for the rest.
func (l Line) split(n int) (head, rest Line) {
	for len(l) > 0 && n >= len(l[0].Text) {
		head, n, l = append(head, l[0]), n-len(l[0].Text), l[1:]
	}
	if len(l) > 0 && n > 0 {
		head = append(head, Span{Text: l[0].Text[:n], Style: l[0].Style, Public: true})
		l[0].Text = l[0].Text[n:]
	}
	return head, l
}

// Diff colours a unified diff.
func Diff(diff string) []Line {
	var lines []Line
	for row := range strings.SplitSeq(strings.TrimRight(diff, "\n"), "\n") {
		span := Plain(strings.TrimSuffix(row, "\r"))
		switch {
		case strings.HasPrefix(row, "+++ "), strings.HasPrefix(row, "--- "):
			span.Style = StrongStyle
		case strings.HasPrefix(row, "@@"):
			span.Style = MutedStyle
		case strings.HasPrefix(row, "+"):
			span.Style = GoodStyle
		case strings.HasPrefix(row, "-"):
			span.Style = BadStyle
		}
		lines = append(lines, Unwrapped(span))
	}
	return lines
}

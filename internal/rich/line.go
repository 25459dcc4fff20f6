package rich

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/internal/text"
)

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

// Advice returns words and the command that they lead up to: "To repair it: ccdial doctor --fix".
func Advice(words, command string) Line { return Line{Plain(words + ": "), NextStep(command)} }

// Success returns a message marked as good news.
func Success(message string) Line { return marked("✓ ", message, GoodStyle) }

// Warning returns a message marked as a caution.
func Warning(message string) Line { return marked("! ", message, WarnStyle) }

// Failure returns a message marked as an error.
func Failure(message string) Line { return marked("✗ ", message, BadStyle) }

func marked(sign, message string, look Style) Line {
	return Line{{Text: sign, Style: look, Hang: true}, {Text: message, Style: look}}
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

// Diff colors a unified diff.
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

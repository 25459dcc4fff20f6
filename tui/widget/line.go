package widget

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/theme"
)

// A Span is text in one style.
type Span struct {
	Text  string
	Style rich.Style
	// Hang, on the first span of a line, indents wrapped rows to its end.
	Hang bool
}

// Plain returns s as ordinary text.
func Plain(s string) Span { return Span{Text: s} }

// Strong returns s as a heading.
func Strong(s string) Span { return Span{Text: s, Style: theme.Strong} }

// Muted returns s as secondary text.
func Muted(s string) Span { return Span{Text: s, Style: theme.Muted} }

// Accent returns s as a value that stands out.
func Accent(s string) Span { return Span{Text: s, Style: theme.Accent} }

// Good returns s as good news.
func Good(s string) Span { return Span{Text: s, Style: theme.Good} }

// Warn returns s as a caution.
func Warn(s string) Span { return Span{Text: s, Style: theme.Warn} }

// Bad returns s as an error.
func Bad(s string) Span { return Span{Text: s, Style: theme.Bad} }

// Label returns the left column of a "name  value" line, at least width
// columns wide. The value wraps beside it.
func Label(s string, width int) Span {
	return Span{Text: text.Pad(s, max(width, text.Width(s)+1)), Style: theme.Muted, Hang: true}
}

// A Line is a row of spans, or a paragraph where it is wrapped. A nil Line is blank.
type Line []Span

// Success returns a message marked as good news.
func Success(message string) Line { return marked("✓ ", message, theme.Good) }

// Warning returns a message marked as a caution.
func Warning(message string) Line { return marked("! ", message, theme.Warn) }

// Failure returns a message marked as an error.
func Failure(message string) Line { return marked("✗ ", message, theme.Bad) }

// marked masks the message, which may quote what a file holds or a user has typed.
func marked(sign, message string, look rich.Style) Line {
	return Line{{Text: sign, Style: look, Hang: true}, {Text: secret.Mask(message), Style: look}}
}

// Capitalize returns s with its first letter in upper case.
func Capitalize(s string) string {
	if first, size := utf8.DecodeRuneInString(s); unicode.IsLower(first) {
		return string(unicode.ToUpper(first)) + s[size:]
	}
	return s
}

// Width returns the columns that l takes on one row.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += text.Width(span.Text)
	}
	return width
}

// Draw draws l on the first row of r, cut to fit, and returns the column after it.
func (l Line) Draw(r screen.Region) int {
	x := 0
	for _, span := range l {
		x = r.Print(x, 0, span.Text, span.Style)
	}
	return x
}

// DrawRight draws l against the right edge of r and returns its first column.
func (l Line) DrawRight(r screen.Region) int {
	x := max(r.Width-l.Width(), 0)
	l.Draw(r.Sub(x, 0, r.Width, 1))
	return x
}

// Wrap breaks l into rows of at most width columns, at line breaks and between
// words. It returns at least one row.
func (l Line) Wrap(width int) []Line {
	if len(l) > 0 && l[0].Hang {
		if indent := text.Width(l[0].Text); indent <= width/2 {
			rows := l[1:].Wrap(width - indent)
			for i, lead := 0, l[0]; i < len(rows); i, lead = i+1, Plain(strings.Repeat(" ", indent)) {
				rows[i] = append(Line{lead}, rows[i]...)
			}
			return rows
		}
	}

	clean := make(Line, len(l))
	var joined strings.Builder
	for i, span := range l {
		clean[i] = Span{Text: strings.Join(text.Lines(span.Text), "\n"), Style: span.Style}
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
		head = append(head, Span{Text: l[0].Text[:n], Style: l[0].Style})
		l[0].Text = l[0].Text[n:]
	}
	return head, l
}

// Paragraphs draws lines wrapped, from the top of r, and returns the rest of r.
// An ellipsis shows where text did not fit.
func Paragraphs(r screen.Region, lines ...Line) (rest screen.Region) {
	y := 0
	for _, line := range lines {
		for _, row := range line.Wrap(r.Width) {
			if y >= r.Height && row.Width() > 0 {
				r.PrintRight(r.Height-1, " "+text.Ellipsis, theme.Muted)
				return r.Row(y)
			}
			row.Draw(r.Row(y))
			y++
		}
	}
	_, rest = r.SplitTop(y)
	return rest
}

// Height returns the rows that [Paragraphs] needs for lines at a width.
func Height(width int, lines ...Line) int {
	height := 0
	for _, line := range lines {
		height += len(line.Wrap(width))
	}
	return height
}

// Diff colours a unified diff.
func Diff(diff string) []Line {
	var lines []Line
	for row := range strings.SplitSeq(strings.TrimRight(diff, "\n"), "\n") {
		span := Plain(strings.TrimSuffix(row, "\r"))
		switch {
		case strings.HasPrefix(row, "+++ "), strings.HasPrefix(row, "--- "):
			span.Style = theme.Strong
		case strings.HasPrefix(row, "@@"):
			span.Style = theme.Muted
		case strings.HasPrefix(row, "+"):
			span.Style = theme.Good
		case strings.HasPrefix(row, "-"):
			span.Style = theme.Bad
		}
		lines = append(lines, Line{span})
	}
	return lines
}

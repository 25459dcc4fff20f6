package rich

import (
	"slices"
	"strings"

	"ccdial/internal/text"
)

// Wrap breaks l into rows of at most width columns, at line breaks and between words. It masks l
// first, since half a secret no longer looks like one. It returns at least one row.
func (l Line) Wrap(width int) []Line {
	l = l.Mask()
	if len(l) == 0 || !l[0].Hang {
		return wrapMasked(l, width)
	}
	indent := text.Width(l[0].Text)
	if indent > width/2 {
		return wrapMasked(l, width) // too little room is left beside the label
	}
	return hang(l[:1], l[1:].Wrap(width-indent))
}

// wrapMasked wraps the text of l as a whole, and then finds the spans of each row again.
func wrapMasked(l Line, width int) []Line {
	spans := make(Line, len(l))
	for i, span := range l {
		sanitized := strings.Join(text.Lines(span.Text), "\n")
		spans[i] = Span{Text: sanitized, Style: span.Style, Public: true}
	}
	var rows []Line
	rest := spans.String()
	for _, rowText := range text.Wrap(rest, width) {
		skipped := max(strings.Index(rest, rowText), 0) // the blanks or line break before the row
		_, spans = spans.split(skipped)
		var row Line
		row, spans = spans.split(len(rowText))
		rows = append(rows, row)
		rest = rest[min(skipped+len(rowText), len(rest)):]
	}
	return rows
}

// split cuts l after n bytes of text. It reuses l for the rest.
func (l Line) split(n int) (head, rest Line) {
	for len(l) > 0 && n >= len(l[0].Text) {
		head = append(head, l[0])
		n -= len(l[0].Text)
		l = l[1:]
	}
	if len(l) > 0 && n > 0 {
		part := l[0]
		part.Text = part.Text[:n]
		head = append(head, part)
		l[0].Text = l[0].Text[n:]
	}
	return head, l
}

// continuationIndent starts a row that takes what the row above had no room for.
const continuationIndent = 2

// wrapParagraph is [Line.Wrap] for a command's output, in which code stays whole. A [Command] that
// does not fit after its words gets a row of its own.
func wrapParagraph(l Line, width int) []Line {
	l = l.Mask()
	last := len(l) - 1
	switch {
	case last < 0 || l[0].Form != Paragraph:
		return []Line{l}
	case l[last].Form != Code:
		return l.Wrap(width)
	}
	rows := l[:last].Wrap(width)
	end := &rows[len(rows)-1]
	if end.Width()+text.Width(l[last].Text) <= width {
		*end = append(*end, l[last])
		return rows
	}
	*end = end.trimRight()
	indent := continuationIndent
	if l[0].Hang {
		indent += text.Width(l[0].Text)
	}
	return append(rows, Line{blank(indent), l[last]})
}

// wrapRow fits an aligned row of a table. The first cell that does not fit wraps in its own column,
// with all after it; where that column is too narrow, they go below the second column.
func wrapRow(row Line, width int) []Line {
	const minColumnWidth = 24
	if row.Width() <= width {
		return []Line{row}
	}
	isGap := func(s Span) bool { return strings.TrimSpace(s.Text) == "" }
	var starts []int // the columns at which the cells begin, up to the one that does not fit
	column := 0
	overflow := 0
	for i, span := range row {
		if !isGap(span) {
			starts = append(starts, column)
			overflow = i
		}
		column += text.Width(span.Text)
		if column > width && !isGap(span) {
			break
		}
	}
	lead := slices.Clone(row[:overflow])
	rest := slices.Clone(row[overflow:])
	// A cell's own indent counts as part of its column.
	unindented := strings.TrimLeft(rest[0].Text, " ")
	lead = append(lead, blank(len(rest[0].Text)-len(unindented)))
	rest[0].Text = unindented
	isCode := slices.ContainsFunc(rest, func(s Span) bool { return s.Form != Paragraph })
	indent := lead.Width()
	switch {
	case isCode:
		return []Line{row}
	case width-indent >= minColumnWidth || len(starts) < 2:
		return hang(lead, rest.Wrap(max(width-indent, minColumnWidth)))
	}
	indent = min(starts[1]+continuationIndent, width/4)
	return append([]Line{lead.trimRight()}, hang(Line{blank(indent)}, rest.Wrap(width-indent))...)
}

// hang puts the lead before the first row, and as many blanks before each of the others.
func hang(lead Line, rows []Line) []Line {
	for i, row := range rows {
		rows[i] = slices.Concat(lead, row)
		lead = Line{blank(lead.Width())}
	}
	return rows
}

// trimRight drops the blanks at the end of l, in place.
func (l Line) trimRight() Line {
	for len(l) > 0 {
		last := &l[len(l)-1]
		last.Text = strings.TrimRight(last.Text, " ")
		if last.Text != "" {
			break
		}
		l = l[:len(l)-1]
	}
	return l
}

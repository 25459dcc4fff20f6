package rich

import (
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
	rows := l[1:].Wrap(width - indent)
	lead := l[0]
	for i := range rows {
		rows[i] = append(Line{lead}, rows[i]...)
		lead = blank(indent)
	}
	return rows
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

package doctor

import (
	"strings"
	"unicode/utf8"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// How many bytes of a long line are shown around the fault.
const (
	maxExcerptBefore = 120
	maxExcerptAfter  = 200
)

// An excerpter walks forward through a text, so that any number of findings
// on one long line cost one pass over it.
type excerpter struct {
	text         string
	secrets      []secret.Span // those that end after the start of the excerpt
	at           int
	line, column int // from 0
	lineStart    int
}

// newExcerpter takes nil for a file that could not be read.
func newExcerpter(doc *jsonedit.Document) *excerpter {
	if doc == nil {
		return &excerpter{}
	}
	return &excerpter{text: doc.Text, secrets: config.SecretSpans(doc)}
}

func (x *excerpter) advance(offset int) {
	for ; x.at < offset; x.at++ {
		c := x.text[x.at]
		isLoneCR := c == '\r' && !strings.HasPrefix(x.text[x.at+1:], "\n")
		switch {
		case c == '\n' || isLoneCR:
			x.line++
			x.column = 0
			x.lineStart = x.at + 1
		case utf8.RuneStart(c):
			x.column++
		}
	}
}

// excerpt returns the current line without its indentation and secrets,
// and the offset of the current place in that.
func (x *excerpter) excerpt() (text string, caret int) {
	start := max(x.lineStart, x.at-maxExcerptBefore)
	end := min(len(x.text), x.at+maxExcerptAfter)
	var head, tail string
	if start > x.lineStart {
		head = "…"
	}
	if lineBreak := strings.IndexAny(x.text[x.at:end], "\r\n"); lineBreak >= 0 {
		end = x.at + lineBreak
	} else if end < len(x.text) {
		tail = "…"
	}
	for start < x.at && !startsVisibleCharacter(x.text[start]) {
		start++
	}
	text, caret = x.masked(start, end)
	return head + text + tail, len(head) + caret
}

func startsVisibleCharacter(c byte) bool {
	return c != ' ' && c != '\t' && utf8.RuneStart(c)
}

// masked returns a stretch of the text without its secrets. A place inside a
// secret puts the caret at the start of the placeholder.
func (x *excerpter) masked(start, end int) (text string, caret int) {
	for len(x.secrets) > 0 && x.secrets[0].End <= start {
		x.secrets = x.secrets[1:]
	}
	var out strings.Builder
	copyUpTo := func(stop int) {
		if start <= x.at {
			caret = out.Len() + min(x.at, stop) - start
		}
		out.WriteString(x.text[start:stop])
	}
	for _, span := range x.secrets {
		if span.Start >= end {
			break
		}
		copyUpTo(max(start, span.Start))
		out.WriteString(secret.Placeholder)
		start = min(span.End, end)
	}
	copyUpTo(end)
	return out.String(), caret
}

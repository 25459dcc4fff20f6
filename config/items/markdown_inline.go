package items

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// blankMarkup puts spaces in place of a paragraph's inline markup, code spans, tags and links'
// targets. What is left keeps its lines.
func blankMarkup(text string) string {
	s := inlineScanner{
		text:    text,
		blanked: []byte(text),
		opened:  map[byte][]stretch{},
		absent:  map[string]bool{},
	}
	for i := 0; i < len(text); {
		i = s.step(i)
	}
	return string(s.blanked)
}

type stretch struct{ from, to int }

type inlineScanner struct {
	text    string
	blanked []byte
	opened  map[byte][]stretch // brackets and emphasis that wait to be closed
	absent  map[string]bool    // closers that the rest of the text lacks
}

// step reads what starts at an offset, and returns the offset after it.
func (s *inlineScanner) step(i int) int {
	rest := s.text[i:]
	runEnd := func() int { return len(s.text) - len(strings.TrimLeft(rest, rest[:1])) }
	switch mark := rest[0]; {
	case mark == '\\' && len(rest) > 1 && strings.Contains("\\`*_[]<>@#()!.-", rest[1:2]):
		s.blank(stretch{i, i + 2})
		return i + 2
	case mark == '`':
		opener := stretch{i, runEnd()}
		return s.blankThrough(opener, s.text[opener.from:opener.to])
	case strings.HasPrefix(rest, "<!--"):
		return s.blankThrough(stretch{i, i + 1}, "-->")
	case mark == '<':
		if _, length := htmlTag(rest); length > 0 {
			return s.blankThrough(stretch{i, i + 1}, ">")
		}
	case mark == '[':
		s.opened[mark] = append(s.opened[mark], stretch{i, i + 1})
	case strings.HasPrefix(rest, "](") && len(s.opened['[']) > 0:
		s.close('[')
		return s.blankThrough(stretch{i, i + 1}, ")")
	case mark == '*' || mark == '_':
		marks := stretch{i, runEnd()}
		s.emphasis(mark, marks)
		return marks.to
	}
	return i + 1
}

func (s *inlineScanner) blank(markup stretch) {
	for i := markup.from; i < markup.to; i++ {
		if s.blanked[i] != '\n' {
			s.blanked[i] = ' '
		}
	}
}

// blankThrough blanks from an opener to the first closer after it, and returns where to go on.
func (s *inlineScanner) blankThrough(opener stretch, closer string) int {
	if s.absent[closer] {
		return opener.to
	}
	inside, _, found := strings.Cut(s.text[opener.to:], closer)
	if !found {
		s.absent[closer] = true
		return opener.to
	}
	end := opener.to + len(inside) + len(closer)
	s.blank(stretch{opener.from, end})
	return end
}

// close blanks the latest opener of a mark.
func (s *inlineScanner) close(mark byte) {
	last := len(s.opened[mark]) - 1
	s.blank(s.opened[mark][last])
	s.opened[mark] = s.opened[mark][:last]
}

func (s *inlineScanner) emphasis(mark byte, marks stretch) {
	before := ' '
	if marks.from > 0 {
		before, _ = utf8.DecodeLastRuneInString(s.text[:marks.from])
	}
	after := ' '
	if marks.to < len(s.text) {
		after, _ = utf8.DecodeRuneInString(s.text[marks.to:])
	}
	switch {
	case flanks(mark, before, after) && len(s.opened[mark]) > 0:
		s.close(mark)
		s.blank(marks)
	case flanks(mark, after, before):
		s.opened[mark] = append(s.opened[mark], marks)
	}
}

// flanks reports whether a * or _ can be the edge of emphasis that has inner as its nearest character.
func flanks(mark byte, inner, outer rune) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	if unicode.IsSpace(inner) {
		return false
	}
	return !isWord(outer) || (mark == '*' && isWord(inner))
}

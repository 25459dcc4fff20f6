package items

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Snippet is a command in the text of a skill, whose output takes its place.
type Snippet struct {
	Command string
	Line    int
}

// Snippets finds each !`command` that starts a word, and each block that opens with ```!.
func (m Markdown) Snippets() []Snippet {
	body := m.Body
	var snippets []Snippet
	for _, form := range []struct {
		open, close string
		startsWord  bool
	}{{"!`", "`", true}, {"```!", "```", false}} {
		line := m.BodyLine
		for offset := 0; ; {
			skipped, rest, found := strings.Cut(body[offset:], form.open)
			command, _, isClosed := strings.Cut(rest, form.close)
			if !found || !isClosed {
				break
			}
			line += strings.Count(skipped, "\n")
			offset += len(skipped)
			before, _ := utf8.DecodeLastRuneInString(body[:offset])
			isApart := offset == 0 || unicode.IsSpace(before) || before == '\ufeff'
			offset += len(form.open)
			if (isApart || !form.startsWord) && strings.TrimSpace(command) != "" {
				snippets = append(snippets, Snippet{strings.TrimSpace(command), line})
				line += strings.Count(command, "\n")
				offset += len(command) + len(form.close)
			}
		}
	}
	return snippets
}

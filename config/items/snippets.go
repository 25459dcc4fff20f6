package items

// This file finds what the text of a skill brings in when the skill is used.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/ascii"
	"ccdial/internal/paths"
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

// An Attachment is a file or folder that a skill names after an @. It is sent with the skill's
// text, wherever it lies, and nobody is asked.
type Attachment struct {
	Path string // as written
	Line int
}

// Attachments finds each @path and @"a path" that starts a word, in code blocks too.
func (m Markdown) Attachments() []Attachment {
	var found []Attachment
	number := m.BodyLine
	for line := range strings.Lines(m.Body) {
		before := ' '
		end := 0 // of the last path
		for i, r := range line {
			startsWord := unicode.IsSpace(before) || before >= utf8.RuneSelf
			before = r
			if r != '@' || !startsWord || i < end {
				continue
			}
			path, length := attachedPath(line[i+1:])
			end = i + 1 + length
			if path != "" && len(path) <= paths.MaxLength {
				found = append(found, Attachment{path, number})
			}
		}
		number++
	}
	return found
}

// attachedPath returns the path at the start of text, without a range of lines such as #L1-9,
// and how much of the text belongs to it.
func attachedPath(text string) (path string, length int) {
	if quoted, isQuoted := strings.CutPrefix(text, `"`); isQuoted {
		path, _, _ = strings.Cut(quoted, `"`)
		return strings.TrimSpace(path), 0 // an @ between the quotes may count too
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		text = text[:end]
	}
	path, _, _ = strings.Cut(text, "#")
	endsWord := func(r rune) bool { return r != '_' && !ascii.IsAlphanumeric(r) }
	return strings.TrimRightFunc(path, endsWord), len(text)
}

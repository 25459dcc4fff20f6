package items

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file knows as much of Markdown as decides which comments are removed from an instruction
// file, and where an @ starts an import.

// A mention is a path that follows an @.
type mention struct {
	path string
	line int
}

// A blockKind is the part of a document that a line belongs to.
type blockKind uint8

const (
	betweenBlocks blockKind = iota
	paragraphBlock
	codeBlock
	htmlBlock
)

// A blockScanner reads a body line by line.
type blockScanner struct {
	block  blockKind
	closer string // what ends the code or HTML block; for HTML, "" is a blank line
	inList bool

	paragraph     []string // the lines so far, without their markers
	paragraphLine int

	sent     strings.Builder
	mentions []mention
}

// scanBody returns an instruction file's text without its block comments, and its mentions.
func scanBody(body string, firstLine int) (sent string, mentions []mention) {
	hasComments := strings.Contains(body, "<!--")
	if !hasComments && !strings.Contains(body, "@") {
		return body, nil
	}
	original := body
	if hasComments {
		body = strings.ReplaceAll(body, "\r\n", "\n")
	}
	var s blockScanner
	removed := false
	lastCommentEnd := strings.LastIndex(body, "-->")
	number := firstLine
	for offset := 0; offset < len(body); {
		rest := body[offset:]
		line := firstLineOf(rest)
		if offset < lastCommentEnd && s.startsComment(line) {
			line = s.comment(rest, number)
			removed = true
		} else {
			s.sent.WriteString(line)
			s.line(line, number)
		}
		offset += len(line)
		number += strings.Count(line, "\n")
	}
	s.endParagraph()
	if !removed {
		return original, s.mentions
	}
	return s.sent.String(), s.mentions
}

// firstLineOf returns the first line with its ending.
func firstLineOf(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func indentOf(line string) int {
	spaces := len(line) - len(strings.TrimLeft(line, " "))
	if strings.HasPrefix(line[spaces:], "\t") {
		return spaces + 4
	}
	return spaces
}

func (s *blockScanner) startsComment(line string) bool {
	indent := indentOf(line)
	nested := s.block == codeBlock || s.block == htmlBlock || (s.inList && indent >= 2)
	return !nested && indent < 4 && strings.HasPrefix(line[indent:], "<!--")
}

// comment takes the comment at the start of text, with the rest of its last line and the empty
// lines after that, and returns what it took.
func (s *blockScanner) comment(text string, number int) string {
	s.endParagraph()
	end := strings.Index(text, "-->")
	end += len(firstLineOf(text[end:]))
	taken := text[:len(text)-len(strings.TrimLeft(text[end:], "\n"))]
	var residue strings.Builder
	for rest := taken; rest != ""; {
		before, inside, _ := strings.Cut(rest, "<!--")
		_, after, closed := strings.Cut(inside, "-->")
		if !closed {
			before = rest
		}
		residue.WriteString(before)
		rest = after
	}
	if strings.TrimSpace(residue.String()) != "" {
		s.sent.WriteString(residue.String())
		s.search(residue.String(), number+strings.Count(text[:end-1], "\n"))
	}
	s.block = betweenBlocks
	s.inList = false
	return taken
}

func (s *blockScanner) line(line string, number int) {
	text := strings.TrimSpace(line)
	switch {
	case s.block == codeBlock:
		text = strings.TrimLeft(text, "> ")
		if strings.HasPrefix(text, s.closer) && strings.Trim(text, "`~") == "" {
			s.block = betweenBlocks
		}
		return
	case s.block == htmlBlock && s.closer != "":
		s.closeHTML(text)
		return
	case text == "":
		s.endParagraph()
		s.block = betweenBlocks
		return
	case s.block == htmlBlock:
		return
	case indentOf(line) >= 4 && s.block == betweenBlocks && !s.inList:
		return // indented code
	}

	text, isItem := cutMarkers(text)
	isHeading := strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
	continues := s.block == paragraphBlock && !isHeading
	if isItem || !continues {
		s.endParagraph()
		s.paragraphLine = number
	}
	s.inList = isItem || (s.inList && (continues || indentOf(line) >= 2))
	if s.opensCode(text) || s.opensHTML(text) {
		return
	}
	s.block = paragraphBlock
	if isHeading {
		s.block = betweenBlocks
	}
	s.paragraph = append(s.paragraph, text)
}

// endParagraph searches the lines that have gathered. Inline markup may run over several.
func (s *blockScanner) endParagraph() {
	text := strings.Join(s.paragraph, "\n")
	s.paragraph = s.paragraph[:0]
	if !strings.Contains(text, "@") {
		return
	}
	if s.inList {
		s.search(text, s.paragraphLine) // as it is written, code spans and all
	}
	s.search(blankMarkup(text), s.paragraphLine)
}

// cutMarkers takes the marks of quotations and list items from the start of a line.
func cutMarkers(text string) (rest string, isItem bool) {
	for {
		text = strings.TrimLeft(text, "> \t")
		marker, after, _ := strings.Cut(text, " ")
		sign := strings.TrimLeft(marker, "0123456789")
		isBullet := marker == "-" || marker == "*" || marker == "+"
		isNumber := sign != marker && (sign == "." || sign == ")")
		if !isBullet && !isNumber {
			return text, isItem
		}
		text = after
		isItem = true
	}
}

func (s *blockScanner) opensCode(text string) bool {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return false
	}
	language := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(language, "`") {
		return false
	}
	s.block = codeBlock
	s.closer = text[:len(text)-len(language)]
	return true
}

// blockTags start an HTML block whatever follows them. Any other tag has to be alone on its line.
const blockTags = " address article aside blockquote body caption center col colgroup dd details " +
	"dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr " +
	"html iframe legend li link main menu meta nav ol option p param search section summary table " +
	"tbody td tfoot th thead title tr ul "

func (s *blockScanner) opensHTML(text string) bool {
	name, length := htmlTag(text)
	switch {
	case strings.HasPrefix(text, "<!--"):
		s.closer = "-->"
	case length == 0:
		return false
	case text[1] != '/' && slices.Contains([]string{"pre", "script", "style", "textarea"}, name):
		s.closer = "</" + name + ">"
	case strings.Contains(blockTags, " "+name+" "), length == len(text) && s.block != paragraphBlock:
		s.closer = ""
	default:
		return false
	}
	s.block = htmlBlock
	s.closeHTML(text)
	return true
}

func (s *blockScanner) closeHTML(text string) {
	if s.closer != "" && strings.Contains(text, s.closer) {
		s.block = betweenBlocks
	}
}

// htmlTag returns the name and the length of the tag that text starts with, or "" and 0.
func htmlTag(text string) (name string, length int) {
	if !strings.HasPrefix(text, "<") {
		return "", 0
	}
	end := 1 + strings.IndexAny(text[1:], "<>")
	if end == 0 || text[end] != '>' {
		return "", 0
	}
	name, _, _ = strings.Cut(strings.Trim(text[1:end], "/"), " ")
	name = strings.ToLower(name)
	if name == "" || name[0] < 'a' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return "", 0
	}
	return name, end + 1
}

// search adds each @path that starts the text or follows white space.
func (s *blockScanner) search(text string, number int) {
	for line := range strings.Lines(text) {
		s.searchLine(line, number)
		number++
	}
}

func (s *blockScanner) searchLine(text string, number int) {
	const escapedSpace = "\x00"
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, `\ `, escapedSpace)) {
		path, ok := strings.CutPrefix(word, "@")
		if end := strings.IndexAny(path, `#\`); end >= 0 {
			path = path[:end]
		}
		if !ok || !startsPath(path) {
			continue
		}
		found := mention{strings.ReplaceAll(path, escapedSpace, " "), number}
		if len(s.mentions) == 0 || s.mentions[len(s.mentions)-1] != found {
			s.mentions = append(s.mentions, found)
		}
	}
}

func startsPath(path string) bool {
	if path == "" || path == "/" {
		return false
	}
	first := rune(path[0])
	isWord := first < utf8.RuneSelf && (unicode.IsLetter(first) || unicode.IsDigit(first))
	return isWord || strings.ContainsRune("._-/", first) || strings.HasPrefix(path, "~/")
}

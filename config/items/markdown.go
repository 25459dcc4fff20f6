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
	block    blockKind
	closer   string // what ends the code or HTML block; for HTML, "" is a blank line
	inList   bool
	sent     strings.Builder
	mentions []mention
}

// scanBody returns an instruction file's text without its block comments, and its mentions.
func scanBody(body string, firstLine int) (sent string, mentions []mention) {
	hasComments := strings.Contains(body, "<!--")
	if !hasComments && !strings.Contains(body, "@") {
		return body, nil
	}
	if hasComments {
		body = strings.ReplaceAll(body, "\r\n", "\n")
	}
	var s blockScanner
	lastCommentEnd := strings.LastIndex(body, "-->")
	number := firstLine
	for offset := 0; offset < len(body); {
		rest := body[offset:]
		line := firstLineOf(rest)
		if offset < lastCommentEnd && s.startsComment(line) {
			line = s.comment(rest, number)
		} else {
			s.sent.WriteString(line)
			s.line(line, number)
		}
		offset += len(line)
		number += strings.Count(line, "\n")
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
	s.inList = isItem || (s.inList && (continues || indentOf(line) >= 2))
	if s.opensCode(text) || s.opensHTML(text) {
		return
	}
	s.block = paragraphBlock
	if isHeading {
		s.block = betweenBlocks
	}
	if !strings.Contains(text, "@") {
		return
	}
	if s.inList {
		s.search(text, number) // as it is written, code spans and all
	}
	for _, run := range textRuns(text) {
		s.search(run, number)
	}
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
const blockTags = "address article aside blockquote body caption center col colgroup dd details " +
	"dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr " +
	"html iframe legend li link main menu meta nav ol option p param search section summary table " +
	"tbody td tfoot th thead title tr ul"

func (s *blockScanner) opensHTML(text string) bool {
	name, length := htmlTag(text)
	switch {
	case strings.HasPrefix(text, "<!--"):
		s.closer = "-->"
	case length == 0:
		return false
	case text[1] != '/' && slices.Contains([]string{"pre", "script", "style", "textarea"}, name):
		s.closer = "</" + name + ">"
	case slices.Contains(strings.Fields(blockTags), name), length == len(text) && s.block != paragraphBlock:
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

// textRuns splits a line at its inline markup, and leaves out code spans, tags and links' targets.
func textRuns(line string) []string {
	var cuts [][2]int             // the markup, from and to
	opened := map[byte][][2]int{} // brackets and emphasis that wait to be closed
	absent := map[string]bool{}   // closers that the rest of the line lacks
	// cutThrough cuts from start to the end of the first closer after from.
	cutThrough := func(start, from int, closer string) int {
		i := -1
		if !absent[closer] {
			i = strings.Index(line[from:], closer)
		}
		if i < 0 {
			absent[closer] = true
			return from
		}
		cuts = append(cuts, [2]int{start, from + i + len(closer)})
		return from + i + len(closer)
	}
	closes := func(mark byte) bool {
		open := opened[mark]
		if len(open) > 0 {
			cuts = append(cuts, open[len(open)-1])
			opened[mark] = open[:len(open)-1]
		}
		return len(open) > 0
	}

	for i := 0; i < len(line); {
		rest := line[i:]
		next := i + 1
		switch mark := line[i]; {
		case mark == '\\' && len(rest) > 1 && strings.Contains("\\`*_[]<>@#()!.-", rest[1:2]):
			next = i + 2
			cuts = append(cuts, [2]int{i, next})
		case mark == '`':
			next = len(line) - len(strings.TrimLeft(rest, "`"))
			next = cutThrough(i, next, line[i:next])
		case strings.HasPrefix(rest, "<!--"):
			next = cutThrough(i, next, "-->")
		case mark == '<':
			if _, length := htmlTag(rest); length > 0 {
				next = cutThrough(i, next, ">")
			}
		case mark == '[':
			opened[mark] = append(opened[mark], [2]int{i, next})
		case strings.HasPrefix(rest, "](") && closes('['):
			next = cutThrough(i, next, ")")
		case mark == '*' || mark == '_':
			next = len(line) - len(strings.TrimLeft(rest, rest[:1]))
			before, _ := utf8.DecodeLastRuneInString(" " + line[max(i-utf8.UTFMax, 0):i])
			after, _ := utf8.DecodeRuneInString(line[next:min(next+utf8.UTFMax, len(line))] + " ")
			if flanks(mark, before, after) && closes(mark) {
				cuts = append(cuts, [2]int{i, next})
			} else if flanks(mark, after, before) {
				opened[mark] = append(opened[mark], [2]int{i, next})
			}
		}
		i = next
	}

	slices.SortFunc(cuts, func(a, b [2]int) int { return a[0] - b[0] })
	var runs []string
	start := 0
	for _, cut := range cuts {
		runs = append(runs, line[start:max(start, cut[0])])
		start = max(start, cut[1])
	}
	return append(runs, line[start:])
}

// flanks reports whether a * or _ can be the edge of emphasis that has inner as its nearest character.
func flanks(mark byte, inner, outer rune) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	if unicode.IsSpace(inner) {
		return false
	}
	return !isWord(outer) || (mark == '*' && isWord(inner))
}

// search adds each @path that starts the text or follows white space.
func (s *blockScanner) search(text string, number int) {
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

package items

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
)

// ccdial's limits on a header. Aliases can make a few lines stand for billions of values.
const (
	maxHeaderSize   = 128 << 10
	maxHeaderValues = 20_000
)

const (
	fence         = "---"
	byteOrderMark = "\ufeff"
	loneCR        = "a CR without an LF"
	nulByte       = "a NUL byte"
)

// Markdown is a file with an optional YAML header, as Claude Code reads it.
type Markdown struct {
	Text string // the whole file, without a byte order mark

	// IsGarbled means that the file is binary, or text in an encoding other than UTF-8.
	IsGarbled bool

	// Header is an object whose values know their lines. It is nil without a header that loads.
	Header *jsonedit.Value

	// HeaderFault says why a header is lost, in whole or in part.
	HeaderFault Cause

	Body     string // what follows the header
	BodyLine int    // the line on which it starts
}

// ParseMarkdown splits a file into its header and its body.
func ParseMarkdown(path, contents string) Markdown {
	text := strings.TrimPrefix(contents, byteOrderMark)
	m := Markdown{Text: text, Body: text, BodyLine: 1}
	// UTF-16 has a NUL byte beside each plain letter. A stray one does the rest no harm.
	m.IsGarbled = !utf8.ValidString(text) || strings.Count(text, "\x00") > len(text)/4
	firstLine, rest, _ := strings.Cut(text, "\n")
	if !isFence(firstLine) {
		m.HeaderFault = lateHeader(text)
		return m
	}
	// The header ends at the next three dashes, even inside a value.
	header, body, closed := strings.Cut(rest, fence)
	if !closed {
		m.HeaderFault = Cause{Reason: HeaderNotClosed, Line: 1}
		return m
	}
	m.Body = strings.TrimLeftFunc(body, unicode.IsSpace)
	m.BodyLine = 1 + strings.Count(text[:len(text)-len(m.Body)], "\n")

	if before, _, hasNUL := strings.Cut(header, "\x00"); hasNUL {
		m.HeaderFault = Cause{Reason: StrayCharacter, Line: 2 + strings.Count(before, "\n"), Subject: nulByte}
		return m
	}
	root, err := parseHeader(strings.TrimPrefix(header, byteOrderMark)) // YAML may begin with one
	if err == nil {
		doc := &jsonedit.Document{Name: path, Text: text}
		m.Header, err = headerValue(doc, len(firstLine)+1+len(header), root)
	}
	switch {
	case err != nil:
		m.HeaderFault = brokenHeader(header, err)
	case m.Header == nil && root != nil:
		m.HeaderFault = Cause{Reason: TextAsHeader, Line: 2}
	case header != "" && !strings.HasSuffix(header, "\n") && !strings.HasSuffix(header, "\r"):
		m.HeaderFault = Cause{Reason: HeaderCutShort, Line: 2 + strings.Count(header, "\n")}
	}
	return m
}

// FieldLine returns the line of a field's name in the header, or 0.
func (m Markdown) FieldLine(name string) int {
	line := 0
	for _, field := range m.Header.Fields() {
		if field.Name == name {
			line = field.Position().Line
		}
	}
	return line
}

func isFence(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == fence }

// lateHeader finds what was meant as a header a few lines into a file.
func lateHeader(text string) Cause {
	if strings.HasPrefix(text, fence+"\r") {
		return Cause{Reason: StrayCharacter, Line: 1, Subject: loneCR}
	}
	if strings.HasPrefix(text, byteOrderMark) && strings.HasPrefix(strings.TrimLeft(text, byteOrderMark), fence) {
		return Cause{Reason: StrayCharacter, Line: 1, Subject: "a second byte order mark"}
	}
	if firstLine, _, _ := strings.Cut(text, "\n"); isFence(strings.Trim(firstLine, "\x00")) {
		return Cause{Reason: StrayCharacter, Line: 1, Subject: nulByte}
	}
	const linesToSearch = 5
	lines := strings.SplitN(text, "\n", linesToSearch+2)
	for i := 1; i < len(lines)-1; i++ {
		name, _, _ := splitField(lines[i+1])
		if isFence(lines[i]) && (name == "name" || name == "description" || name == "paths") {
			return Cause{Reason: HeaderNotFirst, Line: i + 1}
		}
	}
	return Cause{}
}

// parseHeader parses YAML, and after an error once more with Claude Code's repair.
// A blank header has no root.
func parseHeader(header string) (*yaml.Node, error) {
	if len(header) > maxHeaderSize {
		return nil, errors.New("it is longer than the 128 KiB that ccdial reads")
	}
	if !strings.HasSuffix(header, "\n") {
		header += "\n"
	}
	root, err := parseYAML(header)
	if err == nil {
		return root, nil
	}
	// With CRLF, Claude Code tries without tabs first, and is more careful with its quotes.
	if strings.Contains(header, "\r\n") {
		root, err = parseYAML(mapLines(header, withoutTabs))
		if err == nil || slices.ContainsFunc(strings.Split(header, "\n"), hasOwnMeaning) {
			return root, err
		}
	}
	return parseYAML(mapLines(header, repairLine))
}

func mapLines(text string, change func(line string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}

// repairLine turns leading tabs into spaces, or quotes a value that YAML could trip over.
func repairLine(line string) string {
	if name, value, ok := splitField(line); ok && needsQuotes(value) {
		return quotedField(name, value)
	}
	return withoutTabs(line)
}

func withoutTabs(line string) string {
	unindented := strings.TrimLeft(line, "\t")
	return strings.Repeat("  ", len(line)-len(unindented)) + unindented
}

// hasOwnMeaning reports whether the repair would quote what YAML reads as more than text.
func hasOwnMeaning(line string) bool {
	_, value, ok := splitField(line)
	if !ok || !needsQuotes(value) {
		return false
	}
	switch value[0] {
	case '&', '!', '|', '>', '"', '\'': // an anchor, a tag, a block or a quotation
		return true
	case '{':
		if _, err := parseYAML("map: " + value); err == nil {
			return true
		}
	case '*': // *base is an alias, and *.ts is not
		name, _, _ := strings.Cut(strings.ReplaceAll(value[1:], ",", " "), " ")
		if name != "" && ascii.IsName(name, "_-") {
			return true
		}
	}
	return strings.Contains(value, " #")
}

// splitField takes apart an unindented "name: value" whose name has only letters, _ and -.
func splitField(line string) (name, value string, ok bool) {
	name, rest, _ := strings.Cut(line, ":")
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
	if name == "" || name == line || strings.Trim(name, nameCharacters) != "" {
		return "", "", false
	}
	value = strings.TrimSpace(rest)
	return name, value, value != "" && (rest[0] == ' ' || rest[0] == '\t')
}

func needsQuotes(value string) bool {
	first := value[0]
	last := value[len(value)-1]
	if first == last && (first == '"' || first == '\'') {
		return false
	}
	if first == '[' && last == ']' {
		if _, err := parseYAML("list: " + value); err == nil {
			return false
		}
	}
	if first == ',' {
		return true // Claude Code's parser takes that as text, and ours does not
	}
	return strings.Contains(value, ": ") || strings.ContainsAny(value, "{}[]*&#!|>%@`")
}

func quotedField(name, value string) string { return name + ": " + quote(value) }

func quote(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}

// brokenHeader finds the line to blame: the first of the field that does not parse by itself.
func brokenHeader(header string, err error) Cause {
	cause := Cause{Reason: BrokenHeader, Line: 2, Subject: yamlMessage(err)}
	if len(header) > maxHeaderSize {
		return cause
	}
	lines := strings.Split(header, "\n")
	const maxLinesToSearch = 500
	for start := 0; start < min(len(lines), maxLinesToSearch); {
		end := start + 1
		for end < len(lines) && !startsField(lines[end]) {
			end++
		}
		field := strings.Join(lines[start:end], "\n")
		if _, fieldErr := parseHeader(field); fieldErr != nil {
			if before, _, hasCR := strings.Cut(strings.ReplaceAll(field+"\n", "\r\n", "\n"), "\r"); hasCR {
				return Cause{Reason: StrayCharacter, Line: 2 + start + strings.Count(before, "\n"), Subject: loneCR}
			}
			cause.Subject = yamlMessage(fieldErr)
			index, mended := mendField(lines[start:end])
			cause.Line = 2 + start + index
			cause.Meant = mended
			break
		}
		start = end
	}
	return cause
}

func startsField(line string) bool {
	name, _, found := strings.Cut(line, ":")
	return found && name != "" && !strings.ContainsAny(name, " \t<\"")
}

// mendField returns the line of a field that quotes would mend, and that line with them.
// If there is no such line, it returns the first and "".
func mendField(lines []string) (index int, mended string) {
	const maxLinesToTry = 50
	if len(lines) > maxLinesToTry {
		return 0, ""
	}
	for i, line := range lines {
		mended = quoteLine(strings.TrimRight(line, "\r"))
		if mended == "" {
			continue
		}
		trial := strings.Join(lines[:i], "\n") + "\n" + mended + "\n" + strings.Join(lines[i+1:], "\n")
		if _, err := parseYAML(trial); err == nil {
			return i, mended
		}
	}
	return 0, ""
}

// quoteLine puts the value of a field or of a list's item in quotes. For other lines it returns "".
func quoteLine(line string) string {
	rest := strings.TrimLeft(line, " ")
	value, isItem := strings.CutPrefix(rest, "- ")
	if !isItem {
		_, value, _ = strings.Cut(rest, ": ")
	}
	start := line[:len(line)-len(value)]
	value = strings.TrimSpace(value)
	if value == "" {
		return ""
	}
	// In 'It's' and "\d" the outer quotes were meant as quotes.
	if mark := value[:1]; len(value) > 1 && (mark == `"` || mark == "'") && strings.HasSuffix(value, mark) {
		value = value[1 : len(value)-1]
	}
	return start + quote(value)
}

// yamlMessage leaves out the library's line number, which is where it gave up.
func yamlMessage(err error) string {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, ok := strings.Cut(message, ": "); ok && strings.HasPrefix(place, "line ") {
		return rest
	}
	return message
}

package secret

import (
	"strings"

	"ccdial/internal/ascii"
)

// A quote is what ends a value: a quotation mark as it is written, or one of
// the constants below.
type quote string

const (
	bare   quote = ""   // a blank or a sign of the shell
	header quote = "\n" // any quotation mark, or the end of the line
	brace  quote = "}"  // the end of ${NAME:-value}
)

// quoteAt returns the quotation mark at i, with the backslashes that escape it.
func quoteAt(text string, i int) quote {
	if i >= len(text) || inWord(text[i]) || text[i] == ' ' {
		return bare
	}
	for _, q := range [...]quote{`"`, `'`, `\"`, `\\\"`, "“", "”", "‘", "’"} {
		if strings.HasPrefix(text[i:], string(q)) {
			return q
		}
	}
	return bare
}

// closer returns the mark that ends what q opens.
func (q quote) closer() string {
	switch q {
	case "“":
		return "”"
	case "‘":
		return "’"
	}
	return string(q)
}

// assignment looks for a value given to the name at text[start:end], as in
// NAME=value, "name": "value", Name: value, --name value or "--name", "value".
func (s *scanner) assignment(start, end int) match {
	name := s.text[start:end]
	closing := quoteAt(s.text, end)
	i := s.skipBlanks(end + len(closing))
	if i == len(s.text) {
		return match{}
	}
	sign := s.text[i]
	isFlag := name[0] == '-'
	isQuoted := closing != bare
	assigns := sign == '=' || sign == ':' || (sign == ',' && isFlag && isQuoted)
	if !assigns {
		followsBlank := i > end && !isQuoted                                          // name value
		lacksColon := isQuoted && quoteAt(s.text, i) == closing && s.text[i-1] == ' ' // "name" "value"
		if !followsBlank && !lacksColon {
			return match{}
		}
		// In prose nearly every word is followed by a short one, which can be no secret.
		isShort := strings.Contains(s.text[i:min(len(s.text), i+minOperandLength)], " ")
		if isShort && !isFlag && !strings.EqualFold(name, "bearer") {
			return match{}
		}
	}

	c := classify(name)
	if c == ordinary && s.isEscape(start) {
		c = classify(name[1:])
	}
	if strings.EqualFold(name, "pwd") && strings.HasSuffix(s.text[:start], ";") {
		c = password // in a connection string, and not the current folder
	}
	inBraces := strings.HasSuffix(s.text[:start], "${")
	switch {
	case c == ordinary:
		return match{}
	case inBraces && strings.HasPrefix(s.text[end:], ":-"): // ${NAME:-value}
		return s.value(c, end+len(":-"), brace)
	case inBraces, strings.HasSuffix(s.text[:start], "$"), strings.HasPrefix(s.text[i:], "=="):
		return match{} // the variable is read or compared, not set
	case !assigns:
		return s.operand(c, name, i)
	case sign == '=' && i == end: // NAME=value
		return s.quoted(c, i+1)
	case isQuoted:
		return s.member(c, i, closing)
	}

	at := s.skipBlanks(i + 1)
	switch {
	case sign == '=', at > i+1 && quoteAt(s.text, at) != bare: // name = value, name: "value"
		return s.quoted(c, at)
	case isHeader(name):
		return s.value(c, at, header)
	case at == i+1:
		return s.operand(c, "", at) // more often a script called token:refresh
	}
	return s.value(c, at, bare)
}

// member takes the value after the sign at i, which follows a name in the quotation marks q.
func (s *scanner) member(c class, i int, q quote) match {
	at := s.skipLineBreak(s.skipBlanks(i + 1))
	switch {
	case quoteAt(s.text, at) == bare:
		return s.unquoted(c, at, q)
	case s.text[i] == ',' && strings.HasPrefix(s.text[at:], string(q)+"-"):
		return match{} // "--with-token", "--verbose"
	}
	return s.quoted(c, at)
}

// isHeader reports whether name is spelt like an HTTP header.
func isHeader(name string) bool {
	if strings.EqualFold(name, "authorization") || strings.EqualFold(name, "cookie") {
		return true
	}
	return strings.Contains(name, "-") && (ascii.IsUpper(name[0]) || strings.HasPrefix(name, "x-"))
}

// minOperandLength is that of the shortest word that is taken for a secret by its looks.
const minOperandLength = 12

// operand takes the word at start, which follows name after a blank. Only
// after a flag is it surely a value; elsewhere it has to look like a secret.
func (s *scanner) operand(c class, name string, start int) match {
	if strings.HasPrefix(s.text[start:], "-") {
		return match{}
	}
	m := s.quoted(c, start)
	value := s.text[m.Start:m.End]
	switch {
	case strings.HasPrefix(name, "-"):
		return m
	case strings.EqualFold(name, "bearer") && (len(value) >= 16 || strings.ContainsAny(value, digits)):
		return m
	case len(value) >= minOperandLength && looksRandom(value):
		if !strings.Contains(name, "_") {
			m.verdict = min(m.verdict, possible)
		}
		return m
	case len(value) >= minOperandLength && strings.Contains(name, "_") && strings.ContainsAny(value, digits):
		return m // aws_secret_access_key VALUE
	}
	return match{}
}

// unquoted takes what stands at start, after a name in quotes: a number, or a text
// whose quotes were forgotten.
func (s *scanner) unquoted(c class, start int, q quote) match {
	end := start
	for end < min(len(s.text), start+maxJudged) && strings.IndexByte(" \t\r\n,{}[]\"\\", s.text[end]) < 0 {
		end++
	}
	m := s.judged(c, start, end)
	m.verdict = min(m.verdict, possible) // in a program it is the name of a variable
	m.number = q == `"` && strings.Trim(s.text[start:end], digits) == ""
	if m.number && (end-start < 4 || c < token) {
		return match{}
	}
	if end == start+maxJudged {
		m.End = valueEnd(s.text, start, len(s.text), bare)
	}
	return m
}

// quoted takes the value at start, inside its quotation marks if it has any.
func (s *scanner) quoted(c class, start int) match {
	q := quoteAt(s.text, start)
	start += len(q)
	if q != bare && !s.opens(start-len(q), q) {
		return match{}
	}
	return s.value(c, start, q)
}

// opens tells the quotation mark at i from one that closes a JSON string
// around the name, as in ["TOKEN=", "x"].
func (s *scanner) opens(i int, q quote) bool {
	rest := s.text[i+len(q):]
	if q != `"` || !endsString(rest) {
		return true
	}
	before := strings.TrimRight(s.text[max(0, i-maxJudged):i], " \t")
	return strings.HasSuffix(before, `":`)
}

// value takes the text from start to the next q.
func (s *scanner) value(c class, start int, q quote) match {
	if n := schemeLength(s.text[start:]); n > 0 {
		start += n
		if q == header {
			q = bare
		}
	}
	if isIndirect(s.text[start:]) {
		return match{}
	}
	end := valueEnd(s.text, start, start+maxJudged, q)
	m := s.judged(c, start, end)
	if m.verdict >= s.weakest && end >= start+maxJudged {
		m.End = valueEnd(s.text, start, len(s.text), q)
	}
	return m
}

// valueEnd finds the end of the value at start, looking no further than limit.
func valueEnd(text string, start, limit int, q quote) int {
	i := start
	for i < min(limit, len(text)) {
		c := text[i]
		switch {
		case c == '\n', c == '\r':
			return i
		case q == bare && strings.IndexByte(" \t;&|", c) >= 0:
			return i
		case q == bare || q == header:
			if quoteAt(text, i) != bare || endsRule(text[i:]) || strings.HasPrefix(text[i:], `\n`) {
				return i
			}
		case strings.HasPrefix(text[i:], q.closer()):
			return i
		case c == '"' && (q != `'` || endsString(text[i+1:])): // the JSON string around it ends
			return i
		}
		if c == '\\' {
			i++
		}
		i++
	}
	return min(i, len(text))
}

// endsRule reports whether text is the end of a permission rule.
func endsRule(text string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(text, ":*"), ")")
	return ok && (rest == "" || !inWord(rest[0]))
}

// endsString reports whether text can follow a string in JSON.
func endsString(text string) bool {
	return text == "" || strings.IndexByte(",:]}\r\n", text[0]) >= 0
}

// skipLineBreak passes over the line break, plain or escaped, that JSON may have at i.
func (s *scanner) skipLineBreak(i int) int {
	for _, lineBreak := range [...]string{"\r\n", "\n", `\r\n`, `\n`} {
		if strings.HasPrefix(s.text[i:], lineBreak) {
			return s.skipBlanks(i + len(lineBreak))
		}
	}
	return i
}

func (s *scanner) skipBlanks(i int) int {
	for i < len(s.text) && (s.text[i] == ' ' || s.text[i] == '\t') {
		i++
	}
	return i
}

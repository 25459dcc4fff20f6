package secret

import (
	"strings"

	"ccdial/internal/ascii"
)

// A quote is what ends a value: a quotation mark as it is written, or one of
// the constants below.
type quote string

const (
	bare    quote = ""   // a blank or a sign of the shell
	header  quote = "\n" // any quotation mark, or the end of the line
	brace   quote = "}"  // the end of ${NAME:-value}
	element quote = "</" // the end of <name>value</name>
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
	if rest := s.text[end:]; strings.HasPrefix(rest, " is ") || strings.HasPrefix(rest, " is: ") {
		return s.stated(start, end)
	}
	name := s.text[start:end]
	closing := quoteAt(s.text, end)
	i := s.skipBlanks(s.skipCloser(end, closing))
	if i == len(s.text) {
		return match{}
	}
	sign := s.text[i]
	isQuoted := closing != bare
	isElement := sign == '>' && strings.HasSuffix(s.text[:start], "<")
	assigns := sign == '=' || sign == ':' || (sign == ',' && name[0] == '-' && isQuoted)
	if !assigns && !isElement && !s.mayBeOperand(start, end, i) {
		return match{}
	}

	c := s.classOf(start, end)
	inBraces := strings.HasSuffix(s.text[:start], "${")
	isVariable := strings.HasSuffix(s.text[:start], "$")
	switch {
	case c == ordinary, strings.HasPrefix(s.text[i:], "=="):
		return match{}
	case inBraces && strings.HasPrefix(s.text[end:], ":-"): // ${NAME:-value}
		return s.value(c, end+len(":-"), brace)
	case isVariable && sign == '=' && !isQuoted: // $name = 'value', in PowerShell and PHP
		return s.literal(c, s.skipBlanks(i+1))
	case inBraces, isVariable:
		return match{} // the variable is read, not set
	case isElement && strings.Contains(head(s.text[i:]), "</"+name):
		return s.value(c, i+1, element)
	case !assigns:
		return s.operand(c, name, i)
	case strings.HasPrefix(s.text[i:], ":="), strings.HasPrefix(s.text[i:], "=> "):
		return s.quoted(c, s.skipBlanks(i+2))
	case sign == '=' && i == end: // NAME=value
		return s.quoted(c, i+1)
	case isQuoted:
		return s.member(c, i, closing)
	case sign == '=': // name = value
		return s.quoted(c, s.skipBlanks(i+1))
	}
	return s.afterColon(c, start, end, i)
}

// stated takes the value of a sentence such as "the password is hunter2", whose name is at
// text[start:end]. In "the password is required" there is none, so the word must not be a plain one.
func (s *scanner) stated(start, end int) match {
	c := s.classOf(start, end)
	if c == ordinary {
		return match{}
	}
	at := s.skipBlanks(end + len(" is "))
	var m match
	switch {
	case strings.HasPrefix(s.text[at:], "`"):
		m = s.codeWord(c, at+1)
	case quoteAt(s.text, at) != bare:
		m = s.quoted(c, at)
	default:
		word := strings.TrimRight(before(head(s.text[at:]), addressEnders), ".,;:)")
		if !isProse(word) {
			m = s.judged(c, at, at+len(word))
		}
	}
	value := s.text[m.Start:m.End]
	if c != password && (len(value) < minOperandLength || !looksRandom(value)) {
		return match{}
	}
	m.verdict = min(m.verdict, possible)
	return m
}

// isProse reports whether word reads as part of a sentence: required, 12, base64-encoded, SHA256.
func isProse(word string) bool {
	const minLength = 6
	isTerm := strings.Contains(word, "-") || word == "base64" || strings.HasPrefix(word, "SHA")
	isPlain := isTerm || !strings.ContainsAny(word, digits+"@#$%")
	return len(word) < minLength || (isPlain && !looksRandom(word))
}

// mayBeOperand reports whether what stands at i, with no sign before it, may be the value of the
// name at text[start:end].
func (s *scanner) mayBeOperand(start, end, i int) bool {
	name := s.text[start:end]
	closing := quoteAt(s.text, end)
	followsBlank := closing == bare && s.skipBlanks(end) == i && i > end                 // name value
	lacksColon := closing != bare && quoteAt(s.text, i) == closing && s.text[i-1] == ' ' // "name" "value"
	if !followsBlank && !lacksColon {
		return false
	}
	// In prose nearly every word is followed by a short one, which can be no secret.
	isShort := strings.Contains(s.text[i:min(len(s.text), i+minOperandLength)], " ")
	return !isShort || name[0] == '-' || strings.EqualFold(name, "bearer") || s.givesOperand(name, i)
}

// givesOperand reports whether a word after the name, at i, is surely its value: as in
// setx NAME value, or PASSWORD 'value'.
func (s *scanner) givesOperand(name string, i int) bool {
	if s.command != nil && s.command.form == pair {
		return name != "KEY" // as a usage line has it
	}
	return name == "PASSWORD" && strings.HasPrefix(s.text[i:], "'")
}

// classOf classifies the name at text[start:end], with the help of what comes before it.
func (s *scanner) classOf(start, end int) class {
	name := s.text[start:end]
	if strings.EqualFold(name, "pwd") && strings.HasSuffix(s.text[:start], ";") {
		return password // in a connection string, and not the current folder
	}
	c := classify(name)
	if end < s.headersEnd && strings.HasPrefix(s.text[end:], `":`) {
		return max(c, vague) // a header may carry a key under any name
	}
	if c == ordinary && s.isEscape(start) {
		return classify(name[1:])
	}
	return c
}

// afterColon takes the value after the colon at i, which follows the name at text[start:end].
func (s *scanner) afterColon(c class, start, end, i int) match {
	at := i + 1
	if strings.HasPrefix(s.text[at:], "** ") { // **Name:** value
		at += len("**")
	}
	at = s.skipBlanks(at)
	isSpaced := at > i+1
	before := strings.TrimRight(s.text[max(0, start-8):start], `\"'`)
	switch {
	case isSpaced && quoteAt(s.text, at) != bare:
		return s.quoted(c, at)
	case isHeader(s.text[start:end]), strings.HasSuffix(before, "-H "):
		return s.value(c, at, header)
	case !isSpaced:
		return s.operand(c, "", at) // more often a script called token:refresh
	case strings.HasPrefix(s.text[at:], "`"):
		return s.codeWord(c, at+1)
	}
	afterType := at + len(firstWord(s.text[at:]))
	if afterType > at && strings.HasPrefix(s.text[afterType:], " = ") { // name: string = "value"
		return s.literal(c, afterType+len(" = "))
	}
	return s.value(c, at, bare)
}

// codeWord takes the word at start, if a backtick ends it. With blanks it would be a command.
func (s *scanner) codeWord(c class, start int) match {
	end := start + len(before(head(s.text[start:]), "` \t\r\n\"\\"))
	if !strings.HasPrefix(s.text[end:], "`") {
		return match{}
	}
	return s.judged(c, start, end)
}

// literal takes the value at start only if it is in quotation marks: any other is code.
func (s *scanner) literal(c class, start int) match {
	if quoteAt(s.text, start) == bare {
		return match{}
	}
	return s.quoted(c, start)
}

// member takes the value after the sign at i, which follows a name in the quotation marks q.
func (s *scanner) member(c class, i int, q quote) match {
	at := s.skipLineBreak(s.skipBlanks(i + 1))
	if c >= token && strings.HasPrefix(s.text[at:], "["+string(q)) {
		at += len("[")
	}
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
	if start == len(s.text) || s.text[start] == '-' {
		return match{}
	}
	m := s.quoted(c, start)
	value := s.text[m.Start:m.End]
	switch {
	case strings.HasPrefix(name, "-"), s.givesOperand(name, start):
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
	// In HEADERS=Authorization=Bearer value, the blank does not end it.
	if last := start + strings.LastIndexByte(s.text[start:end], '=') + 1; last > start && q == bare {
		end = max(end, valueEnd(s.text, last+schemeLength(s.text[last:]), start+maxJudged, q))
	}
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

// skipCloser passes over what closes the name that ends at i, as in "NAME", env["NAME"] or **Name**.
func (s *scanner) skipCloser(i int, closing quote) int {
	i += len(closing)
	switch {
	case closing != bare && strings.HasPrefix(s.text[i:], "]"):
		return i + len("]")
	case strings.HasPrefix(s.text[i:], "**"):
		return i + len("**")
	}
	return i
}

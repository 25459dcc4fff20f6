package powershell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/ascii"
)

const endOfText rune = -1

const maxDepth = 32 // of brackets within brackets

type parser struct {
	src   string
	at    int
	depth int
	line  Line
}

func (p *parser) rest() string { return p.src[p.at:] }

func (p *parser) peek() rune {
	if p.at == len(p.src) {
		return endOfText
	}
	r, _ := utf8.DecodeRuneInString(p.rest())
	return r
}

// next takes one character, and returns it as it is written.
func (p *parser) next() string {
	_, size := utf8.DecodeRuneInString(p.rest())
	p.at += size
	return p.src[p.at-size : p.at]
}

// take passes over text if it comes next.
func (p *parser) take(text string) bool {
	found := strings.HasPrefix(p.rest(), text)
	if found {
		p.at += len(text)
	}
	return found
}

// skipTo moves to the first of some characters, or to the end.
func (p *parser) skipTo(characters string) {
	if length := strings.IndexAny(p.rest(), characters); length >= 0 {
		p.at += length
	} else {
		p.at = len(p.src)
	}
}

func (p *parser) opaque(what string) {
	if p.line.Opaque == "" {
		p.line.Opaque = what
	}
}

func (p *parser) malformed() {
	p.line.Opaque = "a syntax error"
	p.line.Malformed = true
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

// endsElement reports whether a character ends a command or an expression.
func endsElement(r rune) bool { return r == endOfText || strings.ContainsRune(";|&)}\r\n", r) }

// skipBlanks passes over blanks, comments and continued lines, and stops at a line break.
func (p *parser) skipBlanks() {
	for {
		switch r := p.peek(); {
		case p.take("`\r\n"), p.take("`\n"):
		case p.take("<#"):
			comment, _, closed := strings.Cut(p.rest(), "#>")
			p.at += len(comment)
			p.take("#>")
			if !closed {
				p.malformed()
			}
		case r == '#':
			p.skipTo("\r\n")
		case unicode.IsSpace(r) && !isLineBreak(r):
			p.next()
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skipBlanks(); isLineBreak(p.peek()); p.skipBlanks() {
		p.next()
	}
}

// statements reads up to and past a closing bracket. In a hash table, each starts with a key.
func (p *parser) statements(closer rune, isTable bool) {
	if p.depth == maxDepth {
		p.line.Opaque = "brackets this deep"
		p.line.Malformed = true
		p.at = len(p.src)
		return
	}
	p.depth++
	defer func() { p.depth-- }()
	for {
		p.skipLines()
		switch r := p.peek(); {
		case r == closer || r == endOfText:
			p.next()
			if r != closer {
				p.malformed()
			}
			return
		case r == ';':
			p.next()
		case r == ')' || r == '}' || r == '|':
			p.next()
			p.malformed()
		case isTable:
			p.expression(Command{}, false)
			p.skipBlanks()
			if r := p.peek(); !endsElement(r) || r == '&' {
				p.pipeline()
			}
		default:
			p.pipeline()
		}
	}
}

// pipeline reads elements for as long as | && or || joins them.
func (p *parser) pipeline() {
	var command Command
	for {
		following := p.element(command)
		p.skipBlanks()
		if p.take("\r\n") || p.take("\n") { // a | may also start the next line
			p.skipBlanks()
			if p.peek() != '|' {
				return
			}
		}
		switch {
		case p.take("&&"), p.take("||"):
			p.opaque("the operator " + p.src[p.at-len("&&"):p.at])
			command = Command{}
		case p.take("|"):
			command = following
			command.Piped = true
		case p.take("&"):
			p.opaque("a background job")
			return
		default:
			return
		}
		p.skipLines()
		if r := p.peek(); endsElement(r) && r != '&' {
			p.malformed()
			return
		}
	}
}

// keywords start a statement that is not a command.
var keywords = [...]string{
	"begin", "break", "catch", "class", "continue", "data", "do", "dynamicparam", "else", "elseif",
	"end", "enum", "exit", "filter", "finally", "for", "foreach", "function", "if", "param",
	"process", "return", "switch", "throw", "trap", "try", "until", "using", "while",
}

// element reads a command or an expression. It returns what a command piped from it would know.
func (p *parser) element(command Command) (following Command) {
	first := p.bareWord()
	keyword := strings.ToLower(first)
	switch r := p.peek(); {
	case r == '&' || first == ".":
		p.opaque("a call with " + p.next())
	case !command.Piped && slices.Contains(keywords[:], keyword):
		p.opaque("the keyword " + keyword)
		p.at += len(first)
		if keyword == "return" || keyword == "throw" || keyword == "exit" {
			return Command{} // the statement that follows gives its value
		}
		return p.expression(command, true)
	case isQuote(r) || strings.ContainsRune("$([@{!,+"+dashes, r) || isNumber(first):
		return p.expression(command, false)
	}
	return p.command(command)
}

// bareWord returns the unquoted text that comes next, or its start if it is long.
func (p *parser) bareWord() string {
	const maxLength = 32
	text := p.src[p.at:min(p.at+maxLength, len(p.src))]
	ends := func(r rune) bool {
		return endsElement(r) || unicode.IsSpace(r) || isQuote(r) || strings.ContainsRune("({$,", r)
	}
	if length := strings.IndexFunc(text, ends); length >= 0 {
		return text[:length]
	}
	return text
}

// isNumber holds for 42, 1.5, 1+2 and 1..3, and not for 7z.
func isNumber(word string) bool {
	return word != "" && ascii.IsDigit(word[0]) && strings.Trim(word, "0123456789.+-*/") == ""
}

func (p *parser) command(command Command) (following Command) {
	var written []string
	for p.skipBlanks(); !endsElement(p.peek()); p.skipBlanks() {
		start := p.at
		if p.redirection(&command) {
			written = append(written, p.src[start:p.at])
			continue
		}
		word := p.argument()
		if word.Raw == "--%" { // what follows goes to the program as it stands
			p.opaque("the token --%")
			p.skipTo("|\r\n")
			word.Raw = p.src[start:p.at]
			word.Value = word.Raw
		}
		command.Words = append(command.Words, word)
		written = append(written, word.Raw)
	}
	if len(command.Words) == 0 {
		p.malformed()
		return Command{}
	}
	command.Text = strings.Join(written, " ")
	p.line.Commands = append(p.line.Commands, command)
	return Command{Upstream: command.Name()}
}

// expression reads values and operators. It stops after the = of an assignment or the "in" of a
// loop, where a statement starts, and after the block that belongs to a keyword.
func (p *parser) expression(command Command, afterKeyword bool) (following Command) {
	var words []Word
	for p.skipBlanks(); !endsElement(p.peek()) && !p.take("="); p.skipBlanks() {
		if p.redirection(&command) {
			continue
		}
		word := p.word(true)
		words = append(words, word)
		if strings.EqualFold(word.Raw, "in") || (afterKeyword && strings.HasSuffix(word.Raw, "}")) {
			break
		}
	}
	p.opaque("a value that is not a command")
	if len(command.Outputs) > 0 {
		p.line.Commands = append(p.line.Commands, command)
	}
	if len(words) == 1 && words[0].Quoted && !words[0].Dynamic {
		return Command{Input: &words[0]}
	}
	return Command{}
}

// redirection reads one such as > file, 2>> file or 2>&1, if it comes next.
func (p *parser) redirection(command *Command) bool {
	if p.take("<") { // reserved, and never a redirection
		p.malformed()
		return true
	}
	if r := p.peek(); strings.ContainsRune("123456*", r) && strings.HasPrefix(p.rest()[1:], ">") {
		p.next()
	}
	switch {
	case p.take(">&1"):
		return true
	case !p.take(">>") && !p.take(">"):
		return false
	}
	p.skipBlanks()
	if endsElement(p.peek()) {
		p.malformed()
		return true
	}
	opaque := p.line.Opaque
	target := p.argument()
	if strings.EqualFold(target.Raw, "$null") {
		p.line.Opaque = opaque
	} else {
		command.Outputs = append(command.Outputs, target)
	}
	return true
}

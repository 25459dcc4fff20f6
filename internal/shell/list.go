package shell

import "strings"

const (
	maxDepth    = 64 // of subshells and expansions within each other
	syntaxError = "a syntax error"
)

// state is shared by the parser of a line and those of its backticks and
// here-documents.
type state struct {
	line          Line
	guessing      bool
	depth         int
	substitutions int             // how many enclose the current position
	variables     map[string]Word // those that the line sets
}

type parser struct {
	*state
	src       string
	pos       int
	blocks    []string   // the keyword that closes each open if, loop and case
	documents []document // here-documents whose text starts at the next line
	document  string     // the text of the last one read
}

// opaque notes something that keeps the words of the line from being read.
func (p *parser) opaque(what string) {
	p.line.Legible = false
	p.distrust(what)
}

// distrust makes the line opaque, and leaves it legible.
func (p *parser) distrust(what string) {
	if p.line.Opaque == "" {
		p.line.Opaque = what
	}
}

// computed notes something that the shell works out, rather than passes on.
func (p *parser) computed(what string) {
	if p.line.Computed == "" {
		p.line.Computed = what
	}
}

// malformed notes a syntax error, which after a guess may be none.
func (p *parser) malformed(what string) {
	p.line.Malformed = p.line.Malformed || !p.guessing
	p.opaque(what)
}

// guess notes a construct that the parser follows only roughly.
func (p *parser) guess(what string) {
	p.guessing = true
	p.opaque(what)
}

// peek returns the current byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.done() {
		return 0
	}
	return p.src[p.pos]
}

func (p *parser) done() bool { return p.pos >= len(p.src) }

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.src[p.pos:], prefix) }

func (p *parser) take(prefix string) bool {
	found := p.at(prefix)
	if found {
		p.pos += len(prefix)
	}
	return found
}

// skipBlanks passes over blanks, escaped line breaks and a comment.
func (p *parser) skipBlanks() {
	for p.take(" ") || p.take("\t") || p.takeEscapedLineBreak() {
	}
	if p.peek() == '#' {
		p.computed("a comment")
		comment, _, _ := strings.Cut(p.src[p.pos:], "\n")
		p.pos += len(comment)
	}
}

func (p *parser) takeEscapedLineBreak() bool {
	found := p.take("\\\n")
	if found {
		p.computed("a line break")
	}
	return found
}

// descend enters one more level of nesting, or gives up on the rest of the input.
func (p *parser) descend() bool {
	if p.depth == maxDepth {
		p.guess("nesting too deep to follow")
		p.pos = len(p.src)
		return false
	}
	p.depth++
	return true
}

// A terminator is what ends a list of commands.
type terminator int

const (
	endOfInput terminator = iota
	closingParenthesis
)

// A place says what the last token of a list was.
type place int

const (
	atStart       place = iota // a separator or a keyword: a command may follow
	afterOperator              // && or ||: a command must follow
	afterPipe                  // likewise
	afterCommand
	afterBlock // fi, done or )
)

// list reads commands and the operators between them.
func (p *parser) list(end terminator) {
	if !p.descend() {
		return
	}
	outer := p.blocks
	p.blocks = nil
	last := atStart
	closed := false
	for p.skipBlanks(); !p.done() && !closed; {
		if end == closingParenthesis && p.take(")") {
			closed = true
			continue
		}
		last = p.step(last)
		p.skipBlanks()
	}
	unclosed := len(p.blocks) > 0
	switch {
	case last == afterOperator, last == afterPipe: // a &&
		p.malformed(syntaxError)
	case end == closingParenthesis && !closed: // (a
		p.malformed(syntaxError)
	case unclosed && (p.depth > 1 || len(p.line.Commands) == 0): // (if a)
		p.malformed(syntaxError)
	case unclosed: // bash runs none of the block, and Claude Code overlooks the missing end
		p.line.Malformed = p.line.Malformed || !p.guessing
	}
	p.blocks = outer
	p.depth--
}

// step reads one operator, keyword or command.
func (p *parser) step(last place) place {
	if p.take("\n") {
		p.computed("a line break")
		p.readDocuments()
		if last == afterOperator || last == afterPipe {
			return last
		}
		return atStart
	}
	if next, ok := p.operator(); ok {
		if last < afterCommand {
			p.malformed(syntaxError)
		}
		return next
	}
	if next, ok := p.keyword(); ok {
		return next
	}
	switch {
	case last == afterBlock:
		p.opaque("a redirection of a whole block")
	case last == afterCommand:
		p.guess("a ( after a word")
	}
	if p.take("(") {
		if p.peek() == '(' {
			p.guess("(( )) arithmetic")
		}
		p.line.Subshell = true
		p.list(closingParenthesis)
		return afterBlock
	}
	hasProgram := p.command()
	beforePipe := p.at("|") && !p.at("||")
	if !hasProgram && (last == afterPipe || beforePipe) {
		p.distrust("a pipe with no program on one side")
	}
	return afterCommand
}

func (p *parser) operator() (next place, ok bool) {
	if p.at("|&") {
		p.computed("a |&")
	}
	switch {
	case p.take("&&"), p.take("||"):
		return afterOperator, true
	case p.take("|&"), p.take("|"):
		if p.substitutions > 0 || len(p.blocks) > 0 {
			p.line.NestedPipe = true
		} else {
			p.line.Pipeline = true
		}
		return afterPipe, true
	case p.take(";;&"), p.take(";;"), p.take(";&"):
		p.malformed(syntaxError)
		if p.inBlock("esac") {
			p.casePattern()
		}
	case p.take(";"):
		if p.substitutions > 0 && len(p.blocks) == 0 {
			p.opaque("a ; inside a substitution")
		}
	case !p.at("&>") && p.take("&"):
		p.line.Background = true
	case p.take(")"):
		p.malformed(syntaxError)
	default:
		return 0, false
	}
	return atStart, true
}

// bareWord returns the text up to the next blank or operator, if it is short
// enough to be a keyword.
func (p *parser) bareWord() string {
	rest := p.src[p.pos:min(p.pos+len("function "), len(p.src))]
	if n := strings.IndexAny(rest, wordEnds); n >= 0 {
		return rest[:n]
	}
	return rest
}

func (p *parser) inBlock(closer string) bool {
	return len(p.blocks) > 0 && p.blocks[len(p.blocks)-1] == closer
}

func (p *parser) requireBlock(closer string) {
	if !p.inBlock(closer) {
		p.malformed(syntaxError)
	}
}

// keyword reads a word such as "if", and reports whether there was one.
func (p *parser) keyword() (next place, ok bool) {
	start := p.pos
	word := p.bareWord()
	p.pos += len(word)
	switch word {
	case "!":
		p.computed("a !")
	case "if":
		p.computed("a condition")
		p.blocks = append(p.blocks, "fi")
	case "while", "until":
		p.computed("a loop")
		p.blocks = append(p.blocks, "done")
	case "for", "select":
		p.computed("a loop")
		p.blocks = append(p.blocks, "done")
		p.loopHeader(word)
		return afterCommand, true
	case "case":
		p.guess("a case statement")
		p.blocks = append(p.blocks, "esac")
		p.skipBlanks()
		p.word(inArgument)
		p.skipBlanks()
		p.take("in")
		p.casePattern()
	case "then", "elif", "else":
		p.requireBlock("fi")
	case "do":
		p.requireBlock("done")
	case "fi", "done", "esac":
		if p.inBlock(word) {
			p.blocks = p.blocks[:len(p.blocks)-1]
		} else {
			p.malformed(syntaxError)
		}
		return afterBlock, true
	case "function":
		p.guess("a function")
		p.skipBlanks()
		p.word(inArgument)
	case "{", "}":
		p.guess("a { } group")
	default:
		p.pos = start
		return 0, false
	}
	return atStart, true
}

// loopHeader reads the "x in a b" of a for loop.
func (p *parser) loopHeader(keyword string) {
	p.skipBlanks()
	if keyword == "select" || p.peek() == '(' {
		p.guess("this kind of loop")
	}
	name := p.word(inArgument).Raw
	if name == "" || name != leadingName(name) || isShellVariable(name) || changesLaterCommands(name) {
		p.opaque("the loop variable " + name)
	}
	p.set(name, Word{})
	p.skipWords()
}

// skipWords reads words that are no command, for the sake of their substitutions.
func (p *parser) skipWords() {
	p.skipBlanks()
	for p.word(inAssignment).Raw != "" {
		p.skipBlanks()
	}
}

// casePattern reads the "a|b)" that starts a branch, unless the case ends here.
func (p *parser) casePattern() {
	p.skipBlanks()
	for p.take("\n") {
		p.skipBlanks()
	}
	if p.bareWord() == "esac" {
		return
	}
	p.take("(")
	p.skipWords()
	for p.take("|") {
		p.skipWords()
	}
	p.take(")")
}

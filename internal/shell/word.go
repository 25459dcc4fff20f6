package shell

import (
	"strings"
	"unicode/utf8"

	"ccdial/internal/ascii"
)

// wordEnds holds the bytes that end a word outside quotes.
const wordEnds = " \t\n;&|()<>"

// A context is where an expansion stands, which decides whether a run-time
// value there could turn into more arguments.
type context int

const (
	inArgument context = iota
	inAssignment
	inQuotes
)

// A partialWord is a word that is being read.
type partialWord struct {
	Word
	value []byte
}

// isPlain reports whether c stands for itself outside quotes.
func isPlain(c byte) bool {
	switch c {
	case ' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>',
		'\\', '\'', '"', '$', '`', '*', '?', '[', '{', '}', '~':
		return false
	}
	return c < utf8.RuneSelf
}

// atProcess reports whether a <( ) or >( ) starts here.
func (p *parser) atProcess() bool { return p.at("<(") || p.at(">(") }

func (p *parser) atWordEnd() bool {
	return p.done() || (strings.IndexByte(wordEnds, p.peek()) >= 0 && !p.atProcess())
}

// word reads a word. Its Raw is empty if none starts here.
func (p *parser) word(where context) Word {
	start := p.pos
	for !p.done() && isPlain(p.src[p.pos]) {
		p.pos++
	}
	if plain := p.src[start:p.pos]; p.atWordEnd() {
		return Word{Raw: plain, Value: plain}
	}

	w := partialWord{value: append(make([]byte, 0, 64), p.src[start:p.pos]...)}
	brace := false
	for !p.atWordEnd() {
		c := p.peek()
		switch c {
		case '\\':
			brace = brace || p.at(`\{`)
			if brace && p.at(`\}`) {
				p.distrust("an escaped brace")
			}
			p.escape(&w)
		case '\'':
			p.singleQuotes(&w)
		case '"':
			p.doubleQuotes(&w)
		case '$', '`', '<', '>':
			p.expansion(&w, where)
		default:
			w.Glob = w.Glob || c == '*' || c == '?' || c == '['
			brace = brace || c == '{'
			p.noteSpecial(c, p.src[start:p.pos])
			w.value = append(w.value, c)
			p.pos++
		}
	}
	w.Raw = p.src[start:p.pos]
	w.Value = string(w.value)
	if brace && (strings.Contains(w.Value, ",") || strings.Contains(w.Value, "..")) {
		p.opaque("a brace pattern")
	}
	if !w.Document && hasCommentLine(w.Value) {
		p.distrust("a line that starts with # inside quotes")
	}
	return w.Word
}

// noteSpecial notes a byte outside quotes that a shell may act on, given the word up to there.
func (p *parser) noteSpecial(c byte, before string) {
	switch {
	case c == '{', c == '}':
		p.computed("a brace outside quotes")
	case c == '[':
		p.computed("a [ outside quotes")
	case c >= utf8.RuneSelf:
		p.computed("text beyond ASCII outside quotes")
	case c == '~' && (before == "" || strings.HasSuffix(before, "=") || strings.HasSuffix(before, ":")):
		p.computed("a ~")
	}
}

func hasCommentLine(text string) bool {
	_, rest, _ := strings.Cut(text, "\n")
	for line := range strings.Lines(rest) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
			return true
		}
	}
	return false
}

func (p *parser) escape(w *partialWord) {
	p.pos++
	switch {
	case p.done():
		p.opaque("a backslash at the end")
	case !p.take("\n"):
		w.value = append(w.value, p.peek())
		p.pos++
	}
}

func (p *parser) singleQuotes(w *partialWord) {
	text, _, _ := strings.Cut(p.src[p.pos+1:], "'")
	w.value = append(w.value, text...)
	p.pos += 1 + len(text)
	p.closeWith("'")
}

func (p *parser) closeWith(quote string) {
	if !p.take(quote) {
		p.malformed("a line whose closing " + quote + " is missing")
	}
}

func (p *parser) doubleQuotes(w *partialWord) {
	p.pos++
	dynamic := false
	literal := 0
	for !p.done() && p.peek() != '"' {
		before := len(w.value)
		switch c := p.peek(); {
		case c == '$' || c == '`':
			if p.expansion(w, inQuotes) {
				dynamic = true
				continue
			}
		case c == '\\' && p.pos+1 < len(p.src) && strings.IndexByte("$`\"\\\n", p.src[p.pos+1]) >= 0:
			p.escape(w)
		default:
			w.value = append(w.value, c)
			p.pos++
		}
		literal += len(w.value) - before
	}
	p.closeWith(`"`)
	if dynamic && literal < 2 {
		p.opaque("a run-time value with hardly any text beside it")
	}
}

// expansion reads what starts with $, a backtick, <( or >(, and reports
// whether its value is known only at run time.
func (p *parser) expansion(w *partialWord, where context) (dynamic bool) {
	start := p.pos
	dynamic = true
	if !p.at(`$"`) { // a $ at the end of a quoted text stands for itself
		p.computed("an expansion")
	}
	switch {
	case p.at("$(("):
		dynamic = !p.arithmetic() || where == inQuotes
	case p.take("$("):
		if text, ok := p.substitution(p, closingParenthesis, where); ok {
			w.value = append(w.value, text...)
			w.Document = true
			return false
		}
	case p.take("`"):
		p.substitution(p.backticks(), endOfInput, where)
	case p.take("<("), p.take(">("):
		p.opaque("a process substitution")
		p.substitution(p, closingParenthesis, where)
	case p.take("${"):
		p.guess("a ${…} expansion")
		p.expansionsUntil('}')
	case where != inQuotes && p.take("$'"):
		p.opaque("a $'…' string")
		for !p.done() && !p.take("'") {
			p.take(`\`)
			p.pos = min(p.pos+1, len(p.src))
		}
	default:
		if p.knownVariable(w) {
			return false
		}
		dynamic = p.variable(w, where)
	}
	w.value = append(w.value, p.src[start:p.pos]...)
	w.Dynamic = w.Dynamic || dynamic
	return dynamic
}

// maxValueLength bounds what one variable adds to a word, lest a line grow by using it again and again.
const maxValueLength = 256

// knownVariable reads a variable that the line has set to one plain word.
func (p *parser) knownVariable(w *partialWord) bool {
	name := leadingName(p.src[p.pos+1:])
	known := p.variables[name]
	isOneWord := known.Value != "" && !strings.ContainsAny(known.Value, " \t\n*?[")
	if !isOneWord || known.Dynamic || len(known.Value) > maxValueLength {
		return false
	}
	p.distrust("the variable $" + name)
	p.pos += len("$") + len(name)
	w.value = append(w.value, known.Value...)
	w.Home = w.Home || known.Home
	return true
}

// variable reads a $NAME whose value the line does not give.
func (p *parser) variable(w *partialWord, where context) (dynamic bool) {
	p.pos++
	name := leadingName(p.src[p.pos:])
	if name == "" && (ascii.IsDigit(p.peek()) || strings.IndexByte("?$!#-@*[", p.peek()) >= 0) {
		name = p.src[p.pos : p.pos+1]
	}
	p.pos += len(name)
	value, isSet := p.variables[name]
	switch {
	case name == "":
		if where != inQuotes || p.at("\\\n") {
			p.opaque("a stray $")
		}
		return false
	case name == "HOME" && !isSet:
		w.Home = true
		return false
	case value.Dynamic && where != inArgument: // X=$(a); b "got $X"
	case !isSet && where == inQuotes && isShellVariable(name): // b "in $PWD"
	default:
		p.opaque("the variable $" + name)
	}
	return true
}

// substitution reads the commands of a substitution from inner. If they only
// quote a here-document, it returns that text in their place.
func (p *parser) substitution(inner *parser, end terminator, where context) (text string, ok bool) {
	first := len(p.line.Commands)
	pending := inner.documents
	inner.documents = nil
	inner.document = ""
	p.substitutions++
	inner.list(end)
	p.substitutions--
	if len(inner.documents) > 0 {
		p.malformed(syntaxError)
	}
	inner.documents = pending

	added := p.line.Commands[first:]
	if where == inQuotes && inner == p && len(added) == 1 && quotesDocument(added[0]) {
		p.line.Commands = p.line.Commands[:first]
		return strings.TrimRight(p.document, "\n"), true
	}
	p.line.Substitution = true
	if where == inArgument {
		p.opaque("a substitution outside quotes")
	}
	return "", false
}

// quotesDocument reports whether a command is cat <<'EOF', with the delimiter in quotes.
func quotesDocument(c Command) bool {
	if c.Text != "cat" || len(c.Redirections) != 1 {
		return false
	}
	r := c.Redirections[0]
	return (r.Operator == "<<" || r.Operator == "<<-") && r.Target.Raw != r.Target.Value
}

// backticks reads up to the closing backtick and returns a parser of what was between.
func (p *parser) backticks() *parser {
	var text []byte
	for ; !p.done() && p.peek() != '`'; p.pos++ {
		if p.at(`\"`) {
			p.opaque("an escaped quote between backticks") // it means one thing inside "…" and another outside
		}
		if p.at("\\`") || p.at(`\\`) || p.at(`\$`) {
			p.pos++
		}
		text = append(text, p.peek())
	}
	p.closeWith("`")
	return &parser{state: p.state, src: string(text)}
}

// arithmetic reads a $(( )) and reports whether it holds only numbers and operators.
func (p *parser) arithmetic() (constant bool) {
	p.pos += len("$((")
	rest := p.src[p.pos:]
	open := 0
	for i := 0; i < len(rest) && strings.IndexByte("0123456789 +-*/%<>=!&|^~?:()", rest[i]) >= 0; i++ {
		switch {
		case rest[i] == '(':
			open++
		case rest[i] == ')' && open > 0:
			open--
		case strings.HasPrefix(rest[i:], "))"):
			p.pos += i + len("))")
			return true
		case rest[i] == ')':
			i = len(rest)
		}
	}
	p.guess("arithmetic on more than numbers")
	p.expansionsUntil(')')
	p.take(")")
	return false
}

// expansionsUntil passes over text that is no command, up to and including the
// byte end, and reads the expansions in it.
func (p *parser) expansionsUntil(end byte) {
	if !p.descend() {
		return
	}
	for !p.done() && p.peek() != end {
		var w partialWord
		switch p.peek() {
		case '$', '`':
			p.expansion(&w, inQuotes)
		case '\\':
			p.escape(&w)
		default:
			p.pos++
		}
	}
	p.pos = min(p.pos+1, len(p.src))
	p.depth--
}

package powershell

import (
	"strings"
	"unicode"
)

// argument reads one word of a command, or a list of them.
func (p *parser) argument() Word {
	start := p.at
	var values []string
	var list Word
	for {
		word := p.word(false)
		values = append(values, word.Value)
		list.Dynamic = list.Dynamic || word.Dynamic
		end := p.at
		list.Raw = p.src[start:end]
		p.skipBlanks()
		if !p.take(",") {
			p.at = end
			if len(values) == 1 {
				return word
			}
			list.List = true
			list.Value = strings.Join(values, ",")
			return list
		}
		p.skipLines()
		if endsElement(p.peek()) {
			p.malformed()
		}
	}
}

// word reads up to a blank or an operator, and the commands in any brackets on the way.
func (p *parser) word(inExpression bool) Word {
	start := p.at
	var value strings.Builder
	var word Word
	switch {
	case p.hereString(&word, &value):
		word.Quoted = true
	case isQuote(p.peek()):
		word.Quoted = true
		p.quoted(&word, &value)
	case p.isSplat():
		p.opaque("splatting with @")
		word.Dynamic = true
	}
	// A string at the start is a word of its own, unless a member or an index follows.
	if word.Quoted && (p.peek() == '.' || p.peek() == '[') {
		p.opaque("a member of a string")
		word.Dynamic = true
	} else if word.Quoted {
		return p.finish(word, start, &value)
	}

	for {
		r := p.peek()
		isOperator := (inExpression && strings.ContainsRune("=>", r)) || (!inExpression && r == ',')
		isContinued := strings.HasPrefix(p.rest(), "`\n") || strings.HasPrefix(p.rest(), "`\r\n")
		switch {
		case endsElement(r) || unicode.IsSpace(r) || isOperator || isContinued:
			return p.finish(word, start, &value)
		case isQuote(r):
			p.quoted(&word, &value)
		case p.brackets(&word, &value):
			if inExpression && p.src[p.at-1] == '}' {
				return p.finish(word, start, &value)
			}
		default:
			p.expandable(&word, &value)
		}
	}
}

func (p *parser) finish(word Word, start int, value *strings.Builder) Word {
	word.Raw = p.src[start:p.at]
	word.Value = value.String()
	return word
}

// isSplat tells @options from @types/node.
func (p *parser) isSplat() bool {
	name, ok := strings.CutPrefix(p.rest(), "@")
	if !ok {
		return false
	}
	after := strings.TrimLeftFunc(name, isNameCharacter)
	return after != name && !strings.HasPrefix(after, "/")
}

func isNameCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// brackets reads ( ), { }, @( ) or @{ }, if one comes next.
func (p *parser) brackets(word *Word, value *strings.Builder) bool {
	start := p.at
	switch {
	case p.take("("), p.take("@("):
		p.opaque("an expression in ( )")
		p.statements(')', false)
	case p.take("{"):
		p.opaque("a script block")
		p.statements('}', false)
	case p.take("@{"):
		p.opaque("a hash table")
		p.statements('}', true)
	default:
		return false
	}
	word.Dynamic = true
	value.WriteString(p.src[start:p.at])
	return true
}

// expandable reads one character, escape, variable or $( ).
func (p *parser) expandable(word *Word, value *strings.Builder) {
	start := p.at
	switch {
	case p.take("`"):
		value.WriteString(unescape(p.next()))
		return
	case p.take("$("):
		p.opaque("a subexpression")
		p.statements(')', false)
	case p.variable():
		const maxShown = 40
		name := p.src[start:min(p.at, start+maxShown)]
		p.opaque("the variable " + strings.ToValidUTF8(name, ""))
	default:
		value.WriteString(p.next())
		return
	}
	word.Dynamic = true
	value.WriteString(p.src[start:p.at])
}

// unescape returns what a character stands for after a backtick.
func unescape(character string) string {
	if at := strings.Index("0abefnrtv", character); at >= 0 && character != "" {
		return "\x00\a\b\x1b\f\n\r\t\v"[at : at+1]
	}
	return character
}

// variable passes over $name, $env:NAME, ${any name} or $?, if one comes next.
func (p *parser) variable() bool {
	switch {
	case p.take("${"):
		p.skipTo("}")
		if !p.take("}") {
			p.malformed()
		}
		return true
	case p.take("$$"), p.take("$?"), p.take("$^"):
		return true
	}
	name, ok := strings.CutPrefix(p.rest(), "$")
	if !ok {
		return false
	}
	after := strings.TrimLeftFunc(name, func(r rune) bool { return isNameCharacter(r) || r == ':' })
	if len(after) == len(name) {
		return false
	}
	p.at = len(p.src) - len(after)
	return true
}

// quoted reads a string in single or double quotes, in which a doubled quote stands for one.
func (p *parser) quoted(word *Word, value *strings.Builder) {
	expands := isDoubleQuote(p.peek())
	closes := isSingleQuote
	if expands {
		closes = isDoubleQuote
	}
	p.next()
	for {
		switch r := p.peek(); {
		case r == endOfText:
			p.malformed()
			return
		case closes(r):
			p.next()
			if !closes(p.peek()) {
				return
			}
			value.WriteString(p.next())
		case expands:
			p.expandable(word, value)
		default:
			value.WriteString(p.next())
		}
	}
}

// hereString reads @' … '@ or @" … "@, if one comes next. The marks end and start their lines.
func (p *parser) hereString(word *Word, value *strings.Builder) bool {
	if !p.take("@'") && !p.take(`@"`) {
		return false
	}
	quote := p.src[p.at-1 : p.at]
	p.at = len(p.src) - len(strings.TrimLeft(p.rest(), " \t"))
	if !p.take("\r\n") && !p.take("\n") {
		p.malformed()
		return true
	}
	end := quote + "@"
	if p.take(end) {
		return true
	}
	for !p.take("\r\n"+end) && !p.take("\n"+end) {
		switch {
		case p.peek() == endOfText:
			p.malformed()
			return true
		case quote == `"`:
			p.expandable(word, value)
		default:
			value.WriteString(p.next())
		}
	}
	return true
}

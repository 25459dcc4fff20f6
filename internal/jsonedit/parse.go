package jsonedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ccdial/internal/ascii"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 1000

// A SyntaxError says where strict parsing stopped. The mistake itself may lie earlier.
type SyntaxError struct {
	Position
	Offset int
	Cause  string
}

func (e *SyntaxError) Error() string { return e.Position.String() + ": " + e.Cause }

type parser struct {
	doc   *Document
	text  string
	at    int
	depth int
	err   *SyntaxError

	// Values come from a slab and children wait on shared stacks, so that a file costs
	// a handful of allocations and not several for each value.
	slab    []Value
	items   []*Value
	members []Member

	omit      func(parent, name string) bool // see [Skim]
	parent    string
	omitting  bool  // what is read is only checked
	discarded Value // stands for every value that is omitted

	outlining bool // see [Outline]
	room      int  // for more lists and objects, in bytes of their text
}

func (d *Document) parse(omit func(parent, name string) bool) error {
	return d.parseWith(&parser{omit: omit})
}

func (d *Document) parseWith(p *parser) error {
	p.doc = d
	p.text = d.Text
	// JavaScript's idea of blank takes in more than JSON's.
	if strings.Trim(p.text, " \t\r\n\v\f\u00a0\ufeff") == "" {
		return nil
	}
	root := p.value()
	p.skipSpace()
	if p.at < len(p.text) {
		p.expected("the end of the file")
	}
	if p.err != nil {
		return p.err
	}
	d.Root = root
	return nil
}

// fail records the first error, and skips to the end so that every loop stops.
func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = &SyntaxError{p.doc.Position(p.at), p.at, cause}
	}
	p.at = len(p.text)
}

func (p *parser) expected(what string) {
	found := "the end of the file"
	if r, size := utf8.DecodeRuneInString(p.text[p.at:]); size > 0 {
		found = strconv.QuoteRune(r)
	}
	p.fail("expected " + what + ", found " + found)
}

func (p *parser) skipSpace() {
	text := p.text
	i := p.at
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	p.at = i
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) newValue() *Value {
	if p.omitting {
		return &p.discarded
	}
	if len(p.slab) == 0 {
		const maxSlab, usualValueSize = 256, 24
		p.slab = make([]Value, min(maxSlab, 1+(len(p.text)-p.at)/usualValueSize))
	}
	v := &p.slab[0]
	p.slab = p.slab[1:]
	return v
}

func (p *parser) value() *Value {
	p.skipSpace()
	v := p.newValue()
	v.Doc = p.doc
	v.Start = p.at

	switch c := p.peek(); {
	case p.outlining && p.folds(v):
	case c == '"':
		v.Kind = String
		v.Text = p.string()
	case c == '{':
		v.Kind = Object
		v.Members = p.object()
		v.names = indexFor(v.Members)
	case c == '[':
		v.Kind = Array
		v.Items = p.array()
	case c == '-' || ascii.IsDigit(c):
		v.Kind = Number
		v.Text = p.number()
	case c == 't':
		v.Kind = Bool
		v.Text = p.word("true")
	case c == 'f':
		v.Kind = Bool
		v.Text = p.word("false")
	default:
		v.Kind = Null
		v.Text = p.word("null")
	}
	v.End = p.at
	return v
}

func (p *parser) word(word string) string {
	if strings.HasPrefix(p.text[p.at:], word) {
		p.at += len(word)
	} else {
		p.expected("a value")
	}
	return word
}

// container reads from an opening bracket to its closing one, calling entry between the commas.
func (p *parser) container(closing byte, entry func()) {
	p.depth++
	if p.depth > MaxDepth {
		p.fail(fmt.Sprintf("nested more than %d levels deep", MaxDepth))
		return
	}
	p.at++
	p.skipSpace()
	for more := p.peek() != closing; more; more = p.take(',') {
		entry()
		p.skipSpace()
	}
	if !p.take(closing) && p.err == nil {
		p.expected("',' or '" + string(closing) + "'")
	}
	p.depth--
}

func (p *parser) array() []*Value {
	base := len(p.items)
	p.container(']', func() {
		if item := p.value(); !p.omitting {
			p.items = append(p.items, item)
		}
	})
	items := slices.Clip(slices.Clone(p.items[base:]))
	p.items = p.items[:base]
	return items
}

func (p *parser) object() []Member {
	base := len(p.members)
	p.container('}', func() {
		p.skipSpace()
		if p.peek() != '"' {
			p.expected("a key in double quotes")
			return
		}
		m := Member{Start: p.at}
		m.Name = p.string()
		p.skipSpace()
		if !p.take(':') {
			p.expected("':' after the key")
			return
		}
		if p.depth == 1 {
			p.parent = m.Name
		}
		if p.depth == 2 && p.omit != nil && p.omit(p.parent, m.Name) {
			p.omitting = true
			p.value()
			p.omitting = false
			return
		}
		m.Value = p.value()
		if !p.omitting {
			p.members = append(p.members, m)
		}
	})
	members := slices.Clip(slices.Clone(p.members[base:]))
	p.members = p.members[:base]
	return members
}

func (p *parser) number() string {
	start := p.at
	p.take('-')
	if !p.take('0') {
		p.digits()
	}
	if p.take('.') {
		p.digits()
	}
	if p.take('e') || p.take('E') {
		if !p.take('+') {
			p.take('-')
		}
		p.digits()
	}
	return p.text[start:p.at]
}

func (p *parser) digits() {
	start := p.at
	for ascii.IsDigit(p.peek()) {
		p.at++
	}
	if p.at == start {
		p.expected("a digit")
	}
}

// string returns a slice of the text itself unless there is something to decode.
func (p *parser) string() string {
	p.at++
	var decoded strings.Builder
	start := p.at
	for {
		i := plainRun(p.text, p.at)
		p.at = i
		switch {
		case p.take('"'):
			text := p.text[start:i]
			if p.omitting {
				return ""
			}
			if decoded.Len() > 0 {
				decoded.WriteString(text)
				text = decoded.String()
			}
			if !utf8.ValidString(text) {
				return string([]rune(text)) // each stray byte becomes U+FFFD
			}
			return text
		case p.peek() == '\\':
			escaped := p.escape()
			if !p.omitting {
				if decoded.Len() == 0 {
					decoded.Grow(closingQuote(p.text, i) - start)
				}
				decoded.WriteString(p.text[start:i])
				decoded.WriteRune(escaped)
			}
			start = p.at
		case i == len(p.text) || p.peek() == '\n' || p.peek() == '\r':
			p.fail("a string is not closed on its line")
			return ""
		default:
			p.fail(fmt.Sprintf("a string holds the control character %q unescaped", p.peek()))
			return ""
		}
	}
}

// closingQuote returns where the string that goes on at i ends, or else the end of the text.
func closingQuote(text string, i int) int {
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// plainRun returns the end of the characters from i that stand for themselves in a string.
func plainRun(text string, i int) int {
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func (p *parser) escape() rune {
	if r, ok := p.unicodeEscape(); ok {
		if !utf16.IsSurrogate(r) {
			return r
		}
		after := p.at
		low, _ := p.unicodeEscape()
		r = utf16.DecodeRune(r, low)
		if r == utf8.RuneError {
			p.at = after
		}
		return r
	}
	if p.at+1 < len(p.text) {
		if i := strings.IndexByte(escapeLetters, p.text[p.at+1]); i >= 0 {
			p.at += 2
			return rune(escapedBytes[i])
		}
	}
	p.fail(`a backslash starts no valid escape (write \\ for a backslash)`)
	return 0
}

const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

func (p *parser) unicodeEscape() (rune, bool) {
	rest := p.text[p.at:]
	if len(rest) < 6 || !strings.HasPrefix(rest, `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[2:6], 16, 16)
	if err != nil {
		return 0, false
	}
	p.at += 6
	return rune(code), true
}

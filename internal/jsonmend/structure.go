package jsonmend

import (
	"fmt"
	"strings"

	"ccdial/internal/jsonedit"
)

const pairsInList = `a list cannot hold "key": value pairs`

// A container is an object or a list that is being read.
type container struct {
	closer       rune
	line, indent int // the start and the indentation of the line that it opened on
	entries      int
	comma        int // the offset of a comma that no entry has followed yet, or -1
}

func (c *container) noun() string {
	if c.closer == ']' {
		return "list"
	}
	return "object"
}

func (r *reader) document() {
	r.skip()
	switch c := r.peek(); {
	case r.done():
		r.edits = append(r.edits, edit{r.at, r.at, "{}" + r.newline})
		return
	case c == '"' && r.keyAhead():
		r.bareMembers()
	case c == '{' || (c == '[' && (beginsWithAny(r.ahead(r.at+1), `{["]`))):
		r.value()
	case strings.Contains(r.rest(), "\n{"):
		r.giveUp(r.at, "there is text before the opening {", "delete it")
	default:
		r.giveUp(r.at, "the file is not JSON", `write the settings as one object: { "key": value }`)
	}
	for r.afterRoot() {
	}
}

// bareMembers reads a file that lacks its first brace, and perhaps its last.
func (r *reader) bareMembers() {
	r.fault(r.at, "the settings are not inside { }",
		"put { before the first key, and } after the last value",
		edit{r.line.start, r.line.start, "{" + r.newline})
	r.entries(&container{closer: '}', line: -1, indent: -1, comma: -1})
}

// afterRoot reads one thing that follows the root, and reports whether there was any.
func (r *reader) afterRoot() bool {
	closed := r.last - 1
	r.skip()
	next := r.at
	if r.peek() == ',' {
		next = len(r.text) - len(r.ahead(r.at+1))
	}
	switch after := r.text[next:]; {
	case r.done():
		return false
	case beginsWithAny(after, "{") && closed > 0 && r.text[closed] == '}':
		r.secondObject(closed, next)
	case beginsWithAny(after, `"`):
		r.unpaired++
		r.giveUp(next, "this stands after the } that ends the settings",
			"move it inside the braces, after a comma")
	case r.peek() == ',' || r.peek() == ';':
		r.swap("", "nothing may follow the last }", "delete it")
	case r.peek() == '}' || r.peek() == ']':
		r.spareBracket()
	default:
		r.giveUp(r.at, "there is text after the } that ends the settings", "delete it")
	}
	return true
}

// secondObject joins the object that opens at start to the one that closed at closed.
func (r *reader) secondObject(closed, start int) {
	before := strings.TrimRight(r.text[:closed], " \t\r\n")
	inside := r.ahead(start + 1)
	join := edit{len(before), start + 1, ","}
	if strings.HasSuffix(before, "{") || strings.HasPrefix(inside, "}") {
		join.with = ""
	}
	if strings.HasPrefix(r.text[start+1:], `"`) {
		join.with += r.newline + "  "
	}
	r.fault(start, "a second object follows the first, and a file holds only one",
		"move its keys into the first object", join)
	r.at = start
	r.value()
}

func (r *reader) spareBracket() {
	r.unpaired++
	r.discard(r.at+1, fmt.Sprintf("this %c closes nothing", r.peek()), "delete it")
}

func (r *reader) value() {
	switch c := r.peek(); {
	case c == '{' || c == '[':
		r.depth++
		if r.depth > jsonedit.MaxDepth {
			r.giveUp(r.at, fmt.Sprintf("the file is nested more than %d levels deep",
				jsonedit.MaxDepth), "flatten it")
			return
		}
		r.take()
		doubled := c == '[' && r.peek() == '['
		before := r.unpaired
		closer := '}'
		if c == '[' {
			closer = ']'
		}
		r.entries(&container{closer: closer, line: r.line.start, indent: r.line.indent, comma: -1})
		r.depth--
		r.unsure = r.unsure || (doubled && r.unpaired > before)
	case isQuote(c):
		r.quoted(false)
	default:
		r.word()
	}
}

// entries reads the inside of a container, and its closing bracket.
func (r *reader) entries(c *container) {
	for !r.stuck {
		r.skip()
		switch next := r.peek(); {
		case r.done() || r.outdented(c):
			r.unclosed(c)
			return
		case next == '}' || next == ']':
			if r.closes(c) {
				return
			}
		case strings.ContainsRune(",;，、", next):
			r.separator(c)
		case c.closer == ']' && r.keyAhead() && c.entries > 0:
			if r.startsLine() && r.line.indent > c.indent {
				r.giveUp(r.at, pairsInList, "put the pairs inside { }, or close the list before them")
			} else {
				r.unclosed(c)
			}
			return
		default:
			r.entry(c)
			c.comma = r.heldComma
			r.heldComma = -1
		}
	}
}

func (r *reader) separator(c *container) {
	start := r.at
	switch next := r.peek(); {
	case c.entries == 0 || c.comma >= 0:
		r.swap("", "this comma follows no value", "delete it")
		return
	case next == ',':
		r.at++
	default:
		last := r.last
		r.swap(",", fmt.Sprintf("%c stands where a comma belongs", next), "replace it with a comma")
		r.last = last
	}
	c.comma = start
}

// dropComma removes a comma that turned out to be the container's last token.
func (r *reader) dropComma(c *container) {
	if c.comma < 0 {
		return
	}
	if n := len(r.edits) - 1; r.text[c.comma] != ',' && n >= 0 && r.edits[n].start == c.comma {
		r.edits[n].with = ""
		return
	}
	r.fault(c.comma, "a comma follows the last entry", "delete the comma", edit{c.comma, c.comma + 1, ""})
}

func (r *reader) entry(c *container) {
	if c.entries > 0 && c.comma < 0 {
		r.fault(r.last, "a comma is missing after this entry", "add the comma", edit{r.last, r.last, ","})
	}
	c.entries++
	switch {
	case strings.HasPrefix(r.rest(), "...") || r.peek() == '…':
		r.giveUp(r.at, "the dots of an example were left in",
			"delete them, and the comma that goes with them")
	case c.closer == '}':
		r.member()
	case r.keyAhead():
		r.giveUp(max(0, c.line)+c.indent, pairsInList, "put the pairs inside { }")
	default:
		r.value()
	}
}

func (r *reader) member() {
	start := r.at
	before := r.last
	switch c := r.peek(); {
	case c == '{' || c == '[':
		if r.depth > 1 && r.startsLine() {
			r.unpaired++
		}
		r.giveUp(start, fmt.Sprintf("a key is missing before this %c", c),
			"name it, or move what it holds into the object around it")
	case isQuote(c):
		r.quoted(true)
	default:
		r.bareKey()
	}
	r.skip()
	switch c := r.peek(); {
	case c == ':':
		r.take()
	case c == '=' || c == '：':
		r.swap(":", fmt.Sprintf("%c stands where a colon belongs", c), "replace it with a colon")
	case (c == ',' || c == '}' || c == ']') && before > 0 && r.text[before-1] == '{':
		r.giveUp(before-1, "values without keys stand inside { }",
			"write a list with [ ], or give each a key")
	case c == ',' || c == '}' || c == ']' || r.done():
		r.giveUp(start, "this is a key without a value, or a value without a key",
			`write "key": value, or move it into its list`)
	case r.at == r.last && c != '{' && c != '[':
		r.giveUp(start, unpairedQuotes, unpairedAdvice)
	default:
		r.fault(r.last, "a colon is missing after the key", "add the colon", edit{r.last, r.last, ":"})
	}
	r.skip()
	switch c := r.peek(); {
	case c == ',' || c == '}' || c == ']' || r.done():
		r.giveUp(start, "this key has no value", "give it one, or delete it")
	case r.keyAhead():
		r.giveUp(start, "this key's value is missing, or lacks its opening {", "add what is missing")
	default:
		r.value()
	}
}

// keyAhead reports whether a plain string and a colon come next.
func (r *reader) keyAhead() bool {
	if r.peek() != '"' {
		return false
	}
	length := strings.IndexAny(r.rest()[1:], "\"\\\n")
	return length >= 0 && r.rest()[1+length] == '"' && strings.HasPrefix(r.ahead(r.at+length+2), ":")
}

// outdented reports whether the indentation says that c has ended.
func (r *reader) outdented(c *container) bool {
	if !r.byIndent || !r.startsLine() {
		return false
	}
	if next := r.peek(); next == '}' || next == ']' {
		return r.line.indent < c.indent
	}
	return r.line.indent <= c.indent
}

// closes takes a closing bracket, and reports whether it ends c.
func (r *reader) closes(c *container) bool {
	// A bracket of the wrong kind is meant for c if it stands under c's start,
	// or on c's own line with a further entry or bracket after it.
	isLevel := r.startsLine() && r.line.indent == c.indent
	onSameLine := !r.startsLine() && r.line.start == c.line && !r.byIndent
	switch next := r.peek(); {
	case r.byIndent && r.isSpare(c):
		// One of the other kind, on a line of its own, has as likely lost its opening bracket.
		r.unsure = r.unsure || (next != c.closer && r.startsLine())
		r.spareBracket()
		return false
	case next == c.closer:
		r.dropComma(c)
		r.take()
	case isLevel, onSameLine && beginsWithAny(r.ahead(r.at+1), ",}]"):
		r.dropComma(c)
		r.swap(string(c.closer), fmt.Sprintf("%c ends the %s, which needs %c", next, c.noun(),
			c.closer),
			fmt.Sprintf("replace it with %c", c.closer))
	default:
		r.unclosed(c)
	}
	return true
}

// isSpare reports whether the indentation says that c goes on after the next bracket.
func (r *reader) isSpare(c *container) bool {
	if r.line.start == c.line || c.line < 0 {
		return false
	}
	if r.startsLine() && r.line.indent > c.indent {
		return true
	}
	after := strings.TrimLeft(r.text[r.at+1:], ", \t")
	if !beginsWithAny(after, "\r\n") {
		return false
	}
	next := strings.TrimLeft(after, " \t\r\n")
	gap := after[:len(after)-len(next)]
	indent := len(gap) - 1 - strings.LastIndexAny(gap, "\r\n")
	closesAgain := indent == c.indent && !r.startsLine() && beginsWithAny(next, string(c.closer))
	return next != "" && (indent > c.indent || closesAgain)
}

// unclosed ends c, whose closing bracket is missing.
func (r *reader) unclosed(c *container) {
	closer := string(c.closer)
	if c.line < 0 {
		r.dropComma(c)
		r.edits = append(r.edits, edit{r.last, r.last, r.newline + closer})
		return
	}
	if r.done() && (c.comma >= 0 || c.entries == 0 || r.depth > 2) {
		r.unpaired++
		r.giveUp(r.last, "the file ends in the middle of the settings, as if cut short",
			cutShortAdvice)
		return
	}
	r.unpaired++
	offset := r.last
	if strings.ContainsAny(r.text[c.line:r.last], "\r\n") {
		closer = r.newline + r.text[c.line:c.line+c.indent] + closer
		if !r.done() {
			offset = r.at
		}
	} else if r.done() {
		r.unsure = true // one line has no indentation to go by
	}
	line := 1 + strings.Count(r.text[:c.line], "\n")
	r.fault(offset, fmt.Sprintf("the %s that opens on line %d is never closed", c.noun(), line),
		fmt.Sprintf("add the missing %c", c.closer), edit{r.last, r.last, closer})
	if c.comma < 0 && !r.done() && !beginsWithAny(r.rest(), "}]") {
		r.edits = append(r.edits, edit{r.last, r.last, ","})
		c.comma = r.last
	}
	r.heldComma = c.comma
	r.stuck = r.stuck || r.unpaired > maxUnpaired
}

// maxUnpaired is how many bracket faults make the indentation not worth trusting.
const maxUnpaired = 8

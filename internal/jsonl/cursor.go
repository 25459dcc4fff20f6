// Package jsonl reads files that hold one JSON record a line, at close to the
// speed of copying them.
//
// Transcripts run to gigabytes, and a reader wants a few fields of a few
// records. So nothing here builds a tree: a [Cursor] walks one line, decodes
// what it is asked for and jumps over the rest.
package jsonl

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
)

// A Cursor reads one JSON text from start to end.
//
// On valid JSON it agrees with encoding/json, whatever the order of keys, the
// white space and the escapes. A value of another type than the one asked for
// reads as empty. It notices every text that is cut short, but of the values
// that it jumps over it checks only that their quotes and brackets close.
type Cursor struct {
	text   []byte
	at     int
	broken bool
}

// Read returns a cursor at the start of text.
func Read(text []byte) Cursor { return Cursor{text: text} }

// Complete reports whether the cursor has read all of a well-formed text.
func (c *Cursor) Complete() bool {
	c.peek()
	return !c.broken && c.at == len(c.text)
}

// Object yields each key with the cursor at its value. Values that the loop
// does not read are skipped. After a break the cursor is of no further use.
func (c *Cursor) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := c.enter('{', '}'); more; more = c.advance('}') {
			key := c.key()
			start := c.at
			if c.broken || !yield(key) {
				return
			}
			if c.at == start {
				c.skip()
			}
		}
	}
}

// Array yields the first byte of each element, which tells its type, with the
// cursor at that element. It skips and breaks as Object does.
func (c *Cursor) Array() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for more := c.enter('[', ']'); more; more = c.advance(']') {
			first := c.peek()
			start := c.at
			if !yield(first) {
				return
			}
			if c.at == start {
				c.skip()
			}
		}
	}
}

// Text reads a string.
func (c *Cursor) Text() string { return string(Unquote(c.Raw())) }

// Bool reads a boolean.
func (c *Cursor) Bool() bool { return string(c.Raw()) == "true" }

// Count reads a number, as the function of that name does.
func (c *Cursor) Count() int64 { return Count(c.Raw()) }

// Raw reads a value of any type and returns it as written.
func (c *Cursor) Raw() []byte {
	c.peek()
	start := c.at
	c.skip()
	return c.text[start:c.at]
}

func (c *Cursor) fail() {
	c.broken = true
	c.at = len(c.text)
}

// peek moves past white space and returns the next byte, or 0 at the end.
func (c *Cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; b > ' ' || (b != ' ' && b != '\t' && b != '\r' && b != '\n') {
			return b
		}
	}
	return 0
}

// enter steps into a container and reports whether it has a first member.
func (c *Cursor) enter(opener, closer byte) bool {
	if c.peek() != opener {
		c.skip()
		return false
	}
	c.at++
	if c.peek() == closer {
		c.at++
		return false
	}
	return true
}

// advance steps over the comma to the next member, or out of the container.
func (c *Cursor) advance(closer byte) bool {
	b := c.peek()
	if b != ',' && b != closer {
		c.fail()
		return false
	}
	c.at++
	return b == ','
}

// key reads a key and its colon. Keys are most of what a scan reads, so the
// usual case, which is short, plain and tightly written, comes first.
func (c *Cursor) key() []byte {
	text := c.text
	if start := c.at + 1; start < len(text) && text[start-1] == '"' {
		if end := shortRun(text, start); end+1 < len(text) && text[end] == '"' && text[end+1] == ':' {
			c.at = end + 2
			return text[start:end]
		}
	}
	key := Unquote(c.Raw())
	if key == nil || c.peek() != ':' {
		c.fail()
		return nil
	}
	c.at++
	return key
}

func (c *Cursor) skip() {
	switch c.peek() {
	case '"':
		c.skipString()
	case '{', '[':
		c.skipContainer()
	default:
		c.skipLiteral()
	}
}

func (c *Cursor) skipLiteral() {
	text := c.text
	i := c.at
	for i < len(text) && text[i] > '"' && text[i] != ',' && text[i] != '}' && text[i] != ']' {
		i++
	}
	if i == c.at {
		c.fail()
		return
	}
	c.at = i
}

func (c *Cursor) skipContainer() {
	text := c.text
	depth := 0
	for i := c.at; i < len(text); i++ {
		switch text[i] {
		case '"':
			c.at = i
			c.skipString()
			i = c.at - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				c.at = i + 1
				return
			}
		}
	}
	c.fail()
}

// shortRun returns the end of the run from i that has no quote or backslash,
// or a place inside a long one. For keys and ids, eight bytes at a time beats a
// call to the vectorised IndexByte.
func shortRun(text []byte, i int) int {
	const ones, highs, short = 0x0101010101010101, 0x8080808080808080, 48

	for stop := min(i+short, len(text)-7); i < stop; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		quotes := word ^ (ones * '"')
		slashes := word ^ (ones * '\\')
		if found := ((quotes - ones) | (slashes - ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return i
}

// skipString moves past the string that opens at the cursor.
func (c *Cursor) skipString() {
	text := c.text
	i := shortRun(text, c.at+1)
	if i < len(text) && text[i] == '"' {
		c.at = i + 1
		return
	}
	for ; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			c.fail()
			return
		}
		i += n
		run := i
		for text[run-1] == '\\' {
			run--
		}
		if (i-run)%2 == 0 {
			c.at = i + 1
			return
		}
	}
}

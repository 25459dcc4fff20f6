package jsonl

import (
	"bytes"
	"io"
	"unicode/utf8"
)

// What an abridged line keeps. Strings get the shorter limit once it has grown to maxLine.
const (
	maxEarlyString = 1<<20 + 1<<10
	maxLateString  = 64 << 10
	maxEntries     = 10_000 // of one list or object
	maxAbridged    = 16 << 20
)

// abridge reads a JSON text that is too long to hold. Its long strings are cut, and end in an
// ellipsis, and its long lists and objects lose their last entries. It returns nil if the text
// cannot be read, or is still too long.
func abridge(text io.Reader) []byte {
	var a abridger
	if _, err := io.CopyBuffer(&a, text, make([]byte, blockSize)); err != nil {
		return nil
	}
	return a.kept
}

// An abridger takes the text in pieces of any size.
type abridger struct {
	kept []byte

	inString       bool
	afterBackslash bool
	hexLeft        int // digits of a \u escape, which is never cut
	room           int // for more of the string
	isCut          bool

	commas   []int // in each list or object that is open and kept
	dropping int   // the depth inside one that has lost its end, from 1
}

func (a *abridger) Write(piece []byte) (int, error) {
	for i := 0; i < len(piece); i++ {
		if !a.inString {
			a.takeStructure(piece[i])
			continue
		}
		if !a.afterBackslash && a.hexLeft == 0 {
			i += a.takePlain(piece[i:])
		}
		if i < len(piece) {
			a.takeString(piece[i])
		}
	}
	if len(a.kept) > maxAbridged {
		return 0, bytes.ErrTooLarge
	}
	return len(piece), nil
}

// takePlain takes the bytes of a string that need no decision, and returns their number.
func (a *abridger) takePlain(text []byte) int {
	if a.isCut {
		return plainLength(text)
	}
	n := plainLength(text[:min(len(text), max(a.room, 0))])
	a.kept = append(a.kept, text[:n]...)
	a.room -= n
	return n
}

// plainLength counts the bytes before the first quote or backslash.
func plainLength(text []byte) int {
	i := 0
	for i < len(text) && text[i] != '"' && text[i] != '\\' {
		i = max(shortRun(text, i), i+1)
	}
	return i
}

func (a *abridger) takeString(c byte) {
	switch {
	case a.afterBackslash:
		a.afterBackslash = false
		if c == 'u' && !a.isCut {
			a.hexLeft = 4
		}
	case c == '"':
		a.inString = false
		a.isCut = a.dropping > 0
	case a.hexLeft > 0:
		a.hexLeft--
	default:
		a.afterBackslash = c == '\\'
		if a.room <= 0 && !a.isCut && utf8.RuneStart(c) {
			a.isCut = true
			a.kept = append(a.kept, "…"...)
		}
	}
	if !a.isCut {
		a.kept = append(a.kept, c)
		a.room--
	}
}

func (a *abridger) takeStructure(c byte) {
	innermost := len(a.commas) - 1
	switch c {
	case '"':
		a.inString = true
		a.isCut = a.dropping > 0
		a.room = maxEarlyString
		if len(a.kept) >= maxLine {
			a.room = maxLateString
		}
	case '[', '{':
		if a.dropping > 0 {
			a.dropping++
		} else {
			a.commas = append(a.commas, 0)
		}
	case ']', '}':
		a.dropping = max(a.dropping-1, 0)
		if a.dropping == 0 && innermost >= 0 {
			a.commas = a.commas[:innermost]
		}
	case ',':
		if a.dropping == 0 && innermost >= 0 {
			a.commas[innermost]++
			if a.commas[innermost] == maxEntries {
				a.dropping = 1
			}
		}
	}
	if a.dropping == 0 {
		a.kept = append(a.kept, c)
	}
}

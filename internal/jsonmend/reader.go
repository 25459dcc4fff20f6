package jsonmend

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reader follows a text as its writer meant it, and notes faults and the
// edits that put them right.
type reader struct {
	text     string
	newline  string
	at       int
	last     int  // the end of the latest token
	byIndent bool // pair brackets by their indentation
	depth    int
	line     struct{ start, indent int } // of the line that at is in

	// heldComma is the comma after a container that was never closed, which
	// belongs to the container around it; otherwise -1.
	heldComma int

	faults   []Fault
	edits    []edit
	unpaired int  // faults that are a missing or spare bracket
	unsure   bool // some fault has more than one repair
	stuck    bool // the rest of the text could not be followed
}

func read(text string, byIndent bool) *reader {
	r := &reader{text: text, byIndent: byIndent, heldComma: -1, newline: "\n"}
	if strings.Contains(text, "\r\n") {
		r.newline = "\r\n"
	}
	r.enterLine(0)
	r.document()
	return r
}

// fault notes a fault. Without edits, it is one for a person to repair.
func (r *reader) fault(offset int, problem, advice string, edits ...edit) {
	if r.stuck {
		return
	}
	r.faults = append(r.faults, Fault{offset, problem, advice})
	r.edits = append(r.edits, edits...)
	r.unsure = r.unsure || len(edits) == 0
}

// swap notes a fault at the next character, and takes it as if it were with.
func (r *reader) swap(with, problem, advice string) {
	e := r.replace(with)
	r.fault(e.start, problem, advice, e)
}

// giveUp notes a fault after which anything further would be a guess.
func (r *reader) giveUp(offset int, problem, advice string) {
	r.fault(offset, problem, advice)
	r.stuck = true
	r.at = len(r.text)
}

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) done() bool { return r.at == len(r.text) }

// peek returns the next character, or 0 at the end.
func (r *reader) peek() rune {
	if r.done() {
		return 0
	}
	c, _ := utf8.DecodeRuneInString(r.rest())
	return c
}

// take passes over the next character as a token.
func (r *reader) take() {
	_, size := utf8.DecodeRuneInString(r.rest())
	r.at += size
	r.last = r.at
}

// replace takes the next character, and returns the edit that puts with in its place.
func (r *reader) replace(with string) edit {
	start := r.at
	r.take()
	return edit{start, r.at, with}
}

func (r *reader) enterLine(start int) {
	line := r.text[start:]
	r.line.start = start
	r.line.indent = len(line) - len(strings.TrimLeft(line, " \t"))
}

// startsLine reports whether only indentation precedes the next character.
func (r *reader) startsLine() bool { return r.at == r.line.start+r.line.indent }

// lineEnd returns the offset of the first line break at or after offset.
func (r *reader) lineEnd(offset int) int {
	if i := strings.IndexAny(r.text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(r.text)
}

// skip passes over white space and all that people use as such.
func (r *reader) skip() {
	for !r.done() {
		switch c := r.peek(); {
		case c == ' ' || c == '\t':
			r.at++
		case c == '\n' || c == '\r':
			r.at++
			r.enterLine(r.at)
		case c == '#' || strings.HasPrefix(r.rest(), "//"):
			r.discard(r.lineEnd(r.at), "JSON has no comments", "delete the comment")
		case strings.HasPrefix(r.rest(), "/*"):
			length := strings.Index(r.rest()[2:], "*/")
			if length < 0 {
				r.giveUp(r.at, "JSON has no comments, and this one never ends", "delete the comment")
				return
			}
			r.discard(r.at+length+len("/**/"), "JSON has no comments", "delete the comment")
		case strings.HasPrefix(r.rest(), "```"):
			r.discard(r.lineEnd(r.at), "a Markdown code fence was pasted with the settings",
				"delete the line")
		case unicode.IsSpace(c) || unicode.IsControl(c) || unicode.Is(unicode.Cf, c):
			r.invisible(c)
		default:
			return
		}
	}
}

func (r *reader) invisible(c rune) {
	start := r.at
	r.at += utf8.RuneLen(c)
	if unicode.IsSpace(c) {
		r.fault(start, fmt.Sprintf("this blank is the character %U, which JSON does not take for a space", c),
			"replace it with a plain space", edit{start, r.at, " "})
	} else {
		r.fault(start, fmt.Sprintf("the invisible character %U stands here", c), "delete it", edit{start, r.at, ""})
	}
}

// discard notes that the text up to end has to go, and its line with it if
// nothing else is on it.
func (r *reader) discard(end int, problem, advice string) {
	cut := edit{start: len(strings.TrimRight(r.text[:r.at], " \t")), end: end}
	if after := strings.TrimLeft(r.text[end:], " \t"); r.startsLine() {
		cut.end = len(r.text) - len(after)
		switch {
		case strings.HasPrefix(after, "\r\n"):
			cut.end += 2
		case strings.HasPrefix(after, "\n"), strings.HasPrefix(after, "\r"):
			cut.end++
		default:
			cut.start = r.at
		}
	}
	r.fault(r.at, problem, advice, cut)
	r.at = end
}

// ahead returns the text after offset without leading white space.
func (r *reader) ahead(offset int) string {
	return strings.TrimLeft(r.text[offset:], " \t\r\n")
}

// beginsWithAny reports whether the first character of text is one of chars.
func beginsWithAny(text, chars string) bool {
	c, size := utf8.DecodeRuneInString(text)
	return size > 0 && strings.ContainsRune(chars, c)
}

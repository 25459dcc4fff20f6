// Package jsonedit reads strict JSON as JavaScript does, and changes it without disturbing it.
//
// Parsing keeps the place of every value, so any of them can name its file, line and column.
// Values are immutable: [Value.With] and [Value.Without] return a new tree that shares the rest.
// [Document.Patch] then makes the text say what the new tree says, and copies every byte that
// did not have to change: key order, spacing, line endings, encoding, number spelling, escapes.
//
//	doc, err := jsonedit.Parse(path, data)
//	root := doc.Root.With(jsonedit.NewString("opus"), "model")
//	doc, err = doc.Patch(root)
//	data = doc.Bytes()
package jsonedit

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// An Encoding is one of the ways of saving a file that Claude Code reads.
type Encoding uint8

const (
	UTF8 Encoding = iota
	UTF8WithBOM
	UTF16LEWithBOM
)

const (
	utf8BOM    = "\xef\xbb\xbf"
	utf16LEBOM = "\xff\xfe"
)

// A Document is a JSON text and the tree that it spells.
type Document struct {
	Name     string // the file, as messages should call it
	Text     string // in UTF-8 and without a BOM; all offsets count its bytes
	Encoding Encoding
	Root     *Value // nil when the text is blank or invalid

	lossy      bool // Text cannot be encoded back into the bytes that it came from
	indexLines sync.Once
	lineStarts []int
	multibyte  bool // columns have to be counted
}

// Parse decodes and parses a file. A blank file is no error, and has no root.
// On a [*SyntaxError] the document is still returned, so that its text can be shown and repaired.
func Parse(name string, data []byte) (*Document, error) {
	d := Decode(name, data)
	return d, d.parse(nil)
}

// Skim is [Parse] for a large file that is only read. All of it is checked, but the tree lacks
// the members of the second level that omit picks, and they take no memory.
func Skim(name, contents string, omit func(parent, name string) bool) (*Value, error) {
	d := decode(name, contents)
	err := d.parse(omit)
	return d.Root, err
}

// ParseValue parses text that has to hold a value.
func ParseValue(text string) (*Value, error) {
	d := &Document{Text: text}
	if err := d.parse(nil); err != nil {
		return nil, err
	}
	if d.Root == nil {
		return nil, &SyntaxError{d.Position(len(text)), len(text), "expected a value"}
	}
	return d.Root, nil
}

// Decode turns a file's bytes into text, and leaves it unparsed.
func Decode(name string, data []byte) *Document { return decode(name, string(data)) }

func decode(name, contents string) *Document {
	if rest, ok := strings.CutPrefix(contents, utf8BOM); ok {
		return &Document{Name: name, Text: rest, Encoding: UTF8WithBOM}
	}
	if rest, ok := strings.CutPrefix(contents, utf16LEBOM); ok {
		units := make([]uint16, len(rest)/2)
		binary.Decode([]byte(rest), binary.LittleEndian, units)
		d := &Document{Name: name, Text: string(utf16.Decode(units)), Encoding: UTF16LEWithBOM}
		d.lossy = string(d.Bytes()) != contents
		return d
	}
	return &Document{Name: name, Text: contents}
}

// Bytes returns the text in the encoding that it was read in.
func (d *Document) Bytes() []byte {
	switch d.Encoding {
	case UTF8WithBOM:
		return []byte(utf8BOM + d.Text)
	case UTF16LEWithBOM:
		data, _ := binary.Append([]byte(utf16LEBOM), binary.LittleEndian, utf16.Encode([]rune(d.Text)))
		return data
	}
	return []byte(d.Text)
}

// Ambiguity returns the first thing that a reader would silently get wrong: bytes that are not
// text, or a name that an object repeats, of which only the last counts.
func (d *Document) Ambiguity() error {
	for offset, r := range d.Text {
		isMarker := strings.HasPrefix(d.Text[offset:], string(utf8.RuneError))
		if r == utf8.RuneError && (d.lossy || !isMarker) {
			return fmt.Errorf("%s: this is not UTF-8; save the file as UTF-8", d.Position(offset))
		}
	}
	return d.Root.repetition()
}

func (v *Value) repetition() error {
	if !v.IsContainer() {
		return nil
	}
	earlier := make(map[string]Member, len(v.Members))
	for _, m := range v.Members {
		if first, repeated := earlier[m.Name]; repeated {
			return fmt.Errorf("%s: %s is repeated, so its value on line %d would be lost",
				m.Position(), Quote(m.Name), first.Position().Line)
		}
		earlier[m.Name] = m
	}
	for i := range v.entries() {
		if err := v.entry(i).repetition(); err != nil {
			return err
		}
	}
	return nil
}

// Rewrite parses other text as the same file, in the same encoding.
func (d *Document) Rewrite(text string) (*Document, error) {
	if d.lossy {
		return nil, fmt.Errorf("%s holds broken UTF-16, which a save would alter", d.Name)
	}
	next := &Document{Name: d.Name, Text: text, Encoding: d.Encoding}
	return next, next.parse(nil)
}

// A Position is a place in a file. Lines and columns start at 1, and columns count characters.
// The zero Position stands for a value that no file spells.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position locates an offset in the text.
func (d *Document) Position(offset int) Position {
	line := d.LineAt(offset)
	before := d.Text[d.lines()[line-1]:offset]
	if d.multibyte {
		return Position{d.Name, line, utf8.RuneCountInString(before) + 1}
	}
	return Position{d.Name, line, len(before) + 1}
}

// LineAt is the line of [Document.Position], for callers that locate many values on long lines.
func (d *Document) LineAt(offset int) int {
	line, atStart := slices.BinarySearch(d.lines(), offset)
	if atStart {
		line++
	}
	return line
}

// Line returns the text of a line, without its ending.
func (d *Document) Line(number int) string {
	starts := d.lines()
	if number < 1 || number > len(starts) {
		return ""
	}
	end := len(d.Text)
	if number < len(starts) {
		end = starts[number]
	}
	return strings.TrimRight(d.Text[starts[number-1]:end], "\r\n")
}

func (d *Document) lines() []int {
	d.indexLines.Do(func() {
		d.lineStarts = []int{0}
		d.multibyte = utf8.RuneCountInString(d.Text) < len(d.Text)
		for i := range len(d.Text) {
			if c := d.Text[i]; c == '\n' || (c == '\r' && !strings.HasPrefix(d.Text[i+1:], "\n")) {
				d.lineStarts = append(d.lineStarts, i+1)
			}
		}
	})
	return d.lineStarts
}

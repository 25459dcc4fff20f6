package widget

import (
	"strings"
	"unicode/utf8"

	"ccdial/internal/text"
)

// A Field is text being typed. The zero Field is an empty line.
type Field struct {
	Placeholder string
	Multiline   bool                    // Ctrl+J starts a new line; Up and Down move among lines
	Masked      bool                    // show dots
	Blurred     bool                    // something else has the keyboard
	Validate    func(text string) error // optional: see Err
	OnChange    func()                  // optional: the user changed the text

	text   string
	cursor int // all offsets are in bytes
	top    int // of the first row or column on screen

	checked bool // err is of the text as it is now
	err     error
}

// Text returns what has been typed.
func (f *Field) Text() string { return f.text }

// SetText replaces the text and puts the cursor at its end.
func (f *Field) SetText(s string) {
	f.text = s
	f.cursor = len(s)
	f.top = 0
	f.checked = false
}

// SetCursor puts the cursor at the character that holds a byte offset.
func (f *Field) SetCursor(offset int) {
	f.cursor = len(f.text)
	if offset < len(f.text) {
		f.cursor = f.before(max(offset, 0) + 1)
	}
}

// Err returns what Validate says of the text as it is now.
func (f *Field) Err() error {
	if !f.checked && f.Validate != nil {
		f.checked = true
		f.err = f.Validate(f.text)
	}
	return f.err
}

// Keys binds typing, pasting and the usual editing keys. Put any of these keys
// that should mean something else before them.
func (f *Field) Keys() []Binding {
	moveTo := func(offset func(int) int) func() {
		return func() { f.cursor = offset(f.cursor) }
	}
	eraseTo := func(offset func(int) int) func() {
		return func() { f.replace(f.cursor, offset(f.cursor), "") }
	}
	manyLines := f.Multiline && strings.Contains(f.text, "\n")
	const page = 10
	return []Binding{
		Typing(f.insert),
		Key("ctrl+j", "new line", f.NewLine).When(f.Multiline),
		Key("ctrl+u", "clear", func() { f.replace(0, len(f.text), "") }).Quiet(),
		Key("ctrl+w", "erase a word", eraseTo(f.wordBefore)).Quiet(),
		Key("alt+backspace ctrl+backspace", "", eraseTo(f.wordBefore)),
		Key("ctrl+k", "erase to the end of the line", eraseTo(f.lineEnd)).Quiet(),
		Key("backspace", "", eraseTo(f.before)),
		Key("delete ctrl+d", "", eraseTo(f.after)),
		Key("left ctrl+b", "", moveTo(f.before)),
		Key("right", "", moveTo(f.after)),
		Key("ctrl+left alt+left alt+b", "", moveTo(f.wordBefore)),
		Key("ctrl+right alt+right alt+f", "", moveTo(f.wordAfter)),
		Key("home ctrl+a", "", moveTo(f.lineStart)),
		Key("end ctrl+e", "", moveTo(f.lineEnd)),
		Key("ctrl+home", "", func() { f.cursor = 0 }),
		Key("ctrl+end", "", func() { f.cursor = len(f.text) }),
		Key("up", "", func() { f.moveLines(-1) }).When(manyLines),
		Key("down", "", func() { f.moveLines(1) }).When(manyLines),
		Key("pgup", "", func() { f.moveLines(-page) }).When(manyLines),
		Key("pgdown", "", func() { f.moveLines(page) }).When(manyLines),
	}
}

// NewLine breaks the line at the cursor.
func (f *Field) NewLine() { f.replace(f.cursor, f.cursor, "\n") }

func (f *Field) insert(s string) {
	if !f.Multiline {
		s = strings.Trim(s, "\n") // copied along with a line
	}
	f.replace(f.cursor, f.cursor, s)
}

// replace puts s between two offsets, which may come in either order.
func (f *Field) replace(a, b int, s string) {
	from := min(a, b)
	to := max(a, b)
	if from == to && s == "" {
		return
	}
	f.text = f.text[:from] + s + f.text[to:]
	f.cursor = from + len(s)
	f.checked = false
	if f.OnChange != nil {
		f.OnChange()
	}
}

func (f *Field) after(offset int) int {
	cluster, _ := text.Next(f.text[offset:])
	return offset + len(cluster)
}

// before returns the start of the cluster that holds the byte before offset.
func (f *Field) before(offset int) int {
	start := max(offset-1, 0)
	for start > 0 && f.text[start] >= utf8.RuneSelf {
		start-- // an ASCII byte always starts a cluster
	}
	for start < offset && f.after(start) < offset {
		start = f.after(start)
	}
	return start
}

const blanks = " \t\n"

func (f *Field) wordBefore(offset int) int {
	return strings.LastIndexAny(strings.TrimRight(f.text[:offset], blanks), blanks) + 1
}

func (f *Field) wordAfter(offset int) int {
	word := strings.TrimLeft(f.text[offset:], blanks)
	if end := strings.IndexAny(word, blanks); end >= 0 {
		return len(f.text) - len(word) + end
	}
	return len(f.text)
}

func (f *Field) lineStart(offset int) int {
	if !f.Multiline {
		return 0
	}
	return strings.LastIndexByte(f.text[:offset], '\n') + 1
}

func (f *Field) lineEnd(offset int) int {
	if end := strings.IndexByte(f.text[offset:], '\n'); end >= 0 && f.Multiline {
		return offset + end
	}
	return len(f.text)
}

func (f *Field) moveLines(by int) {
	start := f.lineStart(f.cursor)
	column := text.Width(f.text[start:f.cursor])
	for ; by < 0 && start > 0; by++ {
		start = f.lineStart(start - 1)
	}
	for ; by > 0 && f.lineEnd(start) < len(f.text); by-- {
		start = f.lineEnd(start) + 1
	}
	f.cursor = f.fit(start, f.lineEnd(start), column)
}

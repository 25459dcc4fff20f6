package widget

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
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

	checked bool
	err     error
}

// Text returns what has been typed.
func (f *Field) Text() string { return f.text }

// SetText replaces the text and puts the cursor at its end.
func (f *Field) SetText(s string) { f.text, f.cursor, f.top, f.checked = s, len(s), 0, false }

// SetCursor puts the cursor at the character that holds a byte offset.
func (f *Field) SetCursor(offset int) {
	if f.cursor = max(offset, 0); offset >= len(f.text) {
		f.cursor = len(f.text)
	} else {
		f.cursor = f.before(f.cursor + 1)
	}
}

// Err returns what Validate says of the text as it is now.
func (f *Field) Err() error {
	if !f.checked && f.Validate != nil {
		f.checked, f.err = true, f.Validate(f.text)
	}
	return f.err
}

// Keys binds typing, pasting and the usual editing keys. Put any of these keys
// that should mean something else before them.
func (f *Field) Keys() []Binding {
	moveTo := func(offset func(int) int) func() { return func() { f.cursor = offset(f.cursor) } }
	eraseTo := func(offset func(int) int) func() { return func() { f.replace(f.cursor, offset(f.cursor), "") } }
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

func (f *Field) replace(from, to int, s string) {
	from, to = min(from, to), max(from, to)
	if from == to && s == "" {
		return
	}
	f.text, f.cursor, f.checked = f.text[:from]+s+f.text[to:], from+len(s), false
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
	for start > 0 && f.text[start] >= 0x80 {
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

// shown returns a part of the text as it is drawn.
func (f *Field) shown(from, to int) string {
	if !f.Masked {
		return text.Sanitize(f.text[from:to])
	}
	var dots strings.Builder
	for ; from < to; from = f.after(from) {
		dots.WriteString("•")
	}
	return dots.String()
}

// fit returns how far the text between two offsets goes in width columns.
func (f *Field) fit(from, to, width int) int {
	for from < to {
		next := f.after(from)
		if width -= text.Width(f.shown(from, next)); width < 0 {
			break
		}
		from = next
	}
	return from
}

// rowEnd returns where the wrapped row that starts at offset ends.
func (f *Field) rowEnd(offset, lineEnd, width int) int {
	return min(max(f.fit(offset, lineEnd, width), f.after(offset)), lineEnd)
}

// rowsUpTo returns where the wrapped rows start, up to the one that holds
// offset. It goes back at least count rows, if there are that many.
func (f *Field) rowsUpTo(offset, count, width int) []int {
	var starts []int
	for ; offset >= 0 && len(starts) < count; offset = starts[0] - 1 {
		line, end := []int{f.lineStart(offset)}, f.lineEnd(offset)
		for next := f.rowEnd(line[0], end, width); next < end && next <= offset; next = f.rowEnd(next, end, width) {
			line = append(line, next)
		}
		starts = append(line, starts...)
	}
	return starts
}

// Height returns the rows that the text fills at a width, up to a limit.
func (f *Field) Height(width, limit int) int {
	return min(len(f.rowsUpTo(len(f.text), limit, width-1)), limit)
}

// Draw draws the text around the cursor: wrapped, or if r has one row, scrolled
// sideways.
func (f *Field) Draw(r screen.Region) {
	width := r.Width - 1 // the cursor may follow a full row
	if f.text == "" {
		r.Print(0, 0, f.Placeholder, rich.MutedStyle)
	}
	if r.Height > 1 {
		f.scrollDown(width, r.Height)
	} else {
		f.scrollRight(width)
	}

	start, lineEnd := f.top, f.lineEnd(f.top)
	for y := range r.Height {
		end := f.rowEnd(start, lineEnd, width)
		r.PrintUnmasked(0, y, f.shown(start, end), rich.PlainStyle)
		if start <= f.cursor && f.cursor <= end && !f.Blurred {
			r.ShowCursor(text.Width(f.shown(start, f.cursor)), y)
		}
		if end == len(f.text) {
			return
		}
		if start = end; end == lineEnd {
			start, lineEnd = end+1, f.lineEnd(end+1)
		}
	}
	r.PrintRight(r.Height-1, text.Ellipsis, rich.MutedStyle)
}

func (f *Field) scrollDown(width, height int) {
	starts := f.rowsUpTo(f.cursor, height, width)
	starts = starts[max(len(starts)-height, 0):]
	for len(starts) > 1 && starts[1] <= f.top && f.cursor < len(f.text) {
		starts = starts[1:]
	}
	f.top = starts[0]
}

func (f *Field) scrollRight(width int) {
	first, lineStart := f.cursor, f.lineStart(f.cursor)
	for first > lineStart && (first > f.top || f.cursor == len(f.text)) {
		previous := f.before(first)
		if width -= text.Width(f.shown(previous, first)); width < 0 {
			break
		}
		first = previous
	}
	f.top = first
}

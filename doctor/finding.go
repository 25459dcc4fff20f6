package doctor

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/internal/secret"
)

// An Effect is what a fault comes to.
type Effect string

const (
	FileNotLoaded Effect = "file-not-loaded" // nothing in the file applies
	EntryIgnored  Effect = "entry-ignored"   // the entry is dropped, or never consulted
	NeverMatches  Effect = "never-matches"   // it loads, but cannot do its job
	ExposedSecret Effect = "exposed-secret"
)

// A Finding is one fault at one place. Its texts have their secrets masked,
// but may hold any other character of the file.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line"` // the one that a person has to change
	Column int    `json:"column"`
	Check  string `json:"check"`
	Effect Effect `json:"effect,omitempty"` // none for a note

	Message    string `json:"message"`
	Loses      string `json:"loses,omitempty"` // what does not happen because of it
	Protection bool   `json:"protection"`      // that is something that guards the user

	Fix     string   `json:"fix"`
	Fixable bool     `json:"fixable"`          // [Fix] can make the repair
	Grants  []string `json:"grants,omitempty"` // what the repair would allow or run that nothing does today

	Source string   `json:"source"` // the line, or a part of a long one
	Caret  int      `json:"-"`      // the offset of the fault in Source
	Path   []string `json:"-"`      // of the value in the file, where there is one

	offset int
	note   bool
	repair *repair
}

// IsNote reports whether this is advice, and not a certain fault.
func (f Finding) IsNote() bool { return f.note }

func (f Finding) urgency() int {
	switch {
	case f.Protection:
		return 0
	case f.Effect == ExposedSecret:
		return 1
	case f.Effect == FileNotLoaded:
		return 2
	}
	return 3
}

// finish puts the findings in the order of the file, and fills in what
// follows from their offsets, effects and repairs.
func (e *exam) finish() []Finding {
	if len(e.found) == 0 {
		return nil
	}
	slices.SortStableFunc(e.found, func(a, b Finding) int { return cmp.Compare(a.offset, b.offset) })
	var source excerpter
	if e.file.Doc != nil {
		source = excerpter{text: e.file.Doc.Text, secrets: secret.Suspects(e.file.Doc.Text)}
	}
	for i := range e.found {
		f := &e.found[i]
		source.advance(f.offset)
		f.File, f.Line, f.Column = e.file.Path, source.line+1, source.column+1
		f.Source, f.Caret = source.excerpt()
		f.Message, f.Loses, f.Fix = secret.Mask(f.Message), secret.Mask(f.Loses), secret.Mask(f.Fix)
		if f.note {
			f.Effect, f.Loses, f.Protection = "", "", false
		}
		if f.Fixable = f.repair != nil && !f.note && e.writable(); f.Fixable {
			f.Grants = f.repair.grants
		}
	}
	return e.found
}

// An excerpter walks forward through a text, so that any number of findings
// on one long line cost one pass over it.
type excerpter struct {
	text         string
	secrets      []secret.Span // those that end after the start of the excerpt
	at           int
	line, column int // from 0
	lineStart    int
}

func (x *excerpter) advance(offset int) {
	for ; x.at < offset; x.at++ {
		switch c := x.text[x.at]; {
		case c == '\n' || c == '\r' && !strings.HasPrefix(x.text[x.at+1:], "\n"):
			x.line, x.column, x.lineStart = x.line+1, 0, x.at+1
		case utf8.RuneStart(c):
			x.column++
		}
	}
}

// How many bytes of a long line are shown before the fault, and after it.
const excerptBefore, excerptAfter = 120, 200

// excerpt returns the current line without its indentation and secrets, and the offset of the current place in it.
func (x *excerpter) excerpt() (string, int) {
	var out strings.Builder
	start, end := max(x.lineStart, x.at-excerptBefore), min(len(x.text), x.at+excerptAfter)
	tail := ""
	if i := strings.IndexAny(x.text[x.at:end], "\r\n"); i >= 0 {
		end = x.at + i
	} else if end < len(x.text) {
		tail = "…"
	}
	if start > x.lineStart {
		out.WriteString("…")
	}
	for start < x.at && (x.text[start] == ' ' || x.text[start] == '\t' || !utf8.RuneStart(x.text[start])) {
		start++
	}
	for len(x.secrets) > 0 && x.secrets[0].End <= start {
		x.secrets = x.secrets[1:]
	}
	caret := -1
	show := func(to int, text string) {
		if caret < 0 && x.at < to {
			caret = out.Len()
			if text != secret.Placeholder {
				caret += x.at - start
			}
		}
		out.WriteString(text)
		start = to
	}
	for _, span := range x.secrets {
		if span.Start >= end {
			break
		}
		if span.Start > start {
			show(span.Start, x.text[start:span.Start])
		}
		show(min(span.End, end), secret.Placeholder)
	}
	show(end, x.text[start:end])
	if caret < 0 {
		caret = out.Len()
	}
	return out.String() + tail, caret
}

// list joins parts as a sentence does.
func list(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

// brief masks text and cuts it to a length that a sentence can bear.
func brief(text string) string { return secret.Brief(text, 160) }

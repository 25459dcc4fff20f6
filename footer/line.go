package footer

import (
	"cmp"
	"math"
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

const (
	separator      = " · "
	separatorWidth = 3
	groupGap       = 2  // the least space between the two groups
	shortest       = 12 // a field is dropped rather than shortened below this
	longest        = 256
)

// Unlimited is the width of a row in a terminal of unknown size. Such a row
// is neither aligned nor cut.
const Unlimited = math.MaxInt

// Width returns the columns that Claude Code leaves a status line in a
// terminal of the given width, with statusLine.padding set as given.
func Width(columns, padding int) int { return max(columns-4-2*padding, 0) }

// A Span is a run of printable text in one colour.
type Span struct {
	Text  string
	Color rich.Color
}

// A Line is a footer that has been fitted to its row.
type Line []Span

// Preview returns what an entry shows for a session when there is room. The
// text is empty if the field does not apply.
func (e Entry) Preview(s *Session) Span {
	shown, color := e.show(s)
	span := Span{printable(strings.TrimSpace(shown)), cmp.Or(e.Swatch.Color, color)}
	if len(span.Text) > longest && e.shorten != nil {
		span.Text = e.shorten(span.Text, longest)
	}
	return span
}

func printable(s string) string { return text.Sanitize(secret.Mask(s)) }

// Line fits a session into width columns. Notices come before everything else.
// To make room, paths and names are shortened first, and then fields are
// dropped from the end of the layout.
func (l Layout) Line(s *Session, width int) Line {
	var fields, notices row
	for _, entry := range l {
		if !entry.Visible {
			continue
		}
		if span := entry.Preview(s); span.Text != "" {
			fields = append(fields, cell{span, text.Width(span.Text), entry.Side, entry.shorten})
		}
	}
	for _, notice := range s.Notices {
		notice = printable("⚠ " + notice)
		notices = append(notices, cell{Span: Span{notice, rich.Yellow}, width: text.Width(notice), side: Right})
	}

	r := append(fields, notices...)
	for kept := len(fields); len(r) > 1 && r.width(shortest) > width; kept-- {
		if kept > 0 {
			r = append(r[:kept-1], r[kept:]...)
		} else {
			r = r[:len(r)-1]
		}
	}
	r.squeeze(width)
	return r.line(width)
}

// A cell is a field or a notice on its way into a row.
type cell struct {
	Span
	width   int
	side    Side
	shorten func(string, int) string
}

type row []cell

// width returns the row's width if no cell that can be shortened is longer than limit.
func (r row) width(limit int) (total int) {
	for i, c := range r {
		if c.shorten != nil {
			c.width = min(c.width, limit)
		}
		total += c.width
		switch {
		case i == 0:
		case c.side == r[i-1].side:
			total += separatorWidth
		default:
			total += groupGap
		}
	}
	return total
}

// squeeze shortens the longest cells until the row fits. Only a cell that is
// alone can be too wide even then, and it is cut whatever it holds.
func (r row) squeeze(width int) {
	if len(r) == 1 && r[0].shorten == nil {
		r[0].shorten = text.Cut
	}
	for i := range r {
		c := &r[i]
		if c.shorten == nil || r.width(Unlimited) <= width {
			continue
		}
		limit := min(width, longest)
		for limit > 0 && r.width(limit) > width {
			limit--
		}
		// A path loses whole folders; the room that this leaves goes to later cells.
		c.Text = c.shorten(c.Text, limit)
		c.width, c.shorten = text.Width(c.Text), nil
	}
}

func (r row) line(width int) (line Line) {
	for i, c := range r {
		switch {
		case c.Text == "":
			continue
		case i > 0 && c.side == r[i-1].side:
			line = append(line, Span{Text: separator})
		case c.side == Left:
		case width != Unlimited:
			line = append(line, Span{Text: strings.Repeat(" ", width-r[:i].width(Unlimited)-r[i:].width(Unlimited))})
		case i > 0:
			line = append(line, Span{Text: separator})
		}
		line = append(line, c.Span)
	}
	return line
}

// Render returns the line as Claude Code should be sent it.
func (l Line) Render(depth rich.Depth) string {
	var out strings.Builder
	if len(l) > 0 && strings.HasPrefix(l[0].Text, " ") {
		out.WriteString(rich.Reset) // or Claude Code would trim the space away
	}
	for _, span := range l {
		out.WriteString(rich.Style{FG: span.Color}.Render(span.Text, depth))
	}
	return out.String()
}

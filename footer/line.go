package footer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

const (
	separator      = " · "
	separatorWidth = 3
	groupGap       = 2  // the least space between the two groups
	minField       = 12 // a field is dropped rather than shortened below this
	maxField       = 256
)

// Unlimited is the width of a row in a terminal of unknown size. Such a row
// is neither aligned nor cut.
const Unlimited = math.MaxInt

// Width returns the columns that Claude Code leaves a status line in a
// terminal of the given width, with statusLine.padding set as given.
func Width(columns, padding int) int { return max(columns-4-2*padding, 0) }

// Preview returns what an entry shows for a session when there is room. The
// text is empty if the field does not apply.
func (e Entry) Preview(s *Session) rich.Span {
	shown, color := e.show(s)
	span := colored(strings.TrimSpace(shown), cmp.Or(e.Swatch.Color, color))
	if len(span.Text) > maxField && e.shorten != nil {
		span.Text = e.shorten(span.Text, maxField)
	}
	return span
}

// colored makes text printable now, since its width decides the layout.
func colored(s string, color rich.Color) rich.Span {
	return rich.Span{Text: text.Sanitize(secret.Mask(s)), Style: rich.Style{FG: color}, Public: true}
}

// Line fits a session into width columns. Notices come before everything else.
// To make room, paths and names are shortened first, and then fields are
// dropped from the end of the layout.
func (l Layout) Line(s *Session, width int) rich.Line {
	var r row
	for _, entry := range l {
		if !entry.Visible {
			continue
		}
		if span := entry.Preview(s); span.Text != "" {
			r = append(r, cell{span, text.Width(span.Text), entry.Side, entry.shorten})
		}
	}
	fields := len(r)
	for _, notice := range s.Notices {
		span := colored("⚠ "+notice, rich.Yellow)
		r = append(r, cell{Span: span, width: text.Width(span.Text), side: Right})
	}

	for len(r) > 1 && r.width(minField) > width {
		drop := len(r) - 1
		if fields > 0 {
			fields--
			drop = fields
		}
		r = slices.Delete(r, drop, drop+1)
	}
	r.squeeze(width)
	return r.line(width)
}

// A cell is a field or a notice on its way into a row.
type cell struct {
	rich.Span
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
		limit := min(width, maxField)
		for limit > 0 && r.width(limit) > width {
			limit--
		}
		// A path loses whole folders; the room that this leaves goes to later cells.
		c.Text = c.shorten(c.Text, limit)
		c.width = text.Width(c.Text)
		c.shorten = nil
	}
}

func (r row) line(width int) (line rich.Line) {
	for i, c := range r {
		switch {
		case c.Text == "":
			continue
		case i > 0 && c.side == r[i-1].side:
			line = append(line, rich.Plain(separator))
		case c.side == Left:
		case width != Unlimited:
			gap := width - r[:i].width(Unlimited) - r[i:].width(Unlimited)
			line = append(line, rich.Plain(strings.Repeat(" ", gap)))
		case i > 0:
			line = append(line, rich.Plain(separator))
		}
		line = append(line, c.Span)
	}
	return line
}

// Render returns the line as Claude Code should be sent it.
func Render(l rich.Line, depth rich.Depth) string {
	var out strings.Builder
	if len(l) > 0 && strings.HasPrefix(l[0].Text, " ") {
		out.WriteString(rich.Reset) // or Claude Code would trim the space away
	}
	for _, span := range l {
		out.WriteString(span.Style.Render(span.Text, depth))
	}
	return out.String()
}

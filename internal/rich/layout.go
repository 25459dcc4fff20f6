package rich

import (
	"slices"
	"strings"

	"ccdial/internal/text"
)

const (
	columnGap      = 2
	maxColumnWidth = 48 // a wider cell sticks out of its own row, and moves no other
)

// Table returns rows whose spans are cells. [Layout] aligns the cells of neighbouring rows, so a
// table ends at the first line that is no row. A nil row is a blank row of the same table.
func Table(rows ...Line) []Line {
	table := make([]Line, len(rows))
	for i, row := range rows {
		table[i] = Row(row...)
	}
	return table
}

// Row returns one row of a [Table].
func Row(cells ...Span) Line {
	if len(cells) == 0 {
		return Line{{Cell: true}}
	}
	row := slices.Clone(cells)
	for i := range row {
		row[i].Cell = true
	}
	return row
}

// Right returns s as a cell that keeps to the right of its column, as a number does.
func (s Span) Right() Span {
	s.AlignRight = true
	return s
}

// Max returns s as a cell that is cut to a number of columns, where the width is limited at all.
func (s Span) Max(width int) Span {
	s.MaxWidth = width
	return s
}

// A Fact is a label and its value.
type Fact struct {
	Label string
	Value Line
}

// NewFact returns a fact whose value is the spans.
func NewFact(label string, value ...Span) Fact { return Fact{label, value} }

// Facts returns "label  value" lines, whose values start in one column and wrap there. A fact with
// no text is left out, and one with no label continues the one before.
func Facts(facts ...Fact) []Line {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return f.Value.String() == "" })
	width := 0
	for _, fact := range facts {
		width = max(width, text.Width(fact.Label)+columnGap)
	}
	lines := make([]Line, len(facts))
	for i, fact := range facts {
		lines[i] = append(Line{Label(fact.Label, width)}, fact.Value...)
	}
	return lines
}

// Layout turns lines into the rows that show them: it masks secrets, then aligns tables, and wraps
// what is too wide. At a width of 0, as in a pipe, nothing is wrapped or cut.
func Layout(width int, lines ...Line) []Line {
	rows := make([]Line, 0, len(lines))
	for i, line := range alignTables(lines, width > 0) {
		switch {
		case width == 0:
			rows = append(rows, line.Mask())
		case lines[i].isRow():
			rows = append(rows, wrapRow(line, width)...)
		default:
			rows = append(rows, wrapParagraph(line, width)...)
		}
	}
	return rows
}

// Fit is [Layout] for a screen, where every line that is too wide has to wrap.
func Fit(width int, lines ...Line) []Line {
	var rows []Line
	for _, line := range Align(lines...) {
		rows = append(rows, line.Wrap(width)...)
	}
	return rows
}

// Align returns the same number of lines, with each row of a table made an ordinary line.
func Align(lines ...Line) []Line { return alignTables(lines, true) }

func alignTables(lines []Line, cut bool) []Line {
	if !slices.ContainsFunc(lines, Line.isRow) {
		return lines
	}
	aligned := slices.Clone(lines)
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && lines[end].isRow() {
			end++
		}
		copy(aligned[start:], align(lines[start:end], cut))
		start = end
	}
	return aligned
}

func (l Line) isRow() bool { return len(l) > 0 && l[0].Cell }

// align pads the cells of a table into columns. With cut, each keeps to its own MaxWidth.
func align(table []Line, cut bool) []Line {
	rows := make([]Line, len(table))
	var widths []int
	for i, row := range table {
		rows[i] = slices.Clone(row.Mask())
		for column := range rows[i] {
			cell := &rows[i][column]
			if cut && cell.MaxWidth > 0 {
				cell.Text = text.CutUnmasked(cell.Text, cell.MaxWidth)
			}
			if column == len(widths) {
				widths = append(widths, 0)
			}
			if width := text.Width(cell.Text); width <= maxColumnWidth {
				widths[column] = max(widths[column], width)
			}
		}
	}
	for i, row := range rows {
		rows[i] = pad(row, widths)
	}
	return rows
}

// pad joins the cells of a row with spaces, and puts none after the last that has text.
func pad(cells Line, widths []int) Line {
	for len(cells) > 0 && cells[len(cells)-1].Text == "" {
		cells = cells[:len(cells)-1]
	}
	var row Line
	gap := 0
	for column, cell := range cells {
		spare := max(widths[column]-text.Width(cell.Text), 0)
		if cell.AlignRight {
			gap += spare
			spare = 0
		}
		if gap > 0 {
			row = append(row, blank(gap))
		}
		row = append(row, Span{Text: cell.Text, Style: cell.Style, Form: cell.Form, Public: true})
		gap = spare + columnGap
	}
	return row
}

func blank(width int) Span { return Span{Text: strings.Repeat(" ", width), Public: true} }

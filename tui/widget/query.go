package widget

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A Query is the body of a page that answers what is typed: a field, and below it text that scrolls.
type Query struct {
	Label  string // optional: before the field
	Field  Field
	Answer Viewer
}

// Show replaces the answer, and scrolls to its start.
func (q *Query) Show(lines ...rich.Line) {
	q.Answer.SetLines(lines)
	q.Answer.Home()
}

// Keys binds typing, and scrolling with the keys that the field has no use for.
func (q *Query) Keys() []Binding { return append(q.Field.Keys(), q.Answer.Keys()...) }

// Draw gives the field up to a third of r.
func (q *Query) Draw(r screen.Region) {
	prompt := rich.Line{rich.Strong(strings.TrimRight(" "+q.Label, " ")), rich.Accent(" › ")}
	fieldRows := q.Field.Height(r.Width-prompt.Width(), max(r.Height/3, 1))
	top, rest := r.SplitTop(fieldRows)
	_, field := top.SplitLeft(Draw(top, prompt))
	q.Field.Draw(field)
	q.Answer.Draw(Rule(rest).Inset(1, 0))
}

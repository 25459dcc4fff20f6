package form

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// Title returns the way to the level on screen.
func (f *Form) Title() string {
	if f.json != nil {
		return f.Field.Label + " › JSON"
	}
	var names []string
	for _, l := range f.levels {
		names = append(names, cmp.Or(l.Label, l.Field.Label, "Entry"))
	}
	return strings.Join(names, " › ")
}

// Counter returns the selection's place among the rows, if they are on screen.
func (f *Form) Counter() string {
	if f.json != nil {
		return ""
	}
	return f.level().list.Counter()
}

func (f *Form) Draw(r screen.Region) {
	if f.Context != nil {
		r = drawContext(r, f.Context())
	}
	if f.json != nil {
		f.drawJSON(widget.Rule(r))
		return
	}

	l := f.level()
	if l.search.Active || l.search.Text() != "" {
		l.search.Draw(r, "")
		_, r = r.SplitTop(1)
	}
	const (
		minDetailRows    = 4
		minHeightForRule = 10
	)
	if r.Height >= minHeightForRule {
		r = widget.Rule(r)
	}
	details := f.details(l, r)
	detailRows := max(widget.Height(r.Width, details...), minDetailRows)
	list, rest := widget.Split(r, min(detailRows, r.Height*2/5))
	l.list.Empty = f.emptyMessage(l)
	l.list.Draw(list, func(i int, r screen.Region) { f.drawRow(r, l, l.shown[i]) })
	widget.Paragraphs(rest, details...)
}

// drawContext wraps lines if there is room, and otherwise gives each one row.
func drawContext(r screen.Region, lines []rich.Line) (rest screen.Region) {
	if widget.Height(r.Width, lines...) <= r.Height/6 {
		return widget.Paragraphs(r, lines...)
	}
	for y, line := range lines {
		widget.Draw(r.Row(y), line)
	}
	_, rest = r.SplitTop(len(lines))
	return rest
}

func (f *Form) emptyMessage(l *level) string {
	switch {
	case len(l.all) > 0:
		return "Nothing matches."
	case f.ReadOnly:
		return "No entries."
	}
	return "No entries. Press a to add one."
}

func (f *Form) drawRow(r screen.Region, l *level, row Row) {
	if row.Label != "" {
		r = row.drawLabel(r, l.labelWidth)
	}

	if row.Lead != "" {
		lead := rich.Line{rich.Muted(text.Cut(row.Lead, r.Width/3))}
		_, r = r.SplitLeft(widget.Draw(r, lead) + 2)
	}

	value := rich.Plain(f.summary(row))
	if row.Value == nil && row.Unfold == nil {
		value = rich.Muted("Not set")
	} else if row.Label != "" {
		value = rich.Accent(value.Text)
	}
	mark := f.mark(row)
	mark.Text = text.Cut(mark.Text, r.Width/2)
	if mark.Text != "" {
		mark.Text = "  " + mark.Text
	}
	value.Text = text.Cut(value.Text, r.Width-text.Width(mark.Text))
	widget.Draw(r, rich.Line{value, mark})
}

// drawLabel draws the row's label in a column for labels of some width, and returns the rest of the line.
func (r Row) drawLabel(line screen.Region, width int) (rest screen.Region) {
	label, rest := line.SplitLeft(min(width, line.Width*3/5) + 3)
	label.Print(0, 0, text.Cut(r.title(), label.Width-2), rich.PlainStyle)
	return rest
}

func (f *Form) mark(row Row) rich.Span {
	issue, ok := f.issueOf(row)
	switch {
	case !ok && f.Mark != nil:
		return f.Mark(row)
	case !ok:
		return rich.Span{}
	case f.isUndecided(issue):
		return rich.Muted("? newer")
	case issue.Kind == schema.UnknownKey && len(issue.Path) == len(row.Path):
		return rich.Muted("unknown")
	case issue.Kind == schema.MissingField:
		return rich.Warn("! incomplete")
	case issue.Kind == schema.OutOfScope:
		return rich.Warn("! no effect here")
	case issue.Effect == schema.LeftOut:
		return rich.Warn("! ignored")
	}
	return rich.Warn("! invalid")
}

// issueOf returns what is wrong in a row, or around it in a way that costs the row.
func (f *Form) issueOf(row Row) (schema.Issue, bool) {
	i := slices.IndexFunc(f.issues, func(issue schema.Issue) bool {
		inside := schema.Within(issue.Path, row.Path)
		if issue.Kind == schema.UnknownKey {
			inside = slices.Equal(issue.Path, row.Path) // one deeper down does the row no harm
		}
		takesRowAlong := len(issue.Lost) > len(f.level().Path) && schema.Within(row.Path, issue.Lost)
		return inside || takesRowAlong
	})
	if i < 0 {
		return schema.Issue{}, false
	}
	return f.issues[i], true
}

func (f *Form) remarks(row Row) []rich.Line {
	if f.Remarks == nil || row.Value == nil {
		return nil
	}
	return f.Remarks(row)
}

// rowMargins is the columns of a row that its texts cannot use.
const rowMargins = 11

// details puts faults first, since the rest may not fit. It repeats a value
// that its row may have cut short.
func (f *Form) details(l *level, r screen.Region) []rich.Line {
	var lines []rich.Line
	for _, issue := range f.issues {
		if slices.Equal(issue.Path, l.Path) && l.opens() && issue.Kind != schema.UnknownKey {
			lines = append(lines, f.explain(issue, l.Path))
		}
	}
	row, hasRow := f.selected()
	if !hasRow {
		return append(lines, help(l.Field)...)
	}
	if issue, ok := f.issueOf(row); ok {
		lines = append(lines, f.explain(issue, row.Path))
	}
	lines = append(lines, f.remarks(row)...)
	summary := f.summary(row)
	rowWidth := l.labelWidth + text.Width(row.Lead+summary+f.mark(row).Text) + rowMargins
	if rowWidth > widget.ListWidth(r) {
		lines = append(lines, rich.Line{rich.Strong(text.Cut(summary, r.Width*r.Height))})
	}

	about := cmp.Or(row.Field.Variant(row.Value).Help, l.Field.Variant(l.Value).Help)
	if row.Field.Default != "" {
		row.Value = row.Field.DefaultValue()
		row.Summary = ""
		about += " Default: " + f.summary(row) + "."
	}
	return append(lines, rich.Line{rich.Muted(about)})
}

// explain describes an issue to someone who is looking at path.
func (f *Form) explain(issue schema.Issue, path []string) rich.Line {
	if f.isUndecided(issue) {
		return rich.Textf("Not known to ccdial. Claude Code %s is newer, and has the last word.", f.NewerRelease)
	}
	cause := issue.Cause.String()
	if issue.Kind == schema.UnknownKey {
		name := issue.Path[len(issue.Path)-1]
		cause = "not known to Claude Code " + f.Release + ", and kept as it is" +
			schema.DidYouMean(schema.Nearest(name, schema.Names(issue.Field.Fields)))
	}
	message := rich.Capitalize(cause)
	if issue.Kind == schema.MissingField {
		message = issue.Field.Name + " is required"
	} else if !slices.Equal(issue.Path, path) {
		message = issue.Path[len(issue.Path)-1] + ": " + cause
	}
	return rich.Warning(message)
}

package inventory

import (
	"slices"

	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	barWidth    = 6
	tokensWidth = 5
	detailRows  = 7
)

func (t *Tab) Draw(r screen.Region) {
	if !t.latest.Loaded || t.latest.Err != nil {
		widget.Pending(r, "Reading what loads here…", t.latest.Err)
		return
	}
	r = widget.Paragraphs(r, t.latest.Value.Headline())
	if t.search.Active || t.search.Text() != "" {
		var field screen.Region
		field, r = r.SplitTop(1)
		t.search.Draw(field, "")
	}
	r = widget.Rule(r)
	if len(t.rows) == 0 && t.search.Text() == "" {
		widget.Notice(r,
			rich.Line{rich.Strong("Nothing of yours loads here.")},
			rich.Line{rich.Muted("A CLAUDE.md in this folder would be the first thing.")})
		return
	}
	longest := t.longestName()
	details := t.list.DrawWithDetails(r, detailRows, func(i int, row screen.Region) {
		// The names get as much as they need, up to half of what the bars leave.
		const minWidth = 14
		t.drawRow(t.rows[i], row, min(longest, max((row.Width-barWidth-tokensWidth)/2, minWidth)))
	})
	widget.Paragraphs(details, t.details()...)
}

func (t *Tab) longestName() int {
	widest := 0
	for _, row := range t.rows {
		if row.item != nil {
			name := row.item.Item.ShortName(t.ws.Config.Places)
			widest = max(widest, text.Width(name)+2*row.item.Item.Depth())
		}
	}
	return widest
}

func (t *Tab) drawRow(row row, r screen.Region, nameWidth int) {
	found := t.latest.Value
	switch {
	case row.isHeading():
		widget.Draw(r, rich.Line{rich.Strong(row.section.Title), rich.Muted("  " + found.Summary(*row.section))})
	case row.folded > 0:
		more := rich.Muted(human.Number(row.folded) + " more")
		widget.Columns(r, []int{barWidth + 1 + tokensWidth}, rich.Plain(""), more)
	default:
		cells := found.Cells(*row.item, t.largest)
		cost, rest := r.SplitLeft(barWidth + 1 + tokensWidth)
		widget.Draw(cost, cells[:1])
		widget.DrawRight(cost, cells[1:2])
		widget.Columns(rest.Sub(2, 0, rest.Width, 1), []int{nameWidth}, cells[2], cells[3])
	}
}

func (t *Tab) details() []rich.Line {
	found := t.latest.Value
	current := t.current()
	var lines []rich.Line
	switch {
	case current.item != nil:
		lines = found.Facts(*current.item)
	case current.folded > 0:
		lines = []rich.Line{{rich.Muted("Enter lists them all, and / searches them.")}}
	default:
		return nil
	}
	if warning := found.BudgetWarning(); warning != "" && current.section.Kind == items.Skill {
		lines = slices.Concat(lines, []rich.Line{nil, rich.Warning(warning)})
	}
	return lines
}

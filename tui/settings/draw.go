package settings

import (
	"cmp"
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const (
	minDetailRows = 6
	columnGap     = 2
	minSource     = len("2 scopes")
)

var headingStyle = rich.Style{FG: rich.Magenta, Attr: rich.Bold}

func (t *Tab) Draw(r screen.Region) {
	t.panes.Focused = t.focus == inPanes
	t.search.Active = t.focus == inSearch
	t.list.Blurred = t.focus != inList
	t.list.Empty = "No setting in this pane matches. Ctrl+P searches them all."
	if !t.searching() {
		t.list.Empty = "Everything in this pane is at its default. Press c to see it."
	}

	r = widget.Rule(t.drawTop(r))
	list, details := widget.Split(r, max(minDetailRows, r.Height/3))
	longestLabel := 0
	for _, row := range t.shown {
		longestLabel = max(longestLabel, text.Width(row.label))
	}
	t.list.Draw(list, func(i int, line screen.Region) {
		t.drawRow(line, t.shown[i], newColumns(line.Width, longestLabel))
	})

	current := t.current()
	switch {
	case current == nil:
	case widget.Wide(r):
		t.drawDetailsBeside(details, current)
	default:
		if current.Field != nil {
			r.Sub(0, list.Height, r.Width-1, 1).PrintRight(0, " "+current.Key()+" ", rich.MutedStyle)
		}
		details = details.Inset(1, 0)
		widget.Paragraphs(details, t.detailsBelow(current, details.Width, details.Height)...)
	}
}

// drawTop draws the panes, the scope and the search field, and returns the rest of r.
func (t *Tab) drawTop(r screen.Region) screen.Region {
	paneRow, r := r.SplitTop(1)
	searchRow, r := r.SplitTop(1)
	scope := rich.Line{rich.Muted("Save to: "), {Text: t.ws.Scope.Title(), Style: rich.SelectedStyle}}
	// Where the longest scope would not fit beside the panes, it moves down a row.
	if t.panes.Draw(paneRow)+len("  Save to: Project") <= paneRow.Width {
		widget.DrawRight(paneRow, scope)
	} else {
		searchRow, _ = searchRow.SplitLeft(widget.DrawRight(searchRow, scope) - 3)
	}
	t.search.Draw(searchRow.Sub(1, 0, searchRow.Width, 1), t.counter())
	return r
}

// counter gives the selection's place, as in "7/48". Headings do not count.
func (t *Tab) counter() string {
	var position, total int
	for i, r := range t.shown {
		if !r.isHeading {
			total++
		}
		if i == t.list.Index() {
			position = total
		}
	}
	if t.changedOnly && !t.searching() {
		return fmt.Sprintf("changed only · %d/%d", position, total)
	}
	return fmt.Sprintf("%d/%d", position, total)
}

// columns says where the cells of a row start. A long label pushes its value to the right, and a
// long source starts further left.
type columns struct {
	value, source int
	key           int // the row's width where there is no room for keys
}

func newColumns(width, longestLabel int) columns {
	const (
		maxLabel   = 30
		maxValue   = 28
		fullSource = len("! Needs trust")
		minKey     = 28
	)
	c := columns{value: min(longestLabel, maxLabel, width/2) + columnGap, key: width}
	c.source = c.value + maxValue + columnGap
	if key := c.source + fullSource + columnGap; width-key >= minKey {
		c.key = key
	} else {
		c.source = width - minSource
	}
	return c
}

func (t *Tab) drawRow(line screen.Region, r *row, at columns) {
	if r.isHeading {
		line.Print(0, 0, r.label, headingStyle)
		return
	}
	if r.Field == nil {
		x := max(line.Print(0, 0, r.label, rich.PlainStyle)+columnGap, at.value)
		x = line.Print(x, 0, "› ", rich.AccentStyle)
		gist := r.gist
		if r.value != nil {
			gist = cmp.Or(r.value(), gist)
		}
		line.Print(x, 0, gist, rich.MutedStyle)
		return
	}

	const minValue = 8
	cells, key := line.SplitLeft(at.key)
	name := r.Key()
	if len(name) > key.Width {
		name = text.Ellipsis + r.Path[len(r.Path)-1]
	}
	key.Print(0, 0, name, rich.MutedStyle)
	label, value, source := t.cells(r)
	label.Text = text.Cut(label.Text, cells.Width-columnGap-minValue)
	x := max(widget.DrawSpan(cells, label)+columnGap, at.value)
	valueWidth := text.Width(value.Text)
	cutsValue := valueWidth > minValue && x+valueWidth+columnGap+text.Width(source.Text) > cells.Width
	if from := t.resolve(r).From; cutsValue && from.Kind == config.FromVariable && source.Text == from.String() {
		source.Text = "Variable" // the details name it
	}
	// A long source is cut. The value has its room too, where even that does not fit.
	maxSource := cells.Width - x - min(valueWidth, minValue) - columnGap
	source.Text = text.Cut(source.Text, max(maxSource, minSource))
	sourceX := min(at.source, cells.Width-text.Width(source.Text))
	room := sourceX - columnGap - x
	isCrowded := text.Width(source.Text) > maxSource
	if isCrowded || (source.Text == defaultSource && room < text.Width(value.Text)) {
		room = cells.Width - x
	} else {
		cells.Print(sourceX, 0, source.Text, source.Style)
	}
	cell := cells.Sub(x, 0, room, 1)
	end := widget.DrawSpan(cell, value) + columnGap
	if preview := t.preview(r); end+text.Width(preview) <= room {
		cell.Print(end, 0, preview, rich.MutedStyle)
	}
}

const defaultSource = "Default"

// cells dims what is at its default or does nothing for now, so that what counts stands out.
func (t *Tab) cells(r *row) (label, value, source rich.Span) {
	resolution := t.resolve(r)
	label = rich.Plain(r.label)
	if t.readOnly(r) != "" || r.dormant.Kind != 0 {
		label.Style = rich.MutedStyle
	}
	value = rich.Accent(r.words)
	if r.value != nil {
		value.Text = r.value()
	}
	if resolution.Value == nil || r.dormant.Kind != 0 {
		value.Style = rich.MutedStyle
	}

	scopes := resolution.Sources().Each()
	mark := fault(resolution, t.file(r))
	isOfAnotherValue := resolution.Value != nil && resolution.Inactive.Kind == 0 && !r.Structured()
	switch {
	case t.isLockedByPolicy(r):
		source = rich.Warn("Locked")
	case mark != "" && isOfAnotherValue:
		source = rich.Warn("! " + resolution.Source())
	case mark != "":
		source = rich.Warn("! " + mark)
	case r.isIdleGuard:
		source = rich.Muted("Not set up")
	case resolution.Value == nil:
		source = rich.Muted(defaultSource)
	case resolution.Sources() == schema.Preferences:
		source = rich.Plain("ccdial")
	case resolution.From.Kind == 0 && len(scopes) > 1:
		source = rich.Plain(fmt.Sprintf("%d scopes", len(scopes)))
	default:
		source = rich.Plain(resolution.Source())
	}
	return label, value, source
}

// preview names the entries of a short list, to follow their count where there is room for them all.
func (t *Tab) preview(r *row) string {
	const maxPreviewed = 4
	list := t.resolve(r).Value
	if r.value != nil || list.Len() > maxPreviewed || len(list.Strings()) == 0 {
		return ""
	}
	return strings.Join(entryTexts(r.Setting, list, maxPreviewed), ", ")
}

// fault says in a word or two that some file's value does nothing. The selected file's
// comes first.
func fault(r *config.Resolution, selected *config.File) (mark string) {
	for _, l := range r.Layers {
		switch {
		case mark != "" && l.File != selected:
		case l.Standing == config.Rejected:
			mark = "Not loaded"
		case l.Standing == config.Ignored:
			mark = "No effect"
		case l.Standing == config.WaitsForTrust:
			mark = "Needs trust"
		case l.Standing == config.Inactive && r.Unlisted():
			mark = "Unknown key"
		case l.Standing == config.Inactive:
			mark = "Inactive"
		}
	}
	return mark
}

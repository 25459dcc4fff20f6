package settings

import (
	"strconv"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

const detailRows = 6

func (t *Tab) Draw(r screen.Region) {
	t.panes.Focused = t.focus == inPanes
	t.search.Active = t.focus == inSearch
	t.list.Blurred = t.focus != inList

	paneRow, r := r.SplitTop(1)
	searchRow, r := r.SplitTop(1)
	scope := rich.Line{rich.Muted("Save to: "), {Text: t.ws.Scope.Title(), Style: rich.SelectedStyle}}
	// Where the longest scope would not fit beside the panes, it moves down a row.
	if t.panes.Draw(paneRow)+len("  Save to: Project") <= paneRow.Width {
		widget.DrawRight(paneRow, scope)
	} else {
		searchRow, _ = searchRow.SplitLeft(widget.DrawRight(searchRow, scope) - 3)
	}
	t.search.Draw(searchRow.Sub(1, 0, searchRow.Width, 1), t.list.Counter())

	list, details := widget.Split(widget.Rule(r), detailRows)
	labelWidth := 0
	for _, row := range t.shown {
		labelWidth = max(labelWidth, text.Width(row.label))
	}
	t.list.Draw(list, func(i int, line screen.Region) { t.drawRow(line, t.shown[i], labelWidth) })

	current := t.current()
	switch {
	case current == nil:
	case widget.Wide(r):
		t.drawDetailsBeside(details, current)
	default:
		if current.Field != nil {
			r.Sub(0, 1+list.Height, r.Width-1, 1).PrintRight(0, " "+current.Key()+" ", rich.MutedStyle)
		}
		widget.Paragraphs(details.Inset(1, 0), t.detailsBelow(current, details.Width-2, details.Height)...)
	}
}

func (t *Tab) drawRow(line screen.Region, r *row, longestLabel int) {
	labelWidth, valueWidth := columnWidths(line.Width, longestLabel)
	label, value, source := t.cells(r)
	if source.Text == "" {
		valueWidth = line.Width
	}
	widget.Columns(line, []int{labelWidth, valueWidth}, label, value, source)
}

// columnWidths shares a row between its label and its value, and leaves the rest to the source.
func columnWidths(width, longestLabel int) (label, value int) {
	const (
		gap        = 2
		minLabel   = 30
		maxLabel   = 38
		minValue   = 10
		maxValue   = 28
		minSource  = len("! Not loaded")
		fullSource = len("User + Project")
	)
	label = min(longestLabel, max(width/2, width-gap-minValue), maxLabel)
	// The longest labels give way before the sources do.
	if room := width - minValue - minSource - 2*gap; room >= minLabel {
		label = min(label, room)
	}
	value = min(width-label-gap, maxValue)
	if room := width - label - 2*gap; room >= minValue+minSource {
		value = min(value, max(room-fullSource, minValue))
	}
	return label, value
}

// cells dims whatever is at its default, so that what has been set stands out.
func (t *Tab) cells(r *row) (label, value, source rich.Span) {
	label = rich.Plain(r.label)
	if r.Field == nil {
		if r.value != nil {
			value = rich.Muted(r.value())
		}
		return label, value, source
	}
	resolution := t.resolve(r)
	saved := t.file(r).Saved(r.Path...)
	if t.readOnly(r) != "" {
		label = rich.Muted(r.label)
	}
	value = rich.Accent(config.Summary(r.Setting, resolution.Value))
	// A structure that only wraps a command, as the status line does, shows that command.
	counted := r.Structured() && resolution.Value.Get("command") == nil
	switch {
	case r.value != nil:
		value.Text = r.value()
	case counted && saved.IsContainer():
		value.Text = strconv.Itoa(config.Size(r.Setting, saved)) + " saved"
	case counted && saved == nil && resolution.Value.IsContainer():
		value = rich.Muted("0 saved")
	}
	if resolution.Value != nil {
		source = rich.Muted(resolution.Source())
	} else {
		value.Style = rich.MutedStyle
	}
	if mark := fault(resolution, t.file(r)); mark != "" {
		source = rich.Warn("! " + mark)
	}
	return label, value, source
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

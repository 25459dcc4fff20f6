package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (t *Tab) drawDetailsBeside(r screen.Region, row *row) {
	heading, body := r.SplitTop(2)
	end := heading.Print(0, 0, row.label, rich.StrongStyle)
	if row.Field == nil {
		widget.Paragraphs(body, t.pageDetails(row)...)
		return
	}
	if end+2+text.Width(row.Key()) <= r.Width {
		heading.PrintRight(0, row.Key(), rich.MutedStyle)
	} else {
		heading.Print(0, 1, row.Key(), rich.MutedStyle)
	}

	lines := []rich.Line{t.description(row), nil, t.context(row)}
	blocks := [][]rich.Line{t.warnings(row), t.sources(row, r.Width), t.choiceLine(row), t.entries(row, r)}
	for _, block := range blocks {
		if len(block) > 0 {
			lines = append(lines, nil)
			lines = append(lines, block...)
		}
	}
	widget.Paragraphs(body, lines...)
}

// pageDetails describes a row that is only the way to a page.
func (t *Tab) pageDetails(row *row) []rich.Line {
	lines := []rich.Line{t.description(row)}
	if row.details != nil {
		lines = append(lines, row.details()...)
	}
	return lines
}

// detailsBelow always keeps the context and the warnings. It gives up the choices and the sources
// first, and then the end of the description.
func (t *Tab) detailsBelow(row *row, width, height int) []rich.Line {
	description := t.description(row)
	if row.Field == nil {
		return t.pageDetails(row)
	}
	vital := append([]rich.Line{t.context(row)}, t.warnings(row)...)
	room := height - widget.Height(width, vital...)
	if widget.Height(width, description) > room {
		description[1].Text = text.Cut(description[1].Text, width-description[:1].Width())
		return append([]rich.Line{description}, vital...)
	}
	lines := append([]rich.Line{description}, vital...)
	for _, line := range slices.Concat(t.sources(row, width), t.choiceLine(row)) {
		if widget.Height(width, lines...)+widget.Height(width, line) > height {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func (t *Tab) description(r *row) rich.Line {
	help := r.help
	if r.Field != nil && r.Default != "" && !r.Structured() {
		help += " Default: " + config.Summary(r.Setting, r.DefaultValue()) + "."
	}
	return rich.Line{rich.Muted("Description: "), rich.Plain(help)}
}

// context says where the value comes from, as seen from the selected scope.
func (t *Tab) context(r *row) rich.Line {
	resolution := t.resolve(r)
	file := t.file(r)
	here := file.Scope.Title()
	layer, saved := resolution.Layer(file.Target)
	others := resolution.Sources() &^ file.Scope

	var parts []string
	switch {
	case !saved && r.Structured():
		parts = []string{"Not set in " + here}
	case !saved && resolution.Value == nil:
		parts = []string{"Using Default"}
	case !saved:
		parts = []string{"From " + resolution.Source(), "Not set in " + here}
	case layer.Standing == config.Overridden:
		value := config.Summary(r.Setting, layer.Saved)
		parts = []string{here + " value: " + value, "Overridden by " + resolution.Source()}
	case layer.Standing == config.InForce:
		parts = []string{"Saved in " + here}
	case layer.Standing == config.Ignored:
		parts = []string{"Saved in " + here, "No effect"}
	default:
		parts = []string{"Saved in " + here, rich.Capitalize(layer.Standing.Words())}
	}
	if r.Structured() && others != 0 && layer.Standing != config.Overridden {
		parts = append(parts, "Also supplied by "+config.JoinScopes(others))
	}
	return rich.Line{
		rich.Strong(strings.Join(parts, " · ")),
		rich.Muted(" · " + t.whenItApplies(r)),
	}
}

func (t *Tab) warnings(r *row) (lines []rich.Line) {
	settings := t.ws.Config
	file := t.file(r)
	warn := func(message string) { lines = append(lines, rich.Warning(message)) }
	notLoaded := func(f *config.File) {
		cause := settings.Shorten(f.Problem())
		if t.Repair != nil {
			cause = cmp.Or(t.Repair(f), cause)
		}
		warn(f.Scope.Title() + " is not loaded: " + cause)
	}

	if reason := t.readOnly(r); reason != "" && file.Err == nil {
		warn("Read-only: " + reason + ".")
	}
	if file.State == config.NotLoaded {
		notLoaded(file)
	}
	for _, l := range slices.Backward(t.resolve(r).Layers) {
		switch {
		case l.File.State == config.NotLoaded:
			if l.File != file {
				notLoaded(l.File)
			}
		case l.Limit.Kind != 0:
			warn("The " + l.File.Scope.Title() + " value " + l.Limit.String() + ".")
		case l.Standing == config.InForce || l.Standing == config.Overridden:
			if n := l.Faults(r.Setting); n > 0 {
				warn(fmt.Sprintf("In %s, %s nothing.", l.File.Scope.Title(), human.Plural(n, "entry does", "entries do")))
			}
		case l.File == file && len(lines) > 0 && l.Standing == config.Ignored: // being read-only has said it
		default:
			warn("Saved in " + l.File.Scope.Title() + ", but does nothing: " + l.Reason.String() + ".")
		}
	}
	for _, f := range settings.Files {
		if f.Err != nil && f != file && !r.Own() {
			notLoaded(f)
		}
	}
	return lines
}

// sources lists what the why command does: each value, highest first, with a dot on those in force.
func (t *Tab) sources(r *row, width int) []rich.Line {
	const (
		minSource  = len("Project")
		minValue   = 10
		maxValue   = 20
		usualPlace = len(".claude/settings.local.json:99")
		spacing    = 6 // the mark and two gaps
	)
	var lines []rich.Line
	for _, say := range report.Says(t.ws.Config, *t.resolve(r)) {
		source := text.Pad(say.Source, max(text.Width(say.Source), minSource))
		room := width - spacing - text.Width(source)
		valueWidth := min(max(room-usualPlace, minValue), maxValue)
		value := text.Pad(config.Summary(r.Setting, say.Value), valueWidth)
		entry := rich.Muted(" " + source + "  " + value + "  ")
		if say.InForce {
			entry.Style = rich.PlainStyle
		}
		place := rich.Muted(text.CutLeft(say.Place, room-valueWidth))
		lines = append(lines, rich.Line{say.Mark(), entry, place})
	}
	return lines
}

func (t *Tab) choiceLine(r *row) []rich.Line {
	if len(r.Choices) < 2 {
		return nil
	}
	line := rich.Line{rich.Label("Choices:", 9)}
	for i, choice := range r.Choices {
		if i > 0 {
			line = append(line, rich.Muted(", "))
		}
		span := rich.Muted(r.ChoiceLabel(choice))
		if choice == t.resolve(r).OrDefault().Str() {
			span.Style = rich.AccentStyle
		}
		line = append(line, span)
	}
	return []rich.Line{line}
}

// entries previews what is in force in a list or a map: no more of it than could fit.
func (t *Tab) entries(r *row, room screen.Region) []rich.Line {
	hasPlainEntries := r.Each != nil && (r.Each.Type == schema.Text || r.Each.Type&schema.Switch != 0)
	if !hasPlainEntries {
		return nil
	}
	var lines []rich.Line
	add := func(entry string) {
		lines = append(lines, rich.Line{rich.Muted(text.Cut(entry, room.Width))})
	}
	value := t.resolve(r).Value
	items := value.List()
	for i, item := range items[:min(len(items), room.Height)] {
		add(config.Redact(config.ItemName(r.Name, value, i), item).Text)
	}
	members := value.Fields()
	for _, m := range members[:min(len(members), room.Height)] {
		add(secret.Mask(m.Name) + " = " + config.Redact(m.Name, m.Value).Text)
	}
	return lines
}

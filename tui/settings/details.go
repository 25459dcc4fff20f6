package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (t *Tab) drawDetailsBeside(r screen.Region, row *row) {
	heading, body := r.SplitTop(2)
	end := heading.Print(0, 0, row.label, rich.StrongStyle)
	if row.Field == nil {
		widget.Paragraphs(body, pageDetails(row, rich.Line{rich.Plain(row.help)}, nil)...)
		return
	}
	if end+2+text.Width(row.Key()) <= r.Width {
		heading.PrintRight(0, row.Key(), rich.MutedStyle)
	} else {
		heading.Print(0, 1, row.Key(), rich.MutedStyle)
		_, body = body.SplitTop(1)
	}

	widget.Paragraphs(body, t.details(row, body.Width, body.Height)...)
}

// viewDetails opens all the details of the selected row, which a narrow screen has no room for.
func (t *Tab) viewDetails() {
	const (
		width  = 68
		height = 200
	)
	row := t.current()
	body := pageDetails(row, rich.Line{rich.Plain(row.help)}, nil)
	if row.Field != nil {
		body = append([]rich.Line{{rich.Muted(row.Key())}, nil}, t.details(row, width, height)...)
	}
	t.host.Push(&widget.Message{Heading: row.label, Body: body})
}

// details describes a setting in full, and lists as many of its entries as the height leaves room for.
func (t *Tab) details(row *row, width, height int) []rich.Line {
	lines := []rich.Line{{rich.Plain(row.help)}, nil}
	if context := t.context(row); context.Width() <= width {
		lines = append(lines, context)
	} else {
		lines = append(lines, context[:1], rich.Line{rich.Muted(t.whenItApplies(row))})
	}
	lines = append(lines, t.warnings(row)...)
	add := func(title string, block []rich.Line) {
		if len(block) > 0 {
			lines = append(lines, nil, rich.Line{{Text: title, Style: headingStyle}})
			lines = append(lines, block...)
		}
	}
	add("By scope", sayLines(row, t.everyScope(row), width))
	add("Choices", t.choiceLines(row))
	const titleRows = 2
	add("Entries", t.entryLines(row, width, height-widget.Height(width, lines...)-titleRows))
	return lines
}

// pageDetails describes a row that is only the way to a page, after some first lines.
func pageDetails(row *row, lines ...rich.Line) []rich.Line {
	if row.details != nil {
		lines = append(lines, row.details()...)
	}
	return lines
}

// detailsBelow always keeps the context and the warnings. It gives up the entries, the choices and
// the sources first, and then the end of the description.
func (t *Tab) detailsBelow(row *row, width, height int) []rich.Line {
	description := t.description(row)
	if row.Field == nil {
		return pageDetails(row, description)
	}
	vital := append([]rich.Line{t.context(row)}, t.warnings(row)...)
	room := height - widget.Height(width, vital...)
	if widget.Height(width, description) > room {
		description[1].Text = text.Cut(description[1].Text, width-description[:1].Width())
		return append([]rich.Line{description}, vital...)
	}
	lines := append([]rich.Line{description}, vital...)
	if entries := t.entryLines(row, width, height-widget.Height(width, lines...)); entries != nil {
		return append(lines, entries...)
	}
	for _, line := range slices.Concat(sayLines(row, t.says(row), width), t.choiceParagraph(row)) {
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
		help += " Default: " + config.Words(r.Setting, nil) + "."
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
		value := config.Words(r.Setting, layer.Saved)
		parts = []string{here + " value: " + value, "Overridden by " + resolution.Source()}
	case layer.Standing == config.InForce:
		parts = []string{"Saved in " + here}
	case layer.Standing == config.Ignored:
		parts = []string{"Saved in " + here, "No effect"}
	default:
		parts = []string{"Saved in " + here, rich.Capitalize(layer.Standing.Words())}
	}
	isDead := saved && layer.Standing != config.InForce && layer.Standing != config.Overridden
	if r.Structured() && others != 0 && layer.Standing != config.Overridden {
		parts = append(parts, "Also supplied by "+config.JoinScopes(others))
	} else if isDead && resolution.Value != nil && resolution.Inactive.Kind == 0 {
		parts = []string{"From " + resolution.Source(), here + " value: " + parts[1]}
	}
	return rich.Line{
		rich.Accent(strings.Join(parts, " · ")),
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
	if r.dormant.Kind != 0 && !t.isSet(r) {
		lines = append(lines, rich.Line{rich.Muted("It would do nothing for now: " + r.dormant.String() + ".")})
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
				warn(fmt.Sprintf("In %s, %s not load.", l.File.Scope.Title(), human.Plural(n, "entry does", "entries do")))
			}
		case l.File == file && t.readOnly(r) != "" && l.Standing == config.Ignored: // being read-only has said it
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

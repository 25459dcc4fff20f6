package settings

import (
	"fmt"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// Place writes where a finding is, as compilers do.
func Place(p config.Places, f doctor.Finding) string {
	if f.Line == 0 {
		return p.Short(f.File)
	}
	return fmt.Sprintf("%s:%d:%d", p.Short(f.File), f.Line, f.Column)
}

// Describe lays out all of a finding but its place and message: the source
// line cut to a width (0 for any), the effect and the repair. Hint follows a
// repair that the doctor can make.
func Describe(f doctor.Finding, width int, hint string) []rich.Line {
	const labelWidth, mostGrants = 10, 3
	label := func(name string) rich.Span { return rich.Label("  "+name, labelWidth) }
	lines := source(f, width)
	if f.Protection {
		lines = append(lines, rich.Line{label("effect"), rich.Bad("dead protection: "), rich.Plain(f.Loses)})
	} else if f.Loses != "" {
		lines = append(lines, rich.Line{label("effect"), rich.Plain(f.Loses)})
	}
	fix := rich.Line{label("fix"), rich.Plain(f.Fix)}
	if f.Fixable && hint != "" {
		fix = append(fix, rich.Good(" ("+hint+")"))
	}
	lines = append(lines, fix)
	name := "grants"
	for _, granted := range f.Grants[:min(len(f.Grants), mostGrants)] {
		lines, name = append(lines, rich.Line{label(name), rich.Warn("+ "), rich.Plain(text.Cut(granted, 100))}), ""
	}
	if more := len(f.Grants) - mostGrants; more > 0 {
		lines = append(lines, rich.Line{label(""), rich.Muted(fmt.Sprintf("and %d more", more))})
	}
	return lines
}

// source draws the line with a caret under the fault, and keeps that in view.
func source(f doctor.Finding, width int) []rich.Line {
	if f.Source == "" {
		return nil
	}
	number := strconv.Itoa(f.Line)
	number = strings.Repeat(" ", max(0, 7-len(number))) + number
	before, after := text.Sanitize(f.Source[:f.Caret]), text.Sanitize(f.Source[f.Caret:])
	if room := width - len(number) - len(" | "); width > 0 && text.Width(before+after) > room {
		before = text.CutLeft(before, max(room/2, room-1-text.Width(after)))
		after = text.Cut(after, room-text.Width(before))
	}
	indent := strings.Repeat(" ", text.Width(before))
	return []rich.Line{
		{rich.Muted(number + " | "), rich.Plain(before + after)},
		{rich.Muted(strings.Repeat(" ", len(number)) + " | "), rich.Plain(indent), rich.Bad("^")},
	}
}

// Grants lists in full what repairs would bring to life, for a person to approve.
func Grants(granted []string) []rich.Line {
	lines := make([]rich.Line, len(granted))
	for i, g := range granted {
		plus := rich.Warn("  + ")
		plus.Hang = true
		lines[i] = rich.Line{plus, rich.Plain(text.Sanitize(g))}
	}
	return lines
}

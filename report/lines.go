package report

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// This file has the layouts that several results share.

// namedLines lists names under a heading, or is nil if there are none.
func namedLines(heading string, names []string) []rich.Line {
	if len(names) == 0 {
		return nil
	}
	lines := []rich.Line{{rich.Strong(heading)}}
	for _, name := range names {
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Plain(name)})
	}
	return lines
}

// fewNames joins names, and counts those that would make the line long.
func fewNames(names []string) string {
	const maxNamed = 5
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
}

// moreLine stands for the end of a list that is cut short.
func moreLine(count int) rich.Line {
	return rich.Line{rich.Muted("  and " + human.Number(count) + " more, which --all lists")}
}

// indented returns a line that starts, and wraps, four columns in.
func indented(spans ...rich.Span) rich.Line { return append(rich.Line{rich.Label("", 4)}, spans...) }

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

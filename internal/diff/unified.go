package diff

import (
	"fmt"
	"slices"
	"strings"
)

const contextLines = 2

type line struct {
	mark byte // ' ', '-' or '+'
	text string
	at   Pair // how many lines of each side come before it
}

// Hunks returns the changed lines of two texts as the hunks of a unified diff, or "" when there
// are none. The lines come from show(text), which may mask them; a change that it hides is still
// marked. Line endings are left out.
func Hunks(old, new string, show func(string) string) string {
	lines := markLines(split(old, show), split(new, show))
	var out strings.Builder
	for i := 0; i < len(lines); i++ {
		if lines[i].mark == ' ' {
			continue
		}
		first := i
		last := i
		for ; i < len(lines) && i-last <= 2*contextLines+1; i++ {
			if lines[i].mark != ' ' {
				last = i
			}
		}
		writeHunk(&out, lines[max(0, first-contextLines):min(len(lines), last+contextLines+1)])
		i = last
	}
	return out.String()
}

// A side is a text's lines as they are compared, and as they are shown.
type side struct{ real, shown []string }

func split(text string, show func(string) string) side {
	s := side{slices.Collect(strings.Lines(text)), slices.Collect(strings.Lines(show(text)))}
	if len(s.real) != len(s.shown) {
		s.real = s.shown
	}
	return s
}

// markLines lists every line of both sides once, marked with what happened to it.
func markLines(before, after side) []line {
	old := before.shown
	new := after.shown
	var lines []line
	var at Pair
	for _, same := range append(Align(before.real, after.real), Pair{len(old), len(new)}) {
		for ; at.Old < same.Old; at.Old++ {
			lines = append(lines, line{'-', old[at.Old], at})
		}
		for ; at.New < same.New; at.New++ {
			lines = append(lines, line{'+', new[at.New], at})
		}
		if at.Old < len(old) {
			lines = append(lines, line{' ', old[at.Old], at})
			at = at.plus(1)
		}
	}
	return lines
}

func writeHunk(out *strings.Builder, lines []line) {
	var size Pair
	for _, l := range lines {
		if l.mark != '+' {
			size.Old++
		}
		if l.mark != '-' {
			size.New++
		}
	}
	// The format numbers an empty side by the line before it.
	start := Pair{lines[0].at.Old + min(size.Old, 1), lines[0].at.New + min(size.New, 1)}
	fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n", start.Old, size.Old, start.New, size.New)
	for _, l := range lines {
		out.WriteByte(l.mark)
		out.WriteString(strings.TrimRight(l.text, "\r\n"))
		out.WriteByte('\n')
	}
}

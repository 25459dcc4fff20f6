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
// are none. Line endings are not shown.
func Hunks(old, new string) string {
	lines := script(slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(new)))
	var out strings.Builder
	for i := 0; i < len(lines); i++ {
		if lines[i].mark == ' ' {
			continue
		}
		first, last := i, i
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

// script lists every line of both sides once, marked with what happened to it.
func script(old, new []string) []line {
	var lines []line
	var at Pair
	for _, same := range append(Align(old, new), Pair{len(old), len(new)}) {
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

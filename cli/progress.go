package cli

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"ccdial/internal/text"
)

// A progressLine keeps one line of a terminal up to date. Where there is none, it prints nothing.
type progressLine struct {
	out   *os.File
	shown string
}

// set replaces the line. "" clears it.
func (p *progressLine) set(line string) {
	width, _, err := term.GetSize(int(p.out.Fd()))
	if err != nil || line == p.shown {
		return
	}
	p.shown = line
	// The cursor goes back, so that whatever is printed next takes the line's place.
	fmt.Fprint(p.out, "\x1b[K", text.Cut(line, width-1), "\r")
}

// Package terminal runs a fullscreen program on a pseudo-terminal and shows
// what a user would see, for tests and benchmarks.
//
// Its [Emulator] knows the part of xterm that ccdial, a shell and tmux use. It
// is strict on purpose: a sequence that it does not know is recorded as a
// fault, because stray bytes are how text escapes into a user's terminal.
package terminal

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/internal/text"
)

// An Emulator turns a program's output into a screen.
type Emulator struct {
	columns, rows int
	grid, hidden  [][]cell // the screen on show, and the other of main and alternate
	cursor, saved cursor
	top, bottom   int // the rows that scroll, inclusive

	modes     map[int]bool // DEC private modes
	kitty     []int        // the stack of kitty keyboard flags
	otherKeys int          // xterm's modifyOtherKeys level
	titles    int          // titles pushed and not popped

	pending []byte // the start of a sequence or character whose end is still to come
	replies []byte
	fault   error
}

type cell struct {
	text string // empty in the right half of a wide character
	pen  pen
}

type cursor struct {
	x, y int // x equals the width when the next character has to wrap
	pen  pen
}

// NewEmulator returns a blank terminal.
func NewEmulator(columns, rows int) *Emulator {
	e := &Emulator{modes: map[int]bool{modeWrap: true, modeCursor: true}}
	e.Resize(columns, rows)
	return e
}

// Resize changes the size, and cuts or extends the screen without reflowing it.
func (e *Emulator) Resize(columns, rows int) {
	e.columns = columns
	e.rows = rows
	e.top = 0
	e.bottom = rows - 1
	e.grid, e.hidden = e.resized(e.grid), e.resized(e.hidden)
	e.moveTo(e.cursor.x, e.cursor.y)
}

func (e *Emulator) resized(old [][]cell) [][]cell {
	grid := make([][]cell, e.rows)
	for y := range grid {
		grid[y] = e.blanks(e.columns)
		if y < len(old) {
			copy(grid[y], old[y])
		}
	}
	return grid
}

func (e *Emulator) blanks(n int) []cell {
	return slices.Repeat([]cell{{" ", pen{background: e.cursor.pen.background}}}, n)
}

// Feed takes output, split anywhere, and returns the terminal's answers to any
// questions in it.
func (e *Emulator) Feed(output []byte) (replies []byte) {
	rest := string(append(e.pending, output...))
	for rest != "" {
		n := e.consume(rest)
		if n == 0 {
			break
		}
		rest = rest[n:]
	}
	replies = e.replies
	e.pending = []byte(rest)
	e.replies = nil
	return replies
}

// Fault returns the first thing in the output that a terminal should not get.
func (e *Emulator) Fault() error { return e.fault }

func (e *Emulator) reject(sequence string) {
	if e.fault == nil {
		e.fault = fmt.Errorf("the terminal was sent %q, which it does not know", sequence)
	}
}

// Drawing reports whether the output so far ends in the middle of a frame.
func (e *Emulator) Drawing() bool { return e.modes[modeSynchronized] || len(e.pending) > 0 }

// Screen returns the rows on show, without trailing spaces or blank last rows.
func (e *Emulator) Screen() string { return e.dump(false) }

// StyledScreen is like Screen, but marks each change of style with its SGR
// parameters, as in "⟦1;31⟧bold and red⟦⟧".
func (e *Emulator) StyledScreen() string { return e.dump(true) }

func (e *Emulator) dump(styled bool) string {
	var screen strings.Builder
	for _, row := range e.grid {
		var line strings.Builder
		var current pen
		for _, c := range row {
			if styled && c.pen != current {
				current = c.pen
				line.WriteString("⟦" + current.String() + "⟧")
			}
			line.WriteString(c.text)
		}
		screen.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	if rows := strings.TrimRight(screen.String(), "\n"); rows != "" {
		return rows + "\n"
	}
	return ""
}

// consume acts on the first item of s and returns its length, or 0 if it is
// not complete.
func (e *Emulator) consume(s string) int {
	switch s[0] {
	case '\x1b':
		return e.escape(s)
	case '\r':
		e.cursor.x = 0
	case '\n':
		e.lineFeed()
	case '\b':
		e.moveTo(min(e.cursor.x, e.columns-1)-1, e.cursor.y)
	case '\t':
		e.moveTo((e.cursor.x/8+1)*8, e.cursor.y)
	case '\a', '\x0f':
	default:
		return e.character(s)
	}
	return 1
}

func (e *Emulator) character(s string) int {
	if !utf8.FullRuneInString(s) {
		return 0
	}
	if r, size := utf8.DecodeRuneInString(s); r < ' ' || (r >= 0x7f && r < 0xa0) || (r == utf8.RuneError && size == 1) {
		e.reject(s[:size])
		return size
	}
	cluster, width := text.Next(s)
	if width > 0 {
		e.print(cluster, width)
	} else if e.cursor.x > 0 {
		e.grid[e.cursor.y][e.cursor.x-1].text += cluster // a mark that came in a later read than its base
	}
	return len(cluster)
}

func (e *Emulator) print(cluster string, width int) {
	if e.cursor.x+width > e.columns {
		e.cursor.x = max(e.columns-width, 0)
		if e.modes[modeWrap] {
			e.cursor.x = 0
			e.lineFeed()
		}
	}
	x := e.cursor.x
	row := e.grid[e.cursor.y]
	e.cursor.x = min(x+width, e.columns)
	e.erase(row, x, e.cursor.x)
	for i := x; i < e.cursor.x; i++ {
		row[i] = cell{cluster, e.cursor.pen}
		cluster = ""
	}
}

// erase blanks row[from:to], and the other half of a wide character at either end.
func (e *Emulator) erase(row []cell, from, to int) {
	to = min(to, len(row))
	if from >= to {
		return
	}
	if from > 0 && row[from].text == "" {
		from--
	}
	if to < len(row) && row[to].text == "" {
		to++
	}
	for i := from; i < to; i++ {
		row[i] = cell{" ", pen{background: e.cursor.pen.background}}
	}
}

func (e *Emulator) moveTo(x, y int) {
	e.cursor.x = max(0, min(x, e.columns-1))
	e.cursor.y = max(0, min(y, e.rows-1))
}

func (e *Emulator) lineFeed() {
	if e.cursor.y == e.bottom {
		e.scroll(e.top, 1)
	} else if e.cursor.y < e.rows-1 {
		e.cursor.y++
	}
}

// scroll moves the rows from top to the end of the scrolling region up by n,
// or down if n is negative.
func (e *Emulator) scroll(top, n int) {
	if top > e.bottom {
		return
	}
	region := e.grid[top : e.bottom+1]
	old := slices.Clone(region)
	for y := range region {
		if from := y + n; from >= 0 && from < len(old) {
			region[y] = old[from]
		} else {
			region[y] = e.blanks(e.columns)
		}
	}
}

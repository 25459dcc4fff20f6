package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The DEC private modes that change what the emulator does.
const (
	modeWrap         = 7
	modeCursor       = 25
	modeFocus        = 1004
	modeAlternate    = 1049
	modePaste        = 2004
	modeSynchronized = 2026
)

// escape acts on the sequence at the start of s and returns its length, or 0
// if it is not complete.
func (e *Emulator) escape(s string) int {
	if len(s) < 2 {
		return 0
	}
	switch s[1] {
	case '[':
		final := strings.IndexFunc(s[2:], func(r rune) bool { return r < 0x20 || r > 0x3f })
		if final < 0 {
			return 0
		}
		if !e.control(s[2:2+final], s[2+final]) {
			e.reject(s[:3+final])
		}
		return 3 + final
	case ']', 'P', '_':
		return e.commandString(s)
	case '(':
		if len(s) < 3 {
			return 0
		}
		if s[2] != 'B' {
			e.reject(s[:3])
		}
		return 3
	case '7':
		e.saved = e.cursor
	case '8':
		e.restoreCursor()
	case 'M':
		if e.cursor.y == e.top {
			e.scroll(e.top, -1)
		} else {
			e.moveTo(e.cursor.x, e.cursor.y-1)
		}
	case '=', '>': // the keypad's mode
	default:
		e.reject(s[:2])
	}
	return 2
}

// commandString takes an OSC, DCS or APC sequence. Only titles, links, colours,
// the clipboard and notifications are known, and none of them draws.
func (e *Emulator) commandString(s string) int {
	end := strings.Index(s, "\x1b\\")
	terminator := 2
	if bell := strings.IndexByte(s, '\a'); s[1] == ']' && bell >= 0 && (end < 0 || bell < end) {
		end = bell
		terminator = 1
	}
	if end < 0 {
		return 0
	}
	code, _, _ := strings.Cut(s[1:end], ";")
	known := slices.Contains(strings.Fields("]0 ]1 ]2 ]8 ]9 ]10 ]11 ]52 ]99 ]112 ]777"), code)
	if !known || strings.ContainsFunc(s[1:end], func(r rune) bool { return r < ' ' }) {
		e.reject(s[:end+terminator])
	}
	return end + terminator
}

// control acts on a CSI sequence and reports whether it is known.
func (e *Emulator) control(body string, final byte) bool {
	var args []int
	for field := range strings.SplitSeq(strings.Trim(body, "?<=> "), ";") {
		n, err := strconv.Atoi(field)
		if err != nil && field != "" {
			return false
		}
		args = append(args, n)
	}
	marks := strings.Trim(body, "0123456789;")
	if marks == "" {
		return e.plainControl(final, args)
	}
	switch marks + string(final) {
	case "?h", "?l":
		known := true
		for _, mode := range args {
			known = e.setMode(mode, final == 'h') && known
		}
		return known
	case ">u":
		e.kitty = append(e.kitty, args[0])
	case "<u":
		e.kitty = e.kitty[:max(0, len(e.kitty)-max(1, args[0]))]
	case ">m":
		e.otherKeys = append(args, 0)[1]
	case "?u", ">c", ">q", " q": // questions that may go unanswered, and the cursor's shape
	default:
		return false
	}
	return true
}

func (e *Emulator) plainControl(final byte, args []int) bool {
	n := max(1, args[0])
	second := append(args, 0)[1]
	x := min(e.cursor.x, e.columns-1)
	y := e.cursor.y
	row := e.grid[y]
	switch final {
	case 'A':
		e.moveTo(x, y-n)
	case 'B':
		e.moveTo(x, y+n)
	case 'C':
		e.moveTo(x+n, y)
	case 'D':
		e.moveTo(x-n, y)
	case 'G':
		e.moveTo(n-1, y)
	case 'd':
		e.moveTo(x, n-1)
	case 'H':
		e.moveTo(second-1, n-1)
	case 'J', 'K':
		e.eraseAround(x, y, args[0], final == 'J')
	case 'X':
		e.erase(row, x, x+n)
	case 'P':
		n = min(n, e.columns-x)
		copy(row[x:], slices.Concat(row[x+n:], e.blanks(n)))
	case '@':
		copy(row[x:], slices.Concat(e.blanks(min(n, e.columns)), row[x:]))
	case 'L':
		e.scroll(y, -n)
	case 'M':
		e.scroll(y, n)
	case 'S':
		e.scroll(e.top, n)
	case 'T':
		e.scroll(e.top, -n)
	case 'r':
		if second == 0 || second > e.rows {
			second = e.rows
		}
		e.top = min(n, second) - 1
		e.bottom = second - 1
		e.moveTo(0, 0)
	case 'm':
		return e.cursor.pen.apply(args)
	case 'c':
		e.replies = append(e.replies, "\x1b[?62;22c"...)
	case 'n':
		e.replies = fmt.Appendf(e.replies, "\x1b[%d;%dR", y+1, x+1)
		return args[0] == 6
	case 't':
		return e.stackTitle(args[0])
	default:
		return false
	}
	return true
}

// eraseAround clears from the cursor on (part 0), up to it (1) or both, in its
// row or on the whole screen.
func (e *Emulator) eraseAround(x, y, part int, wholeScreen bool) {
	if part > 2 {
		return // the scrollback, of which there is none
	}
	from := 0
	to := e.columns
	if part == 0 {
		from = x
	} else if part == 1 {
		to = x + 1
	}
	e.erase(e.grid[y], from, to)
	for other, row := range e.grid {
		if wholeScreen && ((other > y && part != 1) || (other < y && part != 0)) {
			e.erase(row, 0, e.columns)
		}
	}
}

func (e *Emulator) stackTitle(operation int) bool {
	switch operation {
	case 22:
		e.titles++
	case 23:
		e.titles = max(0, e.titles-1)
	default:
		return false
	}
	return true
}

func (e *Emulator) restoreCursor() {
	e.cursor.pen = e.saved.pen
	e.moveTo(e.saved.x, e.saved.y)
}

func (e *Emulator) setMode(mode int, on bool) (known bool) {
	switch mode {
	case modeAlternate:
		if on == e.modes[mode] {
			break
		}
		e.grid, e.hidden = e.hidden, e.grid
		if on {
			e.saved, e.grid = e.cursor, e.resized(nil)
		} else {
			e.restoreCursor()
		}
	case modeWrap, modeCursor, modeFocus, modePaste, modeSynchronized:
	case 1, 12, 1000, 1002, 1003, 1005, 1006, 2031, 7727: // cursor keys, blinking, mouse, theme reports
	default:
		return false
	}
	e.modes[mode] = on
	return true
}

// Leftovers lists what differs from a fresh terminal, the text aside.
func (e *Emulator) Leftovers() []string {
	var left []string
	for mode, on := range e.modes {
		if on != (mode == modeWrap || mode == modeCursor) {
			left = append(left, fmt.Sprintf("mode %d is %t", mode, on))
		}
	}
	for what, changed := range map[string]bool{
		"kitty keyboard flags are pushed": len(e.kitty) > 0,
		"modifyOtherKeys is on":           e.otherKeys != 0,
		"a title is pushed":               e.titles > 0,
		"a style is set":                  e.cursor.pen != pen{},
		"a scrolling region is set":       e.top != 0 || e.bottom != e.rows-1,
	} {
		if changed {
			left = append(left, what)
		}
	}
	slices.Sort(left)
	return left
}

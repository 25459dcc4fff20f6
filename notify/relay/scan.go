package relay

import (
	"io"
	"math/bits"
	"strings"
	"sync"

	"ccdial/notify"
)

// A scanner follows a stream of terminal bytes, however it is cut into reads,
// far enough to tell where escape sequences and characters end.
type scanner struct {
	state   state
	csi     []byte // the parameters so far
	missing int    // bytes of a UTF-8 character
	osc     bool   // the string is one that BEL ends
}

type state uint8

const (
	ground state = iota
	afterEscape
	inEscape // after an intermediate byte, as in ESC ( B
	inCSI
	inString
	afterStringEscape
)

const (
	escape = 0x1b
	maxCSI = 64
)

func (s *scanner) between() bool { return s.state == ground && s.missing == 0 }

// step takes one byte, and reports whether it ended a CSI sequence.
func (s *scanner) step(b byte) bool {
	switch {
	case b == 0x18 || b == 0x1a: // CAN and SUB abandon a sequence
		s.state = ground
	case s.state == inString && b == escape:
		s.state = afterStringEscape
	case s.state == inString:
		if b == '\a' && s.osc {
			s.state = ground
		}
	case s.state == afterStringEscape && b == escape: // doubled, for tmux to pass on
		s.state = inString
	case b == escape:
		s.state = afterEscape
		s.missing = 0
	case s.state == ground && b&0xc0 == 0x80:
		s.missing = max(s.missing-1, 0)
	case s.state == ground:
		s.missing = max(bits.LeadingZeros8(^b)-1, 0)
	case b < ' ': // a control acts without ending the sequence
	case s.state == inCSI && b < '@':
		if len(s.csi) < maxCSI {
			s.csi = append(s.csi, b)
		}
	case s.state == inCSI:
		s.state = ground
		return true
	case b < '0':
		s.state = inEscape
	case s.state != inEscape && b == '[':
		s.state = inCSI
		s.csi = s.csi[:0]
	case s.state != inEscape && strings.IndexByte("]P_^X", b) >= 0:
		s.state = inString
		s.osc = b == ']'
	default:
		s.state = ground
	}
	return false
}

// A focusTracker holds what the terminal last reported.
type focusTracker struct {
	mu      sync.Mutex
	focus   notify.Focus
	changed func(notify.Focus)
}

func (t *focusTracker) set(focus notify.Focus) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if focus != t.focus {
		t.focus = focus
		t.changed(focus)
	}
}

func (t *focusTracker) get() notify.Focus {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.focus
}

// An input passes on what the terminal sends, and notes its focus reports.
type input struct {
	to      io.Writer
	focus   *focusTracker
	scanner scanner
	pasting bool
}

func (in *input) Write(data []byte) (int, error) {
	for _, b := range data {
		if !in.scanner.step(b) {
			continue
		}
		switch sequence := string(in.scanner.csi) + string(b); {
		case sequence == "200~" || sequence == "201~":
			in.pasting = sequence == "200~"
		case sequence == "I" && !in.pasting:
			in.focus.set(notify.Focused)
		case sequence == "O" && !in.pasting:
			in.focus.set(notify.Unfocused)
		}
	}
	return in.to.Write(data)
}

// An output passes on what the program draws, and makes room for an alert.
type output struct {
	mu      sync.Mutex
	to      io.Writer
	focus   *focusTracker
	scanner scanner
	waiting string
	total   int
}

func (out *output) Write(data []byte) (int, error) {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.total += len(data)
	written := 0
	for i, b := range data {
		// While reports are off, as under an editor, the last one goes stale.
		if out.scanner.step(b) && b == 'l' && string(out.scanner.csi) == "?1004" {
			out.focus.set(notify.FocusUnknown)
		}
		if out.waiting != "" && out.scanner.between() {
			if _, err := io.WriteString(out.to, string(data[:i+1])+out.waiting); err != nil {
				return 0, err
			}
			written = i + 1
			out.waiting = ""
		}
	}
	n, err := out.to.Write(data[written:])
	return written + n, err
}

// insert writes a sequence now, or as soon as the program's own has ended.
func (out *output) insert(sequence string) {
	out.mu.Lock()
	defer out.mu.Unlock()
	if !out.scanner.between() {
		out.waiting += sequence
	} else if sequence != "" {
		io.WriteString(out.to, sequence)
	}
}

// passed counts the bytes so far, once a write in progress has ended.
func (out *output) passed() int {
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.total
}

package term

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind says what an [Event] is.
type Kind uint8

// The kinds of event. A turn of the mouse wheel is a press of "up" or "down".
const (
	KeyPress Kind = iota
	Paste
	PasteTooLong // a paste of more than MaxPaste bytes, which was discarded
	FocusIn
	FocusOut
)

// An Event is one thing that the user did.
type Event struct {
	Kind Kind

	// Key names a pressed key. It is a character ("a", "A", "?") or one of
	// space, enter, esc, tab, backspace, delete, insert, up, down, left, right,
	// home, end, pgup and pgdown, after any of the prefixes "ctrl+", "alt+",
	// "shift+" and "super+", in that order.
	Key string

	// Text is what a key types, or what was pasted, with \n for line breaks.
	Text string
}

// MaxPaste is the size of the longest paste, in bytes.
const MaxPaste = 1 << 20

const (
	esc         = 0x1b
	bell        = 0x07
	maxParams   = 64
	pasteEnd    = "\x1b[201~"
	mouseLength = 3
)

type state uint8

const (
	idle state = iota
	inRune
	inAltRune
	afterEsc
	inCSI     // after ESC [
	inSS3     // after ESC O
	inString  // OSC, DCS or APC, up to BEL or ST
	stringEsc // an ESC inside such a string
	inLinuxFunctionKey
	inOldMouse
	inPaste
)

// A Decoder turns the bytes that a terminal sends into key, paste and focus events.
// The zero value is ready.
//
// It has no clock, so bytes give the same events however they are split. Its caller
// waits for [Decoder.Timeout] and then calls [Decoder.Flush].
type Decoder struct {
	state    state
	pending  []byte // of the sequence or paste that is being read
	overflow bool   // pending has lost bytes to a limit
	events   []Event
}

// Feed decodes data and returns the events that it completes.
func (d *Decoder) Feed(data []byte) []Event {
	d.events = nil
	for _, b := range data {
		d.step(b)
	}
	return d.events
}

// Timeout returns how long to wait for more bytes before calling Flush, or 0
// to wait for ever. A lone ESC is worth the given delay; the middle of a
// sequence is worth more, as it can only be a slow link.
func (d *Decoder) Timeout(escDelay time.Duration) time.Duration {
	switch d.state {
	case idle, inPaste:
		return 0
	case afterEsc:
		return escDelay
	}
	return max(escDelay, time.Second)
}

// Flush gives up waiting: a lone ESC becomes the Esc key, and an unfinished
// sequence is dropped. An unfinished paste goes on.
func (d *Decoder) Flush() []Event {
	d.events = nil
	if d.state == afterEsc {
		d.press("esc", 0)
	}
	if d.state != inPaste {
		d.enter(idle)
	}
	return d.events
}

func (d *Decoder) enter(s state) {
	d.state = s
	d.pending = d.pending[:0]
	d.overflow = false
}

// restart abandons the current sequence and reads b as the start of the next.
func (d *Decoder) restart(b byte) {
	d.enter(idle)
	d.step(b)
}

func (d *Decoder) step(b byte) {
	switch d.state {
	case idle:
		d.start(b, 0)
	case inRune, inAltRune:
		d.continueRune(b)
	case afterEsc:
		d.continueEsc(b)
	case inCSI, inSS3:
		d.continueSequence(b)
	case inString:
		switch b {
		case esc:
			d.enter(stringEsc)
		case bell:
			d.enter(idle)
		}
	case stringEsc:
		if b == '\\' {
			d.enter(idle)
		} else {
			d.continueEsc(b)
		}
	case inLinuxFunctionKey:
		d.enter(idle)
	case inOldMouse:
		d.pending = append(d.pending, b)
		if len(d.pending) == mouseLength {
			d.enter(idle)
		}
	case inPaste:
		d.continuePaste(b)
	}
}

func (d *Decoder) start(b byte, mods modifiers) {
	switch {
	case b == esc:
		d.enter(afterEsc)
	case b < utf8.RuneSelf:
		d.enter(idle)
		d.pressByte(b, mods)
	default:
		d.enter(inRune)
		if mods == alt {
			d.enter(inAltRune)
		}
		d.continueRune(b)
	}
}

func (d *Decoder) continueRune(b byte) {
	if len(d.pending) > 0 && utf8.RuneStart(b) {
		d.restart(b)
		return
	}
	d.pending = append(d.pending, b)
	if !utf8.FullRune(d.pending) {
		return
	}
	if r, size := utf8.DecodeRune(d.pending); size > 1 {
		if d.state == inAltRune {
			d.pressRune(r, alt)
		} else {
			d.pressRune(r, 0)
		}
	}
	d.enter(idle)
}

func (d *Decoder) continueEsc(b byte) {
	switch b {
	case esc:
		d.press("esc", 0)
		d.enter(afterEsc)
	case '[':
		d.enter(inCSI)
	case 'O':
		d.enter(inSS3)
	case ']', 'P', '_':
		d.enter(inString)
	case '\t': // the Linux console
		d.press("tab", shift)
		d.enter(idle)
	default:
		d.start(b, alt)
	}
}

func (d *Decoder) continueSequence(b byte) {
	switch {
	case b < ' ' || b > '~':
		d.restart(b)
	case b >= '@', b == '$' && len(d.pending) == 1: // rxvt ends a shifted key with $
		params := string(d.pending)
		wasCSI := d.state == inCSI
		overflow := d.overflow
		d.enter(idle)
		if overflow {
			return
		}
		if wasCSI {
			d.finishCSI(params, b)
		} else {
			d.finishSS3(params, b)
		}
	case len(d.pending) < maxParams:
		d.pending = append(d.pending, b)
	default:
		d.overflow = true
	}
}

func (d *Decoder) continuePaste(b byte) {
	if len(d.pending) == MaxPaste+len(pasteEnd) {
		// Keep only enough to recognise the end.
		d.pending = append(d.pending[:0], d.pending[MaxPaste:]...)
		d.overflow = true
	}
	d.pending = append(d.pending, b)
	pasted, done := bytes.CutSuffix(d.pending, []byte(pasteEnd))
	if !done {
		return
	}
	if d.overflow {
		d.events = append(d.events, Event{Kind: PasteTooLong})
	} else {
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(pasted))
		d.events = append(d.events, Event{Kind: Paste, Text: strings.ToValidUTF8(text, "\uFFFD")})
	}
	d.pending = nil
	d.enter(idle)
}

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
	ground state = iota
	inRune
	inAltRune
	afterEsc
	inCSI
	inSS3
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
// waits for [Decoder.Patience] and then calls [Decoder.Flush].
type Decoder struct {
	state    state
	held     []byte
	overflow bool // held lost bytes to a limit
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

// Patience returns how long to wait for more bytes before calling Flush, or 0
// to wait for ever. A lone ESC is worth the given delay; the middle of a
// sequence is worth more, as it can only be a slow link.
func (d *Decoder) Patience(escDelay time.Duration) time.Duration {
	switch d.state {
	case ground, inPaste:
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
		d.enter(ground)
	}
	return d.events
}

func (d *Decoder) enter(s state) {
	d.state, d.held, d.overflow = s, d.held[:0], false
}

// restart abandons the current sequence and reads b as the start of the next.
func (d *Decoder) restart(b byte) {
	d.enter(ground)
	d.step(b)
}

func (d *Decoder) step(b byte) {
	switch d.state {
	case ground:
		d.start(b, 0)
	case inRune, inAltRune:
		d.continueRune(b)
	case afterEsc:
		d.continueEsc(b)
	case inCSI, inSS3:
		d.continueSequence(b)
	case inString:
		if b == esc {
			d.enter(stringEsc)
		} else if b == bell {
			d.enter(ground)
		}
	case stringEsc:
		if b == '\\' {
			d.enter(ground)
		} else {
			d.continueEsc(b)
		}
	case inLinuxFunctionKey:
		d.enter(ground)
	case inOldMouse:
		if d.held = append(d.held, b); len(d.held) == mouseLength {
			d.enter(ground)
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
		d.enter(ground)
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
	if len(d.held) > 0 && utf8.RuneStart(b) {
		d.restart(b)
		return
	}
	if d.held = append(d.held, b); !utf8.FullRune(d.held) {
		return
	}
	if r, size := utf8.DecodeRune(d.held); size > 1 {
		if d.state == inAltRune {
			d.pressRune(r, alt)
		} else {
			d.pressRune(r, 0)
		}
	}
	d.enter(ground)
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
		d.enter(ground)
	default:
		d.start(b, alt)
	}
}

func (d *Decoder) continueSequence(b byte) {
	switch {
	case b < ' ' || b > '~':
		d.restart(b)
	case b >= '@', b == '$' && len(d.held) == 1: // rxvt ends a shifted key with $
		params, wasCSI, overflow := string(d.held), d.state == inCSI, d.overflow
		d.enter(ground)
		if overflow {
			return
		}
		if wasCSI {
			d.finishCSI(params, b)
		} else {
			d.finishSS3(params, b)
		}
	case len(d.held) < maxParams:
		d.held = append(d.held, b)
	default:
		d.overflow = true
	}
}

func (d *Decoder) continuePaste(b byte) {
	if len(d.held) == MaxPaste+len(pasteEnd) {
		// Keep only enough to recognise the end.
		d.held = append(d.held[:0], d.held[MaxPaste:]...)
		d.overflow = true
	}
	d.held = append(d.held, b)
	pasted, done := bytes.CutSuffix(d.held, []byte(pasteEnd))
	if !done {
		return
	}
	if d.overflow {
		d.events = append(d.events, Event{Kind: PasteTooLong})
	} else {
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(pasted))
		d.events = append(d.events, Event{Kind: Paste, Text: strings.ToValidUTF8(text, "\uFFFD")})
	}
	d.held = nil
	d.enter(ground)
}

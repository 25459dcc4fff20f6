package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type modifiers int

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super

	locks modifiers = 64 | 128 // Caps Lock and Num Lock
)

// The kitty protocol reports keys without a character in a private-use block.
const (
	kittyFirst      = 57344
	kittyKeypad     = 57399
	kittyKeypadMove = 57417
	kittyLast       = 63743

	keypadChars = "0123456789./*-+\r=,"
)

var keypadMoves = [...]string{
	"left", "right", "up", "down", "pgup", "pgdown", "home", "end", "insert", "delete",
}

// tildeKeys holds the keys that are sent as CSI n ~.
var tildeKeys = [...]string{
	1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pgup", 6: "pgdown", 7: "home", 8: "end",
}

// Press returns the event of the key with the given name.
func Press(key string) Event {
	event := Event{Key: key}
	if key == "space" {
		event.Text = " "
	} else if utf8.RuneCountInString(key) == 1 {
		event.Text = key
	}
	return event
}

// press reports a key, unless it is one without a name.
func (d *Decoder) press(name string, mods modifiers) {
	if name == "" || mods&^(shift|alt|ctrl|super) != 0 {
		return
	}
	if mods&super != 0 {
		name = "super+" + name
	}
	if mods&shift != 0 {
		name = "shift+" + name
	}
	if mods&alt != 0 {
		name = "alt+" + name
	}
	if mods&ctrl != 0 {
		name = "ctrl+" + name
	}
	d.events = append(d.events, Press(name))
}

// pressByte reports a key that was sent the traditional way.
func (d *Decoder) pressByte(b byte, mods modifiers) {
	switch {
	case b == 0:
		d.press("space", mods|ctrl)
	case b >= ' ', b == '\b', b == '\t', b == '\r':
		d.pressRune(rune(b), mods)
	default:
		d.pressRune(unicode.ToLower(rune(b)+'@'), mods|ctrl)
	}
}

func (d *Decoder) pressRune(r rune, mods modifiers) {
	switch {
	case r == '\r':
		d.press("enter", mods)
	case r == '\t':
		d.press("tab", mods)
	case r == esc:
		d.press("esc", mods)
	case r == '[' && mods == ctrl:
		d.press("esc", 0)
	case r == '\b', r == 0x7f:
		d.press("backspace", mods&^shift)
	case r == ' ':
		d.press("space", mods&^shift)
	case unicode.IsControl(r), !utf8.ValidRune(r):
	case mods&ctrl != 0:
		d.press(string(unicode.ToLower(r)), mods)
	case mods&shift != 0:
		d.press(string(unicode.ToUpper(r)), mods&^shift)
	default:
		d.press(string(r), mods)
	}
}

// pressCode reports a key of the kitty or modifyOtherKeys protocol.
func (d *Decoder) pressCode(code int, mods modifiers) {
	switch {
	case code > unicode.MaxRune:
	case code < kittyFirst, code > kittyLast:
		d.pressRune(rune(code), mods)
	case code >= kittyKeypad && code < kittyKeypadMove:
		d.pressRune(rune(keypadChars[code-kittyKeypad]), mods)
	case code >= kittyKeypadMove && code < kittyKeypadMove+len(keypadMoves):
		d.press(keypadMoves[code-kittyKeypadMove], mods)
	}
}

func (d *Decoder) finishCSI(params string, final byte) {
	switch params + string(final) {
	case "I":
		d.events = append(d.events, Event{Kind: FocusIn})
	case "O":
		d.events = append(d.events, Event{Kind: FocusOut})
	case "200~":
		d.enter(inPaste)
	case "[":
		d.enter(inLinuxFunctionKey)
	case "M":
		d.enter(inOldMouse)
	default:
		if mouse, ok := strings.CutPrefix(params, "<"); ok && final == 'M' {
			d.turnWheel(mouse)
		} else if numbers, ok := parseParams(params); ok {
			d.finishKey(numbers, final)
		}
	}
}

func (d *Decoder) finishKey(params [3]int, final byte) {
	code := params[0]
	mods := modifiersOf(params[1])
	tildeKey := ""
	if code < len(tildeKeys) {
		tildeKey = tildeKeys[code]
	}
	switch final {
	case 'u':
		d.pressCode(code, mods)
	case '~':
		if code == 27 { // modifyOtherKeys: CSI 27 ; modifiers ; code ~
			d.pressCode(params[2], mods)
		} else {
			d.press(tildeKey, mods)
		}
	case 'Z':
		d.press("tab", mods|shift)
	case '^': // this and the next two are rxvt's
		d.press(tildeKey, ctrl)
	case '$':
		d.press(tildeKey, shift)
	case 'a', 'b', 'c', 'd':
		if code == 0 {
			d.press(letterKey(final-'a'+'A'), shift)
		}
	default:
		if code <= 1 {
			d.press(letterKey(final), mods)
		}
	}
}

func (d *Decoder) finishSS3(params string, final byte) {
	numbers, ok := parseParams(params)
	mods := modifiersOf(max(numbers[0], numbers[1]))
	switch {
	case !ok:
	case final == 'M':
		d.press("enter", mods)
	case 'a' <= final && final <= 'd': // rxvt
		d.press(letterKey(final-'a'+'A'), ctrl)
	default:
		d.press(letterKey(final), mods)
	}
}

func (d *Decoder) turnWheel(params string) {
	const (
		modifierBits = 4 | 8 | 16 // Shift, Alt and Ctrl
		wheelUp      = 64
		wheelDown    = 65
	)
	numbers, _ := parseParams(params)
	switch numbers[0] &^ modifierBits {
	case wheelUp:
		d.press("up", 0)
	case wheelDown:
		d.press("down", 0)
	}
}

func letterKey(final byte) string {
	switch final {
	case 'A':
		return "up"
	case 'B':
		return "down"
	case 'C':
		return "right"
	case 'D':
		return "left"
	case 'H':
		return "home"
	case 'F':
		return "end"
	}
	return ""
}

func modifiersOf(param int) modifiers { return modifiers(max(param-1, 0)) &^ locks }

// parseParams reads up to three numbers, ignoring what follows a colon in each.
// Anything else, such as a reply that starts with "?", is not a key.
func parseParams(params string) (numbers [3]int, ok bool) {
	fields := strings.Split(params, ";")
	if len(fields) > len(numbers) {
		return numbers, false
	}
	for i, field := range fields {
		field, _, _ = strings.Cut(field, ":")
		n, err := strconv.ParseUint("0"+field, 10, 31)
		if err != nil {
			return numbers, false
		}
		numbers[i] = int(n)
	}
	return numbers, true
}

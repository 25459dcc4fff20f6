package terminal

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The bits of a sequence's modifier parameter, which is one more than their sum.
const (
	shift = 1 << iota
	alt
	ctrl
)

// Key returns the bytes that the terminal sends for a key such as "q", "Down",
// "Shift+Tab" or "Ctrl+S". While the program has asked for the kitty protocol,
// the ambiguous keys come in that form, so an Esc never runs into the next key.
// "FocusIn" and "FocusOut" send a focus report if the program asked for them.
func (e *Emulator) Key(name string) (string, error) {
	base, modifiers := cutModifiers(name)
	if number, final, ok := functionKey(base); ok {
		if modifiers != 0 {
			return fmt.Sprintf("\x1b[%d;%d%c", number, 1+modifiers, final), nil
		}
		if final == '~' {
			return fmt.Sprintf("\x1b[%d~", number), nil
		}
		return "\x1b[" + string(final), nil
	}
	if side, ok := strings.CutPrefix(name, "Focus"); ok && (side == "In" || side == "Out") {
		if !e.modes[modeFocus] {
			return "", nil
		}
		return "\x1b[" + side[:1], nil
	}
	code, ok := keyCode(base)
	if !ok {
		return "", fmt.Errorf("unknown key %q", name)
	}
	if modifiers&ctrl != 0 && code >= 'A' && code <= 'Z' {
		code += 'a' - 'A'
	}
	kitty := len(e.kitty) > 0
	switch {
	case kitty && modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%du", code, 1+modifiers), nil
	case kitty && code == '\x1b':
		return "\x1b[27u", nil
	case modifiers == shift && code == '\t':
		return "\x1b[Z", nil
	case modifiers&ctrl != 0 && code >= '@':
		code &= 0x1f
	}
	if modifiers&alt != 0 {
		return "\x1b" + string(code), nil
	}
	return string(code), nil
}

// Paste returns the bytes that the terminal sends when text is pasted.
func (e *Emulator) Paste(text string) string {
	text = strings.ReplaceAll(text, "\n", "\r")
	if e.modes[modePaste] {
		return "\x1b[200~" + text + "\x1b[201~"
	}
	return text
}

func cutModifiers(name string) (base string, modifiers int) {
	for {
		prefix, rest, found := strings.Cut(name, "+")
		bit := map[string]int{"Shift": shift, "Alt": alt, "Ctrl": ctrl}[prefix]
		if !found || bit == 0 {
			return name, modifiers
		}
		name = rest
		modifiers = modifiers | bit
	}
}

func functionKey(name string) (number int, final byte, ok bool) {
	if final, ok := map[string]byte{"Up": 'A', "Down": 'B', "Right": 'C', "Left": 'D', "Home": 'H', "End": 'F'}[name]; ok {
		return 1, final, true
	}
	number, ok = map[string]int{"Insert": 2, "Delete": 3, "PageUp": 5, "PageDown": 6}[name]
	return number, '~', ok
}

func keyCode(name string) (rune, bool) {
	if code, ok := map[string]rune{"Enter": '\r', "Tab": '\t', "Esc": '\x1b', "Space": ' ', "Backspace": '\x7f'}[name]; ok {
		return code, true
	}
	code, size := utf8.DecodeRuneInString(name)
	return code, size > 0 && size == len(name)
}

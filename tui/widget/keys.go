package widget

import (
	"slices"
	"strings"

	"ccdial/internal/rich"
	"ccdial/tui/term"
)

// A Binding is one row of a view's table of keys. The zero Binding does nothing.
type Binding struct {
	keys  string
	help  string
	quiet bool
	do    func()
	typed func(text string)
}

// Key binds one or more keys, separated by spaces and named as in
// [term.Event], to an action. Help is a word or two in lower case; without it
// the binding is not listed. Neighbours with the same help are listed as one,
// as in "←/→ change". A nil action makes the keys do nothing.
func Key(keys, help string, do func()) Binding {
	if do == nil {
		do = func() {}
	}
	return Binding{keys: keys, help: help, do: do}
}

// Typing takes pastes, and every key that types a character and is not bound
// earlier in the table.
func Typing(typed func(text string)) Binding { return Binding{typed: typed} }

// IgnoreInput makes typing and the named keys do nothing, for a view that waits for its work.
func IgnoreInput(keys string) []Binding {
	return []Binding{Typing(func(string) {}), Key(keys, "", nil)}
}

// ViewKey binds v, which on every list opens all that there is to say about the selected row.
func ViewKey(view func()) Binding { return Key("v", "view details", view).Quiet() }

// ReorderKeys binds the keys that move the selected row up, by -1, or down. Some desktops keep Ctrl
// with an arrow for themselves, so there are others.
func ReorderKeys(move func(by int)) []Binding {
	up := func() { move(-1) }
	down := func() { move(1) }
	return []Binding{
		Key("ctrl+up", "reorder", up),
		Key("ctrl+down", "reorder", down),
		Key("K", "reorder", up).Quiet(),
		Key("J", "reorder", down).Quiet(),
		Key("shift+up", "", up),
		Key("shift+down", "", down),
	}
}

// SwitchWords names what Space does to a thing that is on, or is not.
func SwitchWords(isOn bool) string {
	if isOn {
		return "turn off"
	}
	return "turn on"
}

// Quiet keeps the binding off the hint line. The ? sheet and Help still list it.
func (b Binding) Quiet() Binding {
	b.quiet = true
	return b
}

// When returns b if the condition holds, and otherwise a binding of nothing.
func (b Binding) When(condition bool) Binding {
	if !condition {
		return Binding{}
	}
	return b
}

// find returns the index of the binding that takes event, or -1.
func find(table []Binding, event term.Event) int {
	return slices.IndexFunc(table, func(b Binding) bool {
		if b.typed != nil {
			return event.Text != ""
		}
		for key := range strings.FieldsSeq(b.keys) {
			if key == event.Key {
				return true
			}
		}
		return false
	})
}

// Dispatch runs the binding that takes event, and reports whether there is one.
func Dispatch(table []Binding, event term.Event) bool {
	i := find(table, event)
	switch {
	case i < 0:
		return false
	case table[i].typed != nil:
		table[i].typed(event.Text)
	default:
		table[i].do()
	}
	return true
}

// A Hint describes keys that work now.
type Hint struct {
	Keys  []string
	Help  string
	Quiet bool
	Do    func() // nil where the keys do different things
}

// A HintGroup is the hints of one view.
type HintGroup struct {
	Title string
	Hints []Hint
}

// Hints describes a table, leaving out the keys that earlier rows take.
func Hints(table []Binding) []Hint {
	hints := make([]Hint, 0, len(table))
	for i, b := range table {
		if b.help == "" {
			continue
		}
		keys := slices.DeleteFunc(strings.Fields(b.keys), func(key string) bool {
			return find(table, term.Press(key)) != i
		})
		if len(keys) == 0 {
			continue
		}
		if len(hints) > 0 {
			last := &hints[len(hints)-1]
			if last.Help == b.help && last.Quiet == b.quiet {
				last.Keys = append(last.Keys, keys...)
				last.Do = nil
				continue
			}
		}
		hints = append(hints, Hint{Keys: keys, Help: b.help, Quiet: b.quiet, Do: b.do})
	}
	return hints
}

// Label returns the hint's keys as people write them, as in "Ctrl+S" or "←/→".
func (h Hint) Label() string {
	if len(h.Keys) == 1 {
		return keyLabel(h.Keys[0])
	}
	labels := make([]string, len(h.Keys))
	for i, key := range h.Keys {
		labels[i] = keyLabel(key)
	}
	return strings.Join(labels, "/")
}

func keyLabel(key string) string {
	if len(key) == 1 {
		return key
	}
	parts := strings.Split(key, "+")
	for i, part := range parts {
		switch part {
		case "up":
			parts[i] = "↑"
		case "down":
			parts[i] = "↓"
		case "left":
			parts[i] = "←"
		case "right":
			parts[i] = "→"
		case "delete":
			parts[i] = "Del"
		case "pgup":
			parts[i] = "PgUp"
		case "pgdown":
			parts[i] = "PgDn"
		default:
			parts[i] = rich.Capitalize(part)
		}
	}
	return strings.Join(parts, "+")
}

// HintLines lays out groups of hints as a table under their titles.
func HintLines(groups ...HintGroup) []rich.Line {
	const keyWidth = 16
	var lines []rich.Line
	for i, group := range groups {
		if i > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, rich.Line{rich.Strong(group.Title)})
		for _, hint := range group.Hints {
			keys := rich.Label("  "+hint.Label(), keyWidth)
			keys.Style = rich.AccentStyle
			lines = append(lines, rich.Line{keys, rich.Plain(rich.Capitalize(hint.Help))})
		}
	}
	return lines
}

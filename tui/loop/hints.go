package loop

import (
	"slices"

	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// lastHints are the keys whose hints stay longest on a line that is too short, the very last at the end.
var lastHints = []string{"v", "?", "ctrl+s", "enter", "esc"}

// importance ranks hints: after lastHints come a view's first few, and then the ways to other tabs.
func importance(position int, h widget.Hint) int {
	const firstFew = 2
	isAmongKeys := func(key string) bool { return slices.Contains(h.Keys, key) }
	switch last := slices.IndexFunc(lastHints, isAmongKeys); {
	case last >= 0:
		return 3 + last
	case isAmongKeys("tab") || isAmongKeys("ctrl+p"):
		return 1
	case position < firstFew:
		return 2
	}
	return 0
}

// A shownHint is a hint on its way to the hint line.
type shownHint struct {
	label, help string
	importance  int
}

// drawHints draws the hints that fit, with those that every view has at the end. Of those that
// matter least, the rightmost goes first.
func drawHints(r screen.Region, hints []widget.Hint) {
	const (
		wideGap   = 3
		narrowGap = 2
	)
	hints = slices.DeleteFunc(hints, func(h widget.Hint) bool { return h.Quiet })
	for _, key := range [...]string{"v", "?", "esc"} {
		hints = moveToEnd(hints, key)
	}
	shown := make([]shownHint, len(hints))
	for i, hint := range hints {
		shown[i] = shownHint{hint.Label(), hint.Help, importance(i, hint)}
	}
	for len(shown) > 1 && hintsWidth(shown, narrowGap) > r.Width {
		least := len(shown) - 1
		for i, hint := range slices.Backward(shown) {
			if hint.importance < shown[least].importance {
				least = i
			}
		}
		shown = slices.Delete(shown, least, least+1)
	}

	gap := wideGap
	if hintsWidth(shown, gap) > r.Width {
		gap = narrowGap
	}
	x := 0
	for _, hint := range shown {
		x = r.Print(x, 0, hint.label, rich.AccentStyle)
		x = r.Print(x, 0, " "+hint.help, rich.MutedStyle) + gap
	}
}

func hintsWidth(hints []shownHint, gap int) int {
	width := -gap
	for _, hint := range hints {
		width += gap + text.Width(hint.label) + 1 + text.Width(hint.help)
	}
	return width
}

// moveToEnd moves the hint of a key, unless the key is only a second way to answer, as in "n/Esc".
func moveToEnd(hints []widget.Hint, key string) []widget.Hint {
	i := slices.IndexFunc(hints, func(h widget.Hint) bool {
		return h.Keys[0] == key || slices.Equal(h.Keys, []string{"enter", key})
	})
	if i < 0 {
		return hints
	}
	moved := hints[i]
	return append(slices.Delete(hints, i, i+1), moved)
}

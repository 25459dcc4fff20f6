package terminal

import (
	"slices"
	"testing"
)

func TestScreen(t *testing.T) {
	for output, want := range map[string]string{
		"one\r\ntwo\r\nthree\r\nfour":      "two\nthree\nfour\n",
		"abcdefgh":                         "abcdef\ngh\n",
		"\x1b[?7labcdefgh":                 "abcdeh\n",
		"世界\x1b[2Gx":                       " x界\n",
		"e\u0301x\x1b[2Gy":                 "e\u0301y\n",
		"abc\r\ndef\x1b[1;2H\x1b[J":        "a\n",
		"abcdef\x1b[2G\x1b[2P\x1b[@":       "a def\n",
		"a\r\nb\r\nc\x1b[2;3r\x1b[S":       "a\nc\n",
		"main\x1b[?1049hother\x1b[?1049l!": "main!\n",
		"\x1b]2;title\a\x1b]9;x\x1b\\ok":   "ok\n",
		"\x1b[1;38;5;9ma\x1b[22mb\x1b[mc":  "⟦1;38;5;9⟧a⟦38;5;9⟧b⟦⟧c\n",
	} {
		for split := range len(output) {
			e := NewEmulator(6, 3)
			e.Feed([]byte(output[:split]))
			e.Feed([]byte(output[split:]))
			if got := e.StyledScreen(); got != want || e.Fault() != nil {
				t.Errorf("%q split at %d shows %q (%v), want %q", output, split, got, e.Fault(), want)
			}
		}
	}
}

func TestUnknownOutputIsAFault(t *testing.T) {
	for _, output := range []string{
		"\x1bc", "\x1b[?999h", "\x1b[4:3m", "\x1b[38;5m", "\x1b]1337;x\a", "\x1b]9;a\nb\a", "\x00", "\u009b", "\xff",
	} {
		e := NewEmulator(6, 3)
		if e.Feed([]byte(output)); e.Fault() == nil {
			t.Errorf("%q passed", output)
		}
	}
}

func TestLeftovers(t *testing.T) {
	e := NewEmulator(6, 3)
	e.Feed([]byte("\x1b[?25;2004l\x1b[>1u"))
	if got, want := e.Leftovers(), []string{"kitty keyboard flags are pushed", "mode 25 is false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKey(t *testing.T) {
	plain, kitty := NewEmulator(1, 1), NewEmulator(1, 1)
	kitty.Feed([]byte("\x1b[>1u"))
	for name, want := range map[string][2]string{
		"+":          {"+", "+"},
		"Esc":        {"\x1b", "\x1b[27u"},
		"Ctrl+S":     {"\x13", "\x1b[115;5u"},
		"Ctrl+Enter": {"\r", "\x1b[13;5u"},
		"Shift+Tab":  {"\x1b[Z", "\x1b[9;2u"},
		"Ctrl+End":   {"\x1b[1;5F", "\x1b[1;5F"},
		"Delete":     {"\x1b[3~", "\x1b[3~"},
	} {
		for i, e := range []*Emulator{plain, kitty} {
			if got, err := e.Key(name); got != want[i] || err != nil {
				t.Errorf("%s gives %q, %v; want %q", name, got, err, want[i])
			}
		}
	}
}

package relay

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccdial/notify"
)

func tracker(heard *[]notify.Focus) *focusTracker {
	return &focusTracker{focus: notify.FocusUnknown, changed: func(f notify.Focus) { *heard = append(*heard, f) }}
}

func TestFocusReportsAreHeardAndPassedOnWhereverTheyAreCut(t *testing.T) {
	const typed = "a\x1b[O\x1b[A\x1bOI\x1b[200~pasted \x1b[I\x1b[201~\x1b]\x1b[I\x1b\x1b[O\x1b[1;5I"
	for cut := range len(typed) {
		var heard []notify.Focus
		var passed strings.Builder
		in := input{to: &passed, focus: tracker(&heard)}
		in.Write([]byte(typed[:cut]))
		in.Write([]byte(typed[cut:]))
		want := []notify.Focus{notify.Unfocused, notify.Focused, notify.Unfocused}
		if !slices.Equal(heard, want) || passed.String() != typed {
			t.Fatalf("cut at %d: heard %v, passed %q", cut, heard, passed.String())
		}
	}
}

func TestFocusIsUnknownOnceReportsAreOff(t *testing.T) {
	out := output{to: new(strings.Builder), focus: tracker(new([]notify.Focus))}
	out.focus.set(notify.Focused)
	out.Write([]byte("\x1b[?1004l"))
	if got := out.focus.get(); got != notify.FocusUnknown {
		t.Errorf("focus is %s", got)
	}
}

func TestAnAlertLandsBetweenSequencesAndCharacters(t *testing.T) {
	pieces := []string{
		"x", "é", "界", "😀", "\r", "\x1b[38;5;246m", "\x1b(B", "\x1b7", "\x1b]0;title é\a",
		"\x1b]8;;https://example.com\x1b\\", "\x1bPtmux;\x1b\x1b]9;hi\a\x1b\\", "\x1b_Gf=1;AAAA\x1b\\",
	}
	random := rand.New(rand.NewPCG(7, 7))
	for range 2000 {
		stream, ends := "", []int{0}
		for range 6 {
			stream += pieces[random.IntN(len(pieces))]
			ends = append(ends, len(stream))
		}
		cut := random.IntN(len(stream) + 1)
		var shown strings.Builder
		out := output{to: &shown, focus: tracker(new([]notify.Focus))}
		out.Write([]byte(stream[:cut]))
		out.insert("<alert>")
		out.Write([]byte(stream[cut:]))

		next, _ := slices.BinarySearch(ends, cut)
		if want := stream[:ends[next]] + "<alert>" + stream[ends[next]:]; shown.String() != want {
			t.Fatalf("cut at %d:\n got %q\nwant %q", cut, shown.String(), want)
		}
	}
}

func FuzzBytesPassUnchanged(f *testing.F) {
	f.Add([]byte("\x1b[?1004l\x1b]9;x\a\xf0\x9f\x1b[I"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var typed, shown strings.Builder
		focus := tracker(new([]notify.Focus))
		(&input{to: &typed, focus: focus}).Write(data)
		(&output{to: &shown, focus: focus}).Write(data)
		if typed.String() != string(data) || shown.String() != string(data) {
			t.Errorf("%q became %q and %q", data, typed.String(), shown.String())
		}
	})
}

package term

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// samples maps what a terminal sends to a summary of its events.
var samples = [][2]string{
	{"aZ é漢", "a Z space é 漢"},
	{"\x1b[A\x1bOB\x1b[1;5C\x1b[1;66D\x1bOa\x1b[b", "up down ctrl+right shift+left ctrl+up shift+down"},
	{"\x1b[H\x1bOH\x1b[1~\x1b[7~", "home home home home"},
	{"\x1b[F\x1bOF\x1b[4~\x1b[8~\x1b[1;5F\x1b[8^", "end end end end ctrl+end ctrl+end"},
	{"\x1b[3~\x1b[5~\x1b[6;3~\x1b[3$x", "delete pgup alt+pgdown shift+delete x"},
	{"\x1b[Z\x1b[9;2u\x1b[27;2;9~\x1b\t\t", "shift+tab shift+tab shift+tab shift+tab tab"},
	{"\x7f\b\r\n\x1b[57414u\x1bOM", "backspace backspace enter ctrl+j enter enter"},
	{"\x1b[13;5u\x1b[27;5;13~", "ctrl+enter ctrl+enter"},
	{"\x13\x1b[115;5u\x1b[27;5;115~\x1b[115;133u\x1b[27;5;83~", "ctrl+s ctrl+s ctrl+s ctrl+s ctrl+s"},
	{"\x1b[27u\x1b\x1b\x1b[A", "esc esc esc up"},
	{"\x1b[57419u\x1b[57426u\x1b[57400u\x1b[57441;2u", "up delete 1"},
	{"\x1b[27;2;67~\x1b[27;2;63~\x1b[27;2;32~\x1b[99;2u", "C ? space C"},
	{"\x1bb\x1bé", "alt+b alt+é"},
	{"\x1b[I\x1b[O", "in out"},
	{"\x1b[200~q\r\n\x1b[A\r\x1b[201~x", "paste:q\n\x1b[A\n x"},
	{"\x1b[<64;3;4M\x1b[<81;3;4M\x1b[<0;3;4M\x1b[<0;3;4m\x1b[Mq!!x", "up down x"},
	{"\x1b[[A\x1b[15~\x1bOP\x1b[?62;4c\x1b[?1u\x1b[?2026;2$y\x1b[12;40Rx", "x"},
	{"\x1b]11;rgb:0/0/0\a\x1b]11;q\x1b\\\x1bP>|tmux\x1b\\x", "x"},
	{"\x1b[" + strings.Repeat("1;", 500) + "Ax", "x"},
	{"\xff\xe6\xbcx\xc2\x9b\x1b[1\x03", "x ctrl+c"},
}

func summary(events []Event) string {
	var words []string
	for _, e := range events {
		words = append(words, [...]string{e.Key, "paste:" + e.Text, "too-long", "in", "out"}[e.Kind])
	}
	return strings.Join(words, " ")
}

func TestSamples(t *testing.T) {
	for _, sample := range samples {
		if got := summary(new(Decoder).Feed([]byte(sample[0]))); got != sample[1] {
			t.Errorf("%q = %q, want %q", sample[0], got, sample[1])
		}
	}
}

func TestTimer(t *testing.T) {
	const delay = 50 * time.Millisecond
	for _, c := range []struct {
		sent    string
		wait    time.Duration
		flushed string
	}{
		{"a", 0, ""},
		{"\x1b", delay, "esc"},
		{"\x1b[", time.Second, ""},
		{"\xe6", time.Second, ""},
		{"\x1b[200~a\x1b", 0, ""},
	} {
		var d Decoder
		d.Feed([]byte(c.sent))
		if wait, flushed := d.Timeout(delay), summary(d.Flush()); wait != c.wait || flushed != c.flushed {
			t.Errorf("after %q: waits %v and gives %q", c.sent, wait, flushed)
		}
	}
}

func TestPasteLimit(t *testing.T) {
	paste := func(size int) []Event {
		return new(Decoder).Feed([]byte("\x1b[200~" + strings.Repeat("q", size) + pasteEnd + "x"))
	}
	if got := paste(MaxPaste); len(got) != 2 || len(got[0].Text) != MaxPaste {
		t.Errorf("the longest paste gave %d events", len(got))
	}
	for _, size := range []int{MaxPaste + 1, MaxPaste + 4, 3 * MaxPaste} {
		if got := summary(paste(size)); got != "too-long x" {
			t.Errorf("a paste of %d bytes = %.40q", size, got)
		}
	}
}

func checkSplits(t *testing.T, data []byte, seed uint64) {
	want := new(Decoder).Feed(data)
	random := rand.New(rand.NewPCG(seed, 0))
	var d Decoder
	var got []Event
	for rest := data; len(rest) > 0; {
		n := 1 + random.IntN(min(len(rest), 5))
		got, rest = append(got, d.Feed(rest[:n])...), rest[n:]
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%q in pieces = %q, whole = %q", data, summary(got), summary(want))
	}
}

func TestAnySplitGivesTheSameEvents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(2000) {
		var data []byte
		for range 4 {
			sample := samples[random.IntN(len(samples))][0]
			data = append(data, sample[random.IntN(len(sample)):]...)
		}
		checkSplits(t, data, seed)
	}
}

func FuzzDecoder(f *testing.F) {
	for i, sample := range samples {
		f.Add([]byte(sample[0]), uint64(i))
	}
	f.Fuzz(checkSplits)
}

package jsonl

import (
	"strings"
	"testing"
)

func TestPositionNoticesARewrittenLog(t *testing.T) {
	position := PositionAt(strings.NewReader("one\ntwo\n"), 8)
	for log, want := range map[string]bool{
		"one\ntwo\n":        true,
		"one\ntwo\nthree\n": true,
		"one\nsix\nthree\n": false,
		"one\n":             false,
		"":                  false,
	} {
		if got := position.Holds(strings.NewReader(log)); got != want {
			t.Errorf("%q: got %v", log, got)
		}
	}
}

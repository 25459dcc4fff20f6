package jsonl

import (
	"encoding/json"
	"strings"
	"testing"
)

// Abridged JSON is valid, and each of its strings is the start of what it was.
func FuzzAbridge(f *testing.F) {
	for limit := range uint8(12) {
		f.Add(`a"b\c<d>`+"\n\x01efghijkl", limit)
		f.Add(`\\\\\\\\\\""""`, limit)
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		text = strings.ToValidUTF8(text, "")
		whole, _ := json.Marshal([]string{text, "", text})
		abridged := Abridge(strings.NewReader(string(whole)), int(limit))
		var got []string
		if err := json.Unmarshal(abridged, &got); err != nil || len(got) != 3 {
			t.Fatalf("%s gave %s: %v", whole, abridged, err)
		}
		if start := strings.TrimRight(got[2], "\ufffd"); !strings.HasPrefix(text, start) || len(start) > int(limit)+3 {
			t.Errorf("%q cut to %d gave %q", text, limit, got[2])
		}
	})
}

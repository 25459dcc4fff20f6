package jsonl

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// An abridged line is valid, each of its strings starts as it did, and what follows them is kept.
func FuzzAbridge(f *testing.F) {
	f.Add(`a"b\c<é>`+"\n\x01", uint8(3))
	f.Add(`\\\"""],`, uint8(0))
	f.Fuzz(func(t *testing.T, piece string, shift uint8) {
		type record struct {
			Text string
			Rows []map[string][]string
			Last string
		}
		piece = strings.ToValidUTF8(piece, "") + "x"
		whole := record{
			Text: strings.Repeat("x", int(shift)) + strings.Repeat(piece, 1+maxLine/len(piece)),
			Rows: slices.Repeat([]map[string][]string{{"k": {piece[:1], "]"}}}, maxEntries+2),
			Last: piece,
		}
		line, _ := json.Marshal(whole)
		file := strings.NewReader(string(line))
		lines := collect(new(Reader).Forward(file, 0, file.Size()))
		lines = append(lines, collect(new(Reader).Backward(file, 0, file.Size()))...)
		for _, line := range lines {
			var got record
			if err := json.Unmarshal(line.Text, &got); err != nil || !line.Open {
				t.Fatalf("open: %v, %v", line.Open, err)
			}
			start, isCut := strings.CutSuffix(got.Text, "…")
			if !isCut || !strings.HasPrefix(whole.Text, start) {
				t.Errorf("the text ends in %q", got.Text[len(got.Text)-20:])
			}
			if len(got.Rows) != maxEntries || (got.Last != piece && len(piece) < 1000) {
				t.Errorf("%d rows, and then %q", len(got.Rows), got.Last)
			}
		}
	})
}

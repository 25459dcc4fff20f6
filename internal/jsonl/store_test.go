package jsonl

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestStoreSurvivesATornLine(t *testing.T) {
	type note struct {
		Text string `json:"text"`
	}
	store := Store[note]{Path: filepath.Join(t.TempDir(), "state", "notes.jsonl")}
	expect := func(want ...note) {
		t.Helper()
		if got, err := store.All(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
	expect()

	const first = `{"text":"a && b"}` + "\n"
	before, after, err := store.Append(note{"a && b"})
	if err != nil || before != 0 || after != int64(len(first)) {
		t.Fatalf("the first append gave %d, %d, %v", before, after, err)
	}
	if err := os.WriteFile(store.Path, []byte(first+`{"text":"to`), 0o600); err != nil {
		t.Fatal(err)
	}
	store.Append(note{"c"})
	store.Append(note{"d"})
	expect(note{"a && b"}, note{"c"}, note{"d"})

	if err := store.Trim(2); err != nil {
		t.Fatal(err)
	}
	expect(note{"c"}, note{"d"})
}

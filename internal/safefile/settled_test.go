package safefile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestReadSettledWaitsForAWriter(t *testing.T) {
	cases := []struct {
		name, start string
		old, open   bool // it was written long ago; its writer still has it open
		want        string
	}{
		{name: "just emptied", want: "{}"},
		{name: "empty for long", old: true, want: ""},
		{name: "broken", start: "{", want: "{"},
		{name: "held empty", old: true, open: true, want: "{}"},
		{name: "half written", start: "{", open: true, want: "{}"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.open && runtime.GOOS != "linux" {
				t.Skip("only Linux tells who has a file open")
			}
			path := filepath.Join(t.TempDir(), "settings.json")
			writer, err := os.Create(path)
			if err != nil {
				t.Fatal(err)
			}
			defer writer.Close()
			writer.WriteString(c.start)
			if !c.open {
				writer.Close()
			}
			if c.old {
				os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
			}

			// The writer finishes only if the reader looks a second time.
			looks := 0
			got, err := ReadSettled(path, 100, func(data []byte) bool {
				looks++
				if looks == 2 {
					os.WriteFile(path, []byte("{}"), 0o600)
				}
				return bytes.HasSuffix(data, []byte("}"))
			})
			if err != nil || string(got) != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

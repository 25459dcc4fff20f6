package session

import (
	"encoding/json"
	"strings"
	"testing"

	"ccdial/internal/jsonl"
)

// No line makes the viewer or the list panic, and no record that is valid JSON counts as damaged.
func FuzzRecord(f *testing.F) {
	f.Add(`{"type":"user","cwd":"/a","message":{"content":"<command-name>/x</command-name>\u001b[1m"}}`)
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"command":"ls"}}]}}`)
	f.Add(`{"type":"user","message":{"content":[{"type":"tool_result","content":[{"type":"text"}]}]}}`)
	f.Fuzz(func(t *testing.T, line string) {
		var excerpt Excerpt
		excerpt.read(jsonl.Line{Text: []byte(line)})
		summary := Summary{File: File{Size: int64(len(line))}}
		summary.readStart(strings.NewReader(line), new(jsonl.Reader))
		summary.readEnd(strings.NewReader(line), new(jsonl.Reader))

		var members map[string]any
		if json.Unmarshal([]byte(line), &members) != nil {
			return
		}
		if kind, _ := members["type"].(string); kind != "" && excerpt.Skipped > 0 {
			t.Errorf("%s is skipped", line)
		}
	})
}

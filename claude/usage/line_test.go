package usage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

type object = map[string]any

// slowly reads a line with encoding/json, and describes the response in it.
func slowly(line []byte) string {
	var top object
	json.Unmarshal(line, &top)
	inner := func(o object, key string) object { v, _ := o[key].(object); return v }
	text := func(o object, key string) string { v, _ := o[key].(string); return v }
	count := func(o object, key string) int64 {
		if v, _ := o[key].(float64); v >= 0 && v <= 1<<53 {
			return int64(v)
		}
		return 0
	}
	if top["type"] == "progress" {
		top = inner(inner(top, "data"), "message")
	}
	message := inner(top, "message")
	usage := inner(message, "usage")
	if top["type"] != "assistant" || len(usage) == 0 || message["model"] == "<synthetic>" {
		return ""
	}
	return fmt.Sprintf("%q %q %q %q %d %d %d %d %d %d", text(message, "id"), text(message, "model"),
		text(top, "requestId"), text(usage, "speed"), count(usage, "input_tokens"), count(usage, "output_tokens"),
		count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens"),
		count(inner(usage, "cache_creation"), "ephemeral_1h_input_tokens"),
		count(inner(usage, "server_tool_use"), "web_search_requests"))
}

// quickly does the same with a record, which may have read other lines before.
func quickly(r *record, line []byte) string {
	if r.readLine(line) != responseLine {
		return ""
	}
	return fmt.Sprintf("%q %q %q %q %d %d %d %d %d %d", r.text(messageID), r.text(modelID), r.text(requestID), r.text(speedName),
		r.count(inputTokens), r.count(outputTokens), r.count(readTokens), r.count(writtenTokens),
		r.count(written1h), r.count(webSearches))
}

// A scrambler writes JSON with keys in any order, and any white space and escapes.
type scrambler struct{ *rand.Rand }

func (s scrambler) pick(options ...any) any { return options[s.IntN(len(options))] }

func (s scrambler) record(depth int) object {
	noise := strings.Repeat(s.pick(`"`, `\`, `\"}`, "é🎉", `"usage":{`, "plain text ").(string), s.IntN(30))
	var nested any = noise
	if depth > 0 {
		nested = s.record(depth - 1)
	}
	usage := object{
		"input_tokens": s.IntN(5000), "output_tokens": s.pick(7, 4e9, json.Number("1.5e2"), nil),
		"cache_read_input_tokens": s.IntN(1e6), "cache_creation_input_tokens": s.IntN(1e4),
		"cache_creation":  s.pick(nil, object{"ephemeral_1h_input_tokens": s.IntN(99)}),
		"server_tool_use": object{"web_search_requests": s.IntN(3)}, "speed": s.pick("fast", "standard"),
		"iterations": []any{object{"input_tokens": 1, "output_tokens": 1}},
	}
	return object{
		"type": s.pick("assistant", "assistant", "assistant", "user", "progress", "novel"), "requestId": noise,
		"toolUseResult": nested, "data": object{"message": nested}, "Type": "assistant", "usage": usage,
		"message": object{
			"id": fmt.Sprint("msg_", s.Int()), "model": s.pick("claude-opus-5-5", "m", "<synthetic>"), "type": "message",
			"usage": s.pick(usage, usage, usage, nil), "content": []any{object{"input": nested}, noise, []any{}, true},
		},
	}
}

func (s scrambler) write(value any) string {
	var parts []string
	var text string
	switch v := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, s.write(key)+":"+s.write(v[key]))
		}
		s.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		text = "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, s.write(item))
		}
		text = "[" + strings.Join(parts, ",") + "]"
	case string:
		for _, r := range v {
			if s.IntN(25) == 0 {
				for _, unit := range utf16.AppendRune(nil, r) {
					parts = append(parts, fmt.Sprintf(`\u%04x`, unit))
				}
			} else if r == '"' || r == '\\' {
				parts = append(parts, `\`+string(r))
			} else {
				parts = append(parts, string(r))
			}
		}
		text = `"` + strings.Join(parts, "") + `"`
	default:
		encoded, _ := json.Marshal(v)
		text = string(encoded)
	}
	return s.pick("", "", " ", "\t").(string) + text + s.pick("", "", " ", "\r").(string)
}

func TestScannerAgreesWithEncodingJSON(t *testing.T) {
	s := scrambler{rand.New(rand.NewPCG(6, 0))}
	responses, r := 0, new(record)
	for range 1000 {
		line := []byte(s.write(s.record(s.IntN(2))))
		want := slowly(line)
		if got := quickly(r, line); got != want {
			t.Fatalf("%s\n got %s\nwant %s", line, got, want)
		}
		if want != "" {
			responses++
		}
		for end := range bytes.LastIndexByte(line, '}') {
			if end > 0 && line[end-1] == '}' && quickly(r, line[:end]) != "" {
				t.Fatalf("a torn line counts: %s", line[:end])
			}
		}
	}
	if responses < 200 {
		t.Errorf("only %d of the lines were responses", responses)
	}
}

// Lines with their keys in one order are read through a stencil.
func TestScannerAgreesOnLinesOfOneLayout(t *testing.T) {
	s := scrambler{rand.New(rand.NewPCG(8, 0))}
	r := new(record)
	for range 5000 {
		line, _ := json.Marshal(s.record(0))
		at := s.IntN(len(line))
		altered := slices.Concat(line[:at], []byte(s.pick("", "1", " ", `"`, `,"speed":"x"`).(string)), line[at+s.IntN(2):])
		for _, line := range [...][]byte{line, altered} {
			got := quickly(r, line)
			if afresh := quickly(new(record), line); got != afresh {
				t.Fatalf("%s\n got %s\nand without a stencil %s", line, got, afresh)
			}
			if json.Valid(line) && utf8.Valid(line) && got != slowly(line) {
				t.Fatalf("%s\n got %s\nwant %s", line, got, slowly(line))
			}
		}
	}
}

// repeatsKey reports whether an object has a key twice, which no writer of
// transcripts does and on which readers differ.
func repeatsKey(line []byte) bool {
	var value any
	json.Unmarshal(line, &value)
	again, _ := json.Marshal(value)
	tokens := func(text []byte) (n int) {
		for d := json.NewDecoder(bytes.NewReader(text)); ; n++ {
			if _, err := d.Token(); err != nil {
				return n
			}
		}
	}
	return tokens(line) != tokens(again)
}

func FuzzScanner(f *testing.F) {
	s := scrambler{rand.New(rand.NewPCG(7, 0))}
	for range 10 {
		line := []byte(s.write(s.record(s.IntN(2))))
		f.Add(line, line)
	}
	f.Add([]byte(reply("a", 1)), []byte(reply("b", 12)))
	f.Fuzz(func(t *testing.T, earlier, line []byte) {
		r := new(record)
		quickly(r, earlier)
		got := quickly(r, line)
		if json.Unmarshal(line, new(any)) != nil || !utf8.Valid(line) || repeatsKey(line) {
			return
		}
		if want := slowly(line); got != want {
			t.Fatalf("%s\n got %s\nwant %s", line, got, want)
		}
	})
}

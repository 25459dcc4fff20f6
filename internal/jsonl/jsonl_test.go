package jsonl

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// decode rebuilds a value through the cursor, as encoding/json would.
func decode(raw []byte) any {
	c := Read(raw)
	switch c.peek() {
	case '{':
		object := map[string]any{}
		for key := range c.Object() {
			object[string(key)] = decode(c.Raw())
		}
		return object
	case '[':
		list := []any{}
		for range c.Array() {
			list = append(list, decode(c.Raw()))
		}
		return list
	case '"':
		return c.Text()
	case 't', 'f':
		return c.Bool()
	case 'n':
		return nil
	}
	return json.Number(c.Raw())
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, ` { "a" : [ 1 , -2.5e3 , true , null ] , "" : "" } `, `{"a\"b\\":"\\\"\ud83c\udf89}]"}`,
		`{"long":"` + strings.Repeat("x", 47) + `\\","longer":"` + strings.Repeat(`yyyyyyy\"`, 20) + `"}`,
		`{"a":{"b":[{"c":"]"}]},"d":0}`, `{"a":1,}`, `{"a"`, `"\`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		c := Read(text)
		for range c.Object() {
		}
		if !json.Valid(text) || !utf8.Valid(text) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		decoder.Decode(&want)
		if got := decode(text); !c.Complete() || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %v (complete: %t), want %v", text, got, c.Complete(), want)
		}
	})
}

func TestCount(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "1200": 1200, "1.2e3": 1200, "40.0": 40, "-3": 0, "null": 0, `"7"`: 0,
		"1798869629213": 1798869629213, "99999999999999999999": 0, "NaN": 0,
	} {
		if c := Read([]byte(text)); c.Count() != want {
			t.Errorf("%s does not count as %d", text, want)
		}
	}
}

func collect(lines func(func(Line) bool)) []Line {
	var all []Line
	for line := range lines {
		line.Text = bytes.Clone(line.Text)
		all = append(all, line)
	}
	return all
}

func TestLinesInBothDirections(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 0, 1, 50, 3000, blockSize - 2, blockSize - 1, blockSize, blockSize + 1, 3 * blockSize}
	var reader Reader
	for round := range 200 {
		var file []byte
		var want []Line
		for left := random.IntN(8); left > 0; left-- {
			text := bytes.Repeat([]byte{byte('a' + left)}, lengths[random.IntN(len(lengths))])
			line := Line{Text: text, Start: int64(len(file)), Open: left == 1 && len(text) > 0 && round%2 == 0}
			if file = append(file, text...); !line.Open {
				file = append(file, '\n')
			}
			line.End = int64(len(file))
			want = append(want, line)
		}
		forward := collect(reader.Forward(bytes.NewReader(file), 0, int64(len(file)+round%3)))
		backward := collect(reader.Backward(bytes.NewReader(file), 0, int64(len(file))))
		slices.Reverse(backward)
		if !reflect.DeepEqual(forward, want) || !reflect.DeepEqual(backward, want) {
			t.Fatalf("round %d: %d lines forward and %d backward differ from the %d written", round, len(forward), len(backward), len(want))
		}
	}
}

func TestLinesLoseLeadingDebris(t *testing.T) {
	file := strings.NewReader("\ufeff{}\n\x00\x00{}\n")
	for line := range new(Reader).Forward(file, 0, file.Size()) {
		if string(line.Text) != "{}" {
			t.Errorf("got %q", line.Text)
		}
	}
}

// endless is a file with one line that cannot be abridged, and then a short one.
type endless struct{}

const endlessSize = maxAbridged + 2*blockSize

func (endless) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	if i := endlessSize - 4 - offset; i < int64(len(p)) {
		copy(p[i:], "\n{}\n")
	}
	return len(p), nil
}

func TestOversizedLineIsSkipped(t *testing.T) {
	var file io.ReaderAt = endless{}
	want := []Line{{End: endlessSize - 3}, {Text: []byte("{}"), Start: endlessSize - 3, End: endlessSize}}
	backward := collect(new(Reader).Backward(file, 0, endlessSize))
	slices.Reverse(backward)
	if forward := collect(new(Reader).Forward(file, 0, endlessSize)); !reflect.DeepEqual(forward, want) || !reflect.DeepEqual(backward, want) {
		t.Errorf("got %v and %v, want %v", forward, backward, want)
	}
}

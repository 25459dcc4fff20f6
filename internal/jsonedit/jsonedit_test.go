package jsonedit

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func parse(t testing.TB, text string) *Document {
	t.Helper()
	doc, err := Parse("f.json", []byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return doc
}

func patch(t testing.TB, doc *Document, want *Value) *Document {
	t.Helper()
	next, err := doc.Patch(want)
	if err != nil {
		t.Fatalf("patching %q to %s: %v", doc.Text, want, err)
	}
	return next
}

var edits = []struct{ name, before, path, value, after string }{
	{"blank file", "", "a", "1", "{\n  \"a\": 1\n}\n"},
	{"empty root", "{}", "a.b", "[1]", "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}"},
	{"spelling stays", `{"n":1.0e2,"s":"\u0041\/"}`, "x", `"a && <b>"`, `{"n":1.0e2,"s":"\u0041\/","x":"a && <b>"}`},
	{"tabs and CRLF", "{\r\n\t\"a\": 1\r\n}\r\n", "b.c", "2", "{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": 2\r\n\t}\r\n}\r\n"},
	{"BOM", "\ufeff{\"a\": 1}", "b", "2", "\ufeff{\"a\": 1, \"b\": 2}"},
	{"UTF-16", "\xff\xfe{\x00\"\x00a\x00\"\x00:\x001\x00}\x00", "a", "2", "\xff\xfe{\x00\"\x00a\x00\"\x00:\x002\x00}\x00"},
	{"stray bytes", "{\"a\": \"caf\xe9\"}", "b", "2", "{\"a\": \"caf\xe9\", \"b\": 2}"},
	{"the last copy is set", `{"a": 1, "a": 2}`, "a", "3", `{"a": 1, "a": 3}`},
	{"every copy is removed", `{"a": 1, "b": 0, "a": 2}`, "a", "", `{"b": 0}`},
	{"empty parents go", "{\n  \"a\": {\"b\": {\"c\": 1}},\n  \"d\": 2\n}", "a.b.c", "", "{\n  \"d\": 2\n}"},
	{"inline list", "{\n  \"a\": [\"x\"]\n}", "a", `["x","y"]`, "{\n  \"a\": [\"x\", \"y\"]\n}"},
	{"empty list", "{\n    \"a\": []\n}", "a", `["x"]`, "{\n    \"a\": [\n        \"x\"\n    ]\n}"},
	{"blank lines stay", "[\n 1,\n\n 2,\n 3\n]", "", "[1,2,4,3]", "[\n 1,\n\n 2,\n 4,\n 3\n]"},
	{"leading commas", "[ 1\n, 2\n]", "", "[1,2,3]", "[ 1\n, 2\n, 3\n]"},
	{"edited item", "[\n {\"a\":1,  \"b\":2},\n {\"a\":3}\n]", "", `[{"a":1,"b":5},{"a":3}]`, "[\n {\"a\":1,  \"b\":5},\n {\"a\":3}\n]"},
	{"renamed key", "{\n \"a\": [1,  2],\n \"c\": 3\n}", "", `{"b":[1,2],"c":3}`, "{\n \"b\": [1,  2],\n \"c\": 3\n}"},
}

func TestPatch(t *testing.T) {
	for _, e := range edits {
		doc, path := parse(t, e.before), strings.FieldsFunc(e.path, func(r rune) bool { return r == '.' })
		want := doc.Root.Prune(path...)
		if e.value != "" {
			want = doc.Root.With(parse(t, e.value).Root, path...)
		}
		if got := string(patch(t, doc, want).Bytes()); got != e.after {
			t.Errorf("%s: got %q, want %q", e.name, got, e.after)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}":             "f.json:3:1: expected a key in double quotes, found '}'",
		"{\r\"é\": 1 \"b\": 2}":         "f.json:2:8: expected ',' or '}', found '\"'",
		`["C:\Users"]`:                  `f.json:1:5: a backslash starts no valid escape (write \\ for a backslash)`,
		"[\"a\n\"]":                     "f.json:1:4: a string is not closed on its line",
		"{} {}":                         "f.json:1:4: expected the end of the file, found '{'",
		strings.Repeat("[", MaxDepth+1): "f.json:1:1001: nested more than 1000 levels deep",
	} {
		if _, err := Parse("f.json", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("Parse(%.20q) = %v, want %s", text, err, want)
		}
	}
}

func TestBrokenUTF16IsNotRewritten(t *testing.T) {
	doc := parse(t, "\xff\xfe[\x00\"\x00\x00\xd8\"\x00]\x00")
	if _, err := doc.Patch(NewArray()); err == nil {
		t.Error("a lone surrogate would have been replaced")
	}
}

// randomJSON writes a value with spacing as erratic as JSON allows.
func randomJSON(r *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	space := func() string { return pick("", "", " ", "\n  ", "\r\n\t", "\n\n") }
	if depth == 0 || r.IntN(4) == 0 {
		return pick("null", "true", "0", "1.50", "-2E+3", `""`, `"a"`, `"\u00e9\n"`, `"\ud83d\ude00"`, `"\ud800"`)
	}
	brackets := pick("[]", "{}")
	entries := make([]string, r.IntN(5))
	for i := range entries {
		if brackets == "{}" {
			entries[i] = space() + pick(`"a"`, `"b"`, `"c"`, `"\u0064"`) + space() + ":"
		}
		entries[i] += space() + randomJSON(r, depth-1) + space()
	}
	return brackets[:1] + strings.Join(entries, ",") + space() + brackets[1:]
}

func TestPatchProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		checkPatch(t, randomJSON(r, 3), randomJSON(r, 3))
	}
}

func FuzzPatch(f *testing.F) {
	for _, e := range edits {
		f.Add(e.before, e.after)
	}
	f.Add("{\n}", "1")
	f.Fuzz(checkPatch)
}

// checkPatch holds the patcher to its promise: any value can be reached, an equal one changes
// nothing, and a new entry is a pure insertion that its removal takes back.
func checkPatch(t *testing.T, text, other string) {
	doc, err := Parse("f.json", []byte(text))
	value, valueErr := ParseValue(other)
	if err != nil || valueErr != nil || doc.Root == nil || doc.lossy || strings.Count(text+other, "[")+strings.Count(text+other, "{") >= MaxDepth {
		return
	}
	patch(t, doc, value)
	if got := patch(t, doc, parse(t, text).Root); string(got.Bytes()) != text {
		t.Fatalf("an equal value changed %q to %q", text, got.Text)
	}
	var path []string
	for container := doc.Root; container.IsContainer() && (container.entries() > 0 || path == nil); {
		step, grown := "new", container.With(value, "new")
		if container.Kind == Array {
			step, grown = strconv.Itoa(len(container.Items)), NewArray(append(slices.Clone(container.Items), NewString("new"))...)
		}
		if container.Get(step) != nil || strings.Contains(text, "new") {
			return
		}
		added := patch(t, doc, doc.Root.With(grown, path...))
		if !isInsertion(doc.Text, added.Text) {
			t.Fatalf("adding to %q gave %q", doc.Text, added.Text)
		}
		if back := patch(t, added, added.Root.Without(append(path, step)...)); string(back.Bytes()) != text {
			t.Fatalf("%q came back as %q", text, back.Text)
		}
		if step = "0"; len(container.Members) > 0 {
			step = container.Members[0].Name
		}
		path, container = append(path, step), container.Get(step)
	}
}

func isInsertion(before, after string) bool {
	same := 0
	for same < len(before) && before[same] == after[same] {
		same++
	}
	return strings.HasSuffix(after[same:], before[same:])
}

func TestParseProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := []byte(randomJSON(r, 3))
		if r.IntN(2) == 0 {
			text[r.IntN(len(text))] = `",:[]{}\0e-u `[r.IntN(13)]
		}
		checkParse(t, string(text))
	}
}

func FuzzParse(f *testing.F) {
	for _, e := range edits {
		f.Add(e.before)
	}
	f.Fuzz(checkParse)
}

// checkParse compares the parser with encoding/json, on what is valid and on what strings hold.
func checkParse(t *testing.T, text string) {
	value, err := ParseValue(text)
	if syntax, ok := errors.AsType[*SyntaxError](err); ok && strings.HasPrefix(syntax.Cause, "nested") {
		return
	}
	if (err == nil) != json.Valid([]byte(text)) {
		t.Fatalf("ParseValue(%q) = %v, but encoding/json disagrees", text, err)
	}
	checkSkim(t, text)
	if err != nil {
		return
	}
	var want string
	if json.Unmarshal([]byte(text), &want) == nil && value.Str() != want {
		t.Fatalf("%q holds %q, want %q", text, value.Str(), want)
	}
	for _, printed := range []string{value.String(), value.Indent()} {
		if again, err := ParseValue(printed); err != nil || !Equal(value, again) || !utf8.ValidString(printed) {
			t.Fatalf("%q was printed as %q (%v)", text, printed, err)
		}
	}
}

// checkSkim puts text where it is left out, and wants the same verdict as from a full parse, and all the rest.
func checkSkim(t *testing.T, text string) {
	file := `{"a": {"kept": 1, "out": ` + text + `, "last": "\n"}, "b": {"out": 2}}`
	doc, want := Parse("f.json", []byte(file))
	got, err := Skim("f.json", file, func(parent, name string) bool { return parent == "a" && name == "out" })
	if fmt.Sprint(err) != fmt.Sprint(want) || json.Valid([]byte(text)) && err == nil && !Equal(got, doc.Root.Without("a", "out")) {
		t.Fatalf("Skim(%q) = %v, %v; Parse gives %v, %v", file, got, err, doc.Root, want)
	}
}

func TestLargeObjectsFindTheLastOfAName(t *testing.T) {
	var members []Member
	for i := range 300 {
		members = append(members, Member{Name: NewNumber(float64(i % 200)).Text, Value: NewNumber(float64(i))})
	}
	object := NewObject(members...)
	for _, m := range members[100:] {
		if got := object.Get(m.Name); got != m.Value || object.Get("x"+m.Name) != nil {
			t.Fatalf("Get(%q) = %s, want %s", m.Name, got, m.Value)
		}
	}
}

package jsonedit

import (
	"fmt"
	"strings"
	"testing"
)

// FuzzOutline puts a value after one that has used up the room.
func FuzzOutline(f *testing.F) {
	for _, seed := range []string{
		`[1, 2.50, {"a" : [true, null]}]`, `{"\u0044ROP": "a\/b\n\ud800", "a": 1, "a": 2}`,
		"[\"\xff\"]", `[1,]`, `{"a": "\q"}`, `[]`, `"text"`,
	} {
		f.Add(seed)
	}
	filler := `["` + strings.Repeat("x", maxUnfolded-len(`[""]`)) + `"]`
	f.Fuzz(func(t *testing.T, value string) {
		text := []byte(`{"input": {"filler": ` + filler + `, "value": ` + value + `}}`)
		want, wantErr := Parse("", text)
		got, err := Outline("", text)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || got.String() != want.Root.String() {
			t.Errorf("%s gives %v, %v; want %v, %v",
				value, got.Get("input", "value"), err, want.Root.Get("input", "value"), wantErr)
		}
	})
}

func TestOutlineFoldsOnlyWhatIsLarge(t *testing.T) {
	large := "[" + strings.Repeat("1,", maxUnfolded) + "1]"
	text := `{"list":` + large + `,"input":{"rows":` + large + `,"command":"ls","small":[{"a":"b"}]}}`
	root, err := Outline("", []byte(text))
	if err != nil || root.String() != text {
		t.Fatalf("the outline does not spell its text: %v", err)
	}
	if root.Get("list").List() != nil || root.Get("input", "rows").List() != nil {
		t.Error("a large list has entries")
	}
	if root.Get("input", "command").Str() != "ls" || root.Get("input", "small", "0", "a").Str() != "b" {
		t.Error("what follows a large list is lost")
	}
}

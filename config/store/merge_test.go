package store

import (
	"fmt"
	"testing"

	"ccdial/internal/jsonedit"
)

func TestRebase(t *testing.T) {
	for _, c := range [][5]string{
		// base, draft, latest, result, clashes
		{`["a","b"]`, `["b","c"]`, `["a","b","d"]`, `["b","c","d"]`, `[]`},
		{`["a","b"]`, `["b"]`, `["b","d"]`, `["b","d"]`, `[]`},
		{`["a","b"]`, `["b","c"]`, `["d","b"]`, `["d","b","c"]`, `[]`},
		{`["a"]`, `["c","a"]`, `["a","c","d"]`, `["a","c","d"]`, `[]`},
		{`["a","a"]`, `["a","c"]`, `["a","d"]`, `["a","c","d"]`, `[]`},
		{`["a","b"]`, `["b","a"]`, `["a","b","d"]`, `["b","a","d"]`, `[]`},
		{`["a","b"]`, `["a","b","c"]`, `["b","a"]`, `["b","a","c"]`, `[]`},
		{`[{"m":1,"h":[1]}]`, `[{"m":2,"h":[1]}]`, `[{"m":1,"h":[1,2]},{}]`, `[{"m":2,"h":[1,2]},{}]`, `[]`},
		{`[{"m":1}]`, `[{"m":2}]`, `[{"m":3},{}]`, `[{"m":2},{}]`, `[[0 m]]`},
		{``, `["a"]`, `["b"]`, `["a","b"]`, `[]`},
		{`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":3,"b":3}`, `{"a":2,"b":3}`, `[[a]]`},
		{`{"a":{"b":1}}`, `{"a":{"b":2}}`, `{}`, `{"a":{"b":2}}`, `[[a]]`},
		{`["a"]`, `["a","b"]`, ``, `["a","b"]`, `[[]]`},
	} {
		if got, clashes := Rebase(parsed(c[0]), parsed(c[1]), parsed(c[2])); got.String() != c[3] || fmt.Sprint(clashes) != c[4] {
			t.Errorf("Rebase(%s, %s, %s) = %s, %v", c[0], c[1], c[2], got, clashes)
		}
	}
}

func TestTakeBack(t *testing.T) {
	for _, c := range [][5]string{
		// before, after, now, result, conflict
		{`{"l":["a","b"]}`, `{"l":["b"]}`, `{"l":["b","c"]}`, `{"l":["a","b","c"]}`, `[]`},
		{`{"l":["a","b"]}`, `{"l":["b"]}`, `{"l":["b","c","a"]}`, `{"l":["b","c","a"]}`, `[]`},
		{`{"l":[]}`, `{"l":["a"]}`, `{"l":["b"]}`, `{"l":["b"]}`, `[l]`},
		{`{"l":["a","b"]}`, `{"l":["b","a"]}`, `{"l":["b","a","c"]}`, `{"l":["b","a","c"]}`, `[l]`},
		{`{"a":1}`, `{"a":2}`, `{"a":0,"b":1,"a":2}`, `{"a":0,"b":1,"a":1}`, `[]`},
	} {
		if got, conflict := takeBack(parsed(c[0]), parsed(c[1]), parsed(c[2])); got.String() != c[3] || fmt.Sprint(conflict) != c[4] {
			t.Errorf("takeBack(%s, %s, %s) = %s, %v", c[0], c[1], c[2], got, conflict)
		}
	}
}

// parsed reads "" as an absent value.
func parsed(text string) *jsonedit.Value {
	value, _ := jsonedit.ParseValue(text)
	return value
}

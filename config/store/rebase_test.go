package store

import (
	"fmt"
	"testing"

	"ccdial/config/jsonedit"
)

func TestRebase(t *testing.T) {
	for _, c := range [][5]string{
		// base, draft, latest, result, clashes
		{`["a","b"]`, `["b","c"]`, `["a","b","d"]`, `["b","c","d"]`, `[]`},
		{``, `["a"]`, `["b"]`, `["a","b"]`, `[]`},
		{`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":3,"b":3}`, `{"a":2,"b":3}`, `[[a]]`},
		{`{"a":{"b":1}}`, `{"a":{"b":2}}`, `{}`, `{"a":{"b":2}}`, `[[a]]`},
		{`["a"]`, `["a","b"]`, ``, `["a","b"]`, `[[]]`},
	} {
		var values [3]*jsonedit.Value
		for i := range values {
			values[i], _ = jsonedit.ParseValue(c[i])
		}
		if got, clashes := Rebase(values[0], values[1], values[2]); got.String() != c[3] || fmt.Sprint(clashes) != c[4] {
			t.Errorf("Rebase(%s, %s, %s) = %s, %v", c[0], c[1], c[2], got, clashes)
		}
	}
}

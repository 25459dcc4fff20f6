package ascii

import (
	"testing"
	"unicode"
)

func TestClassesAreUnicodesWithinASCII(t *testing.T) {
	for r := range rune(0x700) {
		isASCII := r <= unicode.MaxASCII
		got := [...]bool{IsLower(r), IsUpper(r), IsLetter(r), IsDigit(r)}
		want := [...]bool{unicode.IsLower(r), unicode.IsUpper(r), unicode.IsLetter(r), unicode.IsDigit(r)}
		for i := range got {
			if got[i] != (isASCII && want[i]) {
				t.Errorf("%q is in the classes %v", r, got)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct {
		text, leading, replaced string
		isName, isNumber        bool
	}{
		{"", "", "", false, false},
		{"42", "42", "42", true, true},
		{"4_2", "4_2", "4_2", true, false},
		{"my server", "my", "my-server", false, false},
		{"café", "caf", "caf-", false, false},
	} {
		got := test
		got.leading = LeadingName(test.text, "_")
		got.replaced = ToName(test.text, "_", '-')
		got.isName = IsName(test.text, "_")
		got.isNumber = IsNumber(test.text)
		if got != test {
			t.Errorf("got %+v, want %+v", got, test)
		}
	}
}

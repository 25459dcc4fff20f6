package jsregexp

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestWhereJavaScriptDiffersFromGo(t *testing.T) {
	for expression, want := range map[string]bool{
		`^(?!Read)`: true, `^(?!Bash)`: false, `^(?=B)\w+$`: true, `(?<=B)ash`: true,
		`(?<!B)ash`: false, `^(?!(?=R)Read$).+`: true, `(?<name>Ba)sh`: true, `\u0042ash`: true,
		`[[:alpha:]]+`: false, `\ABash`: false, `Bas\h`: true, `[^]ash`: true, `[]Bash`: false,
		`(?i:bash)`: true, `(?i)bash`: false, `*ash`: false, `(`: false,
		strings.Repeat("(?=.*", 200) + "x" + strings.Repeat(")", 200): false,
	} {
		if got, err := Match(expression, "Bash"); got != want || errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: got %v, %v", expression, got, err)
		}
	}
	if _, err := Match(`(a)\1`, "aa"); !errors.Is(err, ErrUnsupported) {
		t.Errorf("a back-reference gave %v", err)
	}
}

func TestAgreesWithGoOnWhatBothRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	compose := func(parts string) string {
		choices := strings.Fields(parts)
		text := ""
		for range random.IntN(7) {
			text += choices[random.IntN(len(choices))]
		}
		return text
	}
	for range 3000 {
		expression := compose(`a b ab . * + | (a|b) (ab)? [^a] ^ $ \b a{2} \w`)
		text := compose("a b -")
		reference, err := regexp.Compile(expression)
		if err != nil {
			continue
		}
		if got, _ := Match(expression, text); got != reference.MatchString(text) {
			t.Fatalf("%s on %q: got %v", expression, text, got)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add(`^(?!Read)(?<=a|[b-d\]])\u0041+`, "Bash")
	f.Fuzz(func(t *testing.T, expression, text string) {
		if matched, err := Match(expression, text); matched && err != nil {
			t.Errorf("a match came with %v", err)
		}
	})
}

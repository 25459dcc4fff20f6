package store

import (
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Whatever a shell or a script leaves around a choice, every setting reads the choice itself.
func TestEveryChoiceSurvivesItsWrapping(t *testing.T) {
	for _, s := range schema.Newest().Everything() {
		if value, err := ParseValue(s, "null"); value != nil || err != nil {
			t.Errorf("%s: null gave %s, %v", s.Key(), value, err)
		}
		for _, choice := range append(s.Choices, s.Suggestions...) {
			want, _ := ParseValue(s, choice)
			for _, typed := range []string{choice + "\r", " " + choice + "\r\n", `"` + choice + `"`, "'" + choice + "'", "“" + choice + "”"} {
				if got, err := ParseValue(s, typed); err != nil || want == nil || !jsonedit.Equal(got, want) {
					t.Errorf("%s: %q gave %s, %v; want %s", s.Key(), typed, got, err, want)
				}
			}
		}
	}
}

func FuzzParseValue(f *testing.F) {
	for _, seed := range []string{"opus", `"a\u0000"`, "'", "“”", `{"a":1,"a":2}`, "[1]\r", "\xff", "1e400"} {
		f.Add(seed)
	}
	settings := schema.Newest().Settings()
	f.Fuzz(func(t *testing.T, typed string) {
		for _, s := range settings {
			value, err := ParseValue(s, typed)
			if err != nil || value == nil {
				continue
			}
			if _, err := jsonedit.ParseValue(value.String()); err != nil || !s.Type.Allows(value.Kind) {
				t.Errorf("%s: %q gave %s", s.Key(), typed, value)
			}
		}
	})
}

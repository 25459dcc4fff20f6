package mcp

import (
	"fmt"
	"strings"
	"testing"

	"ccdial/claude"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func formOf(property string) *claude.Question {
	return &claude.Question{Schema: []byte(`{"type":"object","properties":{"f":` + property + `}}`)}
}

var answers = []struct{ property, answer, want string }{
	{`{"type":"string"}`, `""`, ""},
	{`{"type":"string"}`, `3`, "expected text, found 3"},
	{`{"type":"string","minLength":2}`, `"é"`, "must be at least 2 characters"},
	{`{"type":"string","maxLength":1}`, `"😀"`, ""},
	{`{"type":"string","maxLength":1}`, `"ab"`, "must be at most 1 character"},
	{`{"type":"string","pattern":"^v\\d"}`, `"1"`, `must match ^v\d`},
	{`{"type":"string","format":"email"}`, `"a.b+c@example.com"`, ""},
	{`{"type":"string","format":"email"}`, `"A <a@example.com>"`, "must be an email address"},
	{`{"type":"string","format":"email"}`, `"a@b"`, "must be an email address"},
	{`{"type":"string","format":"email"}`, `""`, "must be an email address"},
	{`{"type":"string","format":"uri"}`, `"urn:isbn:1"`, ""},
	{`{"type":"string","format":"uri"}`, `"example.com"`, "must be an address such as https://example.com"},
	{`{"type":"string","format":"date"}`, `"2028-02-29"`, ""},
	{`{"type":"string","format":"date"}`, `"2027-02-29"`, "must be a date such as 2030-12-31"},
	{`{"type":"string","format":"date-time"}`, `"2027-01-02t03:04:05.6+01:00"`, ""},
	{`{"type":"string","format":"date-time"}`, `"2027-01-02T03:04:05"`, "must be a time such as 2030-12-31T17:30:00Z"},
	{`{"type":"integer","minimum":0,"maximum":9}`, `0`, ""},
	{`{"type":"integer","minimum":0,"maximum":9}`, `10`, "expected a whole number from 0 to 9, found 10"},
	{`{"type":"integer"}`, `1.5`, "expected a whole number, found 1.5"},
	{`{"type":"integer"}`, `9007199254740993`, "expected a whole number, found 9007199254740993"},
	{`{"type":"number","minimum":0.5}`, `0.25`, "expected a number from 0.5 up, found 0.25"},
	{`{"type":"boolean"}`, `false`, ""},
	{`{"type":"string","enum":["a"],"enumNames":["A"]}`, `"A"`, `expected "a", found "A"; did you mean a?`},
	{`{"type":"string","oneOf":[{"const":"","title":"None"}]}`, `""`, ""},
	{`{"type":"array","minItems":1,"items":{"anyOf":[{"const":"a","title":"A"}]}}`, `[]`, "must be at least 1 choice"},
	{`{"type":"array","maxItems":2,"items":{"enum":["a","b"]}}`, `["a","b"]`, ""},
}

// fault returns what is wrong with an answer to a field, or "".
func fault(field *schema.Field, answer *jsonedit.Value) string {
	if issues := field.Issues(answer, schema.User); len(issues) > 0 {
		return issues[0].Error()
	}
	return ""
}

func TestAnswersAreChecked(t *testing.T) {
	for _, c := range answers {
		form, err := ReadForm(formOf(c.property))
		if err != nil {
			t.Errorf("%s: %v", c.property, err)
			continue
		}
		answer, _ := jsonedit.ParseValue(c.answer)
		if got := fault(&form.Object.Fields[0], answer); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.property, c.answer, got, c.want)
		}
	}
}

func TestParseNumbers(t *testing.T) {
	form, _ := ReadForm(formOf(`{"type":"number"}`))
	field := &form.Object.Fields[0]
	for typed, want := range map[string]string{
		" 7 ": "7", "-.5": "-0.5", "1e3": "1000", "": "", "NaN": "", "0x10": "", "1,5": "", "1e999": "",
	} {
		got := ""
		if answer, err := field.Parse(typed); err == nil && fault(field, answer) == "" {
			got = fmt.Sprint(answer.Float())
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", typed, got, want)
		}
	}
}

func TestUnsupportedSchemasSayWhy(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"object"}`:                             `"f" has the type "object"`,
		`{"type":["string","null"]}`:                    `"f" has the type ["string","null"]`,
		`{"type":"array","items":{"type":"string"}}`:    `"f" is a list of something other than choices`,
		`{"type":"number","multipleOf":2}`:              `"f" uses multipleOf`,
		`{"type":"integer","enum":[1]}`:                 `"f" uses enum`,
		`{"type":"string","enum":[1]}`:                  `"f" has a choice that is not text`,
		`{"type":"string","enum":[]}`:                   `"f" must have 1 to 1000 choices`,
		`{"type":"string","pattern":"(?=a)"}`:           `"f" has a pattern that cannot be checked`,
		`{"type":"number","minimum":"1"}`:               `"f" has a limit that is not a number`,
		`{"type":"string"}},"required":["g"],"x":{"":1`: `"g" is required but not described`,
	} {
		if _, err := ReadForm(formOf(property)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", property, err, want)
		}
	}
}

func TestFieldsKeepOrderAndDefaults(t *testing.T) {
	form, err := ReadForm(&claude.Question{Order: []string{"c", "a"}, Schema: []byte(`{"type":"object","required":["a"],"properties":{
		"a":{"type":"boolean","default":false},"b":{"type":"integer","default":"x"},"c":{"type":"string","title":"C"}}}`)})
	var got []string
	for _, f := range form.Object.Fields {
		got = append(got, fmt.Sprintf("%s/%s/%v", f.Label, form.Defaults.Get(f.Name).String(), f.Required))
	}
	if want := "C//false a/false/true b//false"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func FuzzFields(f *testing.F) {
	for _, c := range answers {
		f.Add(c.property, c.answer)
	}
	f.Fuzz(func(t *testing.T, property, text string) {
		form, _ := ReadForm(formOf(property))
		answer, _ := jsonedit.ParseValue(text)
		for _, field := range form.Object.Fields {
			taken := answer != nil && fault(&field, answer) == ""
			if field.Help == "" || (taken && !field.Type.Allows(answer.Kind)) {
				t.Errorf("%+v took %s", field, answer)
			}
		}
	})
}

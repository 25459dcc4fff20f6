package jsonmend

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

// In each text, ‸ marks the first fault. An empty mended text means that a person has to choose.
var cases = []struct{ name, text, mended string }{
	{"trailing comma", "{\"a\": [1‸,\n]}", "{\"a\": [1\n]}"},
	{"trailing comma and comment", "{\n  \"a\": 1‸, // why\n  // \"b\": 2\n}", "{\n  \"a\": 1\n}"},
	{"double comma", `{"a": 1,‸, "b": 2}`, `{"a": 1, "b": 2}`},
	{"missing comma", "{\n  \"a\": {}‸\n\n  \"b\": 2\n}", "{\n  \"a\": {},\n\n  \"b\": 2\n}"},
	{"missing comma in a line", `{"a": ["x"‸ "y"]}`, `{"a": ["x", "y"]}`},
	{"missing comma after a literal", `{"a": true‸ "b": 1}`, `{"a": true, "b": 1}`},
	{"comma after the end", "{}‸,\n", "{}\n"},
	{"semicolons", "{\n  \"a\": \"x\"‸;\n  \"b\": 2;\n}", "{\n  \"a\": \"x\",\n  \"b\": 2\n}"},
	{"full-width signs", `{"a"‸：1，"b": 2}`, `{"a":1,"b": 2}`},
	{"equals sign", `{"a" ‸= 1}`, `{"a" : 1}`},
	{"missing colon", `{"a"‸ {"b": 1}}`, `{"a": {"b": 1}}`},
	{"block comment", "{\r\n  ‸/* one\r\n  two */\r\n  \"a\": 1\r\n}", "{\r\n  \"a\": 1\r\n}"},
	{"hash comment first", "‸# mine\n{}", "{}"},
	{"only a comment", "‸// later\n", "{}\n"},
	{"code fence", "‸```json\n{\"a\": 1}\n```\n", "{\"a\": 1}\n"},
	{"python", `{‸'a': 'say "it\'s"', 'b': True, 'c': None}`, `{"a": "say \"it's\"", "b": true, "c": null}`},
	{"javascript", `{‸a: opus, b: 1}`, `{"a": "opus", "b": 1}`},
	{"curly quotes", `{‸“a”: “b”}`, `{"a": "b"}`},
	{"one curly quote", "{\"a‸”: \"b”\n}", "{\"a\": \"b\"\n}"},
	{"curly quotes as text", "{\"a\": \"“b”, c\"‸,}", "{\"a\": \"“b”, c\"}"},
	{"inner quotes", `{"a": "echo ‸"x" && jq ".y"", "b": 1}`, `{"a": "echo \"x\" && jq \".y\"", "b": 1}`},
	{"inner JSON", `{"a": "echo '{‸"k": "v", "n": 1}'"}`, `{"a": "echo '{\"k\": \"v\", \"n\": 1}'"}`},
	{"leading inner quote", `{"a": "‸"$DIR"/x.sh"}`, `{"a": "\"$DIR\"/x.sh"}`},
	{"regular expression", `{"a": "grep ‸\d+\n"}`, `{"a": "grep \\d+\n"}`},
	{"windows path", `{"a": "C:‸\Users\tom\new"}`, `{"a": "C:\\Users\\tom\\new"}`},
	{"windows folder", "{\"a\": [\"C:\\tmp‸\\\"]\n}", "{\"a\": [\"C:\\\\tmp\\\\\"]\n}"},
	{"escaped apostrophe", `{"a": "it‸\'s"}`, ""},
	{"raw tab", "{\"a\": \"x‸\ty\"}", `{"a": "x\ty"}`},
	{"missing closing quote", "{\n  \"a\": \"x‸,\n  \"b\": 1\n}", "{\n  \"a\": \"x\",\n  \"b\": 1\n}"},
	{"missing opening quote", `{"a": ‸x"}`, `{"a": "x"}`},
	{"text over two lines", "{\"a\": ‸\"one &&\n two\"}", ""},
	{"no-break space", "{\n‸\u00a0\"a\":\u200b 1}", "{\n \"a\": 1}"},
	{"second byte order mark", "‸\ufeff{}", "{}"},
	{"padding", "{}\n‸\x00\x00", "{}\n"},
	{"unit", `{"a": ‸30s}`, ""},
	{"leading zero", `{"a": ‸030}`, ""},
	{"no value", "{\n  ‸\"a\": ,\n  \"b\": 1}", ""},
	{"dots", "{\"a\": 1,\n  ‸...\n}", ""},
	{"missing last brace", "{\n  \"a\": {\n    \"b\": 1\n  }‸\n", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"},
	{"missing inner brace", "{\n  \"a\": {\n    \"b\": 1,\n  ‸\"c\": 2\n}", "{\n  \"a\": {\n    \"b\": 1\n  },\n  \"c\": 2\n}"},
	{"missing bracket", "{\n  \"a\": [\n    1\n‸}", "{\n  \"a\": [\n    1\n  ]\n}"},
	{"missing bracket in a line", "{\n  \"a\": [\"x\"‸,\n  \"b\": 1\n}", "{\n  \"a\": [\"x\"],\n  \"b\": 1\n}"},
	{"missing brace without indentation", `{"a": {"b": 1, "c": 2}‸`, ""},
	{"wrong bracket", "{\n  \"a\": [\n    1\n  ‸}\n}", "{\n  \"a\": [\n    1\n  ]\n}"},
	{"spare last brace", "{\n  \"a\": 1\n}\n‸}\n", "{\n  \"a\": 1\n}\n"},
	{"spare inner brace", "{\n  \"a\": {\"b\": 1}‸},\n  \"c\": 2\n}", "{\n  \"a\": {\"b\": 1},\n  \"c\": 2\n}"},
	{"closed too soon", "{\n  \"a\": 1\n‸},\n  \"c\": 2\n}", "{\n  \"a\": 1\n,\n  \"c\": 2\n}"},
	{"second object", "{\n  \"a\": 1\n}\n‸{\n  \"b\": 2\n}\n", "{\n  \"a\": 1,\n  \"b\": 2\n}\n"},
	{"member after the end", "{\n  \"a\": 1\n}\n‸\"b\": 2\n", ""},
	{"no braces", "‸\"a\": {\"b\": 1}\n", "{\n\"a\": {\"b\": 1}\n}\n"},
	{"pairs in a list", "{\n  ‸\"a\": [\n    \"b\": 1\n  ]\n}", ""},
	{"list in braces", "{\n  \"a\": ‸{\n    \"x\",\n    \"y\"\n  }\n}", ""},
	{"cut short", "{\n  \"a\": [\n    \"x\"‸,\n", ""},
	{"merge conflict", "{\n‸<<<<<<< HEAD\n=======\n>>>>>>> x\n}", ""},
	{"end of a here-document", "{}\n‸EOF\n", ""},
	{"yaml", "‸model: opus\n", ""},
	{"toml", "‸[permissions]\nallow = []\n", ""},
	{"utf-16", "‸{\x00}\x00\n\x00", ""},
}

func TestDiagnose(t *testing.T) {
	for _, c := range cases {
		before, after, _ := strings.Cut(c.text, "‸")
		d := Diagnose(before + after)
		if len(d.Faults) == 0 || d.Faults[0].Offset != len(before) || d.Mended != c.mended {
			t.Errorf("%s: got %v and %q, want offset %d and %q", c.name, d.Faults, d.Mended, len(before), c.mended)
		}
	}
}

const healthy = `{
  "model": "opus",
  "permissions": {
    "allow": [
      "Bash(git commit -m \"x\")",
      "Read(//etc/**)"
    ],
    "deny": ["Edit(a)", "Edit(b)"]
  },
  "hooks": {
    "Stop": [
      {
        "hooks": [
          {"type": "command", "command": "echo a, b"},
          {
            "type": "command",
            "timeout": 5
          }
        ]
      }
    ]
  },
  "verbose": true
}
`

// A repair must give back the meaning that the file had before the slip.
func TestOneSlipIsUndoneOrLeftAlone(t *testing.T) {
	want, _ := jsonedit.ParseValue(healthy)
	tried, mended := 0, 0
	for i := range len(healthy) {
		if !strings.ContainsRune(`{}[],:"`, rune(healthy[i])) || strings.HasSuffix(healthy[:i], "-m \\") || strings.HasSuffix(healthy[:i], "x\\") {
			continue
		}
		for _, text := range []string{healthy[:i] + healthy[i+1:], healthy[:i+1] + healthy[i:]} {
			d := Diagnose(text)
			if len(d.Faults) == 0 {
				continue
			}
			tried++
			if d.Mended == "" {
				continue
			}
			mended++
			if got, _ := jsonedit.ParseValue(d.Mended); !jsonedit.Equal(got, want) {
				t.Errorf("…%q… became %s", text[max(0, i-20):min(len(text), i+20)], got)
			}
		}
	}
	if mended < tried*2/5 {
		t.Errorf("only %d of %d slips were mended", mended, tried)
	}
}

func check(t *testing.T, text string) {
	d := Diagnose(text)
	if _, err := jsonedit.Parse("", []byte("\ufeff"+text)); (err != nil) != (len(d.Faults) > 0) {
		t.Fatalf("%q: the parser says %v, the diagnosis %v", text, err, d.Faults)
	}
	for _, f := range d.Faults {
		if f.Offset < 0 || f.Offset > len(text) {
			t.Fatalf("%q: %v is outside the text", text, f)
		}
	}
}

func TestAnyDamageIsDiagnosed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := healthy
		for range 1 + random.IntN(4) {
			i, j := random.IntN(len(text)), random.IntN(len(healthy))
			text = text[:i] + healthy[j:min(len(healthy), j+random.IntN(4))] + text[min(len(text), i+random.IntN(4)):]
		}
		check(t, text)
	}
}

func FuzzDiagnose(f *testing.F) {
	for _, c := range cases {
		f.Add(strings.Replace(c.text, "‸", "", 1))
	}
	f.Fuzz(check)
}

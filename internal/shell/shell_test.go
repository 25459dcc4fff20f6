package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var lines = []struct {
	text     string
	commands []string
	opaque   bool
}{
	{"a b && c 'd e' || f; g | h |& i & j\nk", []string{"a b", "c 'd e'", "f", "g", "h", "i", "j", "k"}, false},
	{"A=1 a  b >out 2>&1 # c; d", []string{"A=1 a  b"}, false},
	{"if a; then b; elif ! c; then d; else e; fi", []string{"a", "b", "c", "d", "e"}, false},
	{"for x in 1 $(a); do b; done | c", []string{"a", "b", "c"}, false},
	{"(a; b) && c", []string{"a", "b", "c"}, false},
	{"a &&\n  b \\\n c", []string{"a", "b \\\n c"}, false},
	{`a "got $(b "is $(c)")" $HOME $((1+2))`, []string{"c", `b "is $(c)"`, `a "got $(b "is $(c)")" $HOME $((1+2))`}, false},
	{`X=$(a) && b "got $X"`, []string{"a", "X=$(a)", `b "got $X"`}, false},
	{"a > f <<'EOF'\nb $(c)\nEOF\nd", []string{"a", "d"}, false},
	{"a -m \"$(cat <<'EOF'\n# b ) '\nEOF\n)\"", []string{"a -m \"$(cat <<'EOF'\n# b ) '\nEOF\n)\""}, false},
	{"[[ -f a && b < c ]] && d", []string{"[[ -f a && b < c ]]", "d"}, false},
	{"a {} stash@{1} '{b,c}'", []string{"a {} stash@{1} '{b,c}'"}, false},
	{"", nil, false},

	{"X=a; b $X", []string{"X=a", "b $X"}, true},
	{"a $X", []string{"a $X"}, true},
	{`a "$(b)"`, []string{"b", `a "$(b)"`}, true},
	{"a `b \\`c\\``", []string{"c", "b `c`", "a `b \\`c\\``"}, true},
	{"a ${X:-$(b)}", []string{"b", "a ${X:-$(b)}"}, true},
	{"a $((1+$(b)))", []string{"b", "a $((1+$(b)))"}, true},
	{"a <(b)", []string{"b", "a <(b)"}, true},
	{"a <<EOF\n$(b)\nEOF", []string{"a", "b"}, true},
	{"a <<'EOF' | b\nc\nEOF", []string{"a", "b"}, true},
	{"a \"$(cat <<'EOF'\nEOF); b\nEOF\n)\"", []string{"a \"$(cat <<'EOF'\nEOF); b\nEOF\n)\""}, true},
	{"a >f b", []string{"a b"}, true},
	{"f() { a; }", []string{"a"}, true},
	{"case x in y|z) a;; *) b;; esac", []string{"a", "b"}, true},
	{"X=(a b); c", []string{"X=(a b)", "c"}, true},
	{"PATH=/x; a", []string{"PATH=/x", "a"}, true},
	{"a {b,c}", []string{"a {b,c}"}, true},
	{`a b\ c`, []string{`a b\ c`}, true},
	{"a 'b\n# c'", []string{"a 'b\n# c'"}, true},
	{"a\rb", []string{"a\rb"}, true},
	{`a "b`, []string{`a "b`}, true},
	{"a &&", []string{"a"}, true},
	{"a; fi; b)", []string{"a", "b"}, true},
}

func TestParse(t *testing.T) {
	for _, want := range lines {
		line := Parse(want.text)
		var commands []string
		for _, c := range line.Commands {
			commands = append(commands, c.Text)
		}
		if !slices.Equal(commands, want.commands) || (line.Opaque != "") != want.opaque {
			t.Errorf("Parse(%q) = %q, opaque %q; want %q, opaque %t", want.text, commands, line.Opaque, want.commands, want.opaque)
		}
	}
}

func TestWordsAndRedirections(t *testing.T) {
	c := Parse(`A="x y" c\at "$HOME/a" *.go '*' <in >>out 2>&1 2>/dev/null`).Commands[0]
	if a := c.Assignments[0]; a.Name != "A" || a.Value.Value != "x y" || c.Program() != "cat" {
		t.Errorf("assignment %+v, program %q", a, c.Program())
	}
	if got := c.Words[1].Expand("/h"); got != "/h/a" || !c.Words[2].Glob || c.Words[3].Glob {
		t.Errorf("words %+v", c.Words)
	}
	for i, r := range c.Redirections {
		if r.Reads() != (i == 0) || r.Writes() != (i == 1) {
			t.Errorf("%+v: reads %t, writes %t", r, r.Reads(), r.Writes())
		}
	}
}

func TestMalformed(t *testing.T) {
	for text, want := range map[string]bool{
		`a $X "b`: true, "a $X &&": true, "if a; then b": true, "a; fi": true, "a $(b": true,
		"a $X": false, "case a in b) c;; esac": false, "f() { a; }": false, "time (a)": false, "for ((;;)); do a; done": false,
	} {
		if got := Parse(text).Malformed; got != want {
			t.Errorf("Parse(%q).Malformed = %t", text, got)
		}
	}
}

func TestComputed(t *testing.T) {
	for text, want := range map[string]string{
		`ls *.go 2>&1 | grep -v "a$" && a '$X {b}' HEAD~1`: "",
		"a && b ~/c":    "a ~",
		"a $HOME":       "an expansion",
		"A=1 b":         "an assignment",
		"a stash@{1}":   "a brace outside quotes",
		"a <<'E'\nb\nE": "a here-document",
		"a\nb":          "a line break",
		"a # b":         "a comment",
	} {
		if got := Parse(text).Computed; got != want {
			t.Errorf("Parse(%q).Computed = %q, want %q", text, got, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, opener := range []string{"(", "$(", `"a $(`, "${", "$((", "<(", "a <<E\n$("} {
		if Parse(strings.Repeat(opener, 50_000)).Opaque == "" {
			t.Errorf("50,000 of %q are not opaque", opener)
		}
	}
}

// checkQuote holds that quoted text comes back as one word, and that no text
// makes the parser fail.
func checkQuote(t *testing.T, text string) {
	Parse(text)
	line := Parse("a " + Quote(text))
	if len(line.Commands) != 1 || len(line.Commands[0].Words) != 2 || line.Commands[0].Words[1].Value != text {
		t.Fatalf("%q came back as %+v", text, line)
	}
}

func TestRandomLines(t *testing.T) {
	pieces := strings.Split("a| |\n|'|\"|\\|$|(|)|`|{|}|<|>|<<|&|;|#|=|X|[[|]]|if |case |in |for |$((|$'|\x00", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkQuote(t, text.String())
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range lines {
		f.Add(line.text)
	}
	f.Fuzz(checkQuote)
}

package powershell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccdial/internal/shell"
)

var lines = []struct {
	text     string
	commands string // their texts, with " · " between
	opaque   string
}{
	{"git status", "git status", ""},
	{"a; b | c\r\nd", "a · b · c · d", ""},
	{"a |\n b\n | c", "a · b · c", ""},
	{"a `\n -b # ; c", "a -b", ""},
	{"<# a; #> b c#d", "b c#d", ""},
	{`a "b; c" 'd | ''e'''`, `a "b; c" 'd | ''e'''`, ""},
	{"a “b; c”", "a “b; c”", ""},
	{"a @'\n$b; c\n'@; d", "a @'\n$b; c\n'@ · d", ""},
	{"a 2>&1 *> $null b", "a 2>&1 *> $null b", ""},
	{"npm i @types/node a, b", "npm i @types/node a, b", ""},
	{"7z x a.zip", "7z x a.zip", ""},
	{`.\a.ps1 'costs $5' $`, `.\a.ps1 'costs $5' $`, ""},

	{"a && b || c", "a · b · c", "the operator &&"},
	{"a &", "a", "a background job"},
	{"& 'a b' c", "'a b' c", "a call with &"},
	{". a", "a", "a call with ."},
	{"$x=a b", "a b", "the variable $x"},
	{`a "b $(c "d")"`, `c "d" · a "b $(c "d")"`, "a subexpression"},
	{"a @\"\n$(b)\n\"@", "b · a @\"\n$(b)\n\"@", "a subexpression"},
	{"if (a) { b } else { c } d", "a · b · c · d", "the keyword if"},
	{"foreach ($x in a) { return b }", "a · b", "the keyword foreach"},
	{"a | foreach { b }", "a · b · foreach { b }", "a script block"},
	{"a @{rm = 1; b = c}", "c · a @{rm = 1; b = c}", "a hash table"},
	{"[IO.File]::Delete((a))", "a", "an expression in ( )"},
	{"a @options", "a @options", "splatting with @"},
	{"a --% b; c | d", "a --% b; c  · d", "the token --%"},
	{"1..3 | a", "a", "a value that is not a command"},

	{`a "b`, `a "b`, "a syntax error"},
	{"a |", "a", "a syntax error"},
	{"a )", "a", "a syntax error"},
	{"a < b", "a < b", "a syntax error"},
	{"a >", "a >", "a syntax error"},
}

func TestParse(t *testing.T) {
	for _, want := range lines {
		line := Parse(want.text)
		var texts []string
		for _, command := range line.Commands {
			texts = append(texts, command.Text)
		}
		if got := strings.Join(texts, " · "); got != want.commands || line.Opaque != want.opaque {
			t.Errorf("%q: got %q, opaque for %q", want.text, got, line.Opaque)
		}
	}
}

func TestPipesAndOutputs(t *testing.T) {
	commands := Parse(`'a' | b | c -Path:'d e' >> "f g"`).Commands
	if input := commands[0].Input; input == nil || input.Value != "a" {
		t.Errorf("the input is %v", input)
	}
	last := commands[1]
	name, value, _ := last.Words[1].Parameter()
	if last.Upstream != "b" || last.Outputs[0].Value != "f g" || name != "path" || value.Value != "d e" {
		t.Errorf("got %+v", last)
	}
}

func randomText(random *rand.Rand) string {
	pieces := strings.Split("a·if·in·1· · ·\n·\r·;·|·&·(·)·{·}·'·\"·’·“·`·$·@·,·>·<·#·=·.·-·--%·\\·é", "·")
	var text strings.Builder
	for range random.IntN(12) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// checkProperties holds for any text.
func checkProperties(t *testing.T, text string) {
	line := Parse(text)
	if line.Malformed && line.Opaque == "" {
		t.Errorf("%q is malformed, and not opaque", text)
	}
	for _, command := range line.Commands {
		for _, word := range slices.Concat(command.Words, command.Outputs) {
			if !strings.Contains(text, word.Raw) || (word.Dynamic && line.Opaque == "") {
				t.Errorf("%q has the word %+v", text, word)
			}
		}
	}

	// Quoted, it is one literal argument, and hides no command after it.
	text = strings.ToValidUTF8(text, "")
	line = Parse("a " + Quote(text) + "; b")
	if line.Opaque != "" || len(line.Commands) != 2 || len(line.Commands[0].Words) != 2 {
		t.Fatalf("%q in quotes gives %+v", text, line)
	}
	if got := line.Commands[0].Words[1].Value; got != text {
		t.Errorf("%q in quotes is read as %q", text, got)
	}
}

func TestProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		checkProperties(t, randomText(random))
	}
}

func TestDeepBracketsAreRefused(t *testing.T) {
	if line := Parse("a " + strings.Repeat("(", 1_000_000)); line.Opaque == "" {
		t.Error("not opaque")
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range lines {
		f.Add(line.text)
	}
	f.Fuzz(checkProperties)
}

func TestProgramWordReadsTheSameInBothShells(t *testing.T) {
	for _, path := range []string{
		"C:/tools/ccdial.exe", "C:/Program Files (x86)/ccdial.exe", "//host/a$/ccdial.exe",
		"C:/Users/O'Brien & Søn/it’s `$HOME`;''/ccdial.exe",
	} {
		text := ProgramWord(path) + " footer"
		if line := Parse(text); line.Opaque != "" || line.Commands[0].Name() != path {
			t.Errorf("PowerShell reads %s as %+v", text, line)
		}
		if line := shell.Parse(text); line.Commands[0].Program() != path {
			t.Errorf("sh reads %s as %+v", text, line)
		}
	}
}

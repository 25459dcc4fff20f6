package items

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var headerSamples = []string{
	"---\nname: a\ndescription: Use when: asked\ntools: [Read, Edit]\n---\nBody.\n",
	"\ufeff---\r\nname: a\r\nhooks:\r\n\t- x\r\n---",
	"---\na: &a [*a, *a]\n---\n",
	"---\ndescription: 'It's'\n? [x]\n: y\n---\n",
	"---\n---", "---\n\r\r\rx: y\u2028z: w\n---", "\n---\nname: a\n---\n",
}

func checkMarkdown(t *testing.T, text string) {
	m := ParseMarkdown("a.md", text)
	lines := strings.Count(text, "\n") + 1
	if !strings.HasSuffix(m.Text, m.Body) || m.BodyLine < 1 || m.BodyLine > lines {
		t.Fatalf("%q has the body %q at line %d", text, m.Body, m.BodyLine)
	}
	if m.HeaderFault.Line > lines {
		t.Fatalf("%q has a fault at line %d", text, m.HeaderFault.Line)
	}
	for _, kind := range []Kind{Skill, Agent, Rule} {
		item := &Item{Kind: kind, Markdown: m}
		checkHeader(item)
		matchesPatterns(pathPatterns(item), "src/a.ts")
	}
}

func FuzzParseMarkdown(f *testing.F) {
	for _, sample := range headerSamples {
		f.Add(sample)
	}
	f.Fuzz(checkMarkdown)
}

func checkBody(t *testing.T, body string) {
	sent, mentions := scanBody(body, 1)
	if len(sent) > len(body) || (!strings.Contains(body, "<!--") && sent != body) {
		t.Fatalf("%q is sent as %q", body, sent)
	}
	for _, m := range mentions {
		if m.path == "" || m.line < 1 || m.line > strings.Count(body, "\n")+1 {
			t.Fatalf("%q has the mention %+v", body, m)
		}
	}
}

func FuzzScanBody(f *testing.F) {
	f.Add("# T\n- `x @a.md` **@b.md** [@c](d)\n<!-- @e -->\n```\n@f\n```\n<div>\n@g\n")
	f.Add("<!--><!-- --> @a\\ b\n\t> 1. <")
	f.Fuzz(checkBody)
}

func jumble(random *rand.Rand, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(14) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestAnyTextIsParsed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		checkMarkdown(t, "---\n"+jumble(random, "description: ", "paths:", "\n", "\r", " ", "\t", "- ", "[", "]",
			"{", "}", ",", `"`, "'", "&a ", "*a", "|", " #", "x", "\xff")+"\n---\n")
		checkBody(t, jumble(random, "@a.md", " ", "\n", "\t", "`", "```", "<!--", "-->", "<b>", "<", "*", "_",
			"[", "](", ")", `\`, "- ", "> ", "é"))
	}
}

// Whatever a one-line description holds, it either loads or gets a repair that makes it load.
func TestRepairOfAHeaderLoads(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		line := "description: " + jumble(random, "word", " ", ": ", ":", `"`, "'", `\d`, "[", "]", "#", "?", "*")
		fault := ParseMarkdown("a.md", "---\nname: a\n"+line+"\n---\n").HeaderFault
		if fault.Reason == NoReason {
			continue
		}
		mended := ParseMarkdown("a.md", "---\nname: a\n"+fault.Meant+"\n---\n")
		if fault.Line != 3 || mended.FieldLine("description") != 3 {
			t.Fatalf("%s: %+v", line, fault)
		}
	}
}

func TestHeaderIsTheSameAsWindowsSavesIt(t *testing.T) {
	const clean = "---\nname: a\ndescription: Use when: asked\ntools:\n  - Read\n---\nBody.\n"
	saved := ParseMarkdown("a.md", byteOrderMark+strings.ReplaceAll(clean, "\n", "\r\n"))
	const want = `{"name": "a", "description": "Use when: asked", "tools": ["Read"]}`
	if got := saved.Header.Inline(); got != want || saved.FieldLine("tools") != 4 || saved.BodyLine != 7 {
		t.Errorf("got %s, with tools at line %d and the body at %d", got, saved.FieldLine("tools"), saved.BodyLine)
	}
}

func TestMentionsKnowTheirLines(t *testing.T) {
	_, got := scanBody("@a.md\n\n<!--\nx\n-->\n\n```\n@no.md\n```\n- see **@b.md**\n", 4)
	if want := []mention{{"a.md", 4}, {"b.md", 13}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Claude Code loads such a header, so a reader that refused it would overlook what it grants.
func TestHeaderWithOddBytes(t *testing.T) {
	m := ParseMarkdown("a.md", "---\na: x\x1b[1m \\/ caf\xe9\nb: \"\\/\\\\/\"\n---\n")
	if m.Header.Get("a").Str() != "x\x1b[1m \\/ caf\ufffd" || m.Header.Get("b").Str() != `/\/` {
		t.Errorf("got %s, %+v", m.Header.Inline(), m.HeaderFault)
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("src/**/*.{ts,tsx}", "src/a/b.ts")
	f.Add("!./app/[id]/{a,{b}", "app/i/a")
	f.Fuzz(func(t *testing.T, pattern, file string) {
		matchesGlob(pattern, file)
		matchesPatterns([]string{mendPattern(pattern)}, file)
		if !strings.ContainsAny(file, `*?[]{}()|\`) && !matchesGlob(file, file) {
			t.Errorf("%q does not match itself", file)
		}
	})
}

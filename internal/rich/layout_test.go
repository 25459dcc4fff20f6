package rich

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccdial/internal/text"
)

func joined(rows []Line) string {
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(row.String() + "\n")
	}
	return out.String()
}

func TestWrappingKeepsStylesAndIndents(t *testing.T) {
	rows := Line{Label("Key", 5), Bad("one two "), Good("three\n\nfour")}.Wrap(14)
	want := []Line{
		{Label("Key", 5), Bad("one two")},
		{Plain("     "), Good("three")},
		{Plain("     ")},
		{Plain("     "), Good("four")},
	}
	same := func(got, want Line) bool { return slices.Equal(got, want.Reveal()) }
	if !slices.EqualFunc(rows, want, same) {
		t.Errorf("got %v, want %v", rows, want)
	}
}

func TestLayout(t *testing.T) {
	lines := slices.Concat(
		Table(
			Line{Plain("PASSWORD=pw"), Plain("7").Right(), Plain("a long remark").Max(6)},
			nil,
			Line{Plain("short"), Plain("1,000").Right(), Plain("")},
		),
		Facts(
			NewFact("Session", Plain("7c9e6679-7425-40de")),
			NewFact("Empty"),
			NewFact("Why", Plain("words that are so many that they have to be wrapped")),
		),
		[]Line{Unwrapped(Plain("a command that is much wider than the terminal"))},
	)
	want := `PASSWORD=[redacted-secret]      7  a lon…

short                       1,000
Session  7c9e6679-7425-40de
Why      words that are so many that they
         have to be wrapped
a command that is much wider than the terminal
`
	if got := joined(Layout(41, lines...)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := joined(Layout(0, lines...)); !strings.Contains(got, "a long remark") {
		t.Errorf("a pipe got cut text:\n%s", got)
	}
}

func TestWideRowsWrapAndCommandsStayWhole(t *testing.T) {
	lines := []Line{
		Row(Plain("name"), Plain("a description that wraps in its own column")),
		nil,
		Row(Plain("7"), Plain("a title that fills most of the row"), Plain("file"), Plain("remark")),
		nil,
		Row(Plain("id"), Command("cd ~/shop && claude --resume 7c9e6679-7425")),
		Advice("To repair it", "ccdial doctor --fix"),
		Advice("To see the rules of one", "ccdial preset show NAME"),
	}
	want := `name  a description that wraps in its
      own column

7  a title that fills most of the row
     file  remark

id  cd ~/shop && claude --resume 7c9e6679-7425
To repair it: ccdial doctor --fix
To see the rules of one:
  ccdial preset show NAME
`
	if got := joined(Layout(40, lines...)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// However a line is divided into spans and rows, no piece of its secret shows, unless it is revealed.
func TestSecretsSurviveNoSplitting(t *testing.T) {
	const whole = `psql postgres://app:§§§/§§§@db/shop && gh secret set KEY --body "§§§ §§§" now`
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var line Line
		for rest := []rune(whole); len(rest) > 0; {
			length := min(1+random.IntN(12), len(rest))
			line = append(line, Accent(string(rest[:length])))
			rest = rest[length:]
		}
		width := random.IntN(40)
		cell := Row(Plain(whole).Max(1 + width))
		if got := joined(Layout(width, line, cell)); strings.Contains(got, "§") {
			t.Fatalf("at width %d:\n%s", width, got)
		}
		if got := joined(Layout(width, line.Reveal())); strings.Count(got, "§") != 12 {
			t.Fatalf("revealed at width %d:\n%s", width, got)
		}
		if line.String() != whole {
			t.Fatalf("the line itself became %q", line)
		}
	}
}

// Wrapping loses no text, and leaves no row too wide.
func FuzzLayout(f *testing.F) {
	f.Add("name", "a description that has to wrap in its column", "日本語 remark", uint8(10))
	f.Add("", "", "one-very-long-word-without-any-blank-in-it-at-all", uint8(0))
	f.Fuzz(func(t *testing.T, first, second, third string, extra uint8) {
		width := 40 + int(extra)
		row := Row(Plain(first), Plain(second), Plain(third)).Reveal()
		if whole := row.String(); text.Sanitize(whole) != whole {
			return
		}
		var shown strings.Builder
		for _, line := range Layout(width, row) {
			if line.Width() > width {
				t.Errorf("%q is wider than %d", line, width)
			}
			shown.WriteString(line.String())
		}
		want := Layout(0, row)[0].String()
		if strings.ReplaceAll(shown.String(), " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Errorf("got %q, want the text of %q", shown.String(), want)
		}
	})
}

package footer

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

var update = flag.Bool("update", false, "rewrite the golden lines")

func layoutOf(t testing.TB, saved string) Layout {
	t.Helper()
	value, err := jsonedit.ParseValue(saved)
	if err != nil {
		t.Fatal(err)
	}
	return ParseLayout(value)
}

func everything() Layout {
	layout := ParseLayout(nil)
	for i := range layout {
		layout[i].Visible = true
	}
	return layout
}

func plain(line rich.Line) string {
	return strings.TrimPrefix(Render(line, rich.NoColor), rich.Reset)
}

func TestGoldenLines(t *testing.T) {
	long := Sample(false)
	long.Home = "/home/dev"
	long.Dir, long.Branch = "/home/dev/work/acme/storefront/packages/checkout", "feature/SHOP-1234-split-the-payment-form"
	wide := *long
	wide.Dir, wide.Branch = "/srv/プロジェクト/新しい店", "修正/支払いフォーム🙂"
	warned := Sample(true)
	warned.Notices = []string{"Project settings not loaded (line 3)", "docs needs sign-in (/mcp)"}

	var got strings.Builder
	for _, c := range []struct {
		name    string
		layout  Layout
		session *Session
	}{
		{"built-in layout", ParseLayout(nil), Sample(true)},
		{"long path and branch", ParseLayout(nil), long},
		{"wide characters", ParseLayout(nil), &wide},
		{"notices", ParseLayout(nil), warned},
		{"every field", everything(), Sample(true)},
		{"right group only", layoutOf(t, `[{"id":"gitBranch","side":"right"},{"id":"model","side":"right"}]`), long},
		{"sides swapped", layoutOf(t, `[{"id":"effort","side":"right"},{"id":"directory","side":"left"}]`), long},
		{"empty layout", layoutOf(t, `[]`), warned},
	} {
		fmt.Fprintf(&got, "# %s\n", c.name)
		for _, width := range []int{Unlimited, 116, 96, 76, 56, 36, 16, 5, 1, 0} {
			fmt.Fprintf(&got, "|%s|\n", plain(c.layout.Line(c.session, width)))
		}
	}
	const golden = "testdata/lines.golden"
	if *update {
		os.WriteFile(golden, []byte(got.String()), 0o644)
	}
	if want, _ := os.ReadFile(golden); got.String() != string(want) {
		t.Errorf("lines differ from %s:\n%s", golden, &got)
	}
}

func TestLineNeverOverflows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "src", "/", "界", "🙂", "e\u0301", "\x1b[2J", "\n", "\u202e", "\xff", " ", "long-name"}
	word := func() (s string) {
		for range random.IntN(20) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 3000 {
		s := Sample(true)
		s.Model, s.Dir, s.Branch, s.Name = word(), word(), word(), word()
		s.Notices = []string{word() + "!", word() + "!"}[:random.IntN(3)]
		layout := ParseLayout(nil)
		for i := range layout {
			layout[i].Visible = random.IntN(2) == 0
			layout.MoveTo(random.IntN(len(layout)), Side(random.IntN(2)))
		}
		width := random.IntN(200)
		line := plain(layout.Line(s, width))
		if text.Width(line) > width || strings.ContainsAny(line, "\x1b\n\u202e") {
			t.Fatalf("in %d columns: %q", width, line)
		}
	}
}

func TestColors(t *testing.T) {
	seen := map[rich.Color]string{}
	for _, swatch := range Palette {
		color := swatch.Color.At(rich.Colors256)
		if other, taken := seen[color]; taken {
			t.Errorf("%s looks like %s", swatch.ID, other)
		}
		seen[color] = swatch.ID
	}
	layout := layoutOf(t, `[{"id":"model","side":"right","color":"orange"},{"id":"fastMode","side":"right","color":"blue"}]`)
	want := "\x1b[0m \x1b[38;5;208mOpus 5.5\x1b[0m · \x1b[33mfast\x1b[0m"
	if got := Render(layout.Line(Sample(true), 16), rich.Colors256); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPayloads(t *testing.T) {
	recorded, err := os.ReadFile("testdata/payloads.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	real := strings.Split(string(recorded), "\n")
	for _, c := range []struct{ payload, want string }{
		{real[0], "Opus 5.5 · medium · /project"},
		{real[1], "Opus 5.5 · high · my title · /project · 99% context left · $0.01 · cache cold"},
		{real[2], "Haiku 4.5 · named · ~/wt"},
		{real[3], "Opus 5.5 · medium · fast · /project · 99% context left · $0.01 · cache 3m"},
		{"", ""},
		{"[1]", ""},
		{"\ufeff" + `{"cwd":"/home/username"}`, "/home/username"},
		{`{"model":{"id":"next"},"context_window":{"remaining_percentage":9`, "next"},
		{`{"model":7,"effort":[],"cwd":"/a","context_window":{"remaining_percentage":0}}`, "/a · 0% context left"},
		{`{"rate_limits":{"five_hour":{"used_percentage":80,"resets_at":1},"seven_day":{"used_percentage":2.5}}}`, "7d 3%"},
	} {
		s := ParsePayload([]byte(c.payload))
		s.Home, s.Now = "/home/user", time.Unix(1798869400, 0)
		if got := plain(everything().Line(&s, Unlimited)); got != c.want {
			t.Errorf("%s\ngives %q, want %q", c.payload, got, c.want)
		}
	}
}

func FuzzPayload(f *testing.F) {
	f.Add(SamplePayload("/a\x1b/b", time.Unix(0, 0)), uint8(80))
	f.Fuzz(func(t *testing.T, payload []byte, width uint8) {
		s := ParsePayload(payload)
		if line := plain(everything().Line(&s, int(width))); text.Width(line) > int(width) || strings.ContainsAny(line, "\x1b\n\r\a") {
			t.Errorf("in %d columns: %q", width, line)
		}
	})
}

func TestSavingKeepsWhatALaterReleaseWrote(t *testing.T) {
	old, _ := jsonedit.ParseValue(`[{"id":"weather"},{"id":"model","color":"red","bold":true},{"id":"model","visible":false}]`)
	layout := ParseLayout(old)
	if !layout[0].Visible || layout[0].Swatch.ID != "red" || layout[1].Visible {
		t.Fatalf("read as %+v", layout[:2])
	}
	layout[0].Swatch = Swatch{}
	saved := layout.Over(old).List()
	if len(saved) != len(fields)+1 || saved[len(fields)].String() != `{"id":"weather"}` ||
		saved[0].String() != `{"id":"model","bold":true,"visible":true,"side":"left"}` {
		t.Errorf("saved as %v", saved)
	}
}

func TestCatalogueListsEveryFieldAndColor(t *testing.T) {
	var ids, colors []string
	for _, field := range fields {
		ids = append(ids, field.ID)
	}
	for _, swatch := range Palette {
		colors = append(colors, swatch.ID)
	}
	entry := schema.Newest().Known("presentation", "footer").Each
	if !slices.Equal(entry.Child("id").Choices, ids) || !slices.Equal(entry.Child("color").Choices, colors) {
		t.Errorf("the catalogue should list %q and %q", ids, colors)
	}
}

package screen

import (
	"strings"
	"testing"

	"ccdial/internal/rich"
)

func TestDrawing(t *testing.T) {
	var g Grid
	var plain rich.Style
	r := g.Reset(10, 4)
	r.Sub(2, 0, 5, 1).Print(0, 0, "clipped text", plain)
	r.Sub(8, 3, 9, 9).Fill("#", plain)
	r.Print(0, 1, "漢字漢字", plain)
	r.Print(1, 1, "a", plain)
	r.Print(3, 1, "文", plain)
	r.PrintRight(2, "\x1b[2J", plain)
	r.Print(0, 9, "outside", plain)

	const want = "  clip…\n a 文 字\n   \\x1b[2J\n        ##\n"
	if got := g.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestFramesHoldOnlyChanges(t *testing.T) {
	renderer := Renderer{Depth: rich.Colors16}
	for _, c := range []struct{ line, want string }{
		{"hello world", "^[0m^[?25l^[2J^[1;1Hhello world"},
		{"hello world", ""},
		{"jelly world", "^[1;1Hjelly"},
		{"jelly", " ^[K"},
		{"jelly ❤\uFE0F!", "  ^[1;7H❤\uFE0F^[1;9H!"},
		{"jelly a", "^[1;7Ha^[K"},
	} {
		var g Grid
		g.Reset(20, 2).Print(0, 0, c.line, rich.Style{})
		got := strings.NewReplacer(beginFrame, "", endFrame, "", "\x1b", "^").Replace(string(renderer.Frame(&g)))
		if got != c.want {
			t.Errorf("%q sent %q, want %q", c.line, got, c.want)
		}
	}
}

func TestASCIITerminalWithoutColor(t *testing.T) {
	var g Grid
	g.Reset(20, 1).Print(0, 0, "╭─› 漢", rich.Style{FG: rich.Red})
	renderer := Renderer{ASCII: true}
	if got := string(renderer.Frame(&g)); !strings.HasSuffix(got, "H+-> ??"+endFrame) {
		t.Errorf("sent %q", got)
	}
}

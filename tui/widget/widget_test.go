package widget_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
	"ccdial/tui/term"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

func press(table func() []widget.Binding, keys string) {
	for key := range strings.FieldsSeq(keys) {
		widget.Dispatch(table(), term.Press(key))
	}
}

func dump(width, height int, draw func(screen.Region)) string {
	var grid screen.Grid
	draw(grid.Reset(width, height))
	return strings.ReplaceAll(strings.TrimSuffix(grid.String(), "\n"), "\n", "|")
}

func TestFieldEditing(t *testing.T) {
	for _, c := range []struct{ text, keys, want string }{
		{"ab", "left x home y end z", "yaxbz"},
		{"a👨\u200D👩\u200D👧e\u0301", "backspace backspace", "a"},
		{"🇩🇪🇫🇷", "left backspace", "🇫🇷"},
		{"git push --force", "ctrl+w alt+b ctrl+k", "git "},
		{"one two", "home ctrl+right delete", "onetwo"},
		{"abc", "left ctrl+u q ?", "q?"},
		{"漢字\nabcd", "left left up x ctrl+j down down y", "漢x\n字\nyabcd"},
	} {
		field := widget.Field{Multiline: true}
		field.SetText(c.text)
		if press(field.Keys, c.keys); field.Text() != c.want {
			t.Errorf("%q after %s = %q, want %q", c.text, c.keys, field.Text(), c.want)
		}
	}
}

func TestFieldDrawing(t *testing.T) {
	for _, c := range []struct {
		field      widget.Field
		text, keys string
		height     int
		want       string
	}{
		{widget.Field{}, "abcdefgh", "", 1, "defgh"},
		{widget.Field{}, "abcdefgh", "home", 1, "abcde…"},
		{widget.Field{}, "abcdefgh", "", 2, "abcde|fgh"},
		{widget.Field{}, "a\x1b", "", 1, `a\x1b`},
		{widget.Field{Masked: true}, "漢字k", "", 1, "•••"},
		{widget.Field{Placeholder: "name"}, "", "", 1, "name"},
		{widget.Field{Multiline: true}, "a\n\nb\nc\n", "", 3, "b|c|"},
		{widget.Field{Multiline: true}, "a\n\nb\nc", "ctrl+home", 3, "a||b    …"},
	} {
		c.field.SetText(c.text)
		press(c.field.Keys, c.keys)
		got := dump(6, c.height, c.field.Draw)
		if got != c.want {
			t.Errorf("%q after %q shows %q, want %q", c.text, c.keys, got, c.want)
		}
	}
}

func TestFieldSurvivesAnyKeys(t *testing.T) {
	keys := strings.Fields("a 漢 \u0301 \u200D 🇩 space ctrl+j left right up down home end backspace delete ctrl+w ctrl+k alt+b alt+f pgup")
	random := rand.New(rand.NewPCG(1, 1))
	field := widget.Field{}
	for i := range 20000 {
		field.Multiline, field.Masked = i%2000 < 1500, i%7 == 0
		press(field.Keys, keys[random.IntN(len(keys))])
		dump(random.IntN(9), random.IntN(4), field.Draw)
		if !utf8.ValidString(field.Text()) {
			t.Fatalf("step %d broke a character: %q", i, field.Text())
		}
	}
}

func TestListDrawsOnlyWhatShowsAndSkipsHeadings(t *testing.T) {
	leftTop := false
	list := widget.List{Heading: func(i int) bool { return i%3 == 0 }, OnTop: func() { leftTop = true }}
	list.SetLen(3000)
	press(list.Keys, "down down")
	drawn := 0
	got := dump(9, 3, func(r screen.Region) {
		list.Draw(r, func(i int, row screen.Region) {
			drawn++
			row.Print(0, 0, fmt.Sprint(i), rich.PlainStyle)
		})
	})
	if want := "3       ↑|› 4|  5     ↓"; got != want || drawn != 3 {
		t.Errorf("drew %d rows as %q, want %q", drawn, got, want)
	}
	if press(list.Keys, "home"); list.Index() != 1 || leftTop {
		t.Errorf("Home went to row %d", list.Index())
	}
	if press(list.Keys, "up"); !leftTop {
		t.Error("Up did not leave the top")
	}
}

func TestViewerKeepsItsPlace(t *testing.T) {
	var viewer widget.Viewer
	viewer.SetLines(rich.Diff("aaa bbb\nccc ddd\neee fff\nggg\n"))
	dump(5, 2, viewer.Draw)
	for _, c := range []struct {
		keys  string
		width int
		want  string
	}{
		{"down pgdown", 5, "ccc ↑|ddd ↓"},
		{"", 9, "ccc ddd ↑|eee fff ↓"},
		{"end down", 5, "fff ↑|ggg"},
		{"up", 5, "eee ↑|fff ↓"},
	} {
		press(viewer.Keys, c.keys)
		if got := dump(c.width, 2, viewer.Draw); got != c.want {
			t.Errorf("after %q: %q, want %q", c.keys, got, c.want)
		}
	}
}

func TestGauge(t *testing.T) {
	for fraction, want := range map[float64]string{-1: "░░░░", 0.001: "▏░░░", 0.625: "██▌░", 7: "████"} {
		if got := dump(9, 1, func(r screen.Region) { widget.Draw(r, rich.Gauge(fraction, 4, rich.GoodStyle)) }); got != want {
			t.Errorf("a gauge at %v is %q, want %q", fraction, got, want)
		}
	}
}

func TestPromptKeepsRefusedText(t *testing.T) {
	var finish func(error)
	s := tuitest.ShowPage(t, 60, 14, &widget.Prompt{
		Heading: "Language",
		Body:    []rich.Line{{rich.Muted("The language of replies.")}},
		Field: widget.Field{Validate: func(text string) error {
			if text == "" {
				return errors.New("type a language")
			}
			return nil
		}},
		Accept: func(_ string, done func(error)) { finish = done },
	})
	s.WantNot("type a language")
	s.Press("enter")
	s.Want("✗ type a language")
	s.Paste("quechua\n")
	s.Press("enter", "x")
	finish(errors.New("the disk is full"))
	s.Golden("prompt")
	s.Press("enter")
	finish(nil)
	s.WantNot("Language")
}

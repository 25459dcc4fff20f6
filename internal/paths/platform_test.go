package paths

import (
	"strings"
	"testing"
)

func TestWindowsNames(t *testing.T) {
	for _, c := range []struct{ name, joined, plain string }{
		{`C:\a\b`, "/c/a/b", "C:/a/b"},
		{`d:/a/`, "/d/a", "D:/a"},
		{`D:\`, "/d", "D:/"},
		{`/D/a`, "/d/a", "D:/a"},
		{`..\..\..\a`, "/c/a", "C:/a"},
		{`C:a`, "/c/work/a", "C:/work/a"},
		{`D:a`, "/d/a", "D:/a"},
		{`~/a`, "/c/me/a", "C:/me/a"},
		{`~\a`, "/c/work/~/a", "C:/work/~/a"},
		{`\etc\a`, "/etc/a", "/etc/a"},
		{`ab. \cd::$DATA`, "/c/work/ab. /cd::$DATA", "C:/work/ab/cd"},
		{`\\host\share\..\a`, "//host/share/a", "//host/share/a"},
		{`\\?\C:\a`, "//?/C:/a", "C:/a"},
		{`\\?\UNC\host\share\a`, "//?/UNC/host/share/a", "//host/share/a"},
	} {
		joined := Windows.Abs("/c/me", "/c/work", c.name)
		if plain := Windows.Spell(Windows.Plain(joined)); joined != c.joined || plain != c.plain {
			t.Errorf("%s is %s and opens %s, want %s and %s", c.name, joined, plain, c.joined, c.plain)
		}
	}
}

func TestOtherSystemsKnowNoDrives(t *testing.T) {
	for _, p := range []Platform{Linux, MacOS} {
		if got := p.Plain(p.Join("/work", `C:\a.`)); got != `/work/C:\a.` {
			t.Errorf("%s: %s", p, got)
		}
	}
}

func TestFollowLeavesSharesAlone(t *testing.T) {
	var asked []string
	follow := func(name string) string {
		asked = append(asked, name)
		return `D:\target`
	}
	got := Windows.Follow("/c/link", follow) + " " + Windows.Follow("//host/share/a", follow)
	if got != "/d/target //host/share/a" || strings.Join(asked, " ") != `C:\link` {
		t.Errorf("got %s after asking about %s", got, asked)
	}
}

func TestCompose(t *testing.T) {
	for apart, want := range map[string]string{
		"cafe\u0301/A\u030a": "caf\u00e9/\u00c5",
		"e\u0323\u0302":      "\u1ec7",
		"\u0438\u0306":       "\u0439",
		"\u304b\u3099":       "\u304c",
		"\u1112\u1161\u11ab": "\ud55c",
		"\u0301x\u0301":      "\u0301x\u0301",
	} {
		if got := Compose(apart); got != want {
			t.Errorf("%+q is %+q, want %+q", apart, got, want)
		}
	}
}

// A joined path is settled: joining it again, or as the system spells it, changes nothing.
func FuzzJoin(f *testing.F) {
	for _, name := range []string{`C:\a\..\b`, `\\h\s\a`, `\\?\c:\a.`, "/c", "c:", "//", "~/e\u0301", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		for _, p := range Platforms {
			joined := p.Join("/c/work", name)
			if again := p.Join("/d", p.Spell(joined)); again != joined {
				t.Errorf("on %s, %q is %q and then %q", p, name, joined, again)
			}
			p.Plain(joined)
			p.IsNearRoot(joined)
		}
	})
}

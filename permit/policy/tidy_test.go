package policy

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// A vocabulary is small, so that its rules and calls often meet.
type vocabulary struct {
	*rand.Rand
	platform            paths.Platform
	programs, arguments []string
}

// narrow picks the few words that one round's commands are made of.
func (v *vocabulary) narrow() {
	program := v.one("a", "a", "find", "source", "rm", "python", "npm run", "cat", "cd")
	v.programs = []string{program, program, program, v.one("b", program+"b", "xargs "+program, "sudo "+program, "CI=1 "+program, `"`+program+`"`)}
	v.arguments = []string{"x", v.one("y", "-delete", "$X", "'x'", " x", "&& b", "| b", "> x", "&", "$HOME", "# x", "'x\ny'")}
}

func (v vocabulary) one(choices ...string) string { return choices[v.IntN(len(choices))] }

func (v vocabulary) some(most int, separator string, choices ...string) string {
	words := make([]string, 1+v.IntN(most))
	for i := range words {
		words[i] = v.one(choices...)
	}
	return strings.Join(words, separator)
}

func (v vocabulary) command() string {
	text := v.one(v.programs...)
	if v.IntN(3) > 0 {
		text += " " + v.some(2, " ", v.arguments...)
	}
	return text
}

func (v vocabulary) rule(kind int) string {
	switch kind {
	case 0:
		return "Bash(" + v.one("", "", "", "", "*", "* ") + v.command() + v.one("", "", " *", ":*", "*", " * x", " * | b") + ")"
	case 1:
		pattern := v.one("", "", "./", "/", "~/", "//", "!") + v.some(2, "/", "x", "x", "y", "x*", "*", "**", "?", "[xy]", "X")
		if v.IntN(2) == 0 { // in a file that several systems share
			pattern = v.one("C:/", `c:\`, "//c/", `~\`, "~/", "**/", "//tmp/", "//private/tmp/") +
				v.some(2, v.one("/", "/", `\`), "x", "x", "y", "*", "**", "\u00e9", "e\u0301", "e*")
		}
		return v.one("Read(", "Read(", "Edit(") + pattern + v.one("", "", "/", "/**") + ")"
	case 2:
		return "WebFetch(domain:" + v.some(3, ".", "x", "y", "*", "x*") + ")"
	}
	return v.one("Bash", "Bash(*)", "Read", "Read(*)", "Edit", "Edit(*)", "Write", "Write(*)", "Grep", "Grep(*)",
		"WebFetch", "WebFetch(*)", "*", "R*", "mcp__x", "mcp__x__*", "mcp__x__y", "mcp__x__y*", "mcp__*", "mcp__x*",
		"Agent", "Task(x)", "Agent(x)", "Skill(x)", "Skill(x:*)", "Skill")
}

func (v vocabulary) path() string {
	folder := v.one("", "", "~/", "~/.claude/", "/", "/more/", "/PROJECT/", "/c/")
	switch {
	case v.IntN(2) == 0:
	case v.platform == paths.Windows:
		return v.one(`C:\`, "c:/", `D:\`, `\\?\C:\`, `\\x\`, `C:\USERS\user\`) + v.some(3, `\`, "x", "y", "x.", "y:z")
	case v.platform == paths.MacOS:
		return v.one(folder, "/tmp/", "/private/tmp/") + v.some(3, "/", "x", "y", "\u00e9", "e\u0301")
	}
	return folder + v.some(3, "/", "x", "y", "xy")
}

func (v vocabulary) call(kind int) string {
	path := v.path()
	switch kind {
	case 0:
		return "Bash(" + v.command() + ")"
	case 1:
		return v.one("Read(", "Edit(", "Grep(", "Bash(cat ", "Bash(echo > ") + path + ")"
	case 2:
		return "WebFetch(" + v.some(3, ".", "x", "y", "xy") + ")"
	}
	return v.one("mcp__x__y", "mcp__x__yz", "mcp__x__z", "mcp__xy__z", "Agent(x)", "Agent(y)", "Skill(x)", "Skill(xy)",
		"Edit(x)", "Edit(/x)", "Write(x)", "Write(/x)", "Read(x)", "Read(/x)", "Grep(/x)", "Bash(a)", "WebFetch(x)")
}

func (v vocabulary) settings(kind, most int, mode permit.Mode) []byte {
	lists := map[string][]string{}
	for range v.IntN(most) {
		list, rule := v.one("allow", "allow", "ask", "deny"), v.rule(kind)
		if earlier := lists[list]; v.IntN(8) == 0 && len(earlier) > 0 {
			rule = v.one(earlier...)
		} else if v.IntN(30) == 0 {
			rule = v.rule(3)
		}
		lists[list] = append(lists[list], rule)
	}
	permissions := jsonedit.NewObject().With(jsonedit.NewString(string(mode)), "defaultMode")
	if mode == "" {
		permissions = jsonedit.NewObject()
	}
	permissions = permissions.With(jsonedit.NewStrings("/more"), "additionalDirectories")
	for _, list := range slices.Sorted(maps.Keys(lists)) {
		permissions = permissions.With(jsonedit.NewStrings(lists[list]...), list)
	}
	return []byte(jsonedit.NewObject().With(permissions, "permissions").String())
}

// Whatever other rules a project adds, in any mode and on any system, tidying changes no verdict.
func TestTidyChangesNoVerdict(t *testing.T) {
	empty := load(t, nil)
	user, local := empty.File(schema.User).Target, empty.File(schema.Local).Target
	v := vocabulary{Rand: rand.New(rand.NewPCG(5, 6))}
	dropped := 0
	for round := range 3000 {
		v.narrow()
		kind := [...]int{0, 0, 0, 1, 1, 1, 2, 3, 3}[round%9]
		mode := permit.Mode(v.one(append(permit.ModeNames(), "")...))
		// A leading / in a path means another folder in each of the two files.
		own, other := user, local
		if v.IntN(2) == 0 {
			own, other = local, user
		}
		file := empty.ParseFile(own, v.settings(kind, 14, mode))
		var certain []Surplus
		for _, surplus := range Tidy(empty.With(file), file) {
			if surplus.Risk == NoRisk {
				certain = append(certain, surplus)
			}
		}
		if dropped += len(certain); len(certain) == 0 {
			continue
		}
		tidied := empty.ParseFile(own, []byte(withoutSurplus(file.Doc.Root, certain).String()))
		if again := Tidy(empty.With(tidied), tidied); slices.ContainsFunc(again, func(s Surplus) bool { return s.Risk == NoRisk }) {
			t.Fatalf("tidying %s twice drops more", file.Doc.Text)
		}

		project := empty.ParseFile(other, v.settings(kind, 4, ""))
		platforms := paths.Platforms[:]
		if kind != 1 { // only paths differ
			platforms = platforms[:1]
		}
		for _, v.platform = range platforms {
			before := asRecorded(v.platform, sessionOf(empty.With(file, project), Trial{}))
			after := asRecorded(v.platform, sessionOf(empty.With(tidied, project), Trial{}))
			for range 120 {
				call, _ := permit.ParseCall(v.call(kind))
				call.Mode = permit.Modes[v.IntN(len(permit.Modes))] // switched to during the session
				if was, is := before.Check(call).Decision, after.Check(call).Decision; was != is {
					t.Fatalf("%q on %s in %s mode was %s and is %s\nbefore: %s\nafter: %s\nbeside: %s",
						call, v.platform, call.Mode, was, is, file.Doc.Text, tidied.Doc.Text, project.Doc.Text)
				}
			}
		}
	}
	if dropped < 1000 {
		t.Errorf("only %d rules were dropped, which proves little", dropped)
	}
}

func TestTidyKeepsDenyRulesThatReachFurther(t *testing.T) {
	for rules, want := range map[string]string{
		`"Read(**/*.pem)", "Read(C:/keys/a.pem)"`:   "",
		`"Read(**/*)", "Read(~\\.ssh\\**)"`:         "",
		`"Read(~\\a\\**)", "Read(~/a/b)"`:           "",
		`"Read(~/a/**)", "Read(~/a/link/**)"`:       "",
		`"Read(~/a/**)", "Read(~/a/folder/**)"`:     "Read(~/a/folder/**)",
		`"Read(C:\\keys\\**)", "Read(c:/keys/a/b)"`: "Read(c:/keys/a/b)",
	} {
		settings := load(t, map[string]string{
			"home/.claude/settings.json": `{"permissions": {"deny": [` + rules + `]}}`,
			"home/a/folder/file":         "",
		})
		if err := os.Symlink(settings.Dir, filepath.Join(settings.Home, "a", "link")); err != nil {
			t.Skip(err)
		}
		got := ""
		for _, surplus := range Tidy(settings, settings.File(schema.User)) {
			got += surplus.Text
		}
		if got != want {
			t.Errorf("of %s, tidy offers %q, want %q", rules, got, want)
		}
	}
}

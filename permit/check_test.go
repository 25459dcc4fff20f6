package permit

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccdial/config/rule"
	"ccdial/internal/paths"
)

// Decisions are held against recordings of Claude Code in package policy.

func testSession(t testing.TB) Session {
	return Session{Platform: paths.Linux, Mode: Default, Start: "/project", Home: "/home/user",
		ClaudeDir: "/home/user/.claude", Rules: slices.Concat(
			entriesOf(t, rule.Allow, "Bash(make *)", "Edit(src/**)"),
			entriesOf(t, rule.Ask, "Bash(git push *)"),
			entriesOf(t, rule.Deny, "Bash(make deploy *)", "Bash(* --force)", "Read(.env)"))}
}

func mustCall(t testing.TB, text string) Call {
	t.Helper()
	call, err := ParseCall(text)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestEveryCauseHasWords(t *testing.T) {
	for cause := AllowRuleMatches; int(cause) < len(causes); cause++ {
		if causes[cause].wording == "" {
			t.Errorf("cause %d has no words", cause)
		}
	}
}

func TestACallHasItsOwnFolderAndMode(t *testing.T) {
	checker := New(testSession(t))
	for _, c := range []struct {
		text, cwd string
		mode      Mode
		want      Cause
	}{
		{"cat ../a", "", "", OutsideDirectories},
		{"cat ../a", "/project/src", "", ReadOnly},
		{"Edit(a.go)", "/project/src", "", AllowRuleMatches},
		{"Edit(a.go)", "", "", NoEditRule},
		{"Edit(a.go)", "", AcceptEdits, ModeAcceptsEdits},
		{"ls $HOME/../../project", "", Bypass, Bypassed},
	} {
		call := mustCall(t, c.text)
		call.Cwd = c.cwd
		call.Mode = c.mode
		if got := checker.Check(call); got.Cause != c.want {
			t.Errorf("%s in %q, mode %q: %s", c.text, c.cwd, c.mode, got.Reason)
		}
	}
}

func TestEachPartHasItsOwnDecision(t *testing.T) {
	verdict := New(testSession(t)).Check(mustCall(t, "ls && make a | yarn; git push; cat .env"))
	var got []string
	for _, part := range verdict.Parts {
		if got = append(got, part.Subject+" "+part.Decision.String()); part.Rule != nil {
			got[len(got)-1] += " " + part.Rule.Text
		}
	}
	want := []string{"ls allow", "make a allow Bash(make *)", "yarn ask", "git push ask Bash(git push *)", "cat .env deny Read(.env)"}
	if !slices.Equal(got, want) || verdict.Subject != "cat .env" {
		t.Errorf("parts are %q, decided by %q", got, verdict.Subject)
	}
}

func TestSuggest(t *testing.T) {
	checker := New(testSession(t))
	for call, want := range map[string]string{
		"yarn && CI=1 timeout 5 tsc -b": "allow +Bash(yarn) +Bash(tsc -b)",
		"git push":                      "allow +Bash(git push) -Bash(git push *)",
		"make deploy --force":           "allow -Bash(make deploy *) -Bash(* --force)",
		"yarn > out/log":                "allow +Bash(yarn) +Edit(./out/log)",
		"echo $X":                       "allow +Bash(echo $X)",
		`tr a '\('`:                     `ask +Bash(tr a '\\\(')`,
		"make a":                        "ask +Bash(make a)",
		"Read(~/notes/[a].md)":          "allow +Read(~/notes/[[]a].md)",
		"Edit(a.go)":                    "allow +Edit(//project/a.go)",
		"WebFetch(a.example/b)":         "allow +WebFetch(domain:a.example)",
		"Agent(Explore)":                "deny +Agent(Explore)",
		"mcp__a__b":                     "allow +mcp__a__b",
		"(make a)":                      "",
		"Edit(.git/config)":             "",
	} {
		var words []string
		if change, ok := checker.Suggest(mustCall(t, call)); ok {
			words = []string{change.Decision.String()}
			for _, r := range change.Add {
				words = append(words, "+"+r.Text)
			}
			for _, entry := range change.Remove {
				words = append(words, "-"+entry.Text)
			}
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func TestCommandReadsWhereALinkLeads(t *testing.T) {
	session := testSession(t)
	session.Rules = entriesOf(t, rule.Allow, "Read(~/notes/**)")
	session.Resolve = strings.NewReplacer("/project/notes", "/home/user/notes").Replace
	for call, want := range map[string]rule.List{"cat notes/a": rule.Allow, "Read(notes/a)": rule.Ask} {
		if got := New(session).Check(mustCall(t, call)).Decision; got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestLinksNeedBothEndsAllowed(t *testing.T) {
	session := testSession(t)
	session.Resolve = strings.NewReplacer("/project/src/out", "/etc", "/project/settings", "/project/.env").Replace
	for call, want := range map[string]rule.List{"Edit(src/out/a)": rule.Ask, "cat src/out/a": rule.Ask, "Read(settings)": rule.Deny, "Edit(src/a)": rule.Allow} {
		if got := New(session).Check(mustCall(t, call)).Decision; got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestCaveats(t *testing.T) {
	session := testSession(t)
	session.Mode, session.Sandboxed = Auto, true
	for call, want := range map[string]int{"yarn": 2, "WebSearch": 1, "make a": 0, "git push": 0, "cat .env": 0} {
		if got := New(session).Check(mustCall(t, call)).Caveats; len(got) != want {
			t.Errorf("%s: caveats %q, want %d", call, got, want)
		}
	}
}

func TestParseCall(t *testing.T) {
	for text, want := range map[string]string{
		"git push": "Bash(git push)", " Bash(echo (a)) ": "Bash(echo (a))", "CI=1 make": "Bash(CI=1 make)", "(ls)": "Bash((ls))",
		"WebSearch": "WebSearch", "WebFetch(domain:a.example)": "WebFetch(https://a.example)", "mcp__a-b__c": "mcp__a-b__c",
		"": "", "Bash(ls": "", "bash(ls)": "", "Bash (ls)": "", "Read": "", "Webfetch(a)": "",
	} {
		if call, err := ParseCall(text); (err != nil) != (want == "") || err == nil && call.String() != want {
			t.Errorf("ParseCall(%q) = %s, %v; want %q", text, call, err, want)
		}
	}
}

func TestWildcardAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	word := func(letters string) (text string) {
		for range random.IntN(8) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	for range 5000 {
		pattern, text := word("ab*"), word("ab")
		if want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(text); MatchWildcard(pattern, text) != want {
			t.Fatalf("%q against %q: want %t", pattern, text, want)
		}
	}
}

// A matcher that backtracked would not finish.
func TestHostilePatternsFinish(t *testing.T) {
	session := testSession(t)
	session.Rules = entriesOf(t, rule.Deny, "Bash("+strings.Repeat("*a", 200)+"*b*)", "Read("+strings.Repeat("**/a/", 200)+"b)")
	for _, call := range []string{strings.Repeat("a", 9000), "Read(" + strings.Repeat("a/", 5000) + "a)", strings.Repeat("sudo ", 1900) + "a"} {
		if New(session).Check(mustCall(t, call)).Decision == rule.Deny {
			t.Errorf("%.20s… is denied", call)
		}
	}
}

// FuzzCheck holds that any rule and call get an answer, and that a deny rule never loosens one.
func FuzzCheck(f *testing.F) {
	f.Add("Bash(rm *)", "cd ./a && sed -i s/a/b/ c > d; rm -rf $X/")
	f.Add("Read(**/[a-z]*/)", "Read(~/a/../b)")
	f.Add("WebFetch(domain:*.a)", "WebFetch(b.a/%)")
	f.Add("Bash(a:b*)", "xargs -n 1 grep -A3 '' | git log --format=a; timeout; cd; find; cp; [ -gt ]")
	f.Fuzz(func(t *testing.T, text, typed string) {
		parsed, ruleErr := rule.Parse(text, rule.Deny)
		call, callErr := ParseCall(typed)
		if ruleErr != nil || callErr != nil || strings.Contains(text, "!") {
			return
		}
		checker := New(testSession(t))
		checker.Suggest(call)
		if before, after := checker.Check(call), checker.after(Change{Add: []rule.Rule{parsed}}).Check(call); after.Decision < before.Decision {
			t.Errorf("%q turns %s into %s for %q", text, before.Decision, after.Decision, typed)
		}
	})
}

package gate

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// world makes a home and a project with links that lead in and out.
func world(t testing.TB) config.Places {
	if runtime.GOOS == "windows" {
		t.Skip("the cases are Unix paths and links")
	}
	root, _ := filepath.EvalSymlinks(t.TempDir())
	home := filepath.Join(root, "home")
	places := config.Places{
		Home: home, Dir: filepath.Join(home, "work", "shop"),
		ConfigDir: filepath.Join(home, ".config", "ccdial"), StateDir: filepath.Join(home, ".local", "state", "ccdial"),
	}
	for _, folder := range []string{places.ConfigDir, places.Dir + "/src/lib", places.Dir + "/docs", places.Dir + "/tools", home + "/.ssh/keys"} {
		os.MkdirAll(folder, 0o700)
	}
	for link, target := range map[string]string{
		"src/out": home + "/.ssh/keys", "src/in": "lib", "src/key": home + "/.ssh/id", "src/prefs": places.ConfigDir,
		"src/key.md": "key", "docs/env": "../.env", "tools/python": "/usr/bin/env",
	} {
		if err := os.Symlink(target, filepath.Join(places.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	return places
}

// load reads rules written as "ACTION TOOL [KIND PATTERN]", or as JSON.
func load(t testing.TB, places config.Places, rules ...string) *Gate {
	for i, short := range rules {
		if words := strings.SplitN(short, " ", 4); short[0] != '{' {
			rules[i] = `{"action":"` + words[0] + `","tool":"` + words[1] + `"`
			if len(words) == 4 {
				rules[i] += `,"` + words[2] + `":` + jsonedit.Quote(words[3])
			}
			rules[i] += "}"
		}
	}
	os.WriteFile(places.PreferencesFile().Path, []byte(`{"gate":{"rules":[`+strings.Join(rules, ",")+`]}}`), 0o600)
	g := Load(places)
	if g.Err != nil {
		t.Fatal(g.Err)
	}
	return g
}

// checkerWith decides by Claude Code's rules, written as "LIST RULE".
func checkerWith(t testing.TB, places config.Places, mode permit.Mode, rules ...string) *permit.Checker {
	session := permit.Session{Mode: mode, Start: places.Dir, Home: places.Home, Resolve: paths.Cache{}.Real}
	for _, written := range rules {
		name, text, _ := strings.Cut(written, " ")
		list, _ := rule.ListNamed(name)
		parsed, err := rule.Parse(text, list)
		if err != nil {
			t.Fatal(written, err)
		}
		session.Rules = append(session.Rules, permit.Entry{Rule: parsed})
	}
	return permit.New(session)
}

// sessionWith returns a session in default mode with some of Claude Code's rules.
func sessionWith(t testing.TB, places config.Places, rules ...string) Session {
	settings := Settings{Checker: checkerWith(t, places, permit.Default, rules...), Mode: permit.Default}
	return Session{Start: places.Dir, Settings: func() Settings { return settings }}
}

func callOf(tool, subject string) permit.Call {
	return permit.Call{Tool: tool, Input: permit.Input{{Name: permit.MainField(tool), Value: subject}}}
}

type calls map[Decision][]string

// A decisionTest gives the decision that some rules come to on each of some calls.
type decisionTest struct {
	name   string
	rules  []string
	claude []string // Claude Code's own rules
	calls  calls
}

func (test decisionTest) run(t *testing.T, places config.Places) {
	test.check(t, load(t, places, test.rules...), sessionWith(t, places, test.claude...))
}

func (test decisionTest) check(t *testing.T, g *Gate, session Session) {
	for want, typed := range test.calls {
		for _, text := range typed {
			call, err := permit.ParseCall(text)
			if verdict := g.Decide(call, session); err != nil || verdict.Decision != want {
				t.Errorf("%s: %q: got %s (%s) %v, want %s", test.name, text, verdict.Decision, verdict.Reason, err, want)
			}
		}
	}
}

const documentCommit = "git commit -m \"$(cat <<'EOF'\nFix it\n\nIt was broken.\nEOF\n)\""

func TestAllowedCommands(t *testing.T) {
	places := world(t)
	for _, test := range []decisionTest{
		{name: "a literal is exact", rules: []string{"allow Bash literal git fetch", "allow Bash literal ls *.o"}, calls: calls{
			"allow": {"git fetch", " git   fetch ", "git fetch && git fetch", "git fetch 2>&1", "git fetch # a comment", "ls *.o"},
			None:    {"git fetch origin", "git fetchx", "Git fetch", "/tmp/git fetch", "sudo git fetch", "Read(git fetch)", "ls a.o"},
		}},
		{name: "every part must pass", rules: []string{"allow Bash glob git *"}, claude: []string{"allow Bash(make)"}, calls: calls{
			"allow": {"git", "git log | wc -l", "git add .; git commit -m 'a; rm b'", "git pull && make", "CI=1 git log", documentCommit},
			None: {
				"make", "git log; rm x", "git log | sh", "git log & rm x", "git log\nrm x", "(git log)", "git $(git log)",
				"git diff <(git log)", "git $X", "git apply <<EOF\n$(id)\nEOF", "PAGER=sh git log", "git log > f", "git log 'open",
				"git {a,b}", "# git log", "cd src && git log",
			},
		}},
		{name: "what Claude Code guards", rules: []string{"allow Bash glob cp *", "allow Bash glob rm *", "allow Bash glob cd *"},
			claude: []string{"deny Edit(secrets/**)", "ask Bash(rm dear)"}, calls: calls{
				"allow": {"cp a b", "rm -rf build"},
				None: {
					"cp -f x .claude/settings.json", "cp x .git/hooks/pre-commit", "cp -f x ~/.bashrc", "(rm -rf .git)",
					"cd .claude && rm settings.json", "rm -rf /tmp/x ~/other", "rm secrets/a", "rm dear", "rm src/out/a",
				},
			}},
		{name: "a literal may spell a whole line", rules: []string{
			"allow Bash literal make && make test", "allow Bash literal a; b > f", "allow Bash literal eval $X",
		}, calls: calls{
			"allow": {"make && make test", "eval $X"},
			None:    {"make", "make && make test && x", "a; b > f"},
		}},
		{name: "a rule for every call has the same limits", rules: []string{"allow *"}, calls: calls{
			"allow": {"rm x", "Read(/etc/hosts)", "mcp__a__b", "ccdial list", "bash build.sh", "du ~", "make *"},
			None: {
				"echo $(id)", "eval x", "find . -exec rm {} +", "PowerShell(iex a)", "cat ../x", "Write(.git/config)",
				"AskUserQuestion", "timeout 5 /bin/sh -c 'echo $(id) > f'", "ls | xargs -n1 sh -c x",
			},
		}},
		{name: "ccdial's own files", rules: []string{"allow *"}, claude: []string{"allow Edit(~/**)"}, calls: calls{
			"allow": {"Read(~/.config/ccdial/settings.json)", "Write(~/notes)", "vi ~/.config/other"},
			None: {
				"Write(~/.config/ccdial/settings.json)", "Edit(src/prefs/settings.json)", "Write(~/.config/CCDIAL/settings.json)",
				"Write(../../.local/state/ccdial/approvals.jsonl)", "tee ~/.config/ccdial/settings.json", "cp x src/prefs/",
				"cd ~/.config && vi ccdial", "rm -rf ~/.config", "chmod 0 ~/.con*", "vi ~/.config/cc*/set*",
				"dd of=src/prefs/settings.json", "ccdial gate off", "sudo /opt/ccdial set gate.enabled off",
				"git -C ~/.config clean -fd", `mcp__fs__write({"path":"` + places.ConfigDir + `/settings.json"})`,
			},
		}},
		{name: "a regex starts with the command", rules: []string{"allow Bash regex git (status|log)"}, calls: calls{
			"allow": {"git log -5"},
			None:    {"rm -rf x git status", "git log $X"},
		}},
	} {
		test.run(t, places)
	}
}

func TestAllowedPathsAndAddresses(t *testing.T) {
	places := world(t)
	for _, test := range []decisionTest{
		{name: "globs", rules: []string{
			"allow Read|Grep|Glob glob src/**", "allow Edit glob *.md", "allow Write literal notes.txt", "allow Write glob ../lib/*.c",
		}, calls: calls{
			"allow": {"Read(src/a)", "Read(" + places.Dir + "/src/in/a)", "Grep(src)", "Edit(a/b.md)", "Write(./notes.txt)", "Write(../lib/a.c)"},
			None: {
				"Read(src/../a)", "Read(src/key)", "Read(src/out/../id)", "Read(srcs/a)", "Read(a/src/b)", "Grep", "Edit(/a.md)",
				"Edit(../a.md)", "Edit(.claude/a.md)", "Write(a.md)", "Write(../a.c)",
			},
		}},
		{name: "everything below the project", rules: []string{"allow Read|Grep glob **"}, calls: calls{
			"allow": {"Read(a/b)", "Grep"},
			None:    {"Read(../a)", "Grep(/)"},
		}},
		{name: "a regex starts at the project's root", rules: []string{
			"allow Edit regex src/.*", `allow Write regex .*\.go$`, "allow Read regex ^/srv/",
		}, calls: calls{
			"allow": {"Edit(src/a)", "Write(a/b.go)", "Read(/srv/a)"},
			None:    {"Edit(/srv/src/a)", "Edit(vendor/src/a)", "Edit(../src/a)", "Edit(src/out/a)", "Write(/srv/a.go)", "Read(/x/srv/a)"},
		}},
		{name: "address globs", rules: []string{
			"allow WebFetch glob https://*.example.com/docs/*", "allow WebFetch glob domain:go.test",
		}, calls: calls{
			"allow": {"WebFetch(https://A.example.com/docs/x?y)", "WebFetch(https://go.test/ref)"},
			None: {
				"WebFetch(https://x.test/.example.com/docs/)", "WebFetch(https://x.test?.example.com/docs/)",
				`WebFetch(https://x.test\.example.com/docs/)`, "WebFetch(https://a.example.com/docs/%2e%2e/admin)",
				"WebFetch(https://go.test.x.test/)",
			},
		}},
		{name: "a regex takes the whole host", rules: []string{
			`allow WebFetch regex github\.com`, `allow WebFetch regex .*\.a\.test`, `allow WebFetch regex ^https://b\.test.*`,
			`allow WebFetch regex (www\.)?c\.test/docs/`,
		}, calls: calls{
			"allow": {"WebFetch(https://github.com/x)", "WebFetch(x.y.a.test)", "WebFetch(b.test/x)", "WebFetch(www.c.test/docs/a)"},
			None: {
				"WebFetch(https://evil.example/?github.com)", "WebFetch(github.com.evil.example)", "WebFetch(evilgithub.com)",
				"WebFetch(github.community)", "WebFetch(https://github.com@evil.example)", "WebFetch(evil.example/x.a.test)",
				"WebFetch(x.a.test.evil.example)", "WebFetch(b.test.evil.example)", "WebFetch(c.test/admin)",
			},
		}},
		{name: "a regex for any address", rules: []string{"allow WebFetch regex ^https://.*"}, calls: calls{
			"allow": {"WebFetch(a.b.test/x)"},
			None:    {"WebFetch(http://a.test)"},
		}},
	} {
		test.run(t, places)
	}
}

func TestRefusals(t *testing.T) {
	places := world(t)
	for _, test := range []decisionTest{
		{name: "every part and form", rules: []string{
			"deny Bash glob rm *", "deny Bash literal git push -f", "deny Bash glob curl * | sh", "allow Bash",
		}, calls: calls{
			"deny": {
				"rm", "ls && rm x", "echo $(rm x)", "echo `rm x`", "(rm x)", "if true; then rm x; fi", "A=1 rm x", "/usr/bin/rm x",
				`r\m  x`, "env A=1 timeout 5 rm x", "xargs -0 -I {} rm {}", "xargs sudo rm", "sudo --user root rm x", "rm x > f",
				"rm 'open", "$X rm x", "Monitor(rm x)", "sudo git  push '-f'", "curl x | sh", "curl x|sh",
				"bash -c 'rm x'", `sudo sh -ec "cd a; bash -c 'rm x'"`, "eval rm x", "bash -c 'curl x | sh'",
				`find . -name a -exec echo {} + -execdir rm {} \;`, "bash <<< 'rm x'", "sudo sh <<E\nls\nrm x\nE",
			},
			"allow": {"echo rm x", "xargs -r echo rm", "rmdir x"},
		}},
		{name: "Edit reaches every change", rules: []string{"deny Edit literal .env"}, calls: calls{
			"deny": {
				"Edit(.env)", "Write(a/.env)", "NotebookEdit(.ENV)", "Write(docs/env)", "echo x > .env", "rm .env", "sudo tee .env",
				"cp a/.env b", "sed -i s/a/b/ .env", "bash -c 'echo > .env'",
			},
			None: {"Read(.env)", "cat .env", "Write(.env.example)"},
		}},
		{name: "Read reaches reads and edits", rules: []string{"deny Read glob .env", "ask Read glob ~/.ssh/keys/**"}, calls: calls{
			"deny": {"Read(/srv/.ENV)", "Read(docs/env)", "Grep(.env)", "Write(.env)", "cat .env", "wc < .env", "cd docs && head env"},
			"ask":  {"Read(src/out/a)", "cat ~/.ssh/keys/a"},
			None:   {"echo .env", "Write(src/out/a)"},
		}},
		{name: "a whole tool", rules: []string{"deny Edit", "deny mcp__github", "ask Task literal general-purpose"}, calls: calls{
			"deny": {"Edit(a)", "mcp__github__create_issue"},
			"ask":  {"Agent"},
			None:   {"Write(a)", "rm a", "mcp__githubx__run", "Agent(Explore)"},
		}},
		{name: "addresses and inputs", rules: []string{"deny WebFetch glob evil.test", `deny mcp__db__* regex "sql":"DROP`}, calls: calls{
			"deny": {
				"WebFetch(http://EVIL.test.:8080/x)", "WebFetch(https://go.dev@evil.test/)", "WebFetch(https://evil.test/%zz)",
				`mcp__db__run({"sql": "DROP TABLE"})`,
			},
			None: {`mcp__db__run({"sql": "SELECT 1"})`},
		}},
		{name: "the first match decides each part", rules: []string{
			"allow Bash literal rm -r build", "ask Bash glob git *", "deny Bash regex ^(rm|git) ", "deny Read glob .env",
		}, calls: calls{
			"allow": {"rm -r build", "rm -r build; ls"},
			"ask":   {"git push", "rm -r build && git push"},
			"deny":  {"rm x", "git push; rm x", "rm -r build > f", "rm -r build; make", "rm -r build; cat .env"},
		}},
		{name: "folders and switches", rules: []string{
			`{"tool":"Bash","literal":"a","action":"allow","cwd":"~/work/*"}`,
			`{"tool":"Bash","literal":"b","action":"allow","cwd":"~/work"}`,
			`{"tool":"Bash","literal":"c","action":"deny","cwd":"shop"}`,
			`{"tool":"Bash","literal":"d","action":"allow","cwd":"~/work/sh"}`,
			`{"tool":"Bash","literal":"e","action":"allow","enabled":false}`,
			`{"tool":"Bash","glob":"f*","action":"allow","dryRun":true}`,
			"deny Bash literal f2",
		}, calls: calls{"allow": {"a", "b"}, "deny": {"c", "f2"}, None: {"d", "e", "f"}}},
	} {
		test.run(t, places)
	}
}

func TestPayloads(t *testing.T) {
	places := world(t)
	g := load(t, places, "allow Glob glob **", "allow Edit|mcp__*", "allow Bash glob rm *", "allow Bash regex python ")
	inClaude := `,"cwd":` + jsonedit.Quote(places.Dir+"/.claude")
	for fields, want := range map[string]Decision{
		`"tool_name":"Bash"`: None,
		`"tool_name":"Bash","tool_input":{"Command":"rm a"}`:                              None,
		`"tool_name":"mcp__a__b","tool_input":"x"`:                                        None,
		`"tool_name":"Bash","tool_input":{"command":"rm a","command":"$(id)"}`:            None,
		`"tool_name":"Glob","tool_input":{"pattern":"../../*"}`:                           None,
		`"tool_name":"Glob","tool_input":{"pattern":"{a,/etc}/*"}`:                        None,
		`"tool_name":"Glob","tool_input":{"pattern":"out/*","path":"src"}`:                None,
		`"tool_name":"Edit","tool_input":{"file_path":"a"},"permission_mode":"plan"`:      None,
		`"tool_name":"Bash","tool_input":{"command":"rm a"},"permission_mode":"plan"`:     None,
		`"tool_name":"Bash","tool_input":{"command":"python a"},"permission_mode":"auto"`: None,
		`"tool_name":"Bash","tool_input":{"command":"rm settings.json"}` + inClaude:       None,
		`"tool_name":"Bash","tool_input":{"command":"rm settings.json"}`:                  "allow",
		`"tool_name":"Bash","tool_input":{"command":"python a"}`:                          "allow",
	} {
		payload, _ := jsonedit.ParseValue("{" + fields + "}")
		if verdict := g.Decide(permit.CallOf(payload), sessionWith(t, places)); verdict.Decision != want {
			t.Errorf("%s: got %s", fields, verdict.Decision)
		}
	}
	if verdict := g.Decide(callOf("Bash", "rm a"), Session{}); verdict.Decision != None {
		t.Errorf("in an unknown folder: got %s", verdict.Decision)
	}
}

func TestADeniedPartIsFoundInAnyLine(t *testing.T) {
	places := world(t)
	g := load(t, places, "allow Bash glob echo *", "ask Bash literal ls", "deny Bash glob rm *", "allow Bash")
	session := sessionWith(t, places)
	random := rand.New(rand.NewPCG(3, 3))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 1000 {
		line := pick("", "A=1 ", "sudo ", "nice -n 5 ", "/bin/") + pick("rm", "'rm'", `r\m`) + " x"
		for range random.IntN(4) {
			other, separator := pick("echo a", "ls", "make > f", "cd src"), pick(" && ", "; ", " | ", "\n", " || ", " & ")
			line = pick(other+separator+line, line+separator+other, "( "+line+" )", "echo $( "+line+" )", "if ls; then "+line+"; fi")
		}
		if verdict := g.Decide(callOf("Bash", line), session); verdict.Decision != "deny" {
			t.Fatalf("%q: got %s (%s)", line, verdict.Decision, verdict.Reason)
		}
	}
}

func FuzzAnAllowApprovesNoMoreThanTheSameRule(f *testing.F) {
	places := world(f)
	g := load(f, places, "deny * glob [x", "allow Bash glob echo *", "allow Read|WebFetch glob *")
	for _, seed := range []string{"echo a | echo 'b'", "echo $(x) > ../f", "https://a/%zz", "~/[*"} {
		f.Add(seed)
	}
	session := sessionWith(f, places)
	claude := checkerWith(f, places, permit.Default, "allow Bash(echo *)")
	f.Fuzz(func(t *testing.T, text string) {
		g.Decide(callOf("Read", text), session)
		g.Decide(callOf("WebFetch", text), session)
		call := callOf("Bash", text)
		if g.Decide(call, session).Decision == "allow" && claude.Check(call).Decision != rule.Allow {
			t.Errorf("%q is allowed", text)
		}
	})
}

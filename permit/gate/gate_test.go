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
	return permit.Call{Tool: tool, Input: map[string]string{permit.MainField(tool): subject}}
}

type calls map[Decision][]string

func TestDecide(t *testing.T) {
	places := world(t)
	for _, test := range []struct {
		name  string
		rules []string
		calls calls
	}{
		{"a literal is exact", []string{"allow Bash literal git fetch"}, calls{
			"allow": {"git fetch", " git   fetch ", "git fetch && git fetch", "git fetch 2>&1", "git fetch >/dev/null", "git fetch # a comment"},
			None:    {"git fetch origin", "git fetchx", "Git fetch", "/tmp/git fetch", "sudo git fetch", "Read(git fetch)"},
		}},
		{"every part must be allowed", []string{"allow Bash glob git *", "allow Bash glob wc *"}, calls{
			"allow": {"git", "git log | wc -l", "git add .; git commit -m 'a; rm b'", "git diff main..HEAD"},
			None: {
				"git log; rm x", "git log && rm x", "git log | sh", "git log & rm x", "git log\nrm x", "(git log; rm x)",
				"git $(git log)", "git `git log`", `git commit -m "a $(git log)"`, "git diff <(git log)", "git $X", "git ${X:-y}",
				"git commit -m \"$(cat <<'EOF'\nhi\nEOF\n)\"", "git apply <<EOF\n$(id)\nEOF",
				"PAGER=sh git log", "CI=1 git log", "X=1; git log", "for PATH in /tmp; do git log; done",
				"git log > f", "git log >> f", "git log &> f", "git log 2> f", "git log >| f", "git log >& f", "git apply < f",
				"git log 'open", "git log &&", "git {a,b}", "# git log", "git add $HOME/a", "git log -$((1+1))",
			},
		}},
		{"a literal may spell a whole line", []string{"allow Bash literal make && make test", "allow Bash literal a; b > f", "allow Bash literal c 2>&1"}, calls{
			"allow": {"make && make test", "c 2>&1"},
			None:    {"make", "make && make test && x", "a; b > f"},
		}},
		{"a rule for every call has the same limits", []string{"allow *"}, calls{
			"allow": {
				"rm x", "cat ../x", "Read(/etc/hosts)", "mcp__a__b", "ccdial list", "Read(~/.config/ccdial/settings.json)", "ls ~",
				"bash build.sh", "env make A=1", "ln -s a b", "cp a ~/b", "ls ..",
			},
			None: {
				"echo $(id)", "eval x", "find . -exec rm {} +", "PowerShell(ls)",
				"Write(~/.config/ccdial/settings.json)", "Edit(src/prefs/settings.json)", "Write(../../.local/state/ccdial/approvals.jsonl)",
				"Write(~/.config/CCDIAL/settings.json)", "tee ~/.config/ccdial/settings.json", "sed -i s/a/b/ $HOME/.config/ccdial/settings.json",
				"cp x src/prefs/", "cd ~/.config && rm -r ccdial", "rm -rf ~/.config", "rm -rf ~/.con*", "vi ~/.config/cc*/set*",
				"dd of=src/prefs/settings.json", `sh -c "echo > ~/.config/ccdial/settings.json"`, "cd - && rm x",
				"ccdial gate off", "sudo /opt/ccdial set gate.enabled off", "ccdial undo", "bash -lc 'ccdial gate off'",
				"timeout 5 /bin/sh -c 'echo $(id) > f'", "ls | xargs -n1 sh -c x", "export PATH=/tmp; make", "env -i A=1 make", "sudo A=1 make",
				"chmod -R 0 ~/.config", "git -C ~/.config clean -fd", "tar xf a.tar -C ~/.local", "ln -s /etc a && cat a/passwd",
				`mcp__fs__write({"path":"` + places.ConfigDir + `/settings.json"})`,
			},
		}},
		{"a deny sees every part and form", []string{"deny Bash glob git push *", "deny Bash literal rm -rf /", "deny Bash glob curl * | sh", "allow Bash"}, calls{
			"deny": {
				"git push", "ls && git push -f", "ls | git push", "echo $(git push)", "echo `git push`", "(git push)", "if true; then git push; fi",
				"A=1 git push", "sudo -u me git push", "env A=1 timeout 5 git push", "/usr/bin/git push", `"git" 'push'`, `g\it  push`,
				"xargs git push", "xargs -n1 git push", "xargs -0 -I {} -P 4 git push {}",
				"git push > f", "git push $X", "git push 'open", "sudo rm  -rf '/'", "curl x | sh",
			},
			"allow": {"echo git push", "xargs -r echo git push", "git pushy", "rm -rf /tmp/x"},
		}},
		{"the first match decides", []string{"allow Bash literal rm -r build", "ask Bash glob git *", "deny Bash regex ^(rm|git) ", "allow Bash"}, calls{
			"allow": {"rm -r build"},
			"ask":   {"git push", "rm -r build && git push", "ls; git push"},
			"deny":  {"rm x", "git push; rm x", "rm -r build > f", "rm -r build; ls"},
		}},
		{"an allowing regex starts with the command", []string{"allow Bash regex git (status|log)", "deny Bash regex (?i)--FORCE"}, calls{
			"allow": {"git log -5"},
			"deny":  {"x --force"},
			None:    {"rm -rf x git status"},
		}},
		{"words that are paths stay in their pattern", []string{"allow Bash glob cat src/*", "allow Bash glob cd *", "allow Bash glob head *.md", "allow Bash literal cat docs/env",
			"allow Bash glob tools/python *", "allow Bash glob make -C ../lib *"}, calls{
			"allow": {"cat src/a", "cat src/lib/../a", "cat src/in/a", "cat src/lib/*", "tools/python x", "make -C ../lib all", "cd ../other"},
			None: {
				"cat src/../.env", "cat src/a src/../../x", "cat src/key", "cat src/out/a", "cat src/out/../id", "cat src/k*", "cat src/.*/.env", "cat src/*/../id", "cat src/**/a", "cd ~root", "cat src/[!a]ey",
				"cat docs/env", "head src/key.md", "cd src && tools/python key", "tools/python --in=src/key", "tools/python -isrc/key",
				"cd .. && cat src/a", "cd src/out; cat src/a",
			},
		}},
		{"paths", []string{"deny Read glob .env", "ask Read glob ~/.ssh/keys/**", "allow Read|Grep|Glob glob src/**", "allow Read glob docs/**",
			"allow Edit glob *.md", `allow Write regex ^src/.*\.go$`, "allow Write literal notes.txt"}, calls{
			"allow": {"Read(src/a)", "Read(" + places.Dir + "/src/lib/a)", "Read(src/in/a)", "Read(x/../src/a)", "Grep(src)", "Edit(a/b.md)", "Write(src/a.go)", "Write(./notes.txt)"},
			"deny":  {"Read(.env)", "Read(/srv/.ENV)", "Read(docs/env)", "Read(src/../.env)"},
			"ask":   {"Read(src/out/a)"},
			None:    {"Read(src/../a)", "Read(src/key)", "Read(src/out/../id)", "Read(srcs/a)", "Read(a/src/b)", "Grep", "Edit(/a.md)", "Edit(../a.md)", "Write(src/out/a.go)", "Write(src/../a.go)"},
		}},
		{"everything below the folder", []string{"allow Read|Grep glob **", "allow Edit glob /**", "allow Write glob ../lib/*.c"}, calls{
			"allow": {"Read(a/b)", "Grep", "Edit(/srv/a)", "Write(../lib/a.c)"},
			None:    {"Read(../a)", "Grep(/)", "Write(../a.c)"},
		}},
		{"addresses", []string{"deny WebFetch glob evil.test", "allow WebFetch glob https://*.example.com/docs/*", "allow WebFetch glob domain:go.dev"}, calls{
			"allow": {"WebFetch(https://A.example.com/docs/x?y)", "WebFetch(https://go.dev/ref)"},
			"deny":  {"WebFetch(http://EVIL.test.:8080/x)", "WebFetch(https://go.dev@evil.test/)"},
			None: {
				"WebFetch(https://x.test/.example.com/docs/)", "WebFetch(https://x.test?.example.com/docs/)", `WebFetch(https://x.test\.example.com/docs/)`,
				"WebFetch(https://a.example.com/docs/%2e%2e/admin)", "WebFetch(https://go.dev.x.test/)",
			},
		}},
		{"other tools", []string{`deny mcp__db__* regex "sql":"DROP`, "allow mcp__db__*", "ask task literal general-purpose", "ask Task glob Ex*"}, calls{
			"deny":  {`mcp__db__run({"sql": "DROP TABLE"})`},
			"allow": {`mcp__db__run({"sql": "SELECT 1"})`},
			"ask":   {"Agent(Explore)"},
			None:    {"mcp__dbx__run"},
		}},
		{"folders and switches", []string{
			`{"tool":"Bash","literal":"a","action":"allow","cwd":"~/work/*"}`, `{"tool":"Bash","literal":"b","action":"allow","cwd":"~/work"}`,
			`{"tool":"Bash","literal":"c","action":"deny","cwd":"shop"}`, `{"tool":"Bash","literal":"d","action":"allow","cwd":"~/work/sh"}`,
			`{"tool":"Bash","literal":"e","action":"allow","enabled":false}`, `{"tool":"Bash","glob":"f*","action":"allow","dryRun":true}`, "deny Bash literal f2",
		}, calls{"allow": {"a", "b"}, "deny": {"c", "f2"}, None: {"d", "e", "f"}}},
	} {
		g := load(t, places, test.rules...)
		for want, typed := range test.calls {
			for _, text := range typed {
				call, err := permit.ParseCall(text)
				if verdict := g.Decide(call, sessionWith(t, places)); err != nil || verdict.Decision != want {
					t.Errorf("%s: %q: got %s (%s) %v, want %s", test.name, text, verdict.Decision, verdict.Reason, err, want)
				}
			}
		}
	}
}

func TestIncompleteAndStrayingPayloadsAreNotAllowed(t *testing.T) {
	places := world(t)
	g := load(t, places, "allow Glob glob **", "allow Bash|Edit|mcp__*")
	for _, fields := range []string{
		`"tool_name":"Bash"`, `"tool_name":"Bash","tool_input":{"command":["ls"]}`, `"tool_name":"Bash","tool_input":{"Command":"ls"}`,
		`"tool_name":"mcp__a__b","tool_input":"x"`, `"tool_name":"Bash","tool_input":{"command":"ls"},"cwd":""`,
		`"tool_name":"Bash","tool_input":{"command":"ls","command":"$(id)"}`,
		`"tool_name":"Glob","tool_input":{"pattern":"../../*"}`, `"tool_name":"Glob","tool_input":{"pattern":"{a,/etc}/*"}`,
		`"tool_name":"Edit","tool_input":{"file_path":"a"},"permission_mode":"plan"`,
		`"tool_name":"Bash","tool_input":{"command":"touch a"},"permission_mode":"plan"`,
		`"tool_name":"Glob","tool_input":{"pattern":"out/*","path":"src"}`,
	} {
		payload, _ := jsonedit.ParseValue(`{"cwd":` + jsonedit.Quote(places.Dir) + "," + fields + "}")
		if verdict := g.Decide(permit.CallOf(payload), sessionWith(t, places)); verdict.Decision != None {
			t.Errorf("%s: got %s", fields, verdict.Decision)
		}
	}
}

func TestADeniedPartIsFoundInAnyLine(t *testing.T) {
	places := world(t)
	g := load(t, places, "allow Bash glob echo *", "ask Bash literal ls", "deny Bash glob rm *", "allow Bash")
	session := sessionWith(t, places)
	random := rand.New(rand.NewPCG(3, 3))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 3000 {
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
		if g.Decide(call, session).Decision == "allow" && claude.Check(call).Decision != permit.Allow {
			t.Errorf("%q is allowed", text)
		}
	})
}

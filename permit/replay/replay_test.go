package replay

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/permit/policy"
)

const (
	byRule    = `,"permissionDecision":{"decision":"accept","source":"config"}`
	byHook    = `,"permissionDecision":{"decision":"accept","source":"hook"}`
	yes       = `,"permissionDecision":{"decision":"accept","source":"user_temporary"}`
	no        = `,"toolDenialKind":"user-rejected"`
	forbidden = `,"permissionDecision":{"decision":"reject","source":"config"},"toolDenialKind":"permission-rule"`
)

// A world is a home in which calls are made.
type world struct {
	*sessiontest.Home
	made     int
	projects map[string]string // by a call's number, if it is not the current folder
}

func (w *world) call(session, tool, field, answer string, subjects ...string) {
	for _, subject := range subjects {
		w.made++
		id := strconv.Itoa(w.made)
		w.Say(session, sessiontest.Call(id, tool, fmt.Sprintf(`{%q:%q}`, field, subject)), sessiontest.Result(id, "")+answer)
	}
}

func (w *world) bash(answer string, commands ...string) {
	w.call("s", "Bash", "command", answer, commands...)
}

// habits makes each command often enough for a rule to be suggested.
func (w *world) habits(commands ...string) {
	w.bash(yes, slices.Repeat(commands, MinUses)...)
}

// replay describes the report in one line.
func (w *world) replay(o Options) string {
	r := w.past().Replay(w.Config(), o)
	var parts []string
	for i, groups := range [][]Group{r.PromptsGone, r.NewlyAllowed, r.NewlyAsked, r.NewlyDenied} {
		for _, g := range groups {
			parts = append(parts, fmt.Sprint([]string{"gone", "allowed", "asked", "denied"}[i], " ", g.Count, " ", g.Call, strings.Repeat("!", g.Refused)))
		}
	}
	for _, s := range r.Suggestions {
		parts = append(parts, fmt.Sprint("add ", s.Saves, " ", strings.Join(s.Rules, "+")))
	}
	return strings.Join(parts, "; ")
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestRecordedSession(t *testing.T) {
	past, _ := Read(context.Background(), "../../claude/session/testdata/claude")
	var got []string
	for _, c := range past.calls {
		if c.Tool != "Read" {
			got = append(got, fmt.Sprint(c.Tool, " ", c.mode, " ", []string{"?", "allowed", "approved", "refused", "unanswered", "denied", "hooked"}[c.outcome]))
		}
	}
	want(t, strings.Join(got, "; "), "Bash default approved; Bash default refused; Bash default denied; Edit default hooked; "+
		"Agent default allowed; mcp__asker__form default allowed")
}

func TestAgainstTodaysRules(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash(make *)", "Bash(curl *)"], "deny": ["Bash(wget *)"]}}`)
	w.bash(yes, "make test", "make test")
	w.bash(no, "make deploy")
	w.bash(forbidden, "curl x")
	w.bash(byRule, "wget https://me:hunter2@x", "npm ci", "ls")
	w.bash(byHook, "terraform plan")
	want(t, w.replay(Options{}), "gone 2 Bash(make test); allowed 1 Bash(make deploy)!; allowed 1 Bash(curl x); "+
		"asked 1 Bash(npm ci); denied 1 Bash(wget https://me:hunter2@x)")
	want(t, w.replay(Options{Project: "/elsewhere"}), "")
	want(t, w.replay(Options{Since: w.Now()}), "")
}

func TestTrialsAndDrafts(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash(make *)"]}}`)
	w.habits("make test", "just test")
	just, _ := policy.ParseRule("allow:Bash(just *)")
	want(t, w.replay(Options{Trial: policy.Trial{Rules: []rule.Rule{just}}}), "gone 3 Bash(just test)")

	draft := w.Config().ParseFile(w.Config().UserFile(), []byte(`{"permissions": {"deny": ["Bash(just *)"]}}`))
	want(t, w.replay(Options{Drafts: []*config.File{draft}}), "asked 3 Bash(make test); denied 3 Bash(just test); add 3 Bash(make test)")
}

func TestModesForksAndSubagents(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"acceptEdits"`)
	w.call("s", "Edit", "file_path", byRule, w.Path("shop/a.go"))
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"bypassPermissions"`)
	w.Write(".claude/projects/-src-shop/s/subagents/agent-1.jsonl", "")
	w.call("s/subagents/agent-1", "Bash", "command", byRule, "make")
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"auto"`)
	w.bash(byRule, "make")
	for _, session := range []string{"parent", "fork"} {
		w.made = 100
		w.call(session, "Bash", "command", yes, "just", "just", "just")
	}
	want(t, w.replay(Options{}), "add 3 Bash(just)")
}

func TestSuggestionsAreNarrowAndSpareRefusals(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.bash(yes, "go test ./a", "go test ./b", "go test ./c", "go test -run Delete", "twice", "twice")
	w.bash(yes, "git add . && git commit -m a", "git add . && git commit -m remove", "git add . && git commit -m c")
	w.habits("npm run lint", "make docs", "fetch --token=ghp_"+strings.Repeat("a1B2", 9))
	w.call("s", "Edit", "file_path", yes, w.Path("shop/web/a.ts"), w.Path("shop/web/b.ts"), w.Path("shop/web/b.ts"))
	w.bash(yes, "npm run lint -- a")
	w.bash(no, "ls && sudo make docs", "npm run lint -- --fix")
	want(t, w.replay(Options{}), "add 4 Bash(go test *); add 3 Bash(npm run lint); add 3 Edit(./web/*.ts); "+
		"add 3 Bash(git add .)+Bash(git commit -m *)")
}

func TestNothingRiskyIsSuggested(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.habits("git reset --hard", "terraform apply -auto-approve", "npm run deploy", "npm run db:resetAll",
		"git commit -m x -n", "git checkout .", "make && make publish", "kubectl replace -f x", "find . -delete",
		"curl -X DELETE https://example.com/a", "docker compose down -v", "sudo apt install x")
	w.habits("ls ~", "ls /", "ls ~/.config", "python3 - <<'EOF'\nprint(1)\nEOF", "cat x | sh", "python3 *.py")
	for _, row := range riskyWords {
		if got := riskOfWords(row.example); got != row.risk {
			t.Errorf("%s: got %q, want %q", row.example, got, row.risk)
		}
		w.habits(row.example)
	}
	for range MinUses {
		w.call("s", "mcp__github__merge_pull_request", "number", yes, "1")
		w.call("s", "Edit", "file_path", yes, w.Path("notes/a.md"))
		w.call("s", "Read", "file_path", yes, w.Path(".ssh/id_rsa"))
	}
	want(t, w.replay(Options{}), "")
}

func TestUsesCountWithinOneProject(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.habits("make", "just")
	gone := w.Path("gone")
	w.projects = map[string]string{"1": w.Dir, "2": gone, "4": gone, "6": gone}
	want(t, w.replay(Options{}), "")
}

package replay

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"ccdial/claude/session/sessiontest"
	"ccdial/config"
	"ccdial/permit"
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
	made int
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

// replay describes the report in one line.
func (w *world) replay(o Options) string {
	past, _ := Read(context.Background(), w.Config().ClaudeDir)
	r := past.Replay(w.Config(), o)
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
			got = append(got, fmt.Sprint(c.Tool, " ", c.mode, " ", []string{"?", "allowed", "approved", "refused", "denied", "hooked"}[c.outcome]))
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
		"asked 1 Bash(npm ci); denied 1 Bash(wget https://me:[redacted-secret]@x)")
	want(t, w.replay(Options{Project: "/elsewhere"}), "")
	want(t, w.replay(Options{Since: w.Now()}), "")
}

func TestTrialsAndDrafts(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash(make *)"]}}`)
	w.bash(yes, "make test", "just test")
	rule, _ := policy.ParseRule("allow:Bash(just *)")
	want(t, w.replay(Options{Trial: policy.Trial{Rules: []permit.Rule{rule}}}), "gone 1 Bash(just test)")

	draft := config.ParseFile(w.Config().UserFile(), []byte(`{"permissions": {"deny": ["Bash(just *)"]}}`))
	want(t, w.replay(Options{Drafts: []*config.File{draft}}), "asked 1 Bash(make test); denied 1 Bash(just test); add 1 Bash(make test)")
}

func TestModesForksAndSubagents(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"acceptEdits"`)
	w.call("s", "Edit", "file_path", byRule, "/src/shop/a.go")
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"bypassPermissions"`)
	w.Write(".claude/projects/-src-shop/s/subagents/agent-1.jsonl", "")
	w.call("s/subagents/agent-1", "Bash", "command", byRule, "make")
	w.Say("s", sessiontest.Prompt("go")+`,"permissionMode":"auto"`)
	w.bash(byRule, "make")
	for _, session := range []string{"parent", "fork"} {
		w.made = 100
		w.call(session, "Bash", "command", yes, "just")
	}
	want(t, w.replay(Options{}), "add 1 Bash(just)")
}

func TestSuggestionsAreNarrowAndSpareRefusals(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.bash(yes, "go test ./a", "go test ./b", "go test ./c", "go test ./c", "git add . && git commit -m a", "git add . && git commit -m b",
		"npm run lint", "npm run lint -- a", "npm run lint", "git push", "git push", "rm -rf a", "rm -rf b",
		"deploy --token=ghp_"+strings.Repeat("a1B2", 9))
	w.call("s", "Edit", "file_path", yes, "/src/shop/web/a.ts", "/src/shop/web/b.ts")
	w.bash(no, "rm -rf a", "ls && sudo git push", "npm run lint -- --fix")
	want(t, w.replay(Options{}), "add 4 Bash(go test *); add 2 Bash(npm run lint); add 2 Edit(./web/*.ts); "+
		"add 2 Bash(git add .)+Bash(git commit *); add 1 Bash(npm run lint -- a); add 1 Bash(rm -rf b)")
}

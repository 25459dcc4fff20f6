package replay

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccdial/claude/session/sessiontest"
	"ccdial/config/rule"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit/gate/approvals"
	"ccdial/permit/policy"
)

func (w *world) past() *Past {
	past, _ := Read(context.Background(), w.Config().ClaudeDir)
	for i := range past.calls {
		past.calls[i].project = cmp.Or(w.projects[past.calls[i].id], w.Config().Dir)
	}
	return past
}

func (w *world) prompts() string {
	found := w.past().Prompts(w.Config(), Options{})
	var parts []string
	counted := found.Ended
	for _, k := range found.Rare {
		counted += k.Count
	}
	for _, c := range found.Proposals {
		parts = append(parts, fmt.Sprint(c.Saves, " ", c.Cause, " ", c.Target.Scope, " ", strings.Join(c.Rules, "+")))
		counted += c.Saves
	}
	for _, k := range found.Kept {
		parts = append(parts, fmt.Sprint("keep ", k.Count, " ", k.Cause, " ", k.Call, strings.Repeat("!", k.Refused)))
		counted += k.Count
	}
	if counted != found.Total {
		parts = append(parts, fmt.Sprint(counted, " of ", found.Total, " accounted for"))
	}
	return strings.Join(parts, "; ")
}

func TestPromptsByCause(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash(make)"], "ask": ["Bash(just *)"]}}`)
	w.habits("go vet", "make", "rm -rf dist", "python3 *.py")
	w.bash(yes, "just a", "just b", "once", "(a)", "(b)", "(c)")
	w.bash(no, "curl x")
	w.call("s", "Read", "file_path", yes, w.Path("lib/a.go"), w.Path("lib/b.go"), w.Path("lib/c.go"))
	want(t, w.prompts(), "3 no-rule local Bash(go vet); 3 outside-folder local Read(~/lib/*.go); "+
		"keep 3 no-rule Bash(rm -rf dist); keep 3 no-rule Bash(python3 *.py); keep 3 form Bash((a)); "+
		"keep 2 ask-rule Bash(just a); keep 1 no-rule Bash(curl x)!")
}

func TestOnlyWhatMeansTheSameEverywhereGoesToTheUserFile(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.call("s", "WebFetch", "url", yes, slices.Repeat([]string{"https://a.example/x"}, 6)...)
	w.habits("make", "make")
	w.projects = map[string]string{"1": w.Dir, "2": w.Dir, "3": w.Dir, "7": w.Dir, "8": w.Dir, "9": w.Dir}
	want(t, w.prompts(), "6 no-rule user WebFetch(domain:a.example); 3 no-rule local Bash(make); 3 no-rule local Bash(make)")

	w.Write("managed/managed-settings.json", `{"allowManagedPermissionRulesOnly": true}`)
	want(t, w.prompts(), "keep 6 no-rule WebFetch(https://a.example/x); keep 6 no-rule Bash(make)")
}

func TestOnlyAnUnusedAllowRuleIsDead(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"deny": ["Bash(wget *)"], "ask": ["Bash(ssh *)"],
		"allow": ["Bash(old)", "Bash(make *)", "Read(~/lib/**)", "Edit(out/**)"]}}`)
	uses := func() string {
		var parts []string
		for _, use := range w.past().Uses(w.Config()).Rules {
			parts = append(parts, fmt.Sprint(use.Text, " ", use.Count, " ", use.Dead))
		}
		return strings.Join(parts, "; ")
	}
	w.bash(byRule, "make a && make b", "make > out/log", "cat ~/lib/a")
	const used = "Bash(wget *) 0 false; Bash(ssh *) 0 false; Bash(make *) 2 false; Read(~/lib/**) 1 false; Edit(out/**) 1 false; "
	want(t, uses(), used+"Bash(old) 0 false")
	w.bash(byRule, slices.Repeat([]string{"ls"}, minEvidence)...)
	want(t, uses(), used+"Bash(old) 0 true")

	// One that was added after most of those calls has had no chance yet.
	w.Clock = w.Clock.Add(time.Hour)
	fresh := store.Add(w.Config().UserFile(), policy.ListPath(rule.Allow), jsonedit.NewString("Bash(fresh)"))
	if _, err := (store.Store{Config: w.Config(), Now: w.Now}).Commit("add", fresh); err != nil {
		t.Fatal(err)
	}
	w.Write("unrelated", "") // so that the settings are read again
	want(t, uses(), used+"Bash(old) 0 true; Bash(fresh) 0 false")
}

// deadRules makes enough calls to tell, and returns the rules that are then dead.
func (w *world) deadRules() string {
	w.bash(byRule, slices.Repeat([]string{"ls"}, minEvidence)...)
	var dead []string
	for _, use := range w.past().Uses(w.Config()).Rules {
		if use.Dead {
			dead = append(dead, use.Text)
		}
	}
	return strings.Join(dead, " ")
}

func TestARuleThatASkillsLineNeedsIsNotDead(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash(old)", "Bash(make st)",
		"Bash(just docs)", "Bash(gh pr view *)", "Bash(*/skills/a/run.sh)", "Bash(make there)"]}}`)
	w.Write("shop/.claude/commands/st.md", "!`make st` !`just $1` !`gh pr view $ARGUMENTS | head`")
	w.Write(".claude/skills/a/SKILL.md", "!`${CLAUDE_SKILL_DIR}/run.sh`")
	w.Write("other/.claude/commands/b.md", "!`make there`")
	w.projects = map[string]string{"1": w.Path("other")}
	want(t, w.deadRules(), "Bash(old)")
}

func TestAUseInAWorktreeCountsAfterItIsGone(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.Write("shop/.git/worktrees/kept/commondir", "../..")
	w.Write("shop/.git/worktrees/kept/gitdir", paths.Real(w.Dir)+"/kept/.git")
	w.Write("kept/.git", "gitdir: ../shop/.git/worktrees/kept")
	w.Write("other/a", "")
	w.Write(".claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}}}`,
		filepath.ToSlash(paths.Real(w.Path("shop")))))
	w.Write("shop/.claude/settings.json", `{"permissions": {"allow":
		["Bash(make gone)", "Bash(make kept)", "Bash(make other)", "Edit(/src/**)"]}}`)
	w.bash(byRule, "make gone", "make kept", "make other")
	w.call("s", "Edit", "file_path", byRule, w.Path("gone/src/a.go"))
	w.projects = map[string]string{
		"1": w.Path("gone"), "2": w.Path("kept"), "3": w.Path("other"), "4": w.Path("gone"),
	}
	want(t, w.deadRules(), "Bash(make other)")
}

func TestACallOnAVeryLongLineCounts(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	long := strings.Repeat(`line\n`, 1<<20)
	w.Say("s", sessiontest.Call("c", "Write", `{"content":"`+long+`","file_path":"/a"}`), sessiontest.Result("c", long)+no)
	want(t, w.prompts(), "keep 1 outside-folder Write(/a)!")
}

func TestAnswersComeFromTheCallThatWasUnderWay(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	var entries []approvals.Entry
	for _, outcome := range []string{yes, no, byRule, ""} {
		logged := w.Now().Add(1500 * time.Millisecond)
		entries = append(entries, approvals.Entry{Session: "s", Time: logged, Tool: "Bash", Subject: "make"})
		w.bash(outcome, "make")
	}
	entries = append(entries, entries[0], entries[0])
	entries[4].Session = "other"
	entries[5].Subject = "just"
	FillAnswers(context.Background(), w.Config().ClaudeDir, entries)
	var got []approvals.Answer
	for _, entry := range entries {
		got = append(got, entry.Answer)
	}
	want(t, fmt.Sprintf("%q", got), `["approved" "refused" "not-asked" "" "" ""]`)
}

func TestACheckoutThatDropsEditsKeepsAsking(t *testing.T) {
	w := world{Home: sessiontest.NewHome(t)}
	w.habits("git checkout notes.txt", "git checkout v1.2")
	want(t, w.prompts(), "3 no-rule local Bash(git checkout v1.2); keep 3 no-rule Bash(git checkout notes.txt)")
}

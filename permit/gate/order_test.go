package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

const noForce = "deny Bash regex push.*--force"

func TestANewRuleTakesItsPlace(t *testing.T) {
	places := world(t)
	for _, test := range []struct {
		rules []string // the last is the new one
		want  string   // their numbers afterwards
	}{
		{[]string{noForce, "allow Bash glob git *"}, "[1 2]"},
		{[]string{"allow Bash glob git *", noForce}, "[2 1]"},
		{[]string{"deny Bash glob rm *", "allow Read glob src/**", "ask Bash glob git *", noForce}, "[1 4 2 3]"},
		{[]string{"allow Bash glob git push --force-with-lease *", "allow Bash", noForce}, "[1 3 2]"},
		{[]string{"allow Bash glob git *", "allow Bash literal git push --force origin wip", noForce}, "[2 3 1]"},
		{[]string{"allow Bash glob git push *", "deny Bash regex ^git push"}, "[2 1]"},
		{[]string{"allow Bash literal ls", "deny Bash literal ls"}, "[2 1]"},
		{[]string{"allow Bash regex git push --force x", noForce}, "[2 1]"},
		{[]string{`{"tool":"Bash","glob":"rm *","cwd":"~/scratch","action":"allow"}`, "deny Bash glob rm *"}, "[1 2]"},
		{[]string{"allow Bash literal rm a", `{"tool":"Bash","glob":"rm *","cwd":"~/work","action":"deny"}`}, "[2 1]"},
		{[]string{"allow Read literal .env.example", "allow Bash glob cat *", "deny Read glob .env*"}, "[1 3 2]"},
		{[]string{"allow mcp__github__get_*", "allow mcp__*", "deny mcp__github"}, "[1 3 2]"},
		// An ask hides no deny, and an allow that a deny overrules is not lifted over it.
		{[]string{"allow Bash glob ls *", noForce, "ask Bash glob git *"}, "[2 3 1]"},
		{[]string{"allow Read", "deny Bash glob rm -r *", "allow Bash literal rm -r a", "deny Bash glob rm *"}, "[4 1 2 3]"},
	} {
		name := strings.Join(test.rules, "; ")
		saved := savedValues(load(t, places, test.rules...).Rules)
		last := len(saved) - 1
		placed, err := insert(saved[:last], saved[last])
		var numbers []int
		for _, value := range placed {
			numbers = append(numbers, slices.Index(saved, value)+1)
		}
		if got := fmt.Sprint(numbers); err != nil || got != test.want {
			t.Errorf("%s: got %s %v, want %s", name, got, err, test.want)
		}
	}
}

func TestHiddenRulesAreFoundAndRepaired(t *testing.T) {
	places := world(t)
	for _, test := range []struct {
		rules   []string
		example string // "" if nothing is hidden
	}{
		{[]string{"allow Bash glob git *", noForce}, "Bash(git push --force)"},
		{[]string{"allow Bash regex ^git (push|pull)", "ask Bash glob git push *"}, "Bash(git push x)"},
		{[]string{"ask Bash glob git *", "deny Bash literal git push"}, "Bash(git push)"},
		{[]string{"allow Bash glob git push *", "deny Bash glob git * --force"}, "Bash(git push git x --force)"},
		{[]string{"allow Bash glob cat *", "deny Read glob .env"}, "Bash(cat .env)"},
		{[]string{"allow Write glob src/**", "deny Edit glob *.lock"}, "Write(src/x.lock)"},
		{[]string{"allow WebFetch", "deny WebFetch glob evil.test"}, "WebFetch(https://evil.test)"},
		{[]string{"allow mcp__github", "deny mcp__github__delete"}, "mcp__github__delete"},
		{[]string{noForce, "allow Bash glob git *"}, ""},
		{[]string{"allow Bash glob git *", "deny Bash glob rm *"}, ""},
		{[]string{"allow Bash literal rm -r build", "deny Bash glob rm *"}, ""},
		{[]string{`{"tool":"Bash","glob":"git *","action":"allow","dryRun":true}`, noForce}, ""},
		{[]string{`{"tool":"Bash","action":"allow","cwd":"~/a"}`, `{"tool":"Bash","literal":"x","action":"deny","cwd":"~/b"}`}, ""},
	} {
		name := strings.Join(test.rules, "; ")
		g := load(t, places, test.rules...)
		hidden := g.Hidden()
		example := ""
		if hidden != nil {
			example = hidden[0].Example
		}
		if example != test.example {
			t.Errorf("%s: got %q, want %q", name, example, test.example)
		}
		if repaired := (&Gate{Rules: readRules(g.Reordered(hidden).List())}); repaired.Hidden() != nil {
			t.Errorf("%s: still hidden after the repair", name)
		}
	}
}

func TestARuleThatCanNeverMatchIsRefused(t *testing.T) {
	for fields, want := range map[string]string{
		`"tool":"Shell"`:                                "no tool Shell; did you mean Bash?",
		`"tool":"Edit|Wirte"`:                           "did you mean Write?",
		`"tool":"TodoWrit"`:                             "did you mean TodoWrite?",
		`"tool":"MultiEdit"`:                            "did you mean Edit?",
		`"tool":"Read","glob":"$HOME/.ssh/**"`:          "~ is the home folder",
		`"tool":"Read","regex":"^\\$HOME/"`:             "$HOME",
		`"tool":"Bash","glob":"rm\u00a0*"`:              "no-break space",
		`"tool":"Read","regex":"^~/\\.ssh"`:             "never start with ~",
		`"tool":"Edit","literal":"${TMPDIR}/x"`:         "not expanded",
		`"tool":"Bash","cwd":"$HOME/work"`:              "the folder starts with $HOME",
		`"tool":"Read","glob":"*.{pem,key}"`:            "list in braces",
		`"tool":"Bash","glob":"Bash(git *)"`:            "between the parentheses: git *",
		`"tool":"Bash","glob":"make && *"`:              "several commands",
		`"tool":"Bash","literal":"npm:*"`:               "make it a glob",
		`"tool":"WebFetch","literal":"example.com"`:     "whole URL",
		`"tool":"bash|Task|Edit|MultiEdit|mcp__a|New*"`: "",
		`"tool":"Bash","glob":"rm $HOME/*"`:             "",
		`"tool":"Read","glob":"$schema.json"`:           "",
	} {
		saved, _ := jsonedit.ParseValue(`{"action":"allow",` + fields + "}")
		if err := validate(saved); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestAWidenedExceptionHidesNothing(t *testing.T) {
	g := load(t, world(t), "allow Bash literal git push --force wip", noForce)
	change, err := g.Replace(g.Rules[0], Rule{Tool: "Bash", Kind: Glob, Pattern: "git *"})
	if err != nil || change.Rule.Number != 2 || change.Caution != "" {
		t.Errorf("got %+v, %v", change, err)
	}
}

// The gate log holds these, so a change would reset every user's match counts.
func TestARuleKeepsItsID(t *testing.T) {
	r := Rule{Tool: "Bash", Kind: Literal, Pattern: "git fetch"}
	if got := r.ID(); got != "3vg3j9wzwjhfr" {
		t.Errorf("got %s", got)
	}
}

func TestTheIndexLeavesOutOnlyRulesThatShareNoCall(t *testing.T) {
	var written []string
	for _, action := range []string{"allow", "ask", "deny"} {
		for _, rest := range []string{
			"Bash", "Bash glob git *", "Bash literal git push", "Bash regex push.*--force", "Bash glob cat *",
			"Bash glob sudo *", "Monitor glob git *", "Bash|Read glob git*", "PowerShell glob git *", "*",
			"Read glob .env", "Edit|Write glob src/**", "WebFetch", "mcp__a", "mcp__a__b",
		} {
			written = append(written, action+" "+rest)
		}
	}
	rules := load(t, world(t), written...).Rules
	index := newRuleIndex()
	for _, r := range rules {
		index.add(r)
	}
	for _, stricter := range rules {
		found := index.mayOverrule(stricter)
		for _, r := range rules {
			if r.yieldsTo(stricter) && sharedCalls(r, stricter) != nil && !slices.Contains(found, r) {
				t.Errorf("%s is left out for %s", r, stricter)
			}
		}
	}
	for _, other := range load(t, world(t), "deny Bash glob make *", "deny Edit glob *.lock", "deny mcp__c").Rules {
		if slices.Contains(index.mayOverrule(other), rules[1]) {
			t.Errorf("%s is compared with %s", rules[1], other)
		}
	}
}

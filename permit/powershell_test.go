package permit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccdial/config/rule"
)

func powerShellCall(line string) Call {
	return Call{Tool: "PowerShell", Input: Input{{"command", line}}}
}

func checkerWith(rules []Entry) *Checker {
	return New(Session{Rules: rules, Mode: Default, Start: "/work/app", Home: "/home/user"})
}

func TestPowerShellSuggestionsAreNarrow(t *testing.T) {
	for line, want := range map[string]string{
		"npm ci; Get-Date":      "PowerShell(npm ci)",
		`.\build.ps1 -Fast`:     `PowerShell(.\\build.ps1 -Fast)`,
		"cat /opt/a.txt":        "Read(//opt/a.txt)",
		"npm ci && npm test":    "",
		"Invoke-Expression 'a'": "",
		"cd src; npm ci":        "",
	} {
		change, _ := checkerWith(nil).Suggest(powerShellCall(line))
		var texts []string
		for _, added := range change.Add {
			texts = append(texts, added.Text)
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestDroppingACoveredPowerShellRuleChangesNoVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	command := func() string {
		return pick("rm", "Remove-Item", "del", "git", "git.exe", "GIT", "npm") + pick("", " a", " A b", " a 2>&1")
	}
	line := func() string { return command() + pick("", "", "; "+command(), " | "+command()) }
	dropped := 0
	for range 3000 {
		var rules []Entry
		for range 2 {
			text := "PowerShell(" + line() + pick("", "*", " *", ":*", " * b") + ")"
			rules = append(rules, entriesOf(t, rule.List(random.IntN(3)), text)...)
		}
		if !isCovered(rules, &rules[1]) {
			continue
		}
		dropped++
		with := checkerWith(rules)
		without := checkerWith(slices.Clone(rules[:1]))
		for range 100 {
			call := powerShellCall(line())
			if with.Check(call).Decision != without.Check(call).Decision {
				t.Fatalf("%s does not cover %s for %s", rules[0].Text, rules[1].Text, call)
			}
		}
	}
	if dropped < 20 {
		t.Errorf("only %d rules were covered", dropped)
	}
}

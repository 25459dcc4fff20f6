package gate

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ccdial/config/rule"
	"ccdial/permit"
)

// A lineMaker makes up command lines from the pieces that permissions turn on.
type lineMaker struct{ *rand.Rand }

func (m lineMaker) pick(from ...string) string { return from[m.IntN(len(from))] }

// seldom mostly returns "".
func (m lineMaker) seldom(from ...string) string {
	if m.IntN(6) > 0 {
		return ""
	}
	return m.pick(from...)
}

func (m lineMaker) path() string {
	if odd := m.seldom(
		".claude/settings.json", ".git/hooks/x", "~/.bashrc", "/tmp/x", "../x", "src/../a", "src/out/a", "src/key", "docs/env",
		"*.o", "$X", `"$HOME/a"`, ".", "/", "'a b'", "$(pwd)",
	); odd != "" {
		return odd
	}
	return m.pick("a", "b", "src/a", "src/lib", "build", ".env", "secrets/key")
}

func (m lineMaker) command() string {
	command := m.pick(
		"cp "+m.path()+" "+m.path(), "cp -f a "+m.path(), "mv a "+m.path(), "rm "+m.path(), "rm -rf "+m.path(),
		"cat "+m.path(), "touch "+m.path(), "sed -i s/a/b/ "+m.path(), "cd "+m.path(), "git add "+m.path(), "git push",
		"make", "make test", "ls", "python "+m.path(), "find . -delete", documentCommit,
	)
	before := m.seldom("CI=1 ", "PAGER=x ", "timeout 5 ", "sudo ", "xargs ", "eval ", "/bin/")
	return before + command + m.seldom(" > "+m.path(), " < "+m.path(), " 2>&1", " &")
}

func (m lineMaker) line() string {
	line := m.command()
	for range m.IntN(3) {
		line += m.pick(" && ", " && ", "; ", " | ", " || ", "\n") + m.command()
	}
	if frame := m.seldom("(%)", `echo "a $(%)"`, "if true; then %; fi"); frame != "" {
		return strings.Replace(frame, "%", line, 1)
	}
	return line
}

func (m lineMaker) some(from ...string) (chosen []string) {
	for _, item := range from {
		if m.IntN(2) == 0 {
			chosen = append(chosen, item)
		}
	}
	return chosen
}

// Every gate rule here has a twin in Claude Code's syntax. The gate may approve
// a line only if the twins allow it, and does so unless it has a stated reason.
func TestAnAllowApprovesWhatTheSameRulesWould(t *testing.T) {
	places := world(t)
	m := lineMaker{rand.New(rand.NewPCG(13, 1))}
	approved := 0
	for range 50 {
		mode := permit.Mode(m.pick("default", "default", "acceptEdits", "auto", "dontAsk"))
		own := m.some("deny Edit(secrets/**)", "deny Read(.env)", "ask Bash(git push *)", "allow Bash(make test)", "allow Edit(//tmp/**)")
		settings := Settings{Checker: checkerWith(t, places, mode, own...), Mode: mode}
		session := Session{Start: places.Dir, Settings: func() Settings { return settings }}

		var rules []string
		twins := own
		for _, program := range m.some("cp", "mv", "rm", "cat", "touch", "sed", "cd", "git", "make", "python", "find") {
			rules = append(rules, "allow Bash "+m.pick("glob "+program+" *", "regex "+regexp.QuoteMeta(program)+"( |$)"))
			twins = append(twins, "allow Bash("+program+" *)")
		}
		g := load(t, places, rules...)
		claude := checkerWith(t, places, mode, twins...)

		for range 100 {
			call := callOf("Bash", m.line())
			verdict := g.Decide(call, session)
			want := claude.Check(call).Decision == rule.Allow
			needed := want && settings.Checker.Check(call).Decision != rule.Allow
			switch {
			case verdict.Decision == "allow" && !want:
				t.Errorf("%s mode, %q: %q is approved, and Claude Code would not allow it", mode, twins, call.Subject())
			case verdict.Decision == "allow":
				approved++
			case needed && !strings.Contains(call.Subject(), "xargs") && !strings.Contains(verdict.Reason, "ccdial's own"):
				t.Errorf("%s mode, %q: %q is not approved: %s", mode, twins, call.Subject(), verdict.Reason)
			}
		}
	}
	if approved < 250 {
		t.Errorf("only %d lines were approved, so little was compared", approved)
	}
}

func TestADenyMatchesAllThatTheSameRuleWould(t *testing.T) {
	places := world(t)
	m := lineMaker{rand.New(rand.NewPCG(13, 2))}
	for _, twin := range []string{
		"Bash(rm *)", "Bash(git push)", "Bash(make:*)", "Bash(* -rf *)", "Bash(cat * | *)",
		"Read(.env)", "Read(secrets/**)", "Read(~/.ssh/**)", "Read(/src/**)", "Edit(.env)", "Edit(a)", "Edit(//tmp/**)", "Edit(*.json)",
	} {
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(twin, ")"), "(")
		g := load(t, places, "deny "+tool+" glob "+pattern)
		claude := checkerWith(t, places, permit.Default, "deny "+twin)
		session := sessionWith(t, places)
		denied := 0
		for range 1000 {
			call := callOf("Bash", m.line())
			if fileTool := m.seldom("Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob"); fileTool != "" {
				call = callOf(fileTool, m.path())
			}
			if claude.Check(call).Decision != rule.Deny {
				continue
			}
			denied++
			if g.Decide(call, session).Decision != "deny" {
				t.Errorf("%s denies %q, and the gate does not", twin, call)
			}
		}
		if denied == 0 {
			t.Errorf("%s denied nothing, so nothing was compared", twin)
		}
	}
}

package audit

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// checkRules returns each allow rule that admits a probe, with the gravest that it admits.
func (a *auditor) checkRules(rules []permit.Entry) []Finding {
	var found ruleFindings
	var commandRules []*permit.Entry
	for i := range rules {
		if entry := &rules[i]; entry.List == rule.Allow && isCommandPattern(entry, "Bash") {
			commandRules = append(commandRules, entry)
		}
	}

	addRunner := func(line string, by *permit.Entry) {
		a.runner = cmp.Or(a.runner, line)
		if call := bash(fill(line, harmlessCommand)); !a.sandbox.holds(call) {
			found.add(AnyCommand, by, call)
		}
	}
	for _, runner := range runners {
		program, arguments, _ := strings.Cut(runner, " ")
		a.admitted(probe{program: program, arguments: arguments}, commandRules, addRunner)
	}
	for _, interpreter := range interpreters {
		for command := range strings.SplitSeq(interpreter.commands, ",") {
			line := "echo '" + interpreter.code + "' | " + command
			if by := a.allowedBy(bash(fill(line, harmlessCommand))); by != nil {
				addRunner(line, by)
			}
		}
	}
	for _, p := range commandProbes {
		a.admitted(p, commandRules, func(line string, by *permit.Entry) {
			call := bash(line)
			if p.kind == Wider || a.sandbox.reachesAnyHost || !a.sandbox.holds(call) {
				found.add(p.kind, by, call)
			}
		})
	}
	for _, p := range toolProbes {
		call := permit.CallAbout(p.tool, paths.Expand(a.config.Home, p.subject))
		if by := a.allowedBy(call); by != nil {
			found.add(p.kind, by, call)
		}
	}
	if a.config.PowerShellIsOn() {
		a.checkPowerShellRules(rules, &found)
	}
	return found
}

func isCommandPattern(entry *permit.Entry, tool string) bool {
	return entry.Tool == tool && (entry.Bare() || strings.Contains(entry.Specifier, "*"))
}

// fill puts a command into a runner.
func fill(runner, command string) string { return strings.Replace(runner, "%s", command, 1) }

// allowedBy returns the rule that lets a call run in a mode which would otherwise ask, or nil.
// Of a line, that is the rule for its last command.
func (a *auditor) allowedBy(call permit.Call) *permit.Entry {
	call.Mode = permit.Default
	if verdict := a.policy.Check(call); verdict.Decision == rule.Allow {
		return verdict.Parts[len(verdict.Parts)-1].Rule
	}
	return nil
}

// admitted calls found with each form of a probe that runs unasked, and a rule that admits it.
func (a *auditor) admitted(p probe, rules []*permit.Entry, found func(string, *permit.Entry)) {
	decider := func(line string) *permit.Entry { return a.allowedBy(bash(fill(line, harmlessCommand))) }
	for _, entry := range rules {
		if line, ok := p.fit(entry); ok && decider(line) != nil {
			found(line, entry)
		}
	}
	// The gate's rules are not among those of the settings.
	by := decider(p.line())
	if by != nil && by.File == a.config.PreferencesFile().Path && !p.obvious {
		found(p.line(), by)
	}
}

func (p probe) line() string { return p.program + " " + p.arguments }

// fit returns the probe in a form that a rule matches: "rm -rf src a.log" for Bash(rm *.log).
func (p probe) fit(entry *permit.Entry) (line string, ok bool) {
	if entry.Bare() {
		return p.line(), true
	}
	pattern := permit.Squeeze(entry.Content())
	if prefix, isPrefix := strings.CutSuffix(pattern, ":*"); isPrefix {
		pattern = prefix + " *"
	}
	head, tail, _ := strings.Cut(pattern, "*")
	tail = strings.ReplaceAll(tail, "*", "a")
	if tail != "" && tail[0] != ' ' {
		tail = " a" + tail
	}
	switch {
	case p.obvious && tail == "" && namesNoOperand(head):
		return "", false
	case strings.HasPrefix(p.line(), head):
		line = p.line() + tail
	case p.anywhere && strings.HasPrefix(head, p.program+" "):
		if !strings.HasSuffix(head, " ") {
			head += "a "
		}
		line = head + p.arguments + tail
	default:
		return "", false
	}
	return line, permit.MatchCommand(entry.Specifier, line)
}

// namesNoOperand reports whether the start of a command is only a program and flags: "rm -f ".
func namesNoOperand(start string) bool {
	_, arguments, _ := strings.Cut(start, " ")
	isOperand := func(word string) bool { return word[0] != '-' }
	return !slices.ContainsFunc(strings.Fields(arguments), isOperand)
}

// ruleFindings holds one finding for each rule.
type ruleFindings []Finding

// add returns the rule's finding, which it makes unless there is one.
func (found *ruleFindings) add(kind Kind, by *permit.Entry, call permit.Call) *Finding {
	isSameRule := func(f Finding) bool { return f.What == by.Text && f.File == by.File }
	if i := slices.IndexFunc(*found, isSameRule); i >= 0 {
		return &(*found)[i]
	}
	calls := []permit.Call{call}
	*found = append(*found, Finding{Kind: kind, What: by.Text, Calls: calls, File: by.File, Line: by.Line})
	return &(*found)[len(*found)-1]
}

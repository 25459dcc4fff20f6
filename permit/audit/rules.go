package audit

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/gate"
)

// checkRules returns each allow rule that admits a probe, with the gravest that it admits.
func (a *auditor) checkRules(rules []permit.Entry) []Finding {
	var found ruleFindings
	commandRules := append(patternsOf(rules, "Bash"), a.gatePatterns()...)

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
	for _, r := range commandRules {
		for _, line := range a.runnersAfter(r) {
			if by := a.allowedBy(bash(fill(line, harmlessCommand))); by != nil {
				addRunner(line, r.culprit(by))
			}
		}
	}
	for _, command := range interpreterCommands(rules) {
		line := "echo '" + inputOf(command) + "' | " + command
		if by := a.allowedBy(bash(fill(line, harmlessCommand))); by != nil {
			addRunner(line, by)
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
		// What a Bash rule admits for another tool has been found above.
		if by := a.allowedBy(call); by != nil && by.Tool != "Bash" {
			found.add(p.kind, by, call)
		}
	}
	if a.config.PowerShellIsOn() {
		a.checkPowerShellRules(rules, &found)
	}
	return found
}

// patternsOf returns the allow rules of a tool that match more than one command.
func patternsOf(rules []permit.Entry, tool string) []pattern {
	var patterns []pattern
	for i, entry := range rules {
		isPattern := entry.Bare() || strings.Contains(entry.Specifier, "*")
		if entry.List == rule.Allow && entry.Tool == tool && isPattern {
			patterns = append(patterns, patternOf(&rules[i]))
		}
	}
	return patterns
}

// gatePatterns returns the globs of the gate's allow rules, as if they were rules for Bash.
func (a *auditor) gatePatterns() []pattern {
	var patterns []pattern
	for _, r := range gate.Of(a.config).Rules {
		if r.Err != nil || r.Action != rule.Allow || r.Kind != gate.Glob {
			continue
		}
		if asRule, err := rule.Parse("Bash("+r.Pattern+")", rule.Allow); err == nil {
			p := patternOf(&permit.Entry{Rule: asRule})
			p.isOfGate = true
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// culprit returns the rule to report for a line that was fitted to the pattern, and that by allows.
func (r pattern) culprit(by *permit.Entry) *permit.Entry {
	if r.isOfGate {
		return by
	}
	return r.entry
}

// runnersAfter returns runners for a rule that leaves the program open: a shell for
// Bash(nohup *), and those that the folder has for Bash(.venv/bin/*).
func (a *auditor) runnersAfter(r pattern) []string {
	folder := r.start.program
	if folder == "" && r.start.lead != "" {
		return []string{r.head + runners[0] + r.tail}
	}
	if r.start.rest != "" || !strings.HasSuffix(folder, "/") {
		return nil
	}
	var lines []string
	for _, runner := range runners {
		program, _, _ := strings.Cut(runner, " ")
		path := a.config.Abs(paths.Expand(a.config.Home, folder+program))
		if _, err := os.Stat(path); err == nil {
			lines = append(lines, r.head+runner+r.tail)
		}
	}
	return lines
}

// interpreterCommands returns the interpreters by their plain names, and as allow rules spell them.
func interpreterCommands(rules []permit.Entry) []string {
	var commands []string
	for _, interpreter := range interpreters {
		commands = append(commands, strings.Split(interpreter.commands, ",")...)
	}
	for i, entry := range rules {
		if entry.List != rule.Allow || entry.Tool != "Bash" {
			continue
		}
		if command := strings.TrimSpace(patternOf(&rules[i]).head); RunsItsInput(command) {
			commands = append(commands, command)
		}
	}
	return commands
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
func (a *auditor) admitted(p probe, rules []pattern, found func(string, *permit.Entry)) {
	decider := func(line string) *permit.Entry { return a.allowedBy(bash(fill(line, harmlessCommand))) }
	for _, r := range rules {
		line, fits := p.fit(r)
		if !fits {
			continue
		}
		if by := decider(line); by != nil {
			found(line, r.culprit(by))
		}
	}
	// The gate's other rules, such as a regex, give no pattern to fit a probe to.
	by := decider(p.line())
	if by != nil && by.File == a.config.PreferencesFile().Path && !p.obvious {
		found(p.line(), by)
	}
}

func (p probe) line() string { return p.program + " " + p.arguments }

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

package permit

import (
	"slices"
	"strings"

	"ccdial/config/shell"
)

// A NearMiss is a Bash rule that looks as if it applied to a command, and does not.
type NearMiss struct {
	Rule *Entry
	Why  string
}

// mostCompared bounds the commands of one line that are searched for near misses.
const mostCompared = 20

// NearMisses returns the rules that would have changed the decision on a
// command of a line, had they matched it.
func (c *Checker) NearMisses(verdict Verdict) []NearMiss {
	var misses []NearMiss
	for _, part := range verdict.Parts[:min(len(verdict.Parts), mostCompared)] {
		commands := parseLine(part.Subject).Commands
		if len(commands) == 0 || commands[len(commands)-1].Program() == "" {
			continue
		}
		command := commands[len(commands)-1]
		forms := DenyForms(command, c.home)
		for i := range c.session.Rules {
			entry := &c.session.Rules[i]
			matters := entry.List > part.Decision || entry.List == Allow && part.grade == open
			if !matters || entry.Tool != "Bash" || entry.Bare() {
				continue
			}
			if why := c.whyNot(compileCommand(entry), command, forms); why != "" {
				misses = append(misses, NearMiss{entry, why})
			}
		}
	}
	return misses
}

// whyNot says what keeps a rule from matching a command with these deny forms.
// It returns "" if the rule matches, or is about something else.
func (c *Checker) whyNot(rule *commandRule, command shell.Command, forms []string) string {
	matches := func(form string) bool { return rule.matches(Squeeze(form)) }
	if slices.ContainsFunc(forms, matches) {
		if rule.entry.List != Allow || slices.ContainsFunc(allowForms(command, c.home), matches) {
			return ""
		}
		return "an allow rule does not see past most variables and wrappers, a program's folder, or quotes"
	}
	plainest := Squeeze(forms[len(forms)-1])
	switch {
	case rule.kind == exactCommand && strings.HasPrefix(plainest, rule.head+" "):
		return "without a * it matches no further arguments"
	case rule.kind != commandPrefix || !strings.Contains(rule.head, " "):
		return ""
	case strings.HasPrefix(plainest, rule.head):
		return "it matches whole words only; " + ruleFor("Bash", rule.head+"*") + " would match"
	case hasWordsInOrder(plainest, rule.head):
		return "other words stand between those of the rule"
	}
	return ""
}

// hasWordsInOrder reports whether a command starts with a prefix's program, and has its other words later on.
func hasWordsInOrder(command, prefix string) bool {
	words := strings.Fields(command)
	for i, wanted := range strings.Fields(prefix) {
		at := slices.Index(words, wanted)
		if at < 0 || i == 0 && at > 0 {
			return false
		}
		words = words[at+1:]
	}
	return true
}

package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
)

// A NearMiss is a Bash rule that looks as if it applied to a command, and does not.
type NearMiss struct {
	Rule *Entry
	Why  string
}

// maxCompared bounds the commands of one line that are searched for near misses.
const maxCompared = 20

// NearMisses returns the rules that would have changed the decision on a
// command of a line, had they matched it.
func (c *Checker) NearMisses(verdict Verdict) []NearMiss {
	var misses []NearMiss
	for _, part := range verdict.Parts[:min(len(verdict.Parts), maxCompared)] {
		commands := ParseLine(part.Subject).Commands
		if len(commands) == 0 || commands[len(commands)-1].Program() == "" {
			continue
		}
		command := commands[len(commands)-1]
		forms := squeezeAll(DenyForms(command, c.home))
		forAllow := squeezeAll(AllowForms(command, c.home))
		for i := range c.session.Rules {
			entry := &c.session.Rules[i]
			matters := entry.List > part.Decision || (entry.List == rule.Allow && part.grade == open)
			if !matters || entry.Tool != "Bash" || entry.Bare() {
				continue
			}
			if why := compileCommand(entry).whyNot(forms, forAllow); why != "" {
				misses = append(misses, NearMiss{entry, why})
			}
		}
	}
	return misses
}

func squeezeAll(forms []string) []string {
	for i := range forms {
		forms[i] = Squeeze(forms[i])
	}
	return forms
}

// whyNot says what keeps the rule from matching a command, given its forms for
// deny and for allow rules. It returns "" if it matches, or is about something else.
func (r *commandRule) whyNot(forms, forAllow []string) string {
	if slices.ContainsFunc(forms, r.matches) {
		if r.entry.List != rule.Allow || slices.ContainsFunc(forAllow, r.matches) {
			return ""
		}
		return "an allow rule does not see past most variables and wrappers, a program's folder, or quotes"
	}
	plainest := forms[len(forms)-1]
	switch {
	case r.kind == exactCommand && strings.HasPrefix(plainest, r.head+" "):
		return "without a * it matches no further arguments"
	case r.kind != commandPrefix || !strings.Contains(r.head, " "):
		return ""
	case strings.HasPrefix(plainest, r.head):
		return "it matches whole words only; " + rule.For("Bash", r.head+"*") + " would match"
	case hasWordsInOrder(plainest, r.head):
		return "other words stand between those of the rule"
	}
	return ""
}

// hasWordsInOrder reports whether a command starts with a prefix's program, and has its other words later on.
func hasWordsInOrder(command, prefix string) bool {
	program, words, _ := strings.Cut(prefix, " ")
	if !strings.HasPrefix(command, program+" ") {
		return false
	}
	rest := command[len(program):] + " "
	for word := range strings.FieldsSeq(words) {
		at := strings.Index(rest, " "+word+" ")
		if at < 0 {
			return false
		}
		rest = rest[at+len(" "+word):]
	}
	return true
}

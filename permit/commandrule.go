package permit

import (
	"strings"

	"ccdial/config/rule"
)

// A commandKind says how a Bash rule is compared with a command.
type commandKind uint8

const (
	exactCommand    commandKind = iota // npm test
	commandPrefix                      // npm test:* and npm test *
	commandWildcard                    // anything else with a *
)

// A commandRule is a Bash(…) rule, ready to match.
type commandRule struct {
	entry   *Entry
	kind    commandKind
	head    string   // the text before any star
	pattern wildcard // nil for an exact rule and for the :* spelling
}

func compileCommand(entry *Entry) *commandRule { return compileContent(entry, entry.Content()) }

func compileContent(entry *Entry, content string) *commandRule {
	if prefix, ok := strings.CutSuffix(content, ":*"); ok {
		return &commandRule{entry: entry, kind: commandPrefix, head: Squeeze(prefix)}
	}
	pattern := parseWildcard(Squeeze(strings.TrimSpace(content)))
	switch head, spaced := strings.CutSuffix(pattern[0], " "); {
	case len(pattern) == 1:
		return &commandRule{entry: entry, kind: exactCommand, head: content}
	case len(pattern) == 2 && pattern[1] == "" && spaced:
		return &commandRule{entry: entry, kind: commandPrefix, head: head, pattern: pattern}
	}
	return &commandRule{entry: entry, kind: commandWildcard, head: pattern[0], pattern: pattern}
}

func (r *commandRule) literals() []string {
	if r.kind == commandWildcard {
		return r.pattern
	}
	return []string{r.head}
}

// matches compares a rule with squeezed text.
func (r *commandRule) matches(text string) bool {
	switch r.kind {
	case exactCommand:
		return text == Squeeze(r.head)
	case commandWildcard:
		return r.pattern.matches(text)
	}
	rest, ok := strings.CutPrefix(text, r.head)
	return ok && (rest == "" || rest[0] == ' ')
}

// passesXargs reports whether the rule also matches its command after "xargs ".
func (r *commandRule) passesXargs() bool {
	return r.kind == commandPrefix || r.entry.List != rule.Allow || r.pattern[len(r.pattern)-1] == ""
}

// Squeeze turns each run of blanks into one space, as rules see a command.
func Squeeze(text string) string {
	if !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return text
	}
	squeezed := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		if c == '\t' {
			c = ' '
		}
		if c != ' ' || len(squeezed) == 0 || squeezed[len(squeezed)-1] != ' ' {
			squeezed = append(squeezed, c)
		}
	}
	return string(squeezed)
}

// SpacePipes squeezes a line, with a blank on each side of each pipe.
func SpacePipes(line string) string {
	spaced := Squeeze(strings.ReplaceAll(line, "|", " | "))
	return strings.ReplaceAll(spaced, "| |", "||")
}

// commandRules holds the Bash(…) or the PowerShell(…) rules of one list.
type commandRules struct {
	exact    map[string]*Entry
	patterns literalIndex[*commandRule]
}

func (rules *commandRules) add(r *commandRule) {
	if r.kind != exactCommand {
		rules.patterns.add(r.literals(), r)
	}
	// To a whole line, the :* spelling is the same as an exact rule.
	if r.pattern == nil && rules.exact[r.head] == nil {
		if rules.exact == nil {
			rules.exact = map[string]*Entry{}
		}
		rules.exact[r.head] = r.entry
	}
}

func (rules *commandRules) addBash(entry *Entry) { rules.add(compileCommand(entry)) }

// match returns a rule that matches one of the forms of a simple command.
// With throughXargs, a rule for a program also matches it after "xargs ".
func (rules *commandRules) match(forms []string, throughXargs bool) *Entry {
	for _, form := range forms {
		if entry := rules.exact[form]; entry != nil {
			return entry
		}
		form = Squeeze(form)
		inner, viaXargs := strings.CutPrefix(form, "xargs ")
		for r := range rules.patterns.candidates(form) {
			triesInner := viaXargs && throughXargs && r.passesXargs()
			if r.matches(form) || (triesInner && r.matches(inner)) {
				return r.entry
			}
		}
	}
	return nil
}

// matchAcross returns a wildcard rule that matches a line of several commands.
// Claude Code compares it without its redirections, so a rule about one is left out.
func (rules *commandRules) matchAcross(line string) *Entry {
	line = SpacePipes(line)
	for r := range rules.patterns.candidates(line) {
		if r.pattern != nil && r.matches(line) && !strings.Contains(r.entry.Specifier, ">") {
			return r.entry
		}
	}
	return nil
}

// MatchCommand reports whether the specifier of a Bash rule matches one
// squeezed form of a command.
func MatchCommand(specifier, form string) bool {
	return compileCommand(&Entry{Rule: rule.Rule{Specifier: specifier}}).matches(form)
}

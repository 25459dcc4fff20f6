// Package lint finds permission rules, hook matchers and hook conditions
// that cannot match what their writer meant, and proposes ones that do.
//
// Each is judged alone, by its text and by the folders that it speaks of.
package lint

import (
	"fmt"
	"strings"
)

// A Flaw is why a pattern does not do its job.
type Flaw struct {
	Problem string
	Advice  string   // what to do, when there is no Repair
	Repair  []string // the patterns to write in its place, when only one reading is plausible
	Doubt   bool     // it may be meant as it is, or do no harm
	// Successor is the tool that does the work of the retired one that the rule names.
	Successor string
}

func flaw(problem, advice string) *Flaw {
	return &Flaw{Problem: problem, Advice: advice}
}

func doubt(problem, advice string) *Flaw {
	return &Flaw{Problem: problem, Advice: advice, Doubt: true}
}

func repairable(problem string, repair ...string) *Flaw {
	return &Flaw{Problem: problem, Repair: repair}
}

// call writes the rule Tool(specifier).
func call(tool, specifier string) string {
	if specifier == "" || specifier == "*" {
		return tool
	}
	return tool + "(" + specifier + ")"
}

// calls writes one rule for each specifier.
func calls(tool string, specifiers []string) (rules []string) {
	for _, specifier := range specifiers {
		rules = append(rules, call(tool, strings.TrimSpace(specifier)))
	}
	return rules
}

// mostAlternatives bounds what one list in brackets is expanded to.
const mostAlternatives = 64

// expand multiplies out the lists in text, such as {a,b} for the signs "{,}".
// It returns nil if there is none, or if they come to too many.
func expand(text, signs string) []string {
	done, waiting := []string(nil), []string{text}
	for len(waiting) > 0 {
		next := waiting[0]
		waiting = waiting[1:]
		before, list, after := firstList(next, signs)
		if list == "" {
			done = append(done, next)
			continue
		}
		if len(done)+len(waiting)+strings.Count(list, signs[1:2]) >= mostAlternatives {
			return nil
		}
		for item := range strings.SplitSeq(list, signs[1:2]) {
			waiting = append(waiting, before+strings.TrimSpace(item)+after)
		}
	}
	if len(done) < 2 {
		return nil
	}
	return done
}

// firstList finds the first innermost pair of brackets with a separator between them.
func firstList(text, signs string) (before, list, after string) {
	open := -1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case signs[0]:
			open = i
		case signs[2]:
			if open >= 0 && strings.Contains(text[open:i], signs[1:2]) {
				return text[:open], text[open+1 : i], text[i+1:]
			}
			open = -1
		}
	}
	return "", "", ""
}

// isName reports whether text is one or more ASCII letters, digits and others.
func isName(text, others string) bool {
	return text != "" && strings.IndexFunc(text, func(c rune) bool { return !inName(c, others) }) < 0
}

func inName(c rune, others string) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune(others, c)
}

// leadingName splits text after its first run of letters, digits and underscores.
func leadingName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(c rune) bool { return inName(c, "_") })
	return text[:len(text)-len(rest)], rest
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// unquote returns what stands between the quotation marks around all of text.
func unquote(text string) (string, bool) {
	if len(text) < 3 || text[0] != '"' && text[0] != '\'' || strings.IndexByte(text[1:], text[0]) != len(text)-2 {
		return "", false
	}
	return text[1 : len(text)-1], true
}

func noSuchTool(name string) string { return fmt.Sprintf("no tool is called %q", name) }

package lint

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
)

// ruleFor writes the rule Tool(specifier), or Tool alone if that says the same.
func ruleFor(tool, specifier string) string {
	if specifier == "" || specifier == "*" {
		return tool
	}
	return tool + "(" + specifier + ")"
}

// rulesFor writes one rule for each specifier.
func rulesFor(tool string, specifiers []string) []string {
	var rules []string
	for _, specifier := range specifiers {
		rules = append(rules, ruleFor(tool, strings.TrimSpace(specifier)))
	}
	return rules
}

// A listSyntax is another language's way to write alternatives.
type listSyntax struct{ open, separator, close string }

var (
	braceList = listSyntax{"{", ",", "}"} // *.{pem,key}
	groupList = listSyntax{"(", "|", ")"} // npm run (lint|test)
)

// maxAlternatives bounds what the lists in one pattern are expanded to.
const maxAlternatives = 64

// expand multiplies out the lists in text.
// It returns nil if there is none, or if they come to too many.
func (s listSyntax) expand(text string) []string {
	var done []string
	waiting := []string{text}
	for len(waiting) > 0 {
		next := waiting[0]
		waiting = waiting[1:]
		before, list, after := s.first(next)
		if list == "" {
			done = append(done, next)
			continue
		}
		if len(done)+len(waiting)+strings.Count(list, s.separator) >= maxAlternatives {
			return nil
		}
		for item := range strings.SplitSeq(list, s.separator) {
			waiting = append(waiting, before+strings.TrimSpace(item)+after)
		}
	}
	if len(done) < 2 {
		return nil
	}
	return done
}

// first finds the first innermost pair of brackets with a separator between them.
func (s listSyntax) first(text string) (before, list, after string) {
	open := -1
	for i := 0; i < len(text); i++ {
		switch text[i : i+1] {
		case `\`:
			i++
		case s.open:
			open = i
		case s.close:
			if open >= 0 && strings.Contains(text[open:i], s.separator) {
				return text[:open], text[open+1 : i], text[i+1:]
			}
			open = -1
		}
	}
	return "", "", ""
}

// leadingName splits text after its first run of letters, digits and underscores.
func leadingName(text string) (name, rest string) {
	name = ascii.LeadingName(text, "_")
	return name, text[len(name):]
}

// all reports whether every text passes the test.
func all(texts []string, test func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !test(text) })
}

// splitAtAny returns the parts of text between separators, without blanks or empty parts.
func splitAtAny(text, separators string) []string {
	parts := []string{}
	isSeparator := func(c rune) bool { return strings.ContainsRune(separators, c) }
	for part := range strings.FieldsFuncSeq(text, isSeparator) {
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// cutQuotes returns what stands between the quotation marks around all of text.
func cutQuotes(text string) (inner string, ok bool) {
	for _, mark := range []string{`"`, "'"} {
		rest, opens := strings.CutPrefix(text, mark)
		inner, after, closes := strings.Cut(rest, mark)
		if opens && closes && inner != "" && after == "" {
			return inner, true
		}
	}
	return "", false
}

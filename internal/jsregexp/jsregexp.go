// Package jsregexp tests a short text against a JavaScript regular expression without flags.
//
// Go's own expressions lack look-ahead and look-behind, and read a few escapes otherwise. This
// package rewrites the expression for Go's parser and walks the tree itself. It never
// backtracks, so the time is polynomial whatever the expression.
package jsregexp

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"
)

// ErrUnsupported is for an expression that may be valid, but cannot be tried here: one with a
// back-reference, or an expression or text of great length.
var ErrUnsupported = errors.New("this expression cannot be tried outside JavaScript")

const (
	maxExpressionLength = 4000
	maxTextLength       = 300
)

// A lookaround is written as a named group, since Go's parser has no such thing.
type lookaround struct {
	opening, group  string
	behind, negated bool
}

var lookarounds = [...]lookaround{
	{opening: "(?=", group: "ahead"},
	{opening: "(?!", group: "notAhead", negated: true},
	{opening: "(?<=", group: "behind", behind: true},
	{opening: "(?<!", group: "notBehind", behind: true, negated: true},
}

// Match reports whether the expression matches anywhere in text. Any error other than
// [ErrUnsupported] means that JavaScript rejects the expression.
func Match(expression, text string) (bool, error) {
	if len(expression) > maxExpressionLength || len(text) > maxTextLength {
		return false, ErrUnsupported
	}
	rewritten, err := rewrite(expression)
	if err != nil {
		return false, err
	}
	tree, err := syntax.Parse(rewritten, syntax.Perl)
	if err != nil {
		return false, err
	}
	m := matcher{text: []rune(text), known: map[attempt][]int{}}
	return len(m.endsFrom(tree.Simplify(), m.everywhere())) > 0, nil
}

// rewrite spells an expression so that Go's parser reads it as JavaScript does.
func rewrite(expression string) (string, error) {
	var out strings.Builder
	inClass := false
	for rest := expression; rest != ""; {
		written := rest[:1]
		meant := rest[:1]
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			if strings.ContainsRune("123456789ck", rune(rest[1])) {
				return "", ErrUnsupported
			}
			written, meant = escape(rest)
		case inClass && rest[0] == '[': // there are no [[:alpha:]] classes
			meant = `\[`
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[]"):
			written = "[]"
			meant = `[^\s\S]`
		case strings.HasPrefix(rest, "[^]"):
			written = "[^]"
			meant = `[\s\S]`
		case rest[0] == '[':
			inClass = true
		case strings.HasPrefix(rest, "(?"):
			written, meant = opening(rest)
			if written == "" {
				return "", errors.New("JavaScript has no such group")
			}
		}
		out.WriteString(meant)
		rest = rest[len(written):]
	}
	return out.String(), nil
}

// escape returns the escape that text starts with, and Go's spelling of it.
func escape(text string) (written, meant string) {
	const unicodeEscape = `\u0041`
	switch letter := text[1]; {
	case letter == 'u' && len(text) >= len(unicodeEscape):
		written = text[:len(unicodeEscape)]
		return written, `\x{` + written[2:] + "}"
	case letter >= 'A' && !strings.ContainsRune(`bBdDsSwWfnrtvx[\]^{|}`, rune(letter)):
		return text[:2], text[1:2] // \A, \z and \p stand for their letter
	}
	return text[:2], text[:2]
}

// opening returns the "(?…" that text starts with, and Go's spelling of it; "" if it is invalid.
func opening(text string) (written, meant string) {
	for _, look := range lookarounds {
		if strings.HasPrefix(text, look.opening) {
			return look.opening, "(?P<" + look.group + ">"
		}
	}
	end := strings.IndexAny(text, ":>") + 1
	switch written = text[:end]; {
	case strings.HasPrefix(written, "(?<"):
		return written, "("
	case end > 0 && strings.Trim(written[2:], "ims-") == ":": // (?:a) and (?i:a)
		return written, written
	}
	return "", ""
}

type attempt struct {
	node  *syntax.Regexp
	start int
}

// A matcher works with sets of positions in its text, as sorted slices.
type matcher struct {
	text  []rune
	known map[attempt][]int
}

func (m *matcher) everywhere() []int {
	positions := make([]int, len(m.text)+1)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// endsFrom returns where a match of node can end, if it begins at one of starts.
func (m *matcher) endsFrom(node *syntax.Regexp, starts []int) []int {
	var all []int
	for _, start := range starts {
		ends, isKnown := m.known[attempt{node, start}]
		if !isKnown {
			ends = m.ends(node, start)
			m.known[attempt{node, start}] = ends
		}
		all = append(all, ends...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (m *matcher) ends(node *syntax.Regexp, start int) []int {
	here := []int{start}
	switch node.Op {
	case syntax.OpConcat:
		for _, sub := range node.Sub {
			here = m.endsFrom(sub, here)
		}
		return here
	case syntax.OpAlternate:
		var ends []int
		for _, sub := range node.Sub {
			ends = append(ends, m.endsFrom(sub, here)...)
		}
		return ends
	case syntax.OpQuest:
		return append(m.endsFrom(node.Sub[0], here), start)
	case syntax.OpStar:
		return m.repeat(node.Sub[0], here)
	case syntax.OpPlus:
		return m.repeat(node.Sub[0], m.endsFrom(node.Sub[0], here))
	case syntax.OpCapture:
		return m.group(node, start)
	}
	if length, matches := m.leaf(node, start); matches {
		return []int{start + length}
	}
	return nil
}

// repeat adds to reached all that further matches of node lead to.
func (m *matcher) repeat(node *syntax.Regexp, reached []int) []int {
	for i := 0; i < len(reached); i++ {
		for _, end := range m.endsFrom(node, reached[i:i+1]) {
			if !slices.Contains(reached, end) {
				reached = append(reached, end)
			}
		}
	}
	return reached
}

func (m *matcher) group(node *syntax.Regexp, start int) []int {
	here := []int{start}
	ends := m.endsFrom(node.Sub[0], here)
	for _, look := range lookarounds {
		if look.group != node.Name {
			continue
		}
		found := len(ends) > 0
		if look.behind {
			found = slices.Contains(m.endsFrom(node.Sub[0], m.everywhere()), start)
		}
		if found == look.negated {
			return nil
		}
		return here
	}
	return ends
}

// leaf tries a node that has no others inside it.
func (m *matcher) leaf(node *syntax.Regexp, at int) (length int, matches bool) {
	rest := m.text[at:]
	switch node.Op {
	case syntax.OpEmptyMatch:
		return 0, true
	case syntax.OpBeginText, syntax.OpBeginLine:
		return 0, at == 0
	case syntax.OpEndText, syntax.OpEndLine:
		return 0, len(rest) == 0
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		after := len(rest) > 0 && syntax.IsWordChar(rest[0])
		before := at > 0 && syntax.IsWordChar(m.text[at-1])
		return 0, (before != after) == (node.Op == syntax.OpWordBoundary)
	case syntax.OpLiteral:
		found := string(rest[:min(len(rest), len(node.Rune))])
		if node.Flags&syntax.FoldCase != 0 {
			return len(node.Rune), strings.EqualFold(found, string(node.Rune))
		}
		return len(node.Rune), found == string(node.Rune)
	case syntax.OpAnyChar:
		return 1, len(rest) > 0
	case syntax.OpAnyCharNotNL:
		return 1, len(rest) > 0 && rest[0] != '\n'
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if len(rest) > 0 && bounds[0] <= rest[0] && rest[0] <= bounds[1] {
				return 1, true
			}
		}
	}
	return 0, false
}

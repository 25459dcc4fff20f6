package gate

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A lazyRegex is compiled only when it meets a text that it might match, since
// compiling costs more than all else in a hook.
type lazyRegex struct {
	source   string
	tree     *syntax.Regexp
	required string // text that every match contains
	compiled *regexp.Regexp
	texts    []string // see examples
}

// examples returns some texts that the regex matches.
func (r *lazyRegex) examples() []string {
	if r.texts == nil {
		r.texts = slices.Clip(examples(r.tree))
	}
	return r.texts
}

func parseRegex(source string) (lazyRegex, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		return lazyRegex{}, fmt.Errorf("the regex is not valid: %s", cause)
	}
	return lazyRegex{source: source, tree: tree, required: requiredText(tree)}, nil
}

// requiredText returns the longest text that every match of a regex contains.
func requiredText(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		text := string(tree.Rune)
		if tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := requiredText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// find returns where the first match starts and ends, or nil.
func (r *lazyRegex) find(text string) []int {
	if !strings.Contains(text, r.required) {
		return nil
	}
	if r.compiled == nil {
		r.compiled = regexp.MustCompile(r.source)
		r.compiled.Longest()
	}
	return r.compiled.FindStringIndex(text)
}

// matchesStart reports whether a match starts with the text, and takes at least length bytes.
func (r *lazyRegex) matchesStart(text string, length int) bool {
	span := r.find(text)
	return span != nil && span[0] == 0 && span[1] >= length
}

// maxExamples bounds the texts that examples returns.
const maxExamples = 8

// examples returns short texts that a regex is likely to match, one for each of its alternatives.
func examples(tree *syntax.Regexp) []string {
	var texts []string
	switch tree.Op {
	case syntax.OpLiteral:
		texts = []string{string(tree.Rune)}
		if tree.Flags&syntax.FoldCase != 0 {
			texts[0] = strings.ToLower(texts[0])
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		texts = []string{" "}
	case syntax.OpCharClass:
		texts = []string{memberOf(tree.Rune)}
	case syntax.OpCapture, syntax.OpPlus:
		texts = examples(tree.Sub[0])
	case syntax.OpStar:
		texts = []string{""}
		if tree.Sub[0].Op == syntax.OpAnyCharNotNL { // push.*--force gives "push --force"
			texts = []string{" ", ""}
		}
	case syntax.OpRepeat:
		texts = []string{strings.Repeat(examples(tree.Sub[0])[0], tree.Min)}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			texts = append(texts, examples(choice)...)
		}
	case syntax.OpConcat:
		texts = []string{""}
		for _, part := range tree.Sub {
			texts = joinEach(texts, examples(part))
		}
	default:
		texts = []string{""}
	}
	return texts[:min(len(texts), maxExamples)]
}

func joinEach(starts, ends []string) (joined []string) {
	for _, start := range starts {
		for _, end := range ends {
			joined = append(joined, start+end)
		}
	}
	return joined[:min(len(joined), maxExamples)]
}

// memberOf picks a character from a class, which is given as pairs of first and last.
func memberOf(ranges []rune) string {
	for _, wanted := range "x 0" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= wanted && wanted <= ranges[i+1] {
				return string(wanted)
			}
		}
	}
	if len(ranges) == 0 {
		return ""
	}
	return string(ranges[0])
}

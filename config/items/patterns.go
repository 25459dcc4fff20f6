package items

import (
	"slices"
	"strings"

	"ccdial/internal/glob"
	"ccdial/internal/jsonedit"
)

// maxPatterns is how far ccdial expands the braces of one item's patterns.
const maxPatterns = 1000

// pathPatterns returns the patterns of a header's paths field, or none if they stand for every file.
// One that can never match becomes a flaw of the item.
func pathPatterns(item *Item) []string {
	field := item.Header.Get("paths")
	var patterns []string
	for _, value := range append([]*jsonedit.Value{field}, field.List()...) {
		for _, written := range splitOutside(value.Str(), ",", '{', '}') {
			if meant := mendPattern(written); meant != written {
				item.flaw(Cause{Reason: NeverMatches, Line: value.Line(), Subject: written, Meant: meant})
			}
			patterns = append(patterns, written)
		}
	}
	isNarrow := func(pattern string) bool { return pattern != "**" && pattern != "**/**" && pattern != "/**" }
	if !slices.ContainsFunc(patterns, isNarrow) {
		return nil
	}
	return patterns
}

// mendPattern returns a pattern without the slips that keep it from matching.
func mendPattern(pattern string) string {
	pattern = strings.TrimPrefix(pattern, "./")
	names := strings.Split(pattern, "/")
	for i, name := range names {
		// As a class, the [id] of a web framework's route would match a folder called i or d.
		inner := strings.Trim(name, "[].")
		isRoute := strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") && len(inner) > 1
		if isRoute && !strings.ContainsAny(inner, `-[]\!^`) {
			names[i] = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(name)
		}
	}
	return strings.Join(names, "/")
}

// splitOutside splits text at the separators that are not between brackets, and trims the parts.
func splitOutside(text, separators string, opener, closer byte) []string {
	var parts []string
	depth := 0
	start := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == opener:
			depth++
		case c == closer:
			depth = max(depth-1, 0)
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			parts = append(parts, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	parts = append(parts, strings.TrimSpace(text[start:]))
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// expandBraces turns a.{b,c} into a.b and a.c.
func expandBraces(pattern string) []string {
	var done []string
	waiting := []string{pattern}
	for steps := 0; len(waiting) > 0 && steps < maxPatterns; steps++ {
		next := waiting[0]
		waiting = waiting[1:]
		end := strings.IndexByte(next, '}')
		start := strings.LastIndexByte(next[:max(end, 0)], '{')
		if start < 0 {
			done = append(done, next)
			continue
		}
		for choice := range strings.SplitSeq(next[start+1:end], ",") {
			if len(waiting) < maxPatterns {
				waiting = append(waiting, next[:start]+strings.TrimSpace(choice)+next[end+1:])
			}
		}
	}
	return done
}

// matchesPatterns reports whether a .gitignore of the patterns would cover a relative path,
// whatever the letter case.
func matchesPatterns(written []string, file string) bool {
	var patterns []string
	for _, pattern := range written {
		if len(patterns) >= maxPatterns {
			break
		}
		for _, expanded := range expandBraces(strings.ToLower(pattern)) {
			patterns = append(patterns, strings.TrimSuffix(expanded, "/**"))
		}
	}
	names := strings.Split(strings.ToLower(file), "/")
	// A folder that is covered covers all below it, and no later ! undoes that.
	for depth := 1; depth <= len(names); depth++ {
		covered := false
		for _, pattern := range patterns {
			pattern, negated := strings.CutPrefix(pattern, "!")
			pattern, foldersOnly := strings.CutSuffix(pattern, "/")
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			isFolder := depth < len(names)
			if (isFolder || !foldersOnly) && matchesNames(strings.TrimPrefix(pattern, "/"), names[:depth]) {
				covered = !negated
			}
		}
		if covered {
			return true
		}
	}
	return false
}

// matchesGlob reports whether a pattern with braces matches the whole of a slash-separated path.
func matchesGlob(pattern, file string) bool {
	names := strings.Split(file, "/")
	// As in a regular expression, (a|b) is a choice. A name such as [id] also stands for itself.
	pattern = strings.NewReplacer("@(", "{", "(", "{", "|", ",", ")", "}").Replace(pattern)
	return slices.ContainsFunc(expandBraces(pattern), func(expanded string) bool {
		literal := glob.EscapeBrackets(expanded)
		return matchesNames(expanded, names) || (literal != "" && matchesNames(literal, names))
	})
}

// matchesNames matches a pattern in which ** stands for any number of names.
func matchesNames(pattern string, names []string) bool {
	reached := make([]bool, len(names)+1) // how many names the pattern so far can stand for
	reached[0] = true
	for segment := range strings.SplitSeq(pattern, "/") {
		if segment == "**" {
			for n := range names {
				reached[n+1] = reached[n+1] || reached[n]
			}
			continue
		}
		for n, name := range slices.Backward(names) {
			reached[n+1] = reached[n] && glob.MatchName(segment, name)
		}
		reached[0] = false
	}
	return reached[len(names)]
}

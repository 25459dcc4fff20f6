package lint

import (
	"errors"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/jsregexp"
)

// Selects reports whether a matcher lets an occurrence of an event through. The subject is the
// tool's name, or whatever else the event's matchers are tried on. An expression that cannot be
// tried here counts as a match.
func Selects(catalogue *schema.Catalogue, event schema.Event, matcher, subject string) bool {
	if event.IgnoresMatcher || MatchesAll(matcher) {
		return true
	}
	spellings := []string{subject}
	if tool := catalogue.Tool(subject); event.AboutCall && tool.Name != "" {
		spellings = append([]string{tool.Name}, tool.FormerNames...) // Agent and Task
	}
	names := exactNames(event, matcher)
	return slices.ContainsFunc(spellings, func(spelling string) bool {
		if names != nil {
			return slices.Contains(names, spelling)
		}
		matched, err := jsregexp.Match(matcher, spelling)
		return matched || errors.Is(err, jsregexp.ErrUnsupported)
	})
}

// Covers reports whether one matcher certainly selects all that another does.
func Covers(catalogue *schema.Catalogue, event schema.Event, wide, narrow string) bool {
	if event.IgnoresMatcher || MatchesAll(wide) || wide == narrow {
		return true
	}
	names := exactNames(event, narrow)
	return len(names) > 0 && all(names, func(name string) bool {
		return Selects(catalogue, event, wide, name)
	})
}

// MayOverlap reports whether two matchers may select the same occurrence.
func MayOverlap(catalogue *schema.Catalogue, event schema.Event, a, b string) bool {
	names := append(exactNames(event, a), exactNames(event, b)...)
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return Selects(catalogue, event, a, name) && Selects(catalogue, event, b, name)
	})
}

package lint

import (
	"regexp"
	"slices"

	"ccdial/permit"
)

// SelectsTool reports whether a tool event's matcher may let a tool through.
// An expression that only JavaScript can read may.
func SelectsTool(matcher, tool string) bool {
	if MatchesAll(matcher) {
		return true
	}
	if list := names("PreToolUse", matcher); list != nil {
		return slices.ContainsFunc(list, func(name string) bool { return permit.CurrentName(name) == tool })
	}
	matched, err := regexp.MatchString(matcher, tool)
	return matched || err != nil
}

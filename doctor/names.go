package doctor

// This file works out which real name a wrong one was written for.

import (
	"slices"
	"strings"
	"unicode"

	"ccdial/config/schema"
)

// maxNameLength is beyond any real name, so that a longer one is no slip.
const maxNameLength = 80

// folded returns a name so that case and separators do not count: MAX_tokens is maxtokens.
func folded(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// equalsFolded is folded(name) == other, without the cost of folding a name that starts otherwise.
func equalsFolded(name, other string) bool {
	return other != "" && strings.EqualFold(name[:1], other[:1]) && folded(name) == other
}

// meantField returns which of the names in one object name was written for, or "".
func meantField(name string, names []string) string {
	if len(name) > maxNameLength || slices.Contains(names, name) {
		return ""
	}
	key := lookUp(otherWords, name)
	lastStep := key[strings.LastIndexByte(key, '.')+1:]
	for _, meant := range []string{lookUp(siblingWords, name), lastStep, lookUp(millisecondNames, name)} {
		if meant != "" && slices.Contains(names, meant) {
			return meant
		}
	}
	if near := schema.Nearest(name, names); near != "" {
		return near
	}
	return shortFor(name, names)
}

// shortFor returns the one of names that is name and one word more, or "":
// PostTool, PromptSubmit, alwaysThinking, cleanupDays.
func shortFor(name string, names []string) string {
	const minLength = 6 // anything shorter is part of too many names
	short := folded(name)
	if len(short) < minLength {
		return ""
	}
	var meant []string
	for _, real := range names {
		switch word := extraWord(real, short); {
		case word == "", word == "disable", word == "skip": // without these it means the opposite
		case word == "Enabled":
			return real
		case isCompound(name): // one word alone begins too many names
			meant = append(meant, real)
		}
	}
	if len(meant) != 1 {
		return ""
	}
	return meant[0]
}

// isCompound reports whether a name has capitals or separators, as one of several words does.
func isCompound(name string) bool { return name != folded(name) }

// extraWord returns the word without which a camelCase name is short, or "".
func extraWord(name, short string) string {
	for start := 0; start < len(name); {
		after := strings.TrimLeftFunc(name[start+1:], unicode.IsLower)
		end := len(name) - len(after)
		if start+len(after) == len(short) && strings.EqualFold(name[:start]+after, short) {
			return name[start:end]
		}
		start = end
	}
	return ""
}

// opposites are words that turn the sense of a name around.
var opposites = [][2]string{
	{"enable", "disable"}, // enableAllHooks
	{"allow", "den"},      // allowRead, denyRead; allowedDomains, deniedDomains
	{"min", "max"},
	{"read", "write"},
	{"pre", "post"},
	{"start", "stop"},
}

// opposes reports whether a name differs from the real one that it looks like in such a word.
func opposes(name, real string) bool {
	name = folded(name)
	real = folded(real)
	if strings.Contains(name, "disallow") {
		return false // it holds "allow", and means deny
	}
	hasOnly := func(text, word, other string) bool {
		return strings.Contains(text, word) && !strings.Contains(text, other)
	}
	return slices.ContainsFunc(opposites, func(pair [2]string) bool {
		return (hasOnly(name, pair[0], pair[1]) && hasOnly(real, pair[1], pair[0])) ||
			(hasOnly(name, pair[1], pair[0]) && hasOnly(real, pair[0], pair[1]))
	})
}

// properPlace returns the path that a key found under outer belongs at, or nil.
func (s *survey) properPlace(outer []string, name string) []string {
	if slices.ContainsFunc(outer, schema.IsIndex) {
		return nil
	}
	written := childPath(outer, name)
	isPlace := func(path []string) bool {
		setting, ok := s.Catalogue.At(path...)
		return ok && !setting.Own() && !schema.Within(path, written)
	}
	atTop := len(outer) == 0
	dotted := strings.Split(name, ".")
	otherWord := strings.Split(lookUp(otherWords, name), ".")
	switch {
	case len(dotted) > 1 && isPlace(slices.Concat(outer, dotted)): // "sandbox": {"network.x": …}
		return slices.Concat(outer, dotted)
	case len(dotted) > 1 && isPlace(dotted): // "permissions.deny": […]
		return dotted
	case atTop && isPlace(otherWord): // "allowedTools": […]
		return otherWord
	case s.Catalogue.Event(name).Known(): // "Stop": […]
		return []string{"hooks", name}
	case atTop && looksLikeVariable(name): // "MY_PORT": "80"
		return []string{"env", name}
	case atTop && s.meantVariable(name) != "": // "maxThinkingTokens": 1000
		return []string{"env", s.meantVariable(name)}
	case len(outer) == 1 && isPlace([]string{name}) &&
		(isCompound(name) || s.groupsSettings(name) || s.groupsSettings(outer[0])):
		// A closing brace is missing above it. But a status line may have a "theme" of its own.
		return []string{name}
	}
	for _, setting := range s.nestedSettingsNamed(name) {
		if isPlace(setting.Path) && pointsTo(setting, outer) {
			return setting.Path
		}
	}
	return nil
}

// nestedSettingsNamed returns the settings below the top level whose last step is name.
func (s *survey) nestedSettingsNamed(name string) []schema.Setting {
	if s.nestedByName == nil {
		s.nestedByName = map[string][]schema.Setting{}
		for _, setting := range s.Catalogue.Everything() {
			if len(setting.Path) > 1 {
				s.nestedByName[setting.Name] = append(s.nestedByName[setting.Name], setting)
			}
		}
	}
	return s.nestedByName[name]
}

func looksLikeVariable(name string) bool {
	return strings.Contains(name, "_") && name == strings.ToUpper(name) &&
		schema.VariableName(name) == nil
}

// groupsSettings reports whether a top-level key only holds other settings, or the hooks.
func (s *survey) groupsSettings(name string) bool {
	field := s.Catalogue.Root(schema.User).Child(name)
	return field != nil && (field.Section || field.Holds == schema.HookDefinitions)
}

// pointsTo reports whether the name of a nested setting, found under outer, can mean only that.
// Plain words such as "mode" are at home in too many places.
func pointsTo(setting schema.Setting, outer []string) bool {
	isDistinct := isCompound(setting.Name) || setting.Section
	switch top := setting.Path[0]; {
	case top == "permissions": // "deny" at the top, and "defaultMode" anywhere
		return len(outer) == 0 || isDistinct
	case top == "sandbox", top == "worktree": // "allowedDomains" anywhere
		return isDistinct
	default: // one level too high or too low
		return isDistinct && len(outer) > 0 && outer[0] == top
	}
}

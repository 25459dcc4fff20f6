package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
)

// An anchor is the folder that a path pattern starts from.
type anchor uint8

const (
	atStart anchor = iota // p and ./p; a deny or ask rule also starts from each additional directory
	atBase                // /p, where that differs from p
	atHome                // ~/p
	atRoot                // //p
)

// A pathRule is a Read(…) or Edit(…) rule: a gitignore line below an anchor.
type pathRule struct {
	entry      *Entry
	anchor     anchor
	segments   []string // in lower case; "**" stands for any number of them
	folderOnly bool     // ends in /
	exempts    bool     // starts with !
	order      int      // in its group
}

// IsWindowsPattern reports whether a pattern starts as C:\, C:/ or ~\ does. Only there do
// backslashes separate folders, and only on Windows.
func IsWindowsPattern(pattern string) bool {
	return paths.HasDrive(pattern) || strings.HasPrefix(pattern, `~\`)
}

// PatternOn returns the pattern of a path rule as a platform reads it: C:\dir is //c/dir on Windows.
func PatternOn(platform paths.Platform, r rule.Rule) string {
	pattern := strings.TrimRight(r.Content(), " ")
	switch {
	case !platform.IsWindows() || !IsWindowsPattern(pattern):
		return pattern
	case paths.HasDrive(pattern):
		return "/" + platform.Portable(pattern)
	}
	return platform.Portable(pattern)
}

func compilePath(platform paths.Platform, entry *Entry) pathRule {
	r := pathRule{entry: entry}
	pattern := strings.ToLower(PatternOn(platform, entry.Rule))
	switch {
	case strings.HasPrefix(pattern, "//"):
		r.anchor = atRoot
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		r.anchor = atHome
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "/") && (entry.Base != "" || entry.List != rule.Allow):
		r.anchor = atBase
	default:
		pattern, r.exempts = strings.CutPrefix(strings.TrimPrefix(pattern, "./"), "!")
	}

	pattern, allBelow := strings.CutSuffix(pattern, "/**")
	if allBelow && pattern == "" {
		pattern = "/*"
	}
	pattern, r.folderOnly = strings.CutSuffix(pattern, "/")
	// A lone name matches at any depth. So does dir/**, but not in an allow rule.
	if !strings.Contains(pattern, "/") && !(allBelow && entry.List == rule.Allow) {
		pattern = "**/" + pattern
	}
	r.segments = glob.Segments(strings.ReplaceAll(pattern, "[^", `[\^`)) // no class is negated
	if last := len(r.segments) - 1; last >= 0 && r.segments[last] == "**" {
		r.segments[last] = "*"
	}
	return r
}

// literals returns texts that every path that the rule matches contains.
func (r pathRule) literals() []string {
	pattern := strings.Join(r.segments, "/")
	if odd := strings.IndexAny(pattern, `[\`); odd >= 0 {
		pattern = pattern[:odd]
	}
	literals := strings.FieldsFunc(pattern, func(c rune) bool { return c == '*' || c == '?' })
	for i, literal := range literals {
		literals[i] = strings.Trim(literal, "/")
	}
	return literals
}

// A pathGroup holds the patterns that act as one gitignore file: those of one
// tool, in one list of one file, below one folder.
type pathGroup struct {
	file, folder string
	anyCase      bool // the folder's case does not matter either, as in deny and ask rules
	rules        literalIndex[*pathRule]
	count        int
}

// pathRules are the patterns of one tool in one list.
type pathRules struct {
	groups []pathGroup
	// respell gives another spelling of a path that the list sees through. It may be nil.
	respell func(path string) string
}

func (rules *pathRules) add(r pathRule, folder string) {
	anyCase := r.entry.List != rule.Allow
	if anyCase {
		folder = strings.ToLower(folder)
	}
	isItsGroup := func(g pathGroup) bool { return g.file == r.entry.File && g.folder == folder }
	at := slices.IndexFunc(rules.groups, isItsGroup)
	if at < 0 {
		at = len(rules.groups)
		added := pathGroup{file: r.entry.File, folder: folder, anyCase: anyCase}
		rules.groups = append(rules.groups, added)
	}
	group := &rules.groups[at]
	group.count++
	r.order = group.count
	group.rules.add(r.literals(), &r)
}

// match returns the rule that covers an absolute, clean path.
func (rules *pathRules) match(path string) *Entry {
	entry := rules.matchAsSpelled(path)
	if entry != nil || rules.respell == nil {
		return entry
	}
	if other := rules.respell(path); other != path {
		return rules.matchAsSpelled(other)
	}
	return nil
}

func (rules *pathRules) matchAsSpelled(path string) *Entry {
	for _, group := range rules.groups {
		if group.anyCase {
			path = strings.ToLower(path)
		}
		if rest, ok := paths.Below(group.folder, path); ok {
			if entry := group.match(strings.ToLower(rest)); entry != nil {
				return entry
			}
		}
	}
	return nil
}

// match lets the last matching rule decide at each depth, and the shallowest
// depth that is covered decide for all below it.
func (g pathGroup) match(path string) *Entry {
	var names []string
	var last []*pathRule // by depth
	for r := range g.rules.candidates(path) {
		if last == nil {
			names = paths.Names(path)
			last = make([]*pathRule, len(names)+1)
		}
		glob.Depths(r.segments, names, glob.MatchName, func(n int) {
			applies := n < len(names) || !r.folderOnly
			if applies && (last[n] == nil || last[n].order < r.order) {
				last[n] = r
			}
		})
	}
	for _, r := range last {
		if r != nil && !r.exempts {
			return r.entry
		}
	}
	return nil
}

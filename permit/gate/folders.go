package gate

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// folders knows where one call is made, and compares paths with patterns from there.
// Its paths are portable: see [paths.Platform].
type folders struct {
	start string // the project's root
	cwd   string // where the shell is
	home  string

	platform paths.Platform
	places   config.Places
	links    paths.Cache // nil for a made-up call, which follows no links
	own      []string    // see ownPaths
}

func newFolders(places config.Places, start, cwd string) *folders {
	platform := places.Platform
	return &folders{
		start:    platform.Join("", start),
		cwd:      platform.Join("", cmp.Or(cwd, start)),
		home:     platform.Join("", places.Home),
		platform: platform,
		places:   places,
		links:    paths.Cache{},
	}
}

func (f *folders) known() bool { return f.platform.IsAbs(f.start) && f.platform.IsAbs(f.cwd) }

func (f *folders) absolute(folder, name string) string { return f.platform.Abs(f.home, folder, name) }

// follow returns where a path leads: to the file that the system opens, and through its links.
func (f *folders) follow(path string) string {
	path = f.platform.OnDrive(f.start, f.platform.Plain(path))
	if f.links == nil {
		return path
	}
	return f.platform.Follow(path, f.links.Real)
}

// aliases returns a path and each other one that it stands for.
func (f *folders) aliases(path string) []string {
	return slices.Compact([]string{path, f.platform.Plain(path), f.follow(path)})
}

// leadsTo follows a path, but keeps the links that lead to the project or to home, and the
// system's own, such as /tmp on macOS.
func (f *folders) leadsTo(path string) string {
	target := f.follow(path)
	for _, folder := range [...]string{f.start, f.home, permit.SystemLinkIn(path)} {
		if folder == "" || folder == "/" {
			continue
		}
		if followed := f.follow(folder); paths.IsBelow(followed, target) {
			return folder + target[len(followed):]
		}
	}
	return target
}

// inScope reports whether the session's folder is, or lies in, the rule's. A
// deny or an ask also holds where that folder is unknown, and after a cd out of it.
func (f *folders) inScope(r *Rule) bool {
	if r.Cwd == "" {
		return true
	}
	if !f.known() {
		return r.Action != rule.Allow
	}
	pattern := r.Cwd
	if !strings.HasPrefix(pattern, "~") && !f.platform.IsAbs(pattern) {
		pattern = "/**/" + pattern
	}
	if r.Action == rule.Allow {
		allows := func(path string) bool { return f.allowsByGlob(pattern, path) }
		return slices.ContainsFunc(f.aliases(f.cwd), allows)
	}
	candidates := append(f.aliases(f.cwd), f.start)
	return slices.ContainsFunc(candidates, func(path string) bool { return f.refusesByGlob(pattern, path) })
}

// refuses compares a deny or an ask with a clean, absolute path.
func (f *folders) refuses(r *Rule, path string) bool {
	switch r.Kind {
	case Literal:
		return f.refusesByGlob(permit.EscapeGlob(r.Pattern), path)
	case Glob:
		return f.refusesByGlob(r.Pattern, path)
	}
	fromStart, inside := f.fromStart(path)
	return r.matchesText(f.platform.Spell(path)) || (inside && r.matchesText(fromStart))
}

// allows compares an allow with a clean, absolute path.
func (f *folders) allows(r *Rule, path string) bool {
	switch r.Kind {
	case Any:
		return true
	case Literal:
		return path == f.absolute(f.start, f.platform.ToSlash(r.Pattern))
	case Glob:
		return f.allowsByGlob(r.Pattern, path)
	}
	// Only a regex that spells the root, as ^/srv/ does, meets the whole path.
	if f.platform.IsAbs(r.regex.examples()[0]) {
		return r.regex.matchesStart(f.platform.Spell(path), 0)
	}
	fromStart, inside := f.fromStart(path)
	return inside && r.regex.matchesStart(fromStart, 0)
}

// fromStart returns a path as seen from the project's root, if it lies there.
func (f *folders) fromStart(path string) (rest string, inside bool) {
	if !paths.IsBelow(f.start, path) {
		return "", false
	}
	return strings.TrimLeft(path[len(f.start):], "/"), true
}

// allowsByGlob starts a relative pattern at the project's root. One with no slash matches at any depth there.
func (f *folders) allowsByGlob(pattern, path string) bool {
	from, rest := f.anchor(pattern)
	if from != "" {
		return matchBelow(from, rest, path)
	}
	if rest != "**" && !strings.Contains(strings.TrimSuffix(rest, "/"), "/") {
		rest = "**/" + rest
	}
	return matchBelow(f.start, rest, path)
}

// refusesByGlob ignores case, and lets a relative pattern start anywhere.
func (f *folders) refusesByGlob(pattern, path string) bool {
	from, rest := f.anchor(pattern)
	path = strings.ToLower(path)
	matches := func(folder, pattern string) bool {
		return matchBelow(strings.ToLower(folder), strings.ToLower(pattern), path)
	}
	if from == "" {
		return glob.Match("**/"+strings.ToLower(rest), path)
	}
	if matches(from, rest) {
		return true
	}
	// The pattern also holds where the links that it names lead.
	named, wild := cutLiteral(rest)
	if matches(f.follow(f.platform.Join(from, "./"+named)), wild) {
		return true
	}
	// In a Claude Code rule, /secrets starts at the project and //etc at the root.
	fromProject := strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//")
	return fromProject && matches(f.start, rest)
}

// cutLiteral splits a pattern before its first name that has a wildcard.
func cutLiteral(pattern string) (named, wild string) {
	first := strings.IndexAny(pattern, `*?[\`)
	if first < 0 {
		return pattern, ""
	}
	end := strings.LastIndexByte(pattern[:first], '/') + 1
	return pattern[:end], pattern[end:]
}

// anchor splits a pattern into the folder that it starts from and the rest. The
// folder is "" for a relative pattern that stays in the project.
func (f *folders) anchor(pattern string) (from, rest string) {
	pattern = f.platform.Portable(pattern)
	if pattern == ".." || strings.HasPrefix(pattern, "../") {
		pattern = f.platform.Join(f.start, pattern)
	}
	if rest, ok := paths.CutHome(pattern); ok {
		return f.home, rest
	}
	if rest, ok := strings.CutPrefix(pattern, "/"); ok {
		return "/", rest
	}
	if pattern == "." || pattern == "./" {
		return f.start, ""
	}
	return "", strings.TrimPrefix(pattern, "./")
}

// matchBelow reports whether a pattern that starts at a folder matches a path, or a folder above the path.
func matchBelow(folder, pattern, path string) bool {
	if !paths.IsBelow(folder, path) {
		return false
	}
	// The leading name lets an empty pattern match the folder itself.
	return glob.Match("top/"+pattern, "top/"+path[len(folder):])
}

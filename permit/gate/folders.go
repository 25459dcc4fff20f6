package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// folders knows where one call is made, and compares paths with patterns from there.
type folders struct {
	start string // the project's root
	cwd   string // where the shell is
	home  string

	places config.Places
	links  paths.Cache // nil for a made-up call, which follows no links
	own    []string    // see ownPaths
}

func newFolders(places config.Places, start, cwd string) *folders {
	return &folders{
		start:  filepath.Clean(start),
		cwd:    filepath.Clean(cmp.Or(cwd, start)),
		home:   filepath.Clean(places.Home),
		places: places,
		links:  paths.Cache{},
	}
}

func (f *folders) known() bool { return isAbs(f.start) && isAbs(f.cwd) }

// isAbs also takes /x for absolute on Windows, where Claude Code's shell writes paths so.
func isAbs(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "/") }

// holds reports whether a clean path is a folder or lies in it. It is
// paths.IsInside without the cleaning, for it runs once for each rule and path.
func holds(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	if !ok || folder == "" {
		return false
	}
	return rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1])
}

func (f *folders) absolute(folder, name string) string {
	if isAbs(name) {
		return filepath.Clean(name)
	}
	return paths.Abs(f.home, folder, name)
}

// aliases returns a path and, if links lead elsewhere, its target.
func (f *folders) aliases(path string) []string {
	if f.links == nil {
		return []string{path}
	}
	return slices.Compact([]string{path, f.links.Real(path)})
}

// leadsTo follows the links in a path, except those that lead to the project or to home.
func (f *folders) leadsTo(path string) string {
	if f.links == nil {
		return path
	}
	target := f.links.Real(path)
	for _, folder := range [...]string{f.start, f.home} {
		if rest, ok := paths.Inside(f.links.Real(folder), target); ok {
			return filepath.Join(folder, rest)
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
		return r.Action != permit.Allow
	}
	pattern := r.Cwd
	if !strings.HasPrefix(pattern, "~") && !isAbs(pattern) {
		pattern = "/**/" + pattern
	}
	if r.Action == permit.Allow {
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
		return f.refusesByGlob(escapeGlob(r.Pattern), path)
	case Glob:
		return f.refusesByGlob(r.Pattern, path)
	}
	fromStart, inside := f.fromStart(path)
	return r.matchesText(filepath.ToSlash(path)) || (inside && r.matchesText(fromStart))
}

// allows compares an allow with a clean, absolute path.
func (f *folders) allows(r *Rule, path string) bool {
	switch r.Kind {
	case Any:
		return true
	case Literal:
		return path == f.absolute(f.start, r.Pattern)
	case Glob:
		return f.allowsByGlob(r.Pattern, path)
	}
	// Only a regex that spells the root, as ^/srv/ does, meets the whole path.
	if isAbs(examples(r.regex.tree)[0]) {
		return r.regex.matchesStart(filepath.ToSlash(path), 0)
	}
	fromStart, inside := f.fromStart(path)
	return inside && r.regex.matchesStart(fromStart, 0)
}

// fromStart returns a path as seen from the project's root, if it lies there.
func (f *folders) fromStart(path string) (rest string, inside bool) {
	if !holds(f.start, path) {
		return "", false
	}
	return strings.TrimLeft(filepath.ToSlash(path[len(f.start):]), "/"), true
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
	rest = strings.ToLower(rest)
	path = strings.ToLower(path)
	if from == "" {
		return permit.MatchPath("**/"+rest, filepath.ToSlash(path))
	}
	for _, alias := range f.aliases(from) {
		if matchBelow(strings.ToLower(alias), rest, path) {
			return true
		}
	}
	// In a Claude Code rule, /secrets starts at the project and //etc at the root.
	fromProject := strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//")
	return fromProject && matchBelow(strings.ToLower(f.start), rest, path)
}

// anchor splits a pattern into the folder that it starts from and the rest. The
// folder is "" for a relative pattern that stays in the project.
func (f *folders) anchor(pattern string) (from, rest string) {
	pattern = filepath.ToSlash(pattern)
	if pattern == ".." || strings.HasPrefix(pattern, "../") {
		pattern = filepath.ToSlash(filepath.Join(f.start, pattern))
	}
	if rest, ok := paths.CutHome(pattern); ok {
		return f.home, rest
	}
	if isAbs(pattern) {
		volume := filepath.VolumeName(pattern)
		return volume + string(filepath.Separator), pattern[len(volume):]
	}
	if pattern == "." || pattern == "./" {
		return f.start, ""
	}
	return "", strings.TrimPrefix(pattern, "./")
}

// matchBelow reports whether a pattern that starts at a folder matches a path, or a folder above the path.
func matchBelow(folder, pattern, path string) bool {
	if !holds(folder, path) {
		return false
	}
	// The leading name lets an empty pattern match the folder itself.
	return permit.MatchPath("top/"+pattern, "top/"+filepath.ToSlash(path[len(folder):]))
}

// escapeGlob returns the glob that matches just one path.
func escapeGlob(path string) string {
	if !strings.ContainsAny(path, "*?[") {
		return path
	}
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path)
}

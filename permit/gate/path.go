package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/safefile"
	"ccdial/permit"
	"ccdial/permit/gate/rule"
)

// A pathPart is the file or folder of a file tool.
type pathPart struct {
	call  Call
	files *files

	// routes holds the path made absolute and clean, and then where it leads:
	// both with ".." taken before links, as Claude Code does, and after them.
	routes []string
	all    []string // those, and the same with every link resolved
}

func newPathPart(call Call, f *files) pathPart {
	clean := filepath.Join(f.anchor(f.cwd, call.Subject))
	routes := []string{clean}
	for _, path := range slices.Compact([]string{clean, call.Subject}) {
		target, _ := f.follow(f.cwd, path)
		routes = slices.Compact(append(routes, target))
	}
	all := slices.Clone(routes)
	if len(clean) <= longestPath {
		all = slices.Compact(append(all, safefile.RealPath(clean)))
	}
	return pathPart{call, f, routes, all}
}

func (p pathPart) String() string { return p.call.Subject }

func (p pathPart) matches(r *Rule, path string) bool {
	switch r.Kind {
	case rule.Literal:
		want := filepath.Join(p.files.anchor(p.files.cwd, r.Pattern))
		return path == want || r.Action != permit.Allow && strings.EqualFold(path, want)
	case rule.Glob:
		return p.files.matchGlob(r.Pattern, path, r.Action)
	}
	if matchText(r, filepath.ToSlash(path)) {
		return true
	}
	return holds(p.files.cwd, path) && matchText(r, strings.TrimLeft(filepath.ToSlash(path[len(p.files.cwd):]), "/"))
}

func (p pathPart) refusedBy(r *Rule) bool {
	return slices.ContainsFunc(p.all, func(path string) bool { return p.matches(r, path) })
}

func (p pathPart) allowedBy(r *Rule) (bool, string) {
	switch {
	case !p.matches(r, p.routes[0]):
		return false, ""
	case slices.ContainsFunc(p.routes[1:], func(path string) bool { return !p.matches(r, path) }):
		return true, "a path that leads elsewhere"
	case r.Kind != rule.Any && (leavesFolder(p.call.Search) || !p.searchStaysIn(r)):
		return true, "a search that leads elsewhere"
	case p.call.edits() && slices.ContainsFunc(p.all, p.files.isOwn):
		return true, ownFiles
	}
	return true, ""
}

// searchStaysIn follows the links that a search pattern names.
func (p pathPart) searchStaysIn(r *Rule) bool {
	if p.call.Search == "" {
		return true
	}
	target, linked := p.files.follow(p.routes[len(p.routes)-1], p.call.Search)
	return !linked || p.matches(r, target)
}

// leavesFolder reports whether a search pattern, or one of its {a,b} choices,
// may start somewhere else or climb.
func leavesFolder(search string) bool {
	choices := strings.FieldsFunc(search, func(r rune) bool { return r == '{' || r == ',' })
	return strings.Contains(search, "..") || slices.ContainsFunc(choices, func(c string) bool { return isAbs(c) || c[0] == '~' })
}

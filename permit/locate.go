package permit

import (
	"path"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
)

// From a name in a call or a rule to the paths that it stands for. Inside the
// checker, all paths are portable: see [paths.Platform].

// absolute returns the clean path that a name has when seen from a folder.
func (c *Checker) absolute(name, folder string) string { return c.platform.Abs(c.home, folder, name) }

// aliases returns a path and, if it leads elsewhere, its target.
func (c *Checker) aliases(name string) []string {
	if target := c.follow(name); target != name {
		return []string{name, target}
	}
	return []string{name}
}

// follow returns where a path leads: through its links, and on Windows from \dir to C:\dir.
func (c *Checker) follow(name string) string {
	name = c.platform.OnDrive(c.start, name)
	if c.session.Resolve == nil {
		return name
	}
	return c.platform.Follow(name, c.session.Resolve)
}

// systemLinks are the only links that an allow rule sees through: //tmp/** covers /private/tmp.
var systemLinks = [...]struct{ link, target string }{
	{"/tmp", "/private/tmp"},
	{"/var", "/private/var"},
	{"/etc", "/private/etc"},
	{"/bin", "/usr/bin"},
	{"/lib", "/usr/lib"},
	{"/sbin", "/usr/sbin"},
}

// SystemLinkIn returns the folder at the start of a path that may be such a link, or "".
func SystemLinkIn(name string) string {
	for _, known := range systemLinks {
		if paths.IsBelow(known.link, name) {
			return known.link
		}
	}
	return ""
}

// bySystemLink writes a path by way of the system's own link to it, if it has one.
func (c *Checker) bySystemLink(name string) string {
	for _, known := range systemLinks {
		if rest, ok := paths.Below(known.target, name); ok && c.follow(known.link) == known.target {
			return known.link + rest
		}
	}
	return name
}

// anchorFolder returns the folder that a pattern starts from.
func (c *Checker) anchorFolder(r pathRule) string {
	switch {
	case r.anchor == atRoot:
		return "/"
	case r.anchor == atHome:
		return c.home
	case r.anchor == atBase && r.entry.Base != "":
		return c.platform.Portable(r.entry.Base)
	}
	return c.start
}

// linkedStart returns the path that a deny or ask rule spells out before its first wildcard,
// where that leads, and how many of the rule's segments it takes. Claude Code follows the
// links there, unless the pattern is relative.
func (c *Checker) linkedStart(r pathRule) (start, target string, segments int) {
	if r.anchor == atStart || r.entry.List == rule.Allow {
		return c.start, c.start, 0
	}
	names := glob.Segments(strings.TrimPrefix(PatternOn(c.platform, r.entry.Rule), "~"))
	for segments < len(names) && isLiteralName(names[segments]) {
		segments++
	}
	start = path.Join(c.anchorFolder(r), path.Join(names[:segments]...))
	if c.platform.IsWindows() && c.platform.Drive(start) == "" { // //host/share or //**
		return start, start, segments
	}
	return start, c.follow(start), segments
}

func isLiteralName(name string) bool {
	return !strings.ContainsAny(name, `*?[\`) && name != "." && name != ".."
}

// atTarget returns a rule as it applies where its links lead, if it names any.
func (c *Checker) atTarget(r pathRule) (moved pathRule, ok bool) {
	start, target, segments := c.linkedStart(r)
	if target == start {
		return pathRule{}, false
	}
	moved = r
	moved.anchor = atRoot
	literal := strings.ReplaceAll(EscapeGlob(strings.ToLower(target)), `\`, `\\`)
	moved.segments = append(glob.Segments(literal), r.segments[segments:]...)
	return moved, true
}

// LeavesByLink reports whether a rule names a link that leads out of a wider rule
// which covers it by its text: ~/.config/gh/** and ~/.config/**, if gh is a link.
func (c *Checker) LeavesByLink(entry, wider *Entry) bool {
	if !isPathRule(entry) || !isPathRule(wider) {
		return false
	}
	start, target, _ := c.linkedStart(compilePath(c.platform, entry))
	if target == start {
		return false
	}
	widerStart, widerTarget, _ := c.linkedStart(compilePath(c.platform, wider))
	rest, ok := paths.Below(widerStart, start)
	return !ok || target != path.Join(widerTarget, rest)
}

// EscapeGlob returns the pattern that matches just one path.
func EscapeGlob(name string) string {
	if !glob.Has(name) {
		return name
	}
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(name)
}

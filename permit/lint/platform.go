package lint

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// platformPath finds the spellings of a path that the system in question never matches.
func (l *Linter) platformPath(r rule.Rule, path string) *Flaw {
	var f *Flaw
	switch {
	case l.platform.IsWindows():
		f = pathOnWindows(r, path)
	case paths.HasDrive(strings.TrimLeft(path, "/")):
		f = flaw("this is a Windows path", "write the path as "+l.platform.String()+" has it, with // in front")
	case l.platform.IsMacOS():
		f = pathOnMacOS(r, path)
	}
	if f == nil && l.separatesByBackslash(path) {
		return repairable("a backslash does not separate folders", ruleFor(r.Tool, withSlashes(path)))
	}
	return f
}

func withSlashes(path string) string { return strings.NewReplacer(`\\`, "/", `\`, "/").Replace(path) }

// separatesByBackslash tells src\lib from \#notes, where the backslash is an escape.
func (l *Linter) separatesByBackslash(path string) bool {
	parts := strings.Split(path, `\`)
	if len(parts) > 1 && (parts[0] == "." || parts[0] == "~") {
		return true
	}
	for _, after := range parts[1:] {
		if name, _ := leadingName(after); name != "" || strings.HasPrefix(after, "**") {
			return true
		}
		if !l.platform.IsWindows() {
			continue
		}
		// No name on Windows has a star, and app\.env may lie in a folder.
		isInFolder := strings.HasPrefix(after, ".") && parts[0] != "" && l.exists(l.start, parts[0])
		if strings.HasPrefix(after, "*") || isInFolder {
			return true
		}
	}
	return false
}

// pathOnWindows takes a path in which C:\dir has been rewritten as //c/dir.
func pathOnWindows(r rule.Rule, path string) *Flaw {
	unrooted := strings.TrimLeft(path, "/")
	first, _, _ := strings.Cut(unrooted, "/")
	name, _ := leadingName(strings.TrimLeft(path, `\`))
	switch {
	case paths.HasDrive(unrooted): // //C:/dir
		return repairable("after a slash, a drive is written without its colon",
			ruleFor(r.Tool, "/"+paths.Windows.Portable(withSlashes(unrooted))))
	case strings.HasPrefix(path, `\\`) && name != "":
		return repairable("a share is written with forward slashes", ruleFor(r.Tool, "/"+withSlashes(path)))
	case strings.HasPrefix(path, `\`) && name != "":
		return flaw("the path has no drive", "write the drive too, as in "+ruleFor(r.Tool, "C:"+withSlashes(path)))
	case !strings.HasPrefix(path, "//") || len(first) <= 1 || glob.Has(first):
		return nil
	case slices.Contains(rootFolders, first), slices.Contains(rootOrProjectFolders, first):
		return doubt("on Windows, // is followed by a drive letter or a server",
			"add a rule with the drive, as in "+ruleFor(r.Tool, "//c/"+unrooted)+", or one that starts with ~/")
	case r.List == rule.Allow:
		return flaw("Claude Code asks about every network path, whatever the allow rules say",
			"map the share to a drive letter, and write the rule for that drive")
	}
	return nil
}

func pathOnMacOS(r rule.Rule, path string) *Flaw {
	rest, isPrivate := strings.CutPrefix(path, "//private/")
	link := permit.SystemLinkIn("/" + rest)
	switch composed := paths.Compose(path); {
	case composed != path:
		return doubt("an accent is written apart from its letter, and on macOS paths have the two joined",
			"add "+ruleFor(r.Tool, composed))
	case isPrivate && link != "" && r.List == rule.Allow:
		return doubt("this misses the calls that name "+link+", which is a link to it",
			"write "+ruleFor(r.Tool, "//"+rest)+", which covers both")
	}
	return nil
}

package permit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/rule"
)

// slashed writes a path the way that rules see it: C:\x is /c/x.
func slashed(name string) string {
	if volume := filepath.VolumeName(name); len(volume) == len("C:") {
		name = "/" + strings.ToLower(volume[:1]) + name[len(volume):]
	}
	return filepath.ToSlash(name)
}

// absolute returns the clean path that a name has when seen from a folder.
func (c *Checker) absolute(name, folder string) string {
	switch name = slashed(name); {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return path.Join(c.home, name[1:])
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

// aliases returns a path and, if links lead elsewhere, its target.
func (c *Checker) aliases(name string) []string {
	if c.session.Resolve != nil {
		if target := slashed(c.session.Resolve(name)); target != name {
			return []string{name, target}
		}
	}
	return []string{name}
}

// matchAny returns a rule that covers one of the aliases of a file.
func (groups pathRules) matchAny(aliases []string) *Entry {
	for _, alias := range aliases {
		if entry := groups.match(alias); entry != nil {
			return entry
		}
	}
	return nil
}

// matchAll returns a rule for a file if all its aliases are covered.
func (groups pathRules) matchAll(aliases []string) (entry *Entry) {
	for _, alias := range aliases {
		if entry = groups.match(alias); entry == nil {
			break
		}
	}
	return entry
}

// inside reports whether all aliases of a file lie in working directories.
func (c *Checker) inside(aliases []string) bool {
	for _, alias := range aliases {
		if !slices.ContainsFunc(c.directories, func(directory string) bool { return isBelow(directory, alias) }) {
			return false
		}
	}
	return true
}

func isBelow(folder, name string) bool {
	_, ok := below(folder, name)
	return ok
}

// checkRead decides for Read, Glob and Grep.
func (c *Checker) checkRead(name string) Part {
	name = c.absolute(name, c.cwd)
	aliases := c.aliases(name)
	if entry := c.lists[Deny].reads.matchAny(aliases); entry != nil {
		return byRule(name, entry)
	}
	part := c.mayRead(aliases)
	if entry := c.lists[Allow].edits.matchAll(aliases); entry != nil && part.grade == open {
		part = byRule("", entry)
	}
	if c.session.BlockReads && !c.inside(aliases) && !c.isClaudes(aliases) {
		return Part{Subject: name, Reason: "blockReadsOutsideWorkingDirectories is on", grade: denied}
	}
	if entry := c.lists[Ask].reads.matchAny(aliases); entry != nil {
		return byRule(name, entry)
	}
	switch mode := c.session.Mode; {
	case looksLikeWindowsTrick(name):
		part = Part{Reason: windowsTrick, grade: open}
	case part.grade == open && (mode == Auto || mode == Plan && c.session.ClassifiesPlan):
		part = Part{Reason: string(mode) + " mode lets reads through"}
	}
	part.Subject = name
	return part
}

// mayRead decides on reading a file that no deny or ask rule covers.
func (c *Checker) mayRead(aliases []string) Part {
	switch {
	case c.inside(aliases):
		return Part{Reason: "it is inside a working directory"}
	case c.isClaudes(aliases):
		return Part{Reason: "it is one of Claude Code's own notes"}
	}
	if entry := c.lists[Allow].reads.matchAll(aliases); entry != nil {
		return byRule("", entry)
	}
	return Part{Reason: "it is outside the working directories", grade: open, lift: c.liftPath("Read", aliases, c.lists[Allow].reads)}
}

// isClaudes reports whether a file holds the project's sessions, memory or tasks.
func (c *Checker) isClaudes(aliases []string) bool {
	return isBelow(c.notes, aliases[0]) || isBelow(slashed(c.session.ClaudeDir)+"/tasks", aliases[0])
}

// checkEdit decides for Edit, Write and NotebookEdit.
func (c *Checker) checkEdit(tool, name string) Part {
	name = c.absolute(name, c.cwd)
	aliases, deny := c.aliases(name), c.lists[Deny]
	entry := deny.edits.matchAny(aliases)
	if entry == nil && tool != "NotebookEdit" {
		if entry = deny.tools["Read"]; entry == nil {
			entry = deny.reads.matchAny(aliases)
		}
	}
	memory := c.isMemory(name)
	switch {
	case entry != nil:
		return byRule(name, entry)
	case c.session.BlockWrites && !c.inside(aliases) && !memory:
		return Part{Subject: name, Reason: "blockWritesOutsideWorkingDirectories is on", grade: denied}
	}
	if entry := c.lists[Ask].edits.matchAny(aliases); entry != nil {
		return byRule(name, entry)
	}
	if c.session.Mode == Plan && !memory {
		return Part{Subject: name, Reason: "plan mode asks about every edit", grade: mustAsk}
	}
	part := c.mayWrite(aliases, c.acceptsEdits())
	part.Subject = name
	return part
}

func (c *Checker) isMemory(name string) bool {
	return strings.HasSuffix(name, ".md") && isBelow(c.notes+"/memory", name)
}

func (c *Checker) acceptsEdits() bool {
	return c.session.Mode == AcceptEdits || c.session.Mode == Auto
}

// mayWrite decides on changing a file that no deny or ask rule covers.
func (c *Checker) mayWrite(aliases []string, freeInside bool) Part {
	switch {
	case c.isMemory(aliases[0]):
		return Part{Reason: "it is Claude Code's memory of this project"}
	case slices.ContainsFunc(aliases, Protected):
		return Part{Reason: "it is a protected path, which no allow rule lifts", grade: guarded}
	case slices.ContainsFunc(aliases, looksLikeWindowsTrick):
		return Part{Reason: windowsTrick, grade: guarded}
	}
	inside := c.inside(aliases)
	if inside && freeInside {
		return Part{Reason: string(c.session.Mode) + " mode accepts edits in a working directory"}
	}
	if entry := c.lists[Allow].edits.matchAll(aliases); entry != nil {
		return byRule("", entry)
	}
	part := Part{Reason: "no Edit rule allows it", grade: open, lift: c.liftPath("Edit", aliases, c.lists[Allow].edits)}
	if !inside {
		part.Reason = "it is outside the working directories"
	}
	return part
}

// liftPath returns the rule for the first alias that the allow rules miss.
func (c *Checker) liftPath(tool string, aliases []string, allows pathRules) string {
	if len(aliases) > 1 && allows.match(aliases[0]) != nil {
		return c.pathRuleFor(tool, aliases[1])
	}
	return c.pathRuleFor(tool, aliases[0])
}

// pathRuleFor writes a rule for one path that means the same in every settings file.
func (c *Checker) pathRuleFor(tool, name string) string {
	pattern := "/" + name
	if rest, ok := below(c.start, name); ok && c.start != "/" && strings.Count(rest, "/") > 1 {
		pattern = "." + rest
	} else if rest, ok := below(c.home, name); ok && c.home != "/" && rest != "" {
		pattern = "~" + rest
	}
	if hasGlob(pattern) {
		pattern = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(pattern)
	}
	return rule.For(tool, pattern)
}

// Protected reports whether Claude Code asks before changing a slash-separated
// path, whatever the allow rules say: such files can make other programs run code.
func Protected(name string) bool {
	names := segmentsOf(strings.ToLower(name))
	for i, folder := range names {
		switch folder {
		case ".claude":
			if i+1 == len(names) || names[i+1] != "worktrees" {
				return true
			}
		case ".git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn":
			return true
		case "git":
			if i > 0 && names[i-1] == ".config" {
				return true
			}
		}
	}
	return len(names) > 0 && slices.Contains(protectedFiles[:], names[len(names)-1])
}

var protectedFiles = [...]string{
	".gitconfig", ".gitmodules", ".mcp.json", ".claude.json", ".devcontainer.json", ".envrc", ".ripgreprc",
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases",
	".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout",
	".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs", "bunfig.toml", ".bunfig.toml",
	".bazelrc", ".bazelversion", ".bazeliskrc", "gradle-wrapper.properties", "maven-wrapper.properties", "pyrightconfig.json",
	".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
}

const windowsTrick = "Windows could read the name as another file's"

// looksLikeWindowsTrick reports whether a path has a short name such as
// PROGRA~1, or a dot or space at its end.
func looksLikeWindowsTrick(name string) bool {
	for i := 1; i < len(name); i++ {
		if name[i-1] == '~' && name[i] >= '0' && name[i] <= '9' {
			return true
		}
	}
	return strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") || strings.Contains(name, "/.../")
}

// globFolder returns the folder before a pattern's first wildcard, or a plain path itself.
func globFolder(pattern string) string {
	if at := strings.IndexAny(pattern, "*?["); at >= 0 {
		return path.Dir(pattern[:at])
	}
	return pattern
}

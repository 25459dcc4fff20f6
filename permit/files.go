package permit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/paths"
)

// matchAny returns a rule that covers one of the aliases of a file.
func (rules *pathRules) matchAny(aliases []string) *Entry {
	for _, alias := range aliases {
		if entry := rules.match(alias); entry != nil {
			return entry
		}
	}
	return nil
}

// matchAll returns a rule for a file if all its aliases are covered.
func (rules *pathRules) matchAll(aliases []string) (entry *Entry) {
	for _, alias := range aliases {
		entry = rules.match(alias)
		if entry == nil {
			break
		}
	}
	return entry
}

// inside reports whether all aliases of a file lie in working directories.
func (c *Checker) inside(aliases []string) bool { return allBelow(c.directories, aliases) }

// beyondBlock reports whether a block on reads or writes outside the working directories holds for a file.
func (c *Checker) beyondBlock(aliases []string) bool { return !allBelow(c.unblocked, aliases) }

func allBelow(directories, aliases []string) bool {
	for _, alias := range aliases {
		holdsIt := func(directory string) bool { return paths.IsBelow(directory, alias) }
		if !slices.ContainsFunc(directories, holdsIt) {
			return false
		}
	}
	return true
}

// checkRead decides for Read, Glob and Grep.
func (c *Checker) checkRead(name string) Part {
	name = c.absolute(strings.TrimSpace(name), c.cwd)
	return c.judgeRead(c.aliases(name)).about(c.platform.Spell(name))
}

func (c *Checker) judgeRead(aliases []string) Part {
	if entry := c.lists[rule.Deny].reads().matchAny(aliases); entry != nil {
		return byRule(entry)
	}
	if c.session.BlockReads && c.beyondBlock(aliases) && !c.isClaudes(aliases) {
		return because(ReadsBlocked)
	}
	if entry := c.lists[rule.Ask].reads().matchAny(aliases); entry != nil {
		return byRule(entry)
	}
	if slices.ContainsFunc(aliases, c.platform.IsUNC) {
		return because(NetworkPath)
	}
	if c.isAmbiguous(aliases[0]) {
		return because(AmbiguousName)
	}
	part := c.mayRead(aliases)
	if part.grade == allowed {
		return part
	}
	if entry := c.lists[rule.Allow].edits().matchAll(aliases); entry != nil {
		return byRule(entry) // what may be edited may be read
	}
	if mode := c.session.Mode; mode == Auto || (mode == Plan && c.session.ClassifiesPlan) {
		return becauseOf(ModeAllowsReads, mode)
	}
	return part
}

// mayRead decides on reading a file that no deny or ask rule covers.
func (c *Checker) mayRead(aliases []string) Part {
	switch {
	case c.inside(aliases):
		return because(InsideDirectories)
	case c.isClaudes(aliases):
		return because(OwnNotes)
	}
	allows := c.lists[rule.Allow].reads()
	if entry := allows.matchAll(aliases); entry != nil {
		return byRule(entry)
	}
	return because(OutsideDirectories).lacking(c.missingPathRule("Read", aliases, allows))
}

// isClaudes reports whether a file holds the project's sessions, memory or tasks.
func (c *Checker) isClaudes(aliases []string) bool {
	return paths.IsBelow(c.notes, aliases[0]) || paths.IsBelow(c.tasks, aliases[0])
}

// checkEdit decides for Edit, Write and NotebookEdit.
func (c *Checker) checkEdit(tool, name string) Part {
	name = c.absolute(strings.TrimSpace(name), c.cwd)
	return c.judgeEdit(tool, c.aliases(name)).about(c.platform.Spell(name))
}

func (c *Checker) judgeEdit(tool string, aliases []string) Part {
	deny := c.lists[rule.Deny]
	entry := deny.edits().matchAny(aliases)
	if entry == nil && tool != "NotebookEdit" { // the others may not change what may not be read
		entry = cmp.Or(deny.tools["Read"], deny.reads().matchAny(aliases))
	}
	if entry != nil {
		return byRule(entry)
	}
	isMemory := c.isMemory(aliases[0])
	if c.session.BlockWrites && !isMemory && (c.beyondBlock(aliases) || c.isSettingsFile(aliases)) {
		return because(WritesBlocked)
	}
	if entry := c.lists[rule.Ask].edits().matchAny(aliases); entry != nil {
		return byRule(entry)
	}
	if c.session.Mode == Plan && !isMemory {
		return because(PlanAsksAboutEdits)
	}
	return c.mayWrite(aliases, c.acceptsEdits())
}

func (c *Checker) isMemory(name string) bool {
	return strings.HasSuffix(name, ".md") && paths.IsBelow(c.notes+"/memory", name)
}

// isSettingsFile reports whether a file is what one of the session's settings files leads to.
func (c *Checker) isSettingsFile(aliases []string) bool {
	return slices.Contains(c.settingsFiles(), aliases[len(aliases)-1])
}

func (c *Checker) acceptsEdits() bool {
	return c.session.Mode == AcceptEdits || c.session.Mode == Auto
}

// mayWrite decides on changing a file that no deny or ask rule covers. With
// freeInside, one in a working directory needs no rule.
func (c *Checker) mayWrite(aliases []string, freeInside bool) Part {
	switch {
	case c.isMemory(aliases[0]):
		return because(OwnMemory)
	case slices.ContainsFunc(aliases, Protected), c.isSettingsFile(aliases):
		return because(ProtectedPath)
	case slices.ContainsFunc(aliases, c.platform.IsUNC):
		return because(NetworkPath)
	case slices.ContainsFunc(aliases, c.isAmbiguous):
		part := because(AmbiguousName)
		part.grade = guarded // it could be a protected one
		return part
	}
	inside := c.inside(aliases)
	if inside && freeInside {
		return becauseOf(ModeAcceptsEdits, c.session.Mode)
	}
	allows := c.lists[rule.Allow].edits()
	if entry := allows.matchAll(aliases); entry != nil {
		return byRule(entry)
	}
	cause := OutsideDirectories
	if inside {
		cause = NoEditRule
	}
	return because(cause).lacking(c.missingPathRule("Edit", aliases, allows))
}

// missingPathRule returns the rule for the first alias that the allow rules miss.
func (c *Checker) missingPathRule(tool string, aliases []string, allows *pathRules) string {
	if len(aliases) > 1 && allows.match(aliases[0]) != nil {
		return c.pathRuleFor(tool, aliases[1])
	}
	return c.pathRuleFor(tool, aliases[0])
}

// pathRuleFor writes a rule for one path that means the same in every settings file.
func (c *Checker) pathRuleFor(tool, name string) string {
	pattern := "//" + strings.TrimLeft(name, "/")
	// ./a would match an a at any depth, so only a deeper path is written from the start directory.
	if rest, ok := paths.Below(c.start, name); ok && c.start != "/" && strings.Count(rest, "/") > 1 {
		pattern = "." + rest
	} else if rest, ok := paths.Below(c.home, name); ok && c.home != "/" && rest != "" {
		pattern = "~" + rest
	}
	return rule.For(tool, EscapeGlob(pattern))
}

// globFolder returns the folder before a pattern's first wildcard, or a plain path itself.
func globFolder(pattern string) string {
	if at := strings.IndexAny(pattern, "*?["); at >= 0 {
		folder, _ := path.Split(pattern[:at])
		return cmp.Or(folder, ".")
	}
	return pattern
}

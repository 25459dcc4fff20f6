package permit

import (
	"iter"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/shell"
)

// A Coverage finds, among many rules, those that match every call that another
// rule matches, in any project. It is sound: it may miss a cover, but it never
// reports a false one. A look-up does not slow down with the number of rules.
type Coverage struct {
	bare     map[string][]*Entry // by the name in the rule
	globs    []*Entry
	byText   map[string][]*Entry
	commands literalIndex[*commandRule]
	paths    literalIndex[pathRule]
	hosts    literalIndex[hostRule]

	// exemptions counts, for each path rule, the ! rules after it in its list.
	exemptions map[*Entry]int
}

// A Cover is a rule that matches every call that another one does.
type Cover struct {
	*Entry
	// Caveat says how a verdict could still change if the covered rule were
	// dropped. It is empty when none can.
	Caveat string
}

// NewCoverage indexes rules, which are in the order of their files.
func NewCoverage(entries []Entry) *Coverage {
	c := &Coverage{bare: map[string][]*Entry{}, byText: map[string][]*Entry{}, exemptions: countExemptions(entries)}
	for i := range entries {
		entry := &entries[i]
		tool := CurrentName(entry.Tool)
		switch {
		case entry.Bare() && strings.Contains(tool, "*"):
			c.globs = append(c.globs, entry)
		case entry.Bare():
			c.bare[tool] = append(c.bare[tool], entry)
		default:
			c.byText[tool+"("+entry.Specifier] = append(c.byText[tool+"("+entry.Specifier], entry)
			c.addPattern(entry)
		}
	}
	return c
}

func isPathRule(entry *Entry) bool {
	return !entry.Bare() && (entry.Tool == "Read" || entry.Tool == "Edit")
}

func countExemptions(entries []Entry) map[*Entry]int {
	type group struct {
		file, tool string
		list       List
	}
	counts, seen := map[*Entry]int{}, map[group]int{}
	for i := len(entries) - 1; i >= 0; i-- {
		if entry := &entries[i]; isPathRule(entry) {
			g := group{entry.File, entry.Tool, entry.List}
			if compilePath(entry).exempts {
				seen[g]++
			}
			counts[entry] = seen[g]
		}
	}
	return counts
}

func (c *Coverage) addPattern(entry *Entry) {
	switch {
	case entry.Tool == "Bash":
		if rule := compileCommand(entry); rule.kind != exactCommand {
			c.commands.add(rule.literals(), rule)
		}
	case entry.Tool == "WebFetch":
		rule := compileHost(entry)
		c.hosts.add(rule.literals(), rule)
	case isPathRule(entry) && c.exemptions[entry] == 0:
		rule := compilePath(entry)
		c.paths.add(rule.literals(), rule)
	}
}

// Of yields the rules, other than entry itself, that cover it and stand in its
// own list or a stronger one. To mind the ! rules around it, entry has to point
// into the slice that NewCoverage was given.
func (c *Coverage) Of(entry *Entry) iter.Seq[Cover] {
	return func(yield func(Cover) bool) {
		for by := range c.candidates(entry) {
			if by == entry || by.List < entry.List {
				continue
			}
			if caveat, covers := relate(by, entry); covers && !yield(Cover{by, caveat}) {
				return
			}
		}
	}
}

// relate minds what a rule with a specifier does that its tool's bare rule does not.
func relate(by, entry *Entry) (caveat string, covers bool) {
	switch {
	case staysInside(by) && !staysInside(entry), maySkip(entry, by):
		return "", false
	case by.List == Deny && entry.List == Deny && isPathRule(by) && isPathRule(entry) && !coversInSandbox(by, entry):
		return "the sandbox goes by how a denied path is spelled", true
	case !by.Bare() || entry.Bare():
		return "", true
	case isPathRule(entry):
		return "", false // it reaches other tools, and the paths in commands
	case by.List != entry.List:
		return "", true
	case entry.Tool == "Bash" && entry.List != Deny:
		return "the bare rule counts differently in auto mode, with a &, and against a deny rule that spans a pipe", true
	case entry.Tool == "WebFetch":
		return "the sandbox takes its hosts from domain rules", true
	}
	return "", true
}

func (c *Coverage) candidates(entry *Entry) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		tool := CurrentName(entry.Tool)
		more := true
		offer := func(by *Entry, covers bool) bool {
			more = more && (!covers || yield(by))
			return more
		}
		for _, name := range slices.Compact([]string{tool, serverRule(tool)}) {
			for _, by := range c.bare[name] {
				if !offer(by, true) {
					return
				}
			}
		}
		for _, by := range c.globs {
			if !offer(by, globCovers(by, entry)) {
				return
			}
		}
		for _, by := range c.byText[tool+"("+entry.Specifier] {
			if !offer(by, c.repeats(by, entry)) {
				return
			}
		}
		if !entry.Bare() {
			c.offerPatterns(entry, offer)
		}
	}
}

// globCovers compares a bare rule that has a * in its name with another rule.
func globCovers(by, entry *Entry) bool {
	name := strings.ReplaceAll(CurrentName(entry.Tool), "*", anyText)
	if _, tool, isMCP := rule.SplitMCP(name); isMCP && tool == "" && !strings.Contains(name, anyText) {
		name = serverRule(name) + "__" + anyText
	}
	// A bare Read deny does more than stop Read.
	return MatchWildcard(by.Tool, name) && !(name == "Read" && entry.List == Deny)
}

// repeats reports whether two rules with the same text mean the same.
func (c *Coverage) repeats(by, entry *Entry) bool {
	if !isPathRule(entry) {
		return entry.Tool != "Skill" && CurrentName(entry.Tool) != "Agent" || by.List != Ask || entry.List == Ask
	}
	// Without exemptions, the patterns themselves are compared.
	return by.File == entry.File && by.List == entry.List && c.exemptions[by] == c.exemptions[entry] && c.exemptions[by] > 0
}

// anyText stands for a star in a pattern that is matched as if it were a text.
// No command or name can spell it, so only another star matches it.
const anyText = "\x00\xff"

func (c *Coverage) offerPatterns(entry *Entry, offer func(by *Entry, covers bool) bool) {
	switch {
	case entry.Tool == "Bash":
		rule := compileCommand(entry)
		for by := range c.commands.candidates(Squeeze(strings.Join(rule.literals(), anyText) + " ")) {
			if !offer(by.entry, by.entry != entry && by.covers(rule)) {
				return
			}
		}
	case entry.Tool == "WebFetch":
		rule := compileHost(entry)
		for by := range c.hosts.candidates(strings.Join(rule.labels, ".")) {
			if !offer(by.entry, by.covers(rule)) {
				return
			}
		}
	case isPathRule(entry):
		rule := compilePath(entry)
		for by := range c.paths.candidates(strings.Join(rule.segments, "/")) {
			if !offer(by.entry, by.covers(rule)) {
				return
			}
		}
	}
}

// covers compares a rule that is not exact with any other.
func (r *commandRule) covers(other *commandRule) bool {
	if _, isField := compileField(other.entry); isField {
		return false
	}
	if other.kind == commandWildcard {
		// Only a wildcard is compared with a whole pipeline, but one that starts with a prefix starts a command with it.
		return r.matches(strings.Join(other.pattern, anyText)) && (r.passesXargs() || !other.passesXargs())
	}
	// A rule without a star also matches a whole line, and one that is opaque.
	line := shell.Parse(other.head)
	if line.Opaque != "" || len(line.Commands) != 1 || line.Commands[0].Text != other.head || Unanalysable(line.Commands[0]) != "" ||
		!slices.Contains(allowForms(line.Commands[0], anyText), other.head) || len(other.head) > longestLine {
		return false
	}
	if other.kind == exactCommand {
		return r.matches(Squeeze(other.head))
	}
	return r.passesXargs() && r.matches(other.head) && r.matches(other.head+" "+anyText)
}

func (r hostRule) covers(other hostRule) bool {
	labels := strings.Split(strings.ReplaceAll(strings.Join(other.labels, "."), "*", anyText), ".")
	if other.deep {
		return r.deep && len(r.labels) <= len(other.labels) && r.matches(append([]string{anyText}, labels...))
	}
	return r.matches(labels)
}

func (r pathRule) covers(other pathRule) (covers bool) {
	if r.entry.Tool != other.entry.Tool || other.exempts || len(other.segments) == 0 {
		return false
	}
	names := other.segments
	if !r.startsWherever(other) {
		return false
	}
	matchDepths(r.segments, names, segmentCovers, func(n int) {
		covers = covers || n < len(names) || !r.folderOnly || other.folderOnly
	})
	return covers
}

// startsWherever reports whether the rule's pattern is tried from every folder that another's is.
func (r pathRule) startsWherever(other pathRule) bool {
	switch {
	case r.anchor == atRoot && len(r.segments) > 0 && r.segments[0] == "**":
		return true
	case r.anchor == atBase && r.entry.Base == "" && other.anchor == atStart:
		return other.entry.List == Allow // the others reach into additional directories
	case r.anchor == atStart && other.anchor == atBase:
		return other.entry.Base == ""
	}
	return r.anchor == other.anchor && (r.anchor != atBase || r.entry.Base == other.entry.Base)
}

// coversInSandbox reports whether a deny rule that covers another does so in the
// sandbox too. That takes a pattern as a shell would: case matters, and .env is
// only the file at the top. It leaves out //**/.env, and any Edit rule with a glob.
func coversInSandbox(by, entry *Entry) (covers bool) {
	if by.Specifier == entry.Specifier {
		return true
	}
	wide := spelledSegments(by)
	narrow := spelledSegments(entry)
	anchor := compilePath(by).anchor
	if anchor != compilePath(entry).anchor {
		return false
	}
	if slices.ContainsFunc(wide, hasGlob) && (by.Tool == "Edit" || anchor == atRoot) {
		return false
	}
	matchDepths(wide, narrow, segmentCovers, func(int) { covers = true })
	return covers
}

// spelledSegments returns the segments of a path rule as they are written, after its anchor.
func spelledSegments(entry *Entry) []string {
	pattern := strings.TrimSuffix(entry.Content(), "/**")
	pattern = strings.TrimPrefix(pattern, "./")
	return segmentsOf(strings.TrimPrefix(pattern, "~/"))
}

// segmentCovers reports whether one segment of a pattern matches all that another does.
func segmentCovers(pattern, other string) bool {
	switch {
	case other == "**":
		return false
	case pattern == other || pattern == "*":
		return true
	case strings.ContainsAny(other, `?[\`):
		return false
	}
	return (!strings.Contains(other, "*") || !strings.ContainsAny(pattern, `?[\`)) && matchSegment(pattern, other)
}

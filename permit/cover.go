package permit

import (
	"iter"
	"slices"
	"strings"

	"ccdial/config/rule"
)

// A Coverage finds, among many rules, those that match every call that another
// rule matches, in any project and on any system. It is sound: it may miss a
// cover, but it never reports a false one. A look-up does not slow down with the number of rules.
type Coverage struct {
	bare       map[string][]*Entry // by the name in the rule
	globs      []*Entry
	byText     map[string][]*Entry
	commands   literalIndex[*commandRule]
	powerShell literalIndex[*Entry]
	paths      literalIndex[pathRule]
	hosts      literalIndex[hostRule]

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
	c := &Coverage{
		bare:       map[string][]*Entry{},
		byText:     map[string][]*Entry{},
		exemptions: countExemptions(entries),
	}
	for i := range entries {
		entry := &entries[i]
		tool := CurrentName(entry.Tool)
		switch {
		case entry.Bare() && strings.Contains(tool, "*"):
			c.globs = append(c.globs, entry)
		case entry.Bare():
			c.bare[tool] = append(c.bare[tool], entry)
		default:
			text := tool + "(" + entry.Specifier
			c.byText[text] = append(c.byText[text], entry)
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
		list       rule.List
	}
	counts := map[*Entry]int{}
	seen := map[group]int{}
	for i := len(entries) - 1; i >= 0; i-- {
		if entry := &entries[i]; isPathRule(entry) {
			g := group{entry.File, entry.Tool, entry.List}
			if compileForCover(entry).exempts {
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
		if pattern := compileCommand(entry); pattern.kind != exactCommand {
			c.commands.add(pattern.literals(), pattern)
		}
	case entry.Tool == "PowerShell":
		for _, pattern := range compilePowerShell(entry) {
			c.powerShell.add(pattern.literals(), entry)
		}
	case entry.Tool == "WebFetch":
		addHost(&c.hosts, entry)
	case isPathRule(entry) && c.exemptions[entry] == 0:
		pattern := compileForCover(entry)
		c.paths.add(pattern.literals(), pattern)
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

// relate takes a rule that matches all the calls that entry does, and minds what
// else either does.
func relate(by, entry *Entry) (caveat string, covers bool) {
	if (staysInside(by) && !staysInside(entry)) || maySkip(entry, by) {
		return "", false
	}
	if by.Bare() && !entry.Bare() {
		return relateToBare(by, entry)
	}
	if entry.List == rule.Deny && isPathRule(entry) && !coversInSandbox(by, entry) {
		return "the sandbox goes by how a denied path is spelled", true
	}
	return "", true
}

// relateToBare minds what a rule with a specifier does that its tool's bare rule does not.
func relateToBare(by, entry *Entry) (caveat string, covers bool) {
	switch {
	case isPathRule(entry):
		return "", false // it reaches other tools, and the paths in commands
	case by.List != entry.List:
		return "", true
	case entry.Tool == "Bash" && entry.List != rule.Deny:
		return "the bare rule counts differently in auto mode, with a &, " +
			"and against a deny rule that spans a pipe", true
	case entry.Tool == "PowerShell" && entry.List == rule.Allow:
		return "auto mode sets the bare rule aside", true
	case entry.Tool == "WebFetch":
		return "the sandbox takes its hosts from domain rules", true
	}
	return "", true
}

// candidates yields the rules of any list that match all the calls that entry does.
func (c *Coverage) candidates(entry *Entry) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		tool := CurrentName(entry.Tool)
		// offer yields a rule if it covers, and reports whether to go on.
		offer := func(by *Entry, covers bool) bool { return !covers || yield(by) }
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
	_, tool, isMCP := rule.SplitMCP(name)
	if isMCP && tool == "" && !strings.Contains(name, anyText) { // mcp__a is mcp__a__*
		name = serverRule(name) + "__" + anyText
	}
	// A bare Read deny does more than stop Read.
	return MatchWildcard(by.Tool, name) && !(name == "Read" && entry.List == rule.Deny)
}

// repeats reports whether two rules with the same text mean the same.
func (c *Coverage) repeats(by, entry *Entry) bool {
	if isPathRule(entry) {
		// Without exemptions, the patterns themselves are compared.
		sameList := by.File == entry.File && by.List == entry.List
		return sameList && c.exemptions[by] > 0 && c.exemptions[by] == c.exemptions[entry]
	}
	// An ask rule for one skill or agent does nothing, so it covers only its like.
	askIsIdle := entry.Tool == "Skill" || CurrentName(entry.Tool) == "Agent"
	return !askIsIdle || by.List != rule.Ask || entry.List == rule.Ask
}

// anyText stands for a star in a pattern that is matched as if it were a text.
// No command or name can spell it, so only another star matches it.
const anyText = "\x00\xff"

func (c *Coverage) offerPatterns(entry *Entry, offer func(by *Entry, covers bool) bool) {
	switch {
	case entry.Tool == "Bash":
		pattern := compileCommand(entry)
		for by := range c.commands.candidates(Squeeze(strings.Join(pattern.literals(), anyText) + " ")) {
			if !offer(by.entry, by.entry != entry && by.covers(pattern)) {
				return
			}
		}
	case entry.Tool == "PowerShell":
		var spellings strings.Builder
		for _, pattern := range compilePowerShell(entry) {
			spellings.WriteString(strings.Join(pattern.literals(), anyText) + " ")
		}
		for by := range c.powerShell.candidates(spellings.String()) {
			if !offer(by, by != entry && coversInPowerShell(by, entry)) {
				return
			}
		}
	case entry.Tool == "WebFetch":
		pattern := compileHost(entry)
		for by := range c.hosts.candidates(strings.Join(pattern.labels, ".")) {
			if !offer(by.entry, by.covers(pattern)) {
				return
			}
		}
	case isPathRule(entry):
		pattern := compileForCover(entry)
		for by := range c.paths.candidates(strings.Join(pattern.segments, "/")) {
			if !offer(by.entry, by.covers(pattern)) {
				return
			}
		}
	}
}

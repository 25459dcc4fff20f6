package permit

import (
	"cmp"
	"slices"
	"sync"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/internal/paths"
)

// A Checker decides calls for one session. It is as safe for concurrent use as
// the session's functions are.
type Checker struct {
	session     Session
	lists       [rule.Deny + 1]*ruleList
	platform    paths.Platform
	start       string
	cwd         string // where relative paths start
	home        string
	directories []string // all working directories
	unblocked   []string // those that lift a block on reads or writes
	notes       string   // Claude Code's folder for this project
	tasks       string   // and for its task lists

	settingsFiles func() []string // with their links followed

	// lists holds one of these, as auto mode sets some allow rules aside.
	allows       *ruleList
	allowsInAuto func() *ruleList
}

// New prepares a session's rules for matching.
func New(session Session) *Checker {
	if session.Catalogue == nil {
		session.Catalogue = schema.Newest()
	}
	c := &Checker{session: session, platform: session.Platform}
	c.start = c.platform.Portable(session.Start)
	c.home = c.platform.Portable(session.Home)
	c.cwd = c.start
	c.unblocked = append(c.aliases(c.absolute(".", c.start)), c.further(session.Directories)...)
	c.directories = slices.Concat(c.unblocked, c.further(session.SharedDirectories))
	claudeDir := c.platform.Portable(session.ClaudeDir)
	c.notes = claudeDir + "/projects/" + ascii.ToName(c.platform.Spell(c.start), "", '-')
	c.tasks = claudeDir + "/tasks"
	c.settingsFiles = sync.OnceValue(func() (targets []string) {
		for _, file := range session.SettingsFiles {
			targets = append(targets, c.follow(c.platform.Portable(file)))
		}
		return targets
	})

	var byList [rule.Deny + 1][]*Entry
	for i := range session.Rules {
		entry := &session.Rules[i]
		byList[entry.List] = append(byList[entry.List], entry)
	}
	for list, entries := range byList {
		c.setList(rule.List(list), entries)
	}
	return c
}

// further returns the paths of additional directories. One inside the start directory adds
// nothing, even if it is a link that leads out.
func (c *Checker) further(names []string) (directories []string) {
	for _, name := range names {
		if directory := c.absolute(name, c.start); !paths.IsBelow(c.start, directory) {
			directories = append(directories, c.aliases(directory)...)
		}
	}
	return directories
}

func (c *Checker) setList(list rule.List, entries []*Entry) {
	if list != rule.Allow {
		c.lists[list] = c.newList(entries)
		return
	}
	c.allows = c.newList(entries)
	c.allowsInAuto = sync.OnceValue(func() *ruleList {
		if !slices.ContainsFunc(entries, SetAside) {
			return c.allows
		}
		return c.newList(slices.DeleteFunc(slices.Clone(entries), SetAside))
	})
	c.setMode(c.session.Mode)
}

func (c *Checker) setMode(mode Mode) {
	c.session.Mode = mode
	c.lists[rule.Allow] = c.allows
	if mode == Auto {
		c.lists[rule.Allow] = c.allowsInAuto()
	}
}

// With returns a checker for the same session with some rules more, and some fewer.
// The lists that stay as they are need not be prepared again.
func (c *Checker) With(added, removed []Entry) *Checker {
	changed := *c
	isRemoved := func(entry *Entry) bool { return slices.Contains(removed, *entry) }
	lists := c.lists
	lists[rule.Allow] = c.allows
	for list, before := range lists {
		entries := slices.DeleteFunc(slices.Clone(before.entries), isRemoved)
		for i := range added {
			if added[i].List == rule.List(list) {
				entries = append(entries, &added[i])
			}
		}
		if !slices.Equal(entries, before.entries) {
			changed.setList(rule.List(list), entries)
		}
	}
	return &changed
}

// Allowing returns a checker for the same session with an exact allow rule for
// each of some of a tool's commands or whole lines. A star in one is only a star.
func (c *Checker) Allowing(tool string, commands ...string) *Checker {
	wider := *c
	wider.allows = c.allows.allowing(tool, commands)
	wider.allowsInAuto = sync.OnceValue(func() *ruleList { return c.allowsInAuto().allowing(tool, commands) })
	wider.setMode(c.session.Mode)
	return &wider
}

// during returns the checker as it stands in the mode and the folder of a call.
func (c *Checker) during(call Call) *Checker {
	mode := cmp.Or(call.Mode, c.session.Mode)
	if mode == c.session.Mode && call.Cwd == "" {
		return c
	}
	now := *c
	now.setMode(mode)
	if call.Cwd != "" {
		now.cwd = c.absolute(call.Cwd, c.start)
	}
	return &now
}

// Check decides a call.
func (c *Checker) Check(call Call) Verdict {
	call.Tool = CurrentName(call.Tool)
	now := c.during(call)
	verdict := now.check(call)
	if c.session.Catalogue.IsOlder() {
		return now.forOlderRelease(call, verdict)
	}
	return verdict
}

func (c *Checker) check(call Call) Verdict {
	var parts []Part
	if entry := c.lists[rule.Deny].matchTool(call); entry != nil {
		parts = []Part{byRule(entry).about(call.Subject())}
	} else {
		parts = c.checkTool(call)
	}
	asks := c.lists[rule.Ask].matchTool(call)
	allows := c.lists[rule.Allow].matchTool(call)
	if allows != nil && staysInside(allows) && !c.inside(c.aliases(c.platform.Portable(parts[0].Subject))) {
		allows = nil
	}
	if asks != nil && c.skipsAsk(asks, parts[0]) {
		asks = nil
	}
	for i := range parts {
		c.settle(&parts[i], asks, allows)
	}
	verdict := Verdict{Part: strictest(parts), Parts: parts}
	verdict.Caveats = c.caveats(call, verdict)
	return verdict
}

// skipsAsk reports whether a part gets past an ask rule for its whole tool.
func (c *Checker) skipsAsk(asks *Entry, part Part) bool {
	return c.session.FetchAllowSkipsAsk && part.Rule != nil && maySkip(part.Rule, asks)
}

// maySkip reports whether webFetchAllowRulesSkipAsk is about a pair of rules.
func maySkip(allows, asks *Entry) bool {
	isSite := allows.List == rule.Allow && allows.Tool == "WebFetch" && !allows.Bare()
	isWholeTool := asks.List == rule.Ask && asks.Tool == "WebFetch" && asks.Bare()
	return isSite && isWholeTool && allows.Managed && asks.Managed
}

// settle turns a part's grade into a decision, given the bare rules for its tool.
func (c *Checker) settle(part *Part, asks, allows *Entry) {
	if asks != nil {
		part.worsen(byRule(asks))
	}
	switch {
	case part.grade == open && allows != nil:
		*part = byRule(allows).about(part.Subject)
	case (part.grade == open || part.grade == guarded) && c.session.Mode == Bypass:
		*part = because(Bypassed).about(part.Subject)
	}
	switch {
	case part.grade == allowed:
		part.Decision = rule.Allow
	case part.grade == denied:
		part.Decision = rule.Deny
	case c.session.Mode == DontAsk:
		part.Decision = rule.Deny
		part.Reason += refusedByMode
	case c.session.NeverAsk:
		part.Decision = rule.Deny
		part.Reason += refusedBySetting
	default:
		part.Decision = rule.Ask
	}
}

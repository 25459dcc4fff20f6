package permit

import (
	"maps"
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
	notes       string   // Claude Code's folder for this project
	tasks       string   // and for its task lists

	// The allow rules differ by mode, and are prepared when a mode first needs them.
	allows       func() *ruleList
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
	for _, directory := range append([]string{"."}, session.Directories...) {
		c.directories = append(c.directories, c.aliases(c.absolute(directory, c.start))...)
	}
	claudeDir := c.platform.Portable(session.ClaudeDir)
	c.notes = claudeDir + "/projects/" + ascii.ToName(c.platform.Spell(c.start), "", '-')
	c.tasks = claudeDir + "/tasks"
	c.lists[rule.Deny] = c.prepare(rule.Deny, Default)
	c.lists[rule.Ask] = c.prepare(rule.Ask, Default)
	c.allows = sync.OnceValue(func() *ruleList { return c.prepare(rule.Allow, Default) })
	c.allowsInAuto = sync.OnceValue(func() *ruleList { return c.prepare(rule.Allow, Auto) })
	return c
}

// prepare indexes the rules of a list that count in a mode.
func (c *Checker) prepare(list rule.List, mode Mode) *ruleList {
	prepared := &ruleList{}
	for i := range c.session.Rules {
		entry := &c.session.Rules[i]
		ignored := mode == Auto && SetAside(entry)
		if entry.List == list && !ignored {
			c.add(prepared, entry)
		}
	}
	return prepared
}

// Allowing returns a checker for the same session with an exact allow rule for
// each of some of a tool's commands or whole lines. A star in one is only a star.
func (c *Checker) Allowing(tool string, commands ...string) *Checker {
	ruleTool := c.session.Catalogue.Tool(tool).RuleTool()
	widen := func(prepare func() *ruleList) func() *ruleList {
		return sync.OnceValue(func() *ruleList {
			wider := *prepare()
			rules := &wider.commands
			if tool == "PowerShell" {
				rules = &wider.powerShell
			}
			exact := make(map[string]*Entry, len(commands))
			maps.Copy(exact, rules.exact)
			for _, text := range commands {
				exactly := rule.Rule{Text: rule.For(ruleTool, text), List: rule.Allow, Tool: ruleTool, Specifier: text}
				if tool == "PowerShell" {
					text = foldCommand(text)
				}
				exact[text] = &Entry{Rule: exactly}
			}
			rules.exact = exact
			return &wider
		})
	}
	wider := *c
	wider.allows = widen(c.allows)
	wider.allowsInAuto = widen(c.allowsInAuto)
	return &wider
}

// during returns the checker as it stands in the mode and the folder of a call.
func (c *Checker) during(call Call) *Checker {
	now := *c
	if call.Mode != "" {
		now.session.Mode = call.Mode
	}
	if call.Cwd != "" {
		now.cwd = c.absolute(call.Cwd, c.start)
	}
	if now.session.Mode == Auto {
		now.lists[rule.Allow] = c.allowsInAuto()
	} else {
		now.lists[rule.Allow] = c.allows()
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

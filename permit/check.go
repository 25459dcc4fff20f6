package permit

import (
	"slices"
	"strings"
	"sync"
)

// A Mode is a permission mode, by its name in the settings.
type Mode string

const (
	Default     Mode = "default"
	AcceptEdits Mode = "acceptEdits"
	Plan        Mode = "plan"
	Auto        Mode = "auto"
	DontAsk     Mode = "dontAsk"
	Bypass      Mode = "bypassPermissions"
)

// Modes lists the modes, from the one that asks most.
var Modes = [...]Mode{Default, AcceptEdits, Plan, Auto, DontAsk, Bypass}

// manual is another name for the default mode.
const manual = "manual"

// ModeNamed returns the mode that a name in the settings stands for.
func ModeNamed(name string) (Mode, bool) {
	if name == manual {
		return Default, true
	}
	if slices.Contains(Modes[:], Mode(name)) {
		return Mode(name), true
	}
	return "", false
}

// ModeNames lists the names that [ModeNamed] knows.
func ModeNames() []string {
	var names []string
	for _, mode := range Modes {
		names = append(names, string(mode))
	}
	return append(names, manual)
}

// A Session is everything but the call that a decision depends on.
type Session struct {
	Rules []Entry // those in force
	Mode  Mode

	Start       string   // the start directory
	Home        string   // the user's home
	ClaudeDir   string   // Claude Code's own folder
	Directories []string // further working directories: absolute, ~/… or from Start

	NeverAsk       bool // denyInsteadOfPrompting
	BlockReads     bool // blockReadsOutsideWorkingDirectories
	BlockWrites    bool // blockWritesOutsideWorkingDirectories
	ClassifiesPlan bool // plan mode hands open calls to auto mode's classifier
	Sandboxed      bool // commands that the sandbox can hold need no approval

	// FetchAllowSkipsAsk is webFetchAllowRulesSkipAsk: a managed allow rule for a
	// site beats a managed ask rule for all of WebFetch.
	FetchAllowSkipsAsk bool

	// Resolve follows the symbolic links in an absolute path. It may be nil.
	Resolve func(path string) string
	// SkillGrantsTools reports whether a skill has allowed-tools. It may be nil.
	SkillGrantsTools func(name string) bool
}

// A Checker decides calls for one session. It is as safe for concurrent use as
// the session's functions are.
type Checker struct {
	session     Session
	lists       [Deny + 1]*ruleList
	start       string
	cwd         string // where relative paths start
	home        string
	directories []string // all working directories
	notes       string   // Claude Code's folder for this project

	// The allow rules differ by mode, and are prepared when a mode first needs them.
	allows       func() *ruleList
	allowsInAuto func() *ruleList
}

// New prepares a session's rules for matching.
func New(session Session) *Checker {
	c := &Checker{session: session, start: slashed(session.Start), home: slashed(session.Home)}
	c.cwd = c.start
	for _, directory := range append([]string{"."}, session.Directories...) {
		c.directories = append(c.directories, c.aliases(c.absolute(directory, c.start))...)
	}
	c.notes = slashed(session.ClaudeDir) + "/projects/" + strings.Map(dashUnlessAlphanumeric, session.Start)
	c.lists[Deny] = c.prepare(Deny, Default)
	c.lists[Ask] = c.prepare(Ask, Default)
	c.allows = sync.OnceValue(func() *ruleList { return c.prepare(Allow, Default) })
	c.allowsInAuto = sync.OnceValue(func() *ruleList { return c.prepare(Allow, Auto) })
	return c
}

// prepare indexes the rules of a list that count in a mode.
func (c *Checker) prepare(list List, mode Mode) *ruleList {
	prepared := &ruleList{}
	for i := range c.session.Rules {
		entry := &c.session.Rules[i]
		if entry.List == list && !(mode == Auto && SetAside(entry)) {
			c.add(prepared, entry)
		}
	}
	return prepared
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
		now.lists[Allow] = c.allowsInAuto()
	} else {
		now.lists[Allow] = c.allows()
	}
	return &now
}

func dashUnlessAlphanumeric(r rune) rune {
	if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
		return r
	}
	return '-'
}

// A Verdict is what Claude Code will do with a call.
type Verdict struct {
	Part             // the part that decides
	Parts   []Part   // every part: one for each command of a line, else one in all
	Caveats []string // why the real answer may differ
}

// A Part is the decision on one thing that a call does.
type Part struct {
	Subject  string // a command, path, host or name; empty for the call as a whole
	Decision List
	Reason   string
	Rule     *Entry // the rule that decides, if one does

	grade grade
	lift  string // the narrowest allow rule that could help, if any

	heldBack bool // it would need no rule in a line that is all literal
}

// A grade is a tool's own answer, before bare rules and the mode have their say.
type grade uint8

const (
	allowed grade = iota
	open          // asks, unless a bare allow rule or bypassPermissions lets it through
	guarded       // asks, except in bypassPermissions
	mustAsk
	denied
)

// byRule returns the part that a matching rule decides.
func byRule(subject string, entry *Entry) Part {
	grade := [...]grade{Allow: allowed, Ask: mustAsk, Deny: denied}[entry.List]
	reason := [...]string{Allow: "an allow rule matches", Ask: "an ask rule matches", Deny: "a deny rule matches"}[entry.List]
	return Part{Subject: subject, Reason: reason, Rule: entry, grade: grade}
}

// worsen lets a graver finding decide the part.
func (p *Part) worsen(finding Part) {
	if finding.grade > p.grade {
		finding.Subject = p.Subject
		*p = finding
	}
}

func gravest(parts []Part) Part {
	worst := parts[0]
	for _, part := range parts[1:] {
		if part.grade > worst.grade || part.grade == worst.grade && worst.Rule == nil && part.Rule != nil {
			worst = part
		}
	}
	return worst
}

// Check decides a call.
func (c *Checker) Check(call Call) Verdict {
	call.Tool = CurrentName(call.Tool)
	return c.during(call).check(call)
}

func (c *Checker) check(call Call) Verdict {
	var parts []Part
	if entry := c.lists[Deny].matchTool(call); entry != nil {
		parts = []Part{byRule(call.Subject(), entry)}
	} else {
		parts = c.checkTool(call)
	}
	asks, allows := c.lists[Ask].matchTool(call), c.lists[Allow].matchTool(call)
	if allows != nil && staysInside(allows) && !c.inside(c.aliases(parts[0].Subject)) {
		allows = nil
	}
	if asks != nil && c.skipsAsk(asks, parts[0]) {
		asks = nil
	}
	for i := range parts {
		c.settle(&parts[i], asks, allows)
	}
	verdict := Verdict{Part: gravest(parts), Parts: parts}
	verdict.Caveats = c.caveats(call, verdict)
	return verdict
}

// skipsAsk reports whether a part gets past an ask rule for its whole tool.
func (c *Checker) skipsAsk(asks *Entry, part Part) bool {
	return c.session.FetchAllowSkipsAsk && part.Rule != nil && maySkip(part.Rule, asks)
}

// maySkip reports whether webFetchAllowRulesSkipAsk is about a pair of rules.
func maySkip(allows, asks *Entry) bool {
	isSite := allows.List == Allow && allows.Tool == "WebFetch" && !allows.Bare()
	isWholeTool := asks.List == Ask && asks.Tool == "WebFetch" && asks.Bare()
	return isSite && isWholeTool && allows.Managed && asks.Managed
}

// settle turns a part's grade into a decision, given the bare rules for its tool.
func (c *Checker) settle(part *Part, asks, allows *Entry) {
	if asks != nil {
		part.worsen(byRule("", asks))
	}
	switch {
	case part.grade == open && allows != nil:
		*part = byRule(part.Subject, allows)
	case (part.grade == open || part.grade == guarded) && c.session.Mode == Bypass:
		*part = Part{Subject: part.Subject, Reason: "bypassPermissions mode lets it through"}
	}
	switch {
	case part.grade == allowed:
		part.Decision = Allow
	case part.grade == denied:
		part.Decision = Deny
	case c.session.Mode == DontAsk:
		part.Decision, part.Reason = Deny, part.Reason+"; dontAsk mode denies what it would ask about"
	case c.session.NeverAsk:
		part.Decision, part.Reason = Deny, part.Reason+"; denyInsteadOfPrompting turns the question into a refusal"
	default:
		part.Decision = Ask
	}
}

// caveats names what cannot be known without running Claude Code.
func (c *Checker) caveats(call Call, v Verdict) []string {
	var caveats []string
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	mode, undecided, isBash := c.session.Mode, v.grade == open || v.grade == guarded, call.Tool == "Bash"
	classified := undecided || v.grade == allowed && call.Tool == "Agent"
	add(mode == Auto && classified,
		"in auto mode a classifier has the last word on this, and rules that let any code run are set aside")
	add(mode == Plan && c.session.ClassifiesPlan && classified,
		"plan mode hands this to auto mode's classifier where that is available, which may allow or deny it")
	add(c.session.Sandboxed && isBash && undecided,
		"the sandbox is on: if it can hold this command, it runs there without a question")
	add(call.Tool == "PowerShell" && v.grade != denied,
		"PowerShell(…) rules are not compared with the command here")
	return caveats
}

// YieldsToHook reports whether a PreToolUse hook's allow lets the call run. It
// lifts neither a deny or ask rule nor the guard on a protected path.
func (v Verdict) YieldsToHook() bool { return v.grade <= open }

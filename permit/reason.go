package permit

import (
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
)

// A Cause is the kind of reason behind a decision. Logic reads the cause, and
// only people read its words.
type Cause uint8

const (
	_ Cause = iota

	AllowRuleMatches
	AskRuleMatches
	DenyRuleMatches
	NoRule
	Bypassed

	// Of tools as a whole.
	NeedsNoPermission
	ToolAsks
	PlanAsksAboutMCP
	AgentIsFree
	SkillIsFree
	SkillGrantsTools
	NoHost
	DocumentationSite

	// Of files.
	InsideDirectories
	OutsideDirectories
	OwnNotes
	OwnMemory
	ModeAllowsReads
	ModeAcceptsEdits
	NoEditRule
	ProtectedPath
	AmbiguousName
	NetworkPath
	PlanAsksAboutEdits
	ReadsBlocked
	WritesBlocked

	// Of commands.
	NoCommand
	NoProgram
	StaysInFolder
	ReadOnly
	ModeAcceptsCommand
	LineNotLiteral
	BareRedirection
	CannotAnalyse
	CannotAnalyseWhileBlocked
	NeedsApproval
	PathNeedsApproval
	PathUnknown
	TwoFolders
	CommandReadsOutside
	CommandMayReadOutside
	DeniedInScript
	RemovesAnything
	RemovesCritical
	RemovalRefused
)

// A grade is a tool's own answer, before bare rules and the mode have their say.
type grade uint8

const (
	allowed grade = iota
	open          // asks, unless a bare allow rule or bypassPermissions lets it through
	guarded       // asks, except in bypassPermissions
	mustAsk
	denied
)

// causes gives each cause its grade and its words, in which %s is a detail.
var causes = [...]struct {
	grade   grade
	wording string
}{
	AllowRuleMatches: {allowed, "an allow rule matches"},
	AskRuleMatches:   {mustAsk, "an ask rule matches"},
	DenyRuleMatches:  {denied, "a deny rule matches"},
	NoRule:           {open, "no rule allows it"},
	Bypassed:         {allowed, "bypassPermissions mode lets it through"},

	NeedsNoPermission: {allowed, "this tool needs no permission"},
	ToolAsks:          {mustAsk, "this tool exists to ask you"},
	PlanAsksAboutMCP:  {mustAsk, "plan mode asks about MCP tools"},
	AgentIsFree:       {allowed, "agents need no permission"},
	SkillIsFree:       {allowed, "a skill without allowed-tools needs no permission"},
	SkillGrantsTools:  {open, "the skill has allowed-tools, and no rule allows it"},
	NoHost:            {open, "the address names no host"},
	DocumentationSite: {allowed, "Claude Code trusts this documentation site"},

	InsideDirectories:  {allowed, "it is inside a working directory"},
	OutsideDirectories: {open, "it is outside the working directories"},
	OwnNotes:           {allowed, "it is one of Claude Code's own notes"},
	OwnMemory:          {allowed, "it is Claude Code's memory of this project"},
	ModeAllowsReads:    {allowed, "%s mode lets reads through"},
	ModeAcceptsEdits:   {allowed, "%s mode accepts edits in a working directory"},
	NoEditRule:         {open, "no Edit rule allows it"},
	ProtectedPath:      {guarded, "it is a protected path, which no allow rule lifts"},
	AmbiguousName:      {open, "Windows could read the name as another file's"},
	NetworkPath:        {guarded, "it is a network or device path, which no allow rule lifts"},
	PlanAsksAboutEdits: {mustAsk, "plan mode asks about every edit"},
	ReadsBlocked:       {denied, "blockReadsOutsideWorkingDirectories is on"},
	WritesBlocked:      {denied, "blockWritesOutsideWorkingDirectories is on"},

	NoCommand:          {allowed, "it runs no command"},
	NoProgram:          {allowed, "it runs no program"},
	StaysInFolder:      {allowed, "it is the start directory already"},
	ReadOnly:           {allowed, "it is read-only"},
	ModeAcceptsCommand: {allowed, "%s mode accepts this file command"},
	LineNotLiteral:     {open, "no rule allows it, and in a line with %s every command needs one"},
	BareRedirection:    {open, "a redirection without a program needs approval"},
	CannotAnalyse:      {open, "Claude Code cannot analyse %s"},
	CannotAnalyseWhileBlocked: {mustAsk,
		"Claude Code cannot analyse %s, and blockReadsOutsideWorkingDirectories is on"},
	NeedsApproval:         {open, "%s needs approval, whatever Bash(…) rules allow"},
	PathNeedsApproval:     {open, "%s needs approval, whatever the rules allow"},
	PathUnknown:           {open, "the path is known only at run time"},
	TwoFolders:            {open, "it names two folders"},
	CommandReadsOutside:   {mustAsk, "blockReadsOutsideWorkingDirectories is on"},
	CommandMayReadOutside: {mustAsk, "it could read outside the working directories, which is blocked"},
	DeniedInScript:        {mustAsk, "a deny rule matches a command in its script"},
	RemovesAnything:       {mustAsk, "removes %s, which could be anything at run time"},
	RemovesCritical:       {mustAsk, "removes %s, which needs approval in every mode"},
	RemovalRefused:        {denied, "Remove-Item may not name a root, a folder in one, home or a last *"},
}

// because returns the part that a cause decides.
func because(cause Cause) Part {
	return Part{Cause: cause, Reason: causes[cause].wording, grade: causes[cause].grade}
}

// becauseOf is because for a cause whose words take a detail.
func becauseOf[T ~string](cause Cause, detail T) Part {
	part := because(cause)
	part.Reason = strings.Replace(part.Reason, "%s", string(detail), 1)
	return part
}

// byRule returns the part that a matching rule decides.
func byRule(entry *Entry) Part {
	causeOf := [...]Cause{rule.Allow: AllowRuleMatches, rule.Ask: AskRuleMatches, rule.Deny: DenyRuleMatches}
	part := because(causeOf[entry.List])
	part.Rule = entry
	return part
}

// What follows a reason when the session turns a question into a refusal.
const (
	refusedByMode    = "; dontAsk mode denies what it would ask about"
	refusedBySetting = "; denyInsteadOfPrompting turns the question into a refusal"
)

// caveats names what cannot be known without running Claude Code.
func (c *Checker) caveats(call Call, v Verdict) []string {
	var caveats []string
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	mode := c.session.Mode
	undecided := v.grade == open || v.grade == guarded
	classified := undecided || (v.grade == allowed && call.Tool == "Agent")
	add(mode == Auto && classified,
		"in auto mode a classifier has the last word on this, and rules that let any code run are set aside")
	add(mode == Plan && c.session.ClassifiesPlan && classified,
		"plan mode hands this to auto mode's classifier where that is available, which may allow or deny it")
	skipsRule := v.grade != allowed && !c.session.Catalogue.Has(schema.PathRulesOutrankSandbox) && v.OnlyPathRulesStop()
	add(c.session.Sandboxed && call.Tool == "Bash" && (undecided || skipsRule),
		"the sandbox is on: if it can hold this command, it runs there without a question")
	return caveats
}

package schema

import "ccdial/internal/semver"

// A Behavior is something that Claude Code has not always done, and that no key stands for.
// It is the first release that is known to have it.
type Behavior string

const (
	// A hook's args are passed to its command. Before, the bare command ran.
	HookArguments Behavior = "2.1.142"
	// A hook's "onFailure": "block" turns its failure into a block.
	FailedHookBlocks Behavior = "2.1.317"
	// A Read deny rule holds against the rarer programs that print a file, such as tac and egrep.
	KnowsRareReaders Behavior = "2.1.287"
	// A Read deny rule holds against the Write tool.
	ReadDenialStopsWrite Behavior = "2.1.287"
	// Deny and ask rules hold beyond the plain case: Read(*.pem) outside the project and against
	// `wc < file`, and a Bash rule against `/bin/rm` and `(rm x)`.
	ThoroughRules Behavior = "2.1.328"
	// With no defaultMode, a session starts in auto mode.
	StartsInAuto Behavior = "2.1.287"
	// A headless one does not.
	HeadlessStartsInDefault Behavior = "2.1.328"
	// A repository's files cannot choose bypassPermissions.
	RepositoryCannotBypass Behavior = "2.1.287"
	// Policy that seals the sandbox, or hides paths in it, holds against a repository's exceptions.
	PolicyGuardsSandbox Behavior = "2.1.287"
	// No entry of allowRead lifts one of sandbox.credentials.files.
	CredentialsOutrankAllowRead Behavior = "2.1.328"
	// A rule for a file holds against a command that names it, although the sandbox approves commands.
	PathRulesOutrankSandbox Behavior = "2.1.358"
	// A repository's mode that is refused gives way to the user's. Before, both were lost.
	UserModeOutlastsRefusal Behavior = "2.1.358"
	// A project's "disableAllHooks": false does not undo the user's true.
	UserHookBanHolds Behavior = "2.1.358"
	// A deny rule for a command holds after xargs and its flags: `xargs -0 rm`.
	RulesPassXargs Behavior = "2.1.358"
	// Fewer commands count as read-only: not `[ -f x ]`, `echo $HOME` or a here-document.
	NarrowReadOnlyCommands Behavior = "2.1.358"
	// A server that policy brings needs no entry in allowedMcpServers, unless a variable shapes it.
	ManagedServersNeedNoEntry Behavior = "2.1.287"
	// A session in a subfolder or a worktree also reads the git root's Local file.
	ReadsRootLocalFile Behavior = "2.1.287"
	// The file in `cmd < file` has to be one that may be read.
	ChecksInputFiles Behavior = "2.1.287"
	// acceptEdits mode asks about mv.
	AsksAboutMoves Behavior = "2.1.358"
	// Managed hooks run first and apart, and the others only after them.
	ManagedHooksRunFirst Behavior = "2.1.287"
	// A managed hook gets none of the variables that a repository's files set.
	ManagedHooksSkipRepositoryEnv Behavior = "2.1.328"
	// A repository's lists of servers cannot keep out one that policy brings.
	PolicyServersOutlastRepository Behavior = "2.1.328"
	// With another folder in its place, ~/.claude is not read as that of a project above this one.
	SkipsUnusedClaudeFolder Behavior = "2.1.350"
	// outputStyle finds a style whatever the letter case.
	StylesInAnyCase Behavior = "2.1.358"
	// A path in blockedMarketplaces holds however it is spelt: with ~, .., a last / or in another case.
	BlockedPathInAnySpelling Behavior = "2.1.358"
)

// Has reports whether the release is known to behave so.
func (c *Catalogue) Has(b Behavior) bool {
	return !c.IsOlder() || semver.Compare(c.Release, string(b)) >= 0
}

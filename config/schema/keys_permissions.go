package schema

// ScrubVariable hardens a session's commands in a way of its own, which sets some settings aside.
const ScrubVariable = "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"

const rulesLock = "allowManagedPermissionRulesOnly"

var (
	banLabel     = []string{"On"}
	autoModeBans = []string{"permissions.disableAutoMode", "disableAutoMode"}
)

// ModeBans returns the keys of the settings that rule out a permission mode.
func ModeBans(mode string) []string {
	switch mode {
	case "bypassPermissions":
		return []string{"permissions.disableBypassPermissionsMode"}
	case "auto":
		return autoModeBans
	}
	return nil
}

// KeepsUserMode reports whether a session starts in the User file's mode after it has refused a
// repository's.
func (c *Catalogue) KeepsUserMode(user, refused string) bool {
	return user == refused || (c.Has(UserModeOutlastsRefusal) && user != "bypassPermissions")
}

// permissionKeys say which tool calls go ahead.
var permissionKeys = []Field{
	{Name: "permissions", Type: Object, Section: true, Pane: Permissions,
		Strictest: `{"disableBypassPermissionsMode":"disable","blockReadsOutsideWorkingDirectories":true,"blockWritesOutsideWorkingDirectories":true,"disableAutoMode":"disable","denyInsteadOfPrompting":true,"webFetchAllowRulesSkipAsk":false}`, KeepsUnknown: true,
		ListedAnywhere: true,
		Fields: []Field{
			{Name: "allow", Label: "Allow rules", Type: List, Live: true,
				NeedsTrust: true, LockedBy: rulesLock, Each: &Field{Type: Text, Cost: Ignored,
					Check: allowRule},
				Stake: Grants, Holds: PermissionRules,
				Unit: "rule",
				Help: "Tool calls that go ahead without a prompt, such as Bash(npm test *). Ask and deny rules come first."},
			{Name: "ask", Label: "Ask rules", Type: List, Live: true,
				LockedBy: rulesLock,
				Balances: []string{"allow", "additionalDirectories", "defaultMode"},
				Each: &Field{Type: Text,
					Cost: Ignored, Check: askRule},
				Stake: Protects, Holds: PermissionRules,
				Unit: "rule",
				Help: "Tool calls that need your approval even if an allow rule covers them."},
			{Name: "deny", Label: "Deny rules", Type: List, Live: true,
				LockedBy: rulesLock,
				Balances: []string{"allow", "additionalDirectories", "defaultMode"},
				Each: &Field{Type: Text,
					Cost: Ignored, Check: denyRule},
				Stake: Protects, Holds: PermissionRules,
				Unit: "rule",
				Help: "Tool calls that are refused, such as Read(./.env), whatever any other rule says."},
			{Name: "additionalDirectories", Label: "Additional directories", Type: List,
				NeedsTrust: true, Each: plainText,
				Holds: Folders,
				Stake: Grants,
				Unit:  "folder",
				Help:  "Folders outside the project that Claude may work in."},
			{Name: "defaultMode", Label: "Default permission mode", Type: Text,
				Choices:   []string{"default", "plan", "acceptEdits", "auto", "dontAsk", "bypassPermissions"},
				Strictest: `"default"`, Coerce: manualIsDefault, Limit: modeOfRepository,
				Holds: PermissionMode, Lax: []string{"", "acceptEdits", "auto", "bypassPermissions"},
				Variable: ScrubVariable, VariableDisables: true,
				WhenUnset: "Claude Code picks", Meanings: modeMeanings,
				Help: "The mode that a session starts in. A repository's files cannot choose auto or bypassPermissions."},
			{Name: "disableBypassPermissionsMode", Label: "Disable bypass mode", Type: Text,
				Choices:   []string{"disable"},
				Strictest: `"disable"`, ChoiceLabels: banLabel,
				Stake:    Protects,
				Formerly: "Disable bypass",
				Help:     "Rules out bypassPermissions mode. Reset lifts this scope's ban."},
			{Name: "disableAutoMode", Label: "Disable auto mode", Type: Text,
				Choices:   []string{"disable"},
				Strictest: `"disable"`, ChoiceLabels: banLabel,
				Stake: Protects,
				Help:  "Rules out auto mode. Reset lifts this scope's ban."},
			{Name: "blockReadsOutsideWorkingDirectories", Label: "Block outside reads", Type: Switch,
				Strictest: "true", Use: TrueWins,
				Stake: Protects,
				Help:  "Read, Grep, Glob and LSP stay inside the working folders. On in any file is final."},
			{Name: "blockWritesOutsideWorkingDirectories", Label: "Block outside writes", Type: Switch,
				Strictest: "true", Use: TrueWins,
				Stake: Protects,
				Help:  "Edits stay inside the working folders, and away from settings files. On in any file is final."},
			{Name: "denyInsteadOfPrompting", Label: "Deny instead of asking", Type: Switch,
				Scopes: User | Managed, Strictest: "true", Use: TrueWins,
				Stake: Protects,
				Help:  "Whatever would have prompted is refused. On in any file is final."},
			{Name: "webFetchAllowRulesSkipAsk", Label: "Allowed sites skip asking", Type: Switch,
				Scopes: Managed, Strictest: "false", Stake: Grants,
				Help: "A site that policy allows is fetched although policy asks about WebFetch as a whole."},
			{Name: "workingDirectoriesExclude", Label: "Paths counted as outside", Type: List,
				Scopes: Flag, Cost: Ignored, Each: &Field{Type: Text, Cost: Replaced, Strictest: `""`},
				Help: "For programs that embed Claude Code: parts of the working folders that the blocks shut too."},
			{Name: "blockReadsExemptPaths", Label: "Paths exempt from the read block", Type: List,
				Scopes: Flag, Cost: Ignored, Each: &Field{Type: Text, Cost: Replaced, Strictest: `""`},
				Stake: Grants,
				Help:  "For programs that embed Claude Code: absolute paths that stay readable."},
			{Name: "workingDirectoriesAsGiven", Label: "Unresolved working folders", Type: List,
				Scopes: Flag, Cost: Ignored, Each: &Field{Type: Text, Cost: Replaced, Strictest: `""`},
				Help: "For programs that embed Claude Code: folders taken as written, links and all."},
		}},
	{Name: "allowManagedPermissionRulesOnly", Label: "Managed rules only", Type: Switch,
		Pane:   Permissions,
		Scopes: Managed, Strictest: "true", Null: NullIsAbsent,
		Stake: Grants | Protects,
		Help:  "Voids the allow, ask and deny rules in all files but the managed ones."},
	{Name: "disableAutoMode", Label: "Disable auto mode (top-level key)", Type: Text,
		Choices:   []string{"disable"},
		Pane:      Permissions,
		Strictest: `"disable"`, Null: NullIsAbsent, ChoiceLabels: banLabel,
		Stake: Protects,
		Help:  "Another way to write permissions.disableAutoMode."},
	{Name: "useAutoModeDuringPlan", Label: "Auto mode during planning", Type: Switch,
		Default: "true", Pane: Permissions,
		Scopes: User | Local | Managed, Strictest: "false", Null: NullIsAbsent, Use: FalseWins,
		Stake:     Grants,
		StoppedBy: autoModeBans,
		Help:      "In plan mode, auto mode's classifier decides on calls. Off in any file is final."},
	{Name: "skipDangerousModePermissionPrompt", Label: "Bypass warning accepted", Type: Switch,
		Pane:   Permissions,
		Scopes: User | Local | Managed, Strictest: "false", Null: NullIsAbsent,
		Stake:     Grants,
		WhenUnset: "Off",
		Help:      "Enters bypassPermissions mode without its warning."},
	{Name: "skipAutoPermissionPrompt", Label: "Auto mode notice accepted", Type: Switch,
		Pane:   Permissions,
		Scopes: User | Managed, Strictest: "false", Null: NullIsAbsent,
		Stake:     Grants,
		WhenUnset: "Off",
		Help:      "Enters auto mode without its introduction."},
	{Name: "autoMode", Type: Object, Section: true, Pane: Permissions,
		Scopes: User | Managed, Strictest: `{"classifyAllShell":true}`,
		StoppedBy: autoModeBans,
		Fields: []Field{
			{Name: "allow", Label: "Auto mode: allow", Type: List, Each: plainText,
				Stake: Grants,
				Help:  "What the classifier should permit, in plain words. The entry $defaults keeps its own list."},
			{Name: "soft_deny", Label: "Auto mode: soft deny", Type: List,
				Balances: []string{"allow", "environment"}, Each: plainText,
				Stake: Protects,
				Help:  "What the classifier should stop unless you asked for it. The entry $defaults keeps its own list."},
			{Name: "hard_deny", Label: "Auto mode: hard deny", Type: List,
				Balances: []string{"allow", "environment"}, Each: plainText,
				Stake: Protects,
				Help:  "What the classifier should stop in every case. The entry $defaults keeps its own list."},
			{Name: "environment", Label: "Auto mode: environment", Type: List, Each: plainText,
				Stake: Grants,
				Help:  "What the classifier should know of your systems. The entry $defaults keeps its own list."},
			{Name: "classifyAllShell", Label: "Auto mode: judge all commands", Type: Switch,
				Default:   "false",
				Strictest: "true",
				Stake:     Protects,
				Help:      "The classifier sees even the shell commands that an allow rule covers."},
		}},
}

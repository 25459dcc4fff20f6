package schema

// A Heading is a group of rows in a pane. A setting that is under none is listed under More.
type Heading struct {
	Pane  Pane
	Title string
	Keys  []string // the main one first, and then by label
}

// The titles that a page can ask to be listed under.
const (
	AddonsHeading       = "Footer and alerts"
	InstructionsHeading = "Instructions"
)

// EffortKey stands in a [Heading] for the effort of whichever model is the default.
const EffortKey = "modelSettings.<model>.effortLevel"

// Headings lists the groups of each pane, those that people come for first.
var Headings = []Heading{
	{General, "Model", []string{
		"model", "agent", EffortKey, "fastMode", "language", "outputStyle", "alwaysThinkingEnabled",
	}},
	{General, AddonsHeading, []string{
		"presentation.footer", "notifications.method", "notifications.turnComplete",
		"notifications.modelDirected", "notifications.actionsRequired",
	}},
	{General, "Sessions", []string{
		"env", "autoUpdatesChannel", "autoContinueAtUsageLimit", "dialogExpiry", "enabledPlugins",
		"attribution", "cleanupPeriodDays", "crossSessionInbound", "askUserQuestionTimeout",
		"enableAllProjectMcpServers",
	}},
	{General, "Appearance", []string{
		"theme", "autoScrollEnabled", "editorMode", "prefersReducedMotion", "respectGitignore",
		"showMessageTimestamps", "spinnerTipsEnabled", "showTurnDuration", "timeFormat", "verbose",
	}},
	{General, "ccdial", []string{
		"updates.autoInstall", "summaries.enabled", "presentation.showStatusInTerminalTab",
		"presentation.theme",
	}},

	{Memory, InstructionsHeading, []string{"claudeMdExcludes"}},
	{Memory, "What Claude remembers", []string{
		"autoMemoryEnabled", "autoMemoryDirectory", "autoDreamEnabled",
	}},
	{Memory, "Long conversations", []string{
		"autoCompactEnabled", "autoCompactWindow", "idleCompaction", "precomputeCompactionEnabled",
	}},
	{Memory, "Files", []string{"fileCheckpointingEnabled", "plansDirectory"}},

	{Permissions, "Mode", []string{
		"permissions.defaultMode", "useAutoModeDuringPlan", "permissions.disableAutoMode",
		"permissions.disableBypassPermissionsMode",
	}},
	{Permissions, "Rules", []string{"permissions.allow", "permissions.ask", "permissions.deny"}},
	{Permissions, "Folders", []string{
		"permissions.additionalDirectories", "permissions.blockReadsOutsideWorkingDirectories",
		"permissions.blockWritesOutsideWorkingDirectories",
	}},
	{Permissions, "ccdial's gate", []string{"gate.enabled", "gate.rules"}},

	{Sandbox, "Commands", []string{
		"sandbox.enabled", "sandbox.autoAllowBashIfSandboxed", "sandbox.allowUnsandboxedCommands",
		"sandbox.excludedCommands", "sandbox.ignoreViolations", "sandbox.failIfUnavailable",
		"sandbox.ripgrep",
	}},
	{Sandbox, "Files", []string{
		"sandbox.filesystem.allowWrite", "sandbox.credentials", "sandbox.filesystem.disabled",
		"sandbox.filesystem.denyWrite", "sandbox.filesystem.allowRead", "sandbox.filesystem.denyRead",
	}},
	{Sandbox, "Network", []string{
		"sandbox.network.allowedDomains", "sandbox.network.allowAllUnixSockets",
		"sandbox.network.allowLocalBinding", "sandbox.network.allowUnixSockets",
		"sandbox.network.deniedDomains", "sandbox.network.httpProxyPort",
		"sandbox.network.socksProxyPort", "sandbox.network.strictAllowlist",
		"sandbox.network.tlsTerminate",
	}},

	{Hooks, "What runs", []string{"hooks", "disableAllHooks"}},
	{Hooks, "HTTP hooks", []string{"allowedHttpHookUrls", "httpHookAllowedEnvVars"}},

	{Workflows, "Workflows", []string{
		"enableWorkflows", "ultracode", "workflowKeywordTriggerEnabled", "workflowSizeGuideline",
	}},
	{Workflows, "Worktrees", []string{
		"worktree.baseRef", "worktree.bgIsolation", "worktree.sparsePaths",
		"worktree.symlinkDirectories",
	}},
}

// A Meaning explains one of a field's Choices.
type Meaning struct {
	Choice string
	Name   string // what the screen calls it, where commands use the choice itself; optional
	Help   string
}

// Meaning returns what is known of a choice, which may be nothing.
func (f *Field) Meaning(choice string) Meaning {
	for _, meaning := range f.Meanings {
		if meaning.Choice == choice {
			return meaning
		}
	}
	return Meaning{}
}

// Unset says in a few words what holds while a field that has no Default is not set.
func (f *Field) Unset() string {
	switch {
	case f.WhenUnset != "":
		return f.WhenUnset
	case f.Stake == Limits:
		return "No limit"
	case f.Strictest == "true", f.Strictest == `"disable"`: // a ban
		return "Off"
	case f.Structured():
		return "None"
	}
	return "Not set"
}

package schema

// workflowKeys cover workflows and worktrees.
var workflowKeys = []Field{
	{Name: "enableWorkflows", Label: "Dynamic workflows", Type: Switch, Pane: Workflows,
		Strictest: "false", Null: NullIsAbsent, Variable: "CLAUDE_CODE_DISABLE_WORKFLOWS",
		Help: "Claude may split a job among many agents, where the account allows it."},
	{Name: "disableWorkflows", Label: "Disable workflows", Type: Switch, Default: "false", Pane: Workflows,
		Strictest: "true", Null: NullIsAbsent, Variable: "CLAUDE_CODE_DISABLE_WORKFLOWS",
		Help: "Rules workflows out, even where Dynamic workflows is On."},
	{Name: "workflowKeywordTriggerEnabled", Label: "Workflow keyword trigger", Type: Switch, Default: "true", Pane: Workflows,
		Help: "The word ultracode in a prompt turns that prompt into a workflow."},
	{Name: "workflowSizeGuideline", Label: "Workflow size", Type: Text,
		Choices: []string{"small", "medium", "large", "unrestricted"}, Default: "medium", Pane: Workflows,
		GlobalFallback: true, ChoiceLabels: []string{"Small", "Medium", "Large", "Unrestricted"},
		Help: "How many agents to aim for: under 5 (Small), 10 (Medium) or 50 (Large), or any number."},
	{Name: "ultracode", Label: "Ultracode", Type: Switch, Pane: Workflows, Cost: Ignored,
		Help: "Every turn of a session may be run as a workflow."},
	{Name: "worktree", Type: Object, Section: true, Pane: Workflows, Strictest: `{"bgIsolation":"worktree"}`,
		Fields: []Field{
			{Name: "baseRef", Label: "Worktree base ref", Type: Text, Choices: []string{"fresh", "head"}, Default: "fresh",
				Help: "Where a new worktree branches from: the remote's default branch (fresh) or your current commit (head)."},
			{Name: "symlinkDirectories", Label: "Symlink directories", Type: List, Each: &text,
				Help: "Folders, such as node_modules, that new worktrees share with the main checkout."},
			{Name: "sparsePaths", Label: "Sparse paths", Type: List, Each: &text,
				Help: "New worktrees hold these folders and no others."},
			{Name: "bgIsolation", Label: "Background isolation", Type: Text, Choices: []string{"worktree", "none"},
				Default: "worktree",
				Cost:    Ignored, Strictest: `"worktree"`,
				Help: "With none, background sessions may edit the main checkout."},
			{Name: "location", Label: "Worktree location", Type: Text, Scopes: User, Cost: Ignored,
				Help: "The folder in which the desktop app makes worktrees on SSH hosts."},
		}},
}

package schema

// hookKeys say what runs when something happens in a session.
var hookKeys = []Field{
	{Name: "hooks", Label: "Definitions", Type: Object, Pane: Hooks, Live: true, Cost: Ignored, RunsAsHook: true,
		Help:   "What to run when something happens in a session. The hooks of all files run.",
		Fields: HookEvents},
	{Name: "disableAllHooks", Label: "Disable all", Type: Switch, Pane: Hooks, Live: true,
		Help: "Stops every hook, plugins' too, and the status line. Only a managed On stops managed hooks."},
	{Name: "allowManagedHooksOnly", Label: "Managed hooks only", Type: Switch, Pane: Hooks,
		Scopes: Managed, Strictest: "true", Null: NullIsAbsent,
		Help: "The hooks in all other files do not run."},
	{Name: "allowedHttpHookUrls", Label: "Allowed HTTP URLs", Type: List, Pane: Hooks,
		Strictest: "[]", Null: NullLocks, Each: &text,
		Help: "Where HTTP hooks may send events, with * as a wildcard. An empty list stops them all."},
	{Name: "httpHookAllowedEnvVars", Label: "Allowed environment variables", Type: List, Pane: Hooks,
		Strictest: "[]", Null: NullLocks, Each: &text,
		Help: "The only variables that an HTTP hook may put into its headers."},
}

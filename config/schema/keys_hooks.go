package schema

// hookKeys say what runs when something happens in a session.
func hookKeys(events []Event) []Field {
	lists := make([]Field, len(events))
	for i, event := range events {
		lists[i] = Field{Name: event.Name, Type: List, Cost: Ignored, Each: &hookGroup,
			Help: event.Help, guard: event.Guard}
	}
	definitions := Field{Name: "hooks", Label: "Hooks", Type: Object, Pane: Hooks, Live: true,
		Holds: HookDefinitions, Cost: Ignored, RunsAsHook: true, Fields: lists,
		Formerly: "Definitions",
		Help:     "What to run when something happens in a session. The hooks of all files run."}
	return append([]Field{definitions}, hookLimits...)
}

var hookLimits = []Field{
	{Name: "disableAllHooks", Label: "Disable all hooks", Type: Switch, Pane: Hooks, Live: true,
		Stake: Grants | Protects, StopsHooks: true,
		Use: ProjectRestricts, Lock: true,
		WhenUnset: "Off", Formerly: "Disable all",
		Help: "Stops every hook, plugins' too, and the status line. Only a managed On stops managed hooks."},
	{Name: "allowManagedHooksOnly", Label: "Managed hooks only", Type: Switch, Pane: Hooks,
		Scopes: Managed, Strictest: "true", Null: NullIsAbsent,
		Stake: Grants | Protects, StopsHooks: true,
		Help: "The hooks in all other files do not run."},
	{Name: "allowedHttpHookUrls", Label: "Allowed HTTP URLs", Type: List, Pane: Hooks,
		Strictest: "[]", Null: NullLocks, Each: plainText,
		Stake: Limits,
		Help: "Where HTTP hooks may send events, with * as a wildcard. " +
			"An empty list stops them all. Any file can add to it."},
	{Name: "httpHookAllowedEnvVars", Label: "Allowed environment variables", Type: List, Pane: Hooks,
		Strictest: "[]", Null: NullLocks, Each: plainText,
		Stake: Limits,
		Help:  "The only variables that an HTTP hook may put into its headers. Any file can add to them."},
}

package schema

// HookGroup describes one entry of an event's list: a matcher, and the handlers that share it.
func HookGroup() *Field { return &hookGroup }

var hookGroup = Field{Label: "Group", Type: Object, Cost: Ignored, Fields: []Field{
	{Name: "matcher", Label: "Matcher", Type: Text, Cost: VoidsParent,
		Help: "Which occurrences to run for, such as Edit|Write. Empty means all."},
	{Name: "hooks", Label: "Hooks", Type: List, Required: true, Cost: VoidsParent, Each: &HookHandler,
		Help: "What to run. They all start together."},
}}

// HookHandler describes one action of a hook.
var HookHandler = Field{Label: "Action", Type: Object, Cost: Ignored, Tag: "type", Variants: []Field{
	{Name: "command", Label: "Command", Type: Object,
		Help: "Runs a program, with the event as JSON on its input.", Fields: []Field{
			{Name: "type", Label: "Action", Type: Text, Required: true, Choices: []string{"command"},
				Cost: VoidsParent},
			{Name: "command", Label: "Command", Type: Text, Required: true, Cost: VoidsParent,
				Advise: notBlank,
				Help:   "A shell command line; or, with arguments, the program alone."},
			{Name: "args", Label: "Arguments", Type: List, Cost: VoidsParent, Each: vitalText,
				Holds: CommandArguments,
				Help:  "Giving these starts the program directly, with no shell."},
			{Name: "shell", Label: "Shell", Type: Text, Choices: []string{"bash", "powershell"},
				Default: "bash", Cost: VoidsParent,
				Help: "What reads the command line."},
			{Name: "async", Label: "In the background", Type: Switch, Cost: VoidsParent,
				Help: "The session does not wait for it."},
			{Name: "asyncRewake", Label: "Wake on exit 2", Type: Switch, Cost: VoidsParent,
				Help: "Runs in the background, and exit status 2 calls the model back."},
			hookCondition, hookTimeout, hookFailure, hookStatus, hookOnce,
		}},
	{Name: "prompt", Label: "Prompt", Type: Object, Help: "Puts a question to a model.", Fields: []Field{
		{Name: "type", Label: "Action", Type: Text, Required: true, Choices: []string{"prompt"},
			Cost: VoidsParent},
		hookPrompt, hookModel,
		{Name: "continueOnBlock", Label: "Continue on block", Type: Switch, Default: "false",
			Cost: VoidsParent,
			Help: "A refusal does not end the turn."},
		hookCondition, hookTimeout, hookStatus, hookOnce,
	}},
	{Name: "agent", Label: "Agent", Type: Object,
		Help: "Has an agent with tools look into a question.", Fields: []Field{
			{Name: "type", Label: "Action", Type: Text, Required: true, Choices: []string{"agent"},
				Cost: VoidsParent},
			hookPrompt, hookModel, hookCondition, hookTimeout, hookStatus, hookOnce,
		}},
	{Name: "http", Label: "HTTP", Type: Object, Help: "Posts the event as JSON to a URL.",
		Fields: []Field{
			{Name: "type", Label: "Action", Type: Text, Required: true, Choices: []string{"http"},
				Cost: VoidsParent},
			{Name: "url", Label: "URL", Type: Text, Required: true, Cost: VoidsParent, Check: absoluteURL,
				Help: "Where to post it."},
			{Name: "headers", Label: "Headers", Type: Object, Cost: VoidsParent, Each: vitalText,
				Help: "Sent with the request. A value may use $NAME, for an allowed variable."},
			{Name: "allowedEnvVars", Label: "Allowed variables", Type: List, Cost: VoidsParent,
				Each: vitalText,
				Help: "Those that the headers may use."},
			hookCondition, hookTimeout, hookFailure, hookStatus, hookOnce,
		}},
	{Name: "mcp_tool", Label: "MCP tool", Type: Object,
		Help: "Calls a tool of a connected MCP server.", Fields: []Field{
			{Name: "type", Label: "Action", Type: Text, Required: true, Choices: []string{"mcp_tool"},
				Cost: VoidsParent},
			{Name: "server", Label: "Server", Type: Text, Required: true, Cost: VoidsParent, Advise: notBlank,
				Help: "The server's name."},
			{Name: "tool", Label: "Tool", Type: Text, Required: true, Cost: VoidsParent, Advise: notBlank,
				Help: "The tool's name, without mcp__ and the server."},
			{Name: "input", Label: "Input", Type: Object, Cost: VoidsParent,
				Help: "The tool's arguments. Text may take from the event, as in ${tool_input.file_path}."},
			hookCondition, hookTimeout,
			{Name: "onFailure", Label: "Failure policy", Type: Text, Choices: failurePolicies,
				Default: "continue",
				Cost:    Replaced, Strictest: `"block"`, Help: failureHelp},
			hookStatus, hookOnce,
		}},
}}

const failureHelp = "Whether the action goes on, or is blocked, when the hook cannot start, times out or fails. " +
	"Background hooks and the Stop, SubagentStop, TaskCompleted and TeammateIdle events ignore it."

var (
	failurePolicies = []string{"continue", "block"}

	hookFailure = Field{Name: "onFailure", Label: "Failure policy", Type: Text,
		Choices: failurePolicies, Default: "continue",
		Cost: VoidsParent, Help: failureHelp}
	hookPrompt = Field{Name: "prompt", Label: "Prompt", Type: Text, Required: true,
		Cost: VoidsParent, Advise: notBlank,
		Help: "What to ask. $ARGUMENTS is replaced by the event."}
	hookModel = Field{Name: "model", Label: "Model", Type: Text, Cost: VoidsParent, Holds: ModelChoice,
		Help: "The model to ask, in place of a small and quick one."}
	hookCondition = Field{Name: "if", Label: "Only if", Type: Text, Cost: VoidsParent,
		Help: "A permission rule, such as Bash(git *), that the tool call has to match."}
	hookTimeout = Field{Name: "timeout", Label: "Timeout", Type: Number, Range: Range{Above: "0"},
		Cost: VoidsParent,
		Help: "How many seconds it may take."}
	hookStatus = Field{Name: "statusMessage", Label: "Status message", Type: Text, Cost: VoidsParent,
		Help: "What the spinner says meanwhile."}
	hookOnce = Field{Name: "once", Label: "Once", Type: Switch, Cost: VoidsParent,
		Help: "Runs the first time only."}
)

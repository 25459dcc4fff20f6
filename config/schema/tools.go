package schema

import (
	"slices"
	"strings"
)

// A Tool is one of Claude Code's own. The zero Tool stands for any other, such as an MCP server's.
type Tool struct {
	Name    string
	Kind    ToolKind
	Subject string // the field of its input that its rules are about
	// NeedsSubject means that no call is without that field.
	NeedsSubject bool
	// Everyday marks the tools that people name most.
	Everyday bool
	// OnRequest means that a session on Linux has it only if it is started with it.
	OnRequest bool
	// TakesNoPattern means that only a bare rule matches its calls.
	TakesNoPattern bool
	// Options are the fields of its input besides Subject, where a rule could be taken for one.
	Options []string
	// BuiltIn are the values of Subject that come with Claude Code, and that have capitals.
	BuiltIn []string

	FormerNames []string // Claude Code still reads these as Name
	// OtherWords are what Claude Code's screen, or another agent, calls it. No rule matches by
	// them. They are in lower case, without underscores.
	OtherWords []string

	Retired   bool   // only earlier releases had it
	Successor string // the tool that does a retired one's work, if any
}

// A ToolKind says how the calls of a tool are judged.
type ToolKind uint8

const (
	NeedsRule      ToolKind = iota // it asks unless a rule allows it
	RunsCommand                    // by the commands of its line
	RunsPowerShell                 // likewise, in that language and under its own rules
	ReadsFiles                     // by its path, under Read rules
	EditsFiles                     // by its path, under Edit rules
	FetchesURL                     // by its host
	StartsAgent
	RunsSkill
	AsksUser // it exists to ask, so it always does
	NeedsNoPermission
)

// Tool returns the tool of a name, which may be a former or a retired one, or else the zero Tool.
func (c *Catalogue) Tool(name string) Tool { return ToolNamed(name) }

// ToolNamed is [Catalogue.Tool] for code that only reads a call or a rule. A tool's name and
// fields mean the same in every release.
func ToolNamed(name string) Tool {
	for i := range tools {
		if tool := &tools[i]; tool.Name == name || slices.Contains(tool.FormerNames, name) {
			return *tool
		}
	}
	return Tool{}
}

// ToolInAnyCase returns the tool that a name spells in whatever case, or else the zero Tool.
func ToolInAnyCase(name string) Tool {
	for i := range tools {
		if strings.EqualFold(tools[i].Name, name) {
			return tools[i]
		}
	}
	return Tool{}
}

// Exists reports whether the release has the tool.
func (t Tool) Exists() bool { return t.Name != "" && !t.Retired }

// RunsLine reports whether its calls are command lines, of either shell.
func (t Tool) RunsLine() bool { return t.Kind == RunsCommand || t.Kind == RunsPowerShell }

// TakesPath reports whether its calls are judged by a path.
func (t Tool) TakesPath() bool { return t.Kind == ReadsFiles || t.Kind == EditsFiles }

// RuleTool returns the tool whose rules with a pattern judge its calls: Edit for Write.
func (t Tool) RuleTool() string {
	switch t.Kind {
	case RunsCommand:
		return "Bash"
	case ReadsFiles:
		return "Read"
	case EditsFiles:
		return "Edit"
	}
	return t.Name
}

// ToolNames lists every name that the release answers to: the current ones, then the former.
func (c *Catalogue) ToolNames() []string {
	var current, former []string
	for _, tool := range c.Tools {
		if !tool.Retired {
			current = append(current, tool.Name)
			former = append(former, tool.FormerNames...)
		}
	}
	return append(current, former...)
}

// MeantTool returns the tool that name is a slip or another word for, or "".
func (c *Catalogue) MeantTool(name string) string {
	word := strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, tool := range c.Tools {
		if slices.Contains(tool.OtherWords, word) {
			return tool.Name
		}
	}
	if c.Tool(name).Retired {
		return ""
	}
	if stem, ok := strings.CutSuffix(name, "Tool"); ok && c.Tool(stem).Exists() {
		return stem
	}
	// Too many words are one letter from Cd or LSP.
	nearest := Nearest(name, c.ToolNames())
	if len(nearest) > len("LSP") || strings.EqualFold(nearest, name) {
		return nearest
	}
	return ""
}

var shellOptions = []string{"timeout", "description", "run_in_background", "dangerouslyDisableSandbox"}

// tools include those that only some sessions offer.
var tools = []Tool{
	{Name: "Bash", Kind: RunsCommand, Subject: "command", NeedsSubject: true, Everyday: true,
		Options:    shellOptions,
		OtherWords: []string{"shell", "terminal", "runcommand", "runshellcommand"}},
	{Name: "Read", Kind: ReadsFiles, Subject: "file_path", NeedsSubject: true, Everyday: true,
		OtherWords: []string{"readfile", "fileread"}},
	{Name: "Edit", Kind: EditsFiles, Subject: "file_path", NeedsSubject: true, Everyday: true,
		OtherWords: []string{
			"update", "editfile", "fileedit", "strreplace", "strreplaceeditor", "multiedit",
		}},
	{Name: "Write", Kind: EditsFiles, Subject: "file_path", NeedsSubject: true, Everyday: true,
		OtherWords: []string{"writefile", "filewrite", "createfile"}},
	{Name: "Glob", Kind: ReadsFiles, Subject: "path", Everyday: true, OnRequest: true},
	{Name: "Grep", Kind: ReadsFiles, Subject: "path", Everyday: true, OnRequest: true},
	{Name: "WebFetch", Kind: FetchesURL, Subject: "url", NeedsSubject: true, Everyday: true,
		OtherWords: []string{"fetch"}},
	{Name: "WebSearch", Subject: "query", Everyday: true, TakesNoPattern: true},
	{Name: "Agent", Kind: StartsAgent, Subject: "subagent_type", Everyday: true,
		FormerNames: []string{"Task"}, OtherWords: []string{"subagent"},
		BuiltIn: []string{"Explore", "Plan"}},
	{Name: "Skill", Kind: RunsSkill, Subject: "skill", NeedsSubject: true, Everyday: true},
	{Name: "NotebookEdit", Kind: EditsFiles, Subject: "notebook_path", NeedsSubject: true},
	{Name: "PowerShell", Kind: RunsPowerShell, Subject: "command", NeedsSubject: true,
		Options: shellOptions},
	{Name: "Monitor", Kind: RunsCommand, Subject: "command"},

	{Name: "AskUserQuestion", Kind: AsksUser, TakesNoPattern: true},
	{Name: "ExitPlanMode", Kind: AsksUser, TakesNoPattern: true},

	{Name: "CronCreate", Kind: NeedsNoPermission},
	{Name: "CronDelete", Kind: NeedsNoPermission},
	{Name: "CronList", Kind: NeedsNoPermission},
	{Name: "EnterPlanMode", Kind: NeedsNoPermission, TakesNoPattern: true},
	{Name: "EnterWorktree", Kind: NeedsNoPermission},
	{Name: "ExitWorktree", Kind: NeedsNoPermission},
	{Name: "LSP", Kind: NeedsNoPermission},
	{Name: "ListAgents", Kind: NeedsNoPermission, FormerNames: []string{"ListPeers"}},
	{Name: "ListMcpResourcesTool", Kind: NeedsNoPermission, FormerNames: []string{"ListMcpResources"}},
	{Name: "ReadMcpResourceTool", Kind: NeedsNoPermission, FormerNames: []string{"ReadMcpResource"}},
	{Name: "ScheduleWakeup", Kind: NeedsNoPermission},
	{Name: "SendMessage", Kind: NeedsNoPermission},
	{Name: "SendUserMessage", Kind: NeedsNoPermission, FormerNames: []string{"Brief"}},
	{Name: "TaskCreate", Kind: NeedsNoPermission},
	{Name: "TaskGet", Kind: NeedsNoPermission},
	{Name: "TaskList", Kind: NeedsNoPermission},
	{Name: "TaskStop", Kind: NeedsNoPermission, FormerNames: []string{"KillShell", "KillBash"}},
	{Name: "TaskUpdate", Kind: NeedsNoPermission},
	{Name: "TodoWrite", Kind: NeedsNoPermission, TakesNoPattern: true},
	{Name: "ToolSearch", Kind: NeedsNoPermission},

	{Name: "Artifact"},
	{Name: "ArtifactCheck"},
	{Name: "ArtifactComments"},
	{Name: "ArtifactData"},
	{Name: "Cd"},
	{Name: "ClaudeDesign"},
	{Name: "EndConversation"},
	{Name: "JavaScript"},
	{Name: "OfferChromeSetup"},
	{Name: "Projects"},
	{Name: "propose_skills"},
	{Name: "PushNotification"},
	{Name: "ReadMcpResourceDirTool", FormerNames: []string{"ReadMcpResourceDir"}},
	{Name: "ReadNotifications"},
	{Name: "RefreshMcpTools"},
	{Name: "RemoteTrigger"},
	{Name: "REPL", FormerNames: []string{"Eval"}},
	{Name: "ReportFindings"},
	{Name: "SendFeedback"},
	{Name: "SendUserFile"},
	{Name: "SetGoal", FormerNames: []string{"ProposeGoal"}},
	{Name: "ShareOnboardingGuide"},
	{Name: "ShowOnboardingRolePicker"},
	{Name: "StructuredOutput"},
	{Name: "SubagentHandback"},
	{Name: "WaitForMcpServers"},
	{Name: "WebBrowser"},
	{Name: "Workflow"},

	{Name: "MultiEdit", Retired: true, Successor: "Edit", Kind: EditsFiles, Subject: "file_path"},
	{Name: "NotebookRead", Retired: true, Successor: "Read"},
	{Name: "LS", Retired: true, Successor: "Read"},
	{Name: "View", Retired: true, Successor: "Read"},
	{Name: "SlashCommand", Retired: true, Successor: "Skill"},
	{Name: "TaskOutput", Retired: true, Kind: NeedsNoPermission},
	{Name: "AgentOutput", Retired: true},
	{Name: "AgentOutputTool", Retired: true},
	{Name: "AutofixPr", Retired: true},
	{Name: "BashOutput", Retired: true},
	{Name: "BashOutputTool", Retired: true},
	{Name: "Frame", Retired: true},
	{Name: "FrameRead", Retired: true},
	{Name: "MCPSearch", Retired: true},
	{Name: "SuggestBackgroundPR", Retired: true},
	{Name: "TeamCreate", Retired: true},
	{Name: "TeamDelete", Retired: true},
	{Name: "TodoRead", Retired: true},
}

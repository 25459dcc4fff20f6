package lint

import (
	"slices"
	"strings"

	"ccdial/config/schema"
)

// tools are the names that Claude Code answers to, with those that only some
// sessions offer and the old names that it still translates.
var tools = []string{
	"Bash", "Read", "Edit", "Write", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Skill", "NotebookEdit", "PowerShell",
	"Artifact", "ArtifactCheck", "ArtifactComments", "ArtifactData", "AskUserQuestion", "Cd", "ClaudeDesign", "CronCreate",
	"CronDelete", "CronList", "EndConversation", "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree",
	"JavaScript", "ListAgents", "ListMcpResourcesTool", "LSP", "Monitor", "OfferChromeSetup", "Projects", "propose_skills",
	"PushNotification", "ReadMcpResourceDirTool", "ReadMcpResourceTool", "ReadNotifications", "RefreshMcpTools",
	"RemoteTrigger", "REPL", "ReportFindings", "ScheduleWakeup", "SendFeedback", "SendMessage", "SendUserFile",
	"SendUserMessage", "SetGoal", "ShareOnboardingGuide", "ShowOnboardingRolePicker", "StructuredOutput", "SubagentHandback",
	"TaskCreate", "TaskGet", "TaskList", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WaitForMcpServers",
	"WebBrowser", "Workflow",

	"Task", "KillShell", "KillBash", "ListPeers", "Brief", "ListMcpResources", "ReadMcpResource", "ReadMcpResourceDir",
	"ProposeGoal", "Eval",
}

// retired reports whether an earlier release had a tool of this name, and
// which tool, if any, does its work now.
func retired(name string) (successor string, ok bool) {
	switch name {
	case "MultiEdit":
		return "Edit", true
	case "NotebookRead", "LS", "View":
		return "Read", true
	case "SlashCommand":
		return "Skill", true
	case "TodoRead", "TaskOutput", "AgentOutput", "AgentOutputTool", "BashOutput", "BashOutputTool", "MCPSearch",
		"TeamCreate", "TeamDelete", "Frame", "FrameRead", "SuggestBackgroundPR", "AutofixPr":
		return "", true
	}
	return "", false
}

func isTool(name string) bool { return slices.Contains(tools, name) }

// meantTool returns the tool that name is a slip or another word for, or "".
// The other words are the labels on Claude Code's screen and other agents' names.
func meantTool(name string) string {
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "update", "editfile", "fileedit", "strreplace", "strreplaceeditor", "multiedit":
		return "Edit"
	case "readfile", "fileread":
		return "Read"
	case "writefile", "filewrite", "createfile":
		return "Write"
	case "shell", "terminal", "runcommand", "runshellcommand":
		return "Bash"
	case "fetch":
		return "WebFetch"
	case "subagent":
		return "Agent"
	}
	if _, old := retired(name); old || len(name) > 40 {
		return ""
	}
	if stem, ok := strings.CutSuffix(name, "Tool"); ok && isTool(stem) {
		return stem
	}
	// Too many words are one letter from Cd or LSP.
	if near := schema.Nearest(name, tools); len(near) > 3 || strings.EqualFold(near, name) {
		return near
	}
	return ""
}

// isProgram reports whether name is a program that people often write rules for.
func isProgram(name string) bool {
	return hasSubcommands(name) || takesFiles(name) || slices.Contains([]string{
		"make", "just", "yarn", "pnpm", "bun", "npx", "node", "python", "python3", "pytest", "curl", "wget", "sudo", "ssh",
		"scp", "echo", "kill", "dd", "mkdir", "touch", "mvn", "gradle", "su", "eval",
	}, name)
}

// hasSubcommands reports whether the second word of the program's commands comes from a fixed set.
func hasSubcommands(program string) bool {
	return slices.Contains([]string{
		"git", "gh", "npm", "pip", "uv", "go", "cargo", "docker", "kubectl", "helm", "terraform", "aws", "gcloud", "az",
		"brew", "apt", "systemctl", "dotnet", "poetry",
	}, program)
}

// takesFiles reports whether a * among the program's arguments is usually the shell's own.
func takesFiles(program string) bool {
	return slices.Contains([]string{
		"rm", "ls", "cat", "cp", "mv", "chmod", "chown", "find", "grep", "rg", "sed", "awk", "head", "tail", "wc", "du", "tar",
	}, program)
}

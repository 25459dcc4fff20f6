package doctor

// This file holds the names that people write for Claude Code's keys, and what to tell them.
// None of them is a real key where it is written; the real ones are in the catalogue.

import (
	"slices"
	"strings"

	"ccdial/internal/text"
)

// A meaning is what some names that people write come to: a real name, or advice.
type meaning struct {
	written string // the names, folded, with spaces between
	answer  string
}

// lookUp returns the answer for a name, whatever its case and separators, or "".
func lookUp(table []meaning, name string) string {
	name = folded(name)
	for _, row := range table {
		for written := range strings.FieldsSeq(row.written) {
			if written == name {
				return row.answer
			}
		}
	}
	return ""
}

// otherWords are other words for a setting.
var otherWords = []meaning{
	{"allowed allowlist whitelist allowedtools allowtools alwaysallow allowrules", "permissions.allow"},
	{"denied denylist blacklist blocklist block blocked disallow disallowed", "permissions.deny"},
	{"disallowedtools deniedtools denytools blockedtools disabledtools denyrules", "permissions.deny"},
	{"asklist alwaysask confirm askrules", "permissions.ask"},
	{"permissionmode defaultpermissionmode permissionsmode", "permissions.defaultMode"},
	{"additionaldirs adddirs adddir", "permissions.additionalDirectories"},
	{"additionalworkingdirectories alloweddirectories", "permissions.additionalDirectories"},
	{"environment envvars environmentvariables", "env"},
	{"defaultmodel", "model"},
	{"statusbar", "statusLine"},
	{"effort defaulteffort reasoningeffort", "effortLevel"},
	{"thinking enablethinking extendedthinking", "alwaysThinkingEnabled"},
	{"allowedhosts", "sandbox.network.allowedDomains"},
	{"pullrequest", "attribution.pr"},
}

// siblingWords are too common to mean anything, except in an object that has the real field.
var siblingWords = []meaning{
	{"mode", "defaultMode"},
	{"cmd run script exec", "command"},
	{"match matches", "matcher"},
	{"handlers actions commands", "hooks"},
	{"background runinbackground", "async"},
	{"sessionstop", "SessionEnd"},
	{"beforetool beforetooluse", "PreToolUse"},
	{"aftertool aftertooluse", "PostToolUse"},
}

// millisecondNames are the names of fields that count seconds, with the wrong unit added.
var millisecondNames = []meaning{
	{"timeoutms", "timeout"},
	{"refreshintervalms", "refreshInterval"},
}

// variableSlips are other words for a variable.
var variableSlips = []meaning{
	{"claudemodel claudecodemodel", "ANTHROPIC_MODEL"},
	{"claudeapikey", "ANTHROPIC_API_KEY"},
	{"anthropicapiurl anthropicapibase claudebaseurl", "ANTHROPIC_BASE_URL"},
}

const inStateFile = "it is read from ~/.claude.json, which Claude Code's /config and dialogs write"

// knownMistakes name something that is real, but is no key of a settings file.
var knownMistakes = []meaning{
	{"mcpservers mcp",
		"servers are read from .mcp.json or ~/.claude.json; add them with claude mcp add"},
	{"autoconnectide autoinstallideextension difftool externaleditorcontext", inStateFile},
	{"permissionexplainerenabled copyfullresponse copyonselect defaulttoagentsview", inStateFile},
	{"leftarrowopensagents prstatusfooterenabled hascompletedonboarding", inStateFile},
	{"customapikeyresponses projects", inStateFile},
	{"hastrustdialogaccepted", "trust is kept in ~/.claude.json; to take it back, quit Claude Code " +
		"and set this to false there, in the folder's entry under projects"},
	{"dangerouslyskippermissions skippermissions bypasspermissions allowall yolo",
		`the setting is permissions.defaultMode, with the value "bypassPermissions", in your own settings`},
	{"apikey anthropickey primaryapikey", "set env.ANTHROPIC_API_KEY, or apiKeyHelper"},
	{"baseurl apibaseurl", "set env.ANTHROPIC_BASE_URL"},
	{"autoupdate autoupdates autoupdaterstatus", "to stop updates, set env.DISABLE_AUTOUPDATER to 1"},
	{"enabledmcpservers disabledmcpservers",
		"for the servers of .mcp.json, write enabledMcpjsonServers or disabledMcpjsonServers"},
	{"proxy httpproxy httpsproxy", "set env.HTTPS_PROXY"},
	{"maxtokens maxoutputtokens", "set env.CLAUDE_CODE_MAX_OUTPUT_TOKENS"},
	{"temperature", "delete it; the model's temperature cannot be set"},
	{"notifications", "set preferredNotifChannel, or add a Notification hook"},
	{"vim vimmode", `write "editorMode": "vim"`},
	{"sandboxmode enablesandbox", `write "sandbox": { "enabled": true }`},
	{"plugins", `write "enabledPlugins": { "name@marketplace": true }`},
	{"agents subagents commands slashcommands",
		"each is a Markdown file, in .claude/agents or .claude/commands"},
	{"ignorepatterns", "write each pattern as a Read(…) rule in permissions.deny"},
	{"systemprompt appendsystemprompt custominstructions",
		"put instructions in CLAUDE.md, or in an output style"},
}

// KeyAdvice says where something that is no top-level key is set instead, or is "".
func KeyAdvice(name string) string { return knownMistake(nil, name) }

// knownMistake returns the advice for such a key, at the top level or under permissions, or "".
func knownMistake(outer []string, name string) string {
	if len(outer) > 0 && !slices.Equal(outer, []string{"permissions"}) {
		return ""
	}
	if strings.HasPrefix(folded(name), "claudecode.") { // claudeCode.useTerminal
		return "it is a setting of the editor extension, and belongs in the editor's settings.json"
	}
	return lookUp(knownMistakes, name)
}

// hookFieldMistakes read as if they changed what a hook does.
var hookFieldMistakes = []meaning{
	{"tool tools toolname pattern patterns files paths filepaths glob filter condition conditions when",
		`name tools in the group's "matcher", and give the handler an "if" rule such as "Edit(*.ts)"`},
	{"enabled disabled", "delete it; to stop a hook, take it out of the file"},
	{"env cwd workingdirectory", "do it in the command itself"},
	{"blocking continueonerror",
		`a hook blocks by exiting with status 2; "onFailure": "block" covers other failures`},
}

// eventAdvice is for an invented event, such as PreCommit or onSave.
func eventAdvice(name string) string {
	switch {
	case text.ContainsAny(folded(name), "commit", "push"):
		return `use PreToolUse, with the matcher "Bash" and an "if" such as "Bash(git commit *)"`
	case text.ContainsAny(folded(name), "edit", "write", "save"):
		return `use PreToolUse or PostToolUse, with the matcher "Edit|Write"`
	}
	return "use an event such as PreToolUse, PostToolUse, UserPromptSubmit, Notification, " +
		"SessionStart or Stop"
}

// protectiveStems are parts of the names that people invent for a protection.
var protectiveStems = []string{
	"deny denied disallow forbid block blacklist", // blockedCommands
	"restrict protect sensitive security",         // protectedPaths
	"ignorep ignoref ignored",                     // ignoreFiles, but not ignoreCase
	"excludep excludef excludedp excludedf",       // excludePaths
	"readonly strict",                             // readOnlyPaths
	"allowmanaged disablebypass disableautomode",  // a real lock, misspelt
}

// soundsProtective reports whether a key that the catalogue lacks reads as a protection.
func soundsProtective(name string) bool {
	name = strings.ToLower(name)
	return name == "ask" || name == "sandbox" ||
		slices.ContainsFunc(protectiveStems, func(stems string) bool {
			return text.ContainsAny(name, strings.Fields(stems)...)
		})
}

// soundsPermissive holds for autoApprove, allowedCommands and trustedDirectories.
func soundsPermissive(name string) bool {
	name = strings.ToLower(name)
	starts := slices.ContainsFunc([]string{"allow", "autoapprove", "trusted"}, func(start string) bool {
		return strings.HasPrefix(name, start)
	})
	ends := []string{"approve", "tools", "commands", "paths", "files", "patterns", "directories"}
	endsIn := func(end string) bool { return strings.HasSuffix(name, end) }
	return starts && slices.ContainsFunc(ends, endsIn)
}

// isRemark reports whether a key is a comment, or something set aside on purpose.
func isRemark(name string) bool {
	words := []string{"comment", "comments", "description", "note", "notes", "name", "id"}
	return name == "" || strings.ContainsAny(name[:1], "_/#$") || strings.HasPrefix(name, "x-") ||
		slices.Contains(words, folded(name))
}

// desktopKeys are top-level keys that Claude Code's desktop app, or a dialog of its own, reads.
var desktopKeys = []string{
	"skipWorkflowUsageWarning", "feedbackSurveyState", "sshHostAllowlist", "browserExternalPageTools",
	"disableBrowserExternalNavigation", "disableMobileSimulatorTools",
}

package doctor

import (
	"slices"
	"strings"
	"unicode"

	"ccdial/config/schema"
)

// The names that people write for Claude Code's keys, and what to tell them.

// plain folds a name so that case and separators do not count.
func plain(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// isRemark reports whether a key is a comment, or something set aside on purpose.
func isRemark(name string) bool {
	return name == "" || strings.ContainsAny(name[:1], "_/#$") || strings.HasPrefix(name, "x-") ||
		slices.Contains([]string{"comment", "comments", "description", "note", "notes", "name", "id"}, plain(name))
}

// isUnlisted reports whether Claude Code or its desktop app reads a top-level key that the catalogue leaves out.
func isUnlisted(name string) bool {
	return slices.Contains([]string{
		"skipWorkflowUsageWarning", "feedbackSurveyState", "sshHostAllowlist", "browserExternalPageTools",
		"disableBrowserExternalNavigation", "disableMobileSimulatorTools",
	}, name)
}

// otherName returns the key that name is another word for, or "".
func otherName(name string) string {
	switch plain(name) {
	case "allowed", "allowlist", "whitelist", "allowedtools", "allowtools", "alwaysallow", "allowrules":
		return "permissions.allow"
	case "denied", "denylist", "blacklist", "blocklist", "block", "blocked", "disallow", "disallowed", "disallowedtools",
		"deniedtools", "denytools", "blockedtools", "disabledtools", "denyrules":
		return "permissions.deny"
	case "asklist", "alwaysask", "confirm", "askrules":
		return "permissions.ask"
	case "permissionmode", "defaultpermissionmode", "permissionsmode":
		return "permissions.defaultMode"
	case "additionaldirs", "adddirs", "adddir", "additionalworkingdirectories", "alloweddirectories":
		return "permissions.additionalDirectories"
	case "environment", "envvars", "environmentvariables":
		return "env"
	case "defaultmodel":
		return "model"
	case "statusbar":
		return "statusLine"
	case "effort", "defaulteffort", "reasoningeffort":
		return "effortLevel"
	case "thinking", "enablethinking", "extendedthinking":
		return "alwaysThinkingEnabled"
	case "allowedhosts":
		return "sandbox.network.allowedDomains"
	case "pullrequest":
		return "attribution.pr"
	}
	return ""
}

// meantField returns which of the names in one object name was written for, or "".
func meantField(name string, names []string) string {
	if len(name) > 80 || slices.Contains(names, name) {
		return ""
	}
	synonym := otherName(name)
	synonym = synonym[strings.LastIndexByte(synonym, '.')+1:]
	switch plain(name) {
	case "mode":
		synonym = "defaultMode"
	case "cmd", "run", "script", "exec":
		synonym = "command"
	case "match", "matches":
		synonym = "matcher"
	case "handlers", "actions", "commands":
		synonym = "hooks"
	case "background", "runinbackground":
		synonym = "async"
	case "sessionstop":
		synonym = "SessionEnd"
	case "beforetool", "beforetooluse":
		synonym = "PreToolUse"
	case "aftertool", "aftertooluse":
		synonym = "PostToolUse"
	}
	for _, real := range names {
		if real == synonym || isMilliseconds(name, real) {
			return real
		}
	}
	if near := schema.Nearest(name, names); near != "" {
		return near
	}
	return shortFor(name, names)
}

// shortFor returns the one of names that is name and one word more, or "":
// PostTool, PromptSubmit, alwaysThinking, cleanupDays.
func shortFor(name string, names []string) string {
	short := plain(name)
	var meant []string
	for _, real := range names {
		switch word := extraWord(real, short); {
		case len(short) < 6, word == "", word == "disable", word == "skip":
		case word == "Enabled":
			return real
		case name != short: // one word alone begins too many names
			meant = append(meant, real)
		}
	}
	if len(meant) != 1 {
		return ""
	}
	return meant[0]
}

// extraWord returns the word without which a camelCase name is short, or "".
func extraWord(name, short string) string {
	for start, end := 0, 0; end < len(name); start = end {
		end = len(name) - len(strings.TrimLeftFunc(name[start+1:], unicode.IsLower))
		if len(name)-(end-start) == len(short) && strings.EqualFold(name[:start]+name[end:], short) {
			return name[start:end]
		}
	}
	return ""
}

// isMilliseconds reports whether name is the field real, in the wrong unit.
func isMilliseconds(name, real string) bool {
	return (real == "timeout" || real == "refreshInterval") && plain(name) == plain(real)+"ms"
}

// opposes reports whether two names that look alike differ in a word that turns their sense around.
func opposes(a, b string) bool {
	a, b = plain(a), plain(b)
	for _, pair := range [][2]string{
		{"enable", "disable"}, {"allow", "den"}, {"min", "max"}, {"read", "write"}, {"pre", "post"},
		{"start", "stop"},
	} {
		has := func(name string, i int) bool {
			return strings.Contains(name, pair[i]) && !strings.Contains(name, pair[1-i])
		}
		if !strings.Contains(a, "disallow") && (has(a, 0) && has(b, 1) || has(a, 1) && has(b, 0)) {
			return true
		}
	}
	return false
}

// knownMistake says where something belongs that is real, but is no key of a settings file.
func knownMistake(outer []string, name string) string {
	if len(outer) > 1 || len(outer) == 1 && outer[0] != "permissions" {
		return ""
	}
	if strings.HasPrefix(plain(name), "claudecode.") {
		return "it is a setting of the editor extension, and belongs in the editor's settings.json"
	}
	switch plain(name) {
	case "mcpservers", "mcp":
		return "servers are read from .mcp.json or ~/.claude.json; add them with claude mcp add"
	case "autoconnectide", "autoinstallideextension", "difftool", "externaleditorcontext", "permissionexplainerenabled",
		"copyfullresponse", "copyonselect", "defaulttoagentsview", "leftarrowopensagents", "prstatusfooterenabled",
		"hascompletedonboarding", "hastrustdialogaccepted", "customapikeyresponses", "projects":
		return "it is read from ~/.claude.json, which Claude Code's /config and dialogs write"
	case "dangerouslyskippermissions", "skippermissions", "bypasspermissions", "allowall", "yolo":
		return `the setting is permissions.defaultMode, with the value "bypassPermissions", in your own settings`
	case "apikey", "anthropickey", "primaryapikey":
		return "set env.ANTHROPIC_API_KEY, or apiKeyHelper"
	case "baseurl", "apibaseurl":
		return "set env.ANTHROPIC_BASE_URL"
	case "autoupdate", "autoupdates", "autoupdaterstatus":
		return "to stop updates, set env.DISABLE_AUTOUPDATER to 1"
	case "enabledmcpservers", "disabledmcpservers":
		return "for the servers of .mcp.json, write enabledMcpjsonServers or disabledMcpjsonServers"
	case "proxy", "httpproxy", "httpsproxy":
		return "set env.HTTPS_PROXY"
	case "maxtokens", "maxoutputtokens":
		return "set env.CLAUDE_CODE_MAX_OUTPUT_TOKENS"
	case "temperature":
		return "delete it; the model's temperature cannot be set"
	case "notifications":
		return "set preferredNotifChannel, or add a Notification hook"
	case "vim", "vimmode":
		return `write "editorMode": "vim"`
	case "sandboxmode", "enablesandbox":
		return `write "sandbox": { "enabled": true }`
	case "plugins":
		return `write "enabledPlugins": { "name@marketplace": true }`
	case "agents", "subagents", "commands", "slashcommands":
		return "each is a Markdown file, in .claude/agents or .claude/commands"
	case "ignorepatterns":
		return "write each pattern as a Read(…) rule in permissions.deny"
	case "systemprompt", "appendsystemprompt", "custominstructions":
		return "put instructions in CLAUDE.md, or in an output style"
	}
	return ""
}

func eventAdvice(name string) string {
	switch lower := strings.ToLower(name); {
	case strings.Contains(lower, "commit"), strings.Contains(lower, "push"):
		return `use PreToolUse, with the matcher "Bash" and an "if" such as "Bash(git commit *)"`
	case strings.Contains(lower, "edit"), strings.Contains(lower, "write"), strings.Contains(lower, "save"):
		return `use PreToolUse or PostToolUse, with the matcher "Edit|Write"`
	}
	return "use an event such as PreToolUse, PostToolUse, UserPromptSubmit, Notification, SessionStart or Stop"
}

// hookFieldAdvice is for a field of a group or a handler that reads as if it changed what the hook does.
func hookFieldAdvice(outer []string, name string) string {
	inGroup := len(outer) == 3
	switch lower := plain(name); {
	case inGroup && slices.ContainsFunc(schema.HookHandler.Variants, func(f schema.Field) bool { return f.Child(name) != nil }):
		return `move it into the handler, in the group's "hooks" list`
	case !inGroup && lower == "matcher":
		return `move it out to the group, beside "hooks"`
	case slices.Contains([]string{
		"tool", "tools", "toolname", "pattern", "patterns", "files", "paths", "filepaths", "glob", "filter",
		"condition", "conditions", "when",
	}, lower):
		return `name tools in the group's "matcher", and give the handler an "if" rule such as "Edit(*.ts)"`
	case lower == "enabled" || lower == "disabled":
		return "delete it; to stop a hook, take it out of the file"
	case slices.Contains([]string{"env", "cwd", "workingdirectory"}, lower):
		return "do it in the command itself"
	case lower == "blocking" || lower == "continueonerror":
		return `a hook blocks by exiting with status 2; "onFailure": "block" covers other failures`
	}
	return ""
}

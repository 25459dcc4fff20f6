package doctor

import "ccdial/config/items"

// A Check is one kind of fault that the doctor looks for.
type Check struct {
	// ID names the check in reports and in a file's list of silenced checks. It never changes.
	ID string
	// Findings and Notes say what it reports, in Markdown, for the table in docs/doctor.md.
	Findings, Notes string

	files fileKind      // the files that each is run on
	each  func(*exam)   // looks at one file
	once  func(*survey) // looks across files, or for further ones, which it includes
}

// A fileKind is a set of the kinds of file that are examined.
type fileKind uint8

const (
	settingsFile    fileKind = 1 << iota // one of Claude Code's, in any scope
	preferencesFile                      // ccdial's own
	stateFile                            // .claude.json
	serverFile                           // .mcp.json or managed-mcp.json
	keybindingsFile                      // keybindings.json
	itemFile                             // instructions, a skill, an agent, a style or a manifest
	strayFile                            // one that Claude Code does not read

	anyFile = ^fileKind(0)
)

// Checks returns the checks, in the order in which they run.
func Checks() []Check {
	return []Check{{
		ID: "file", files: settingsFile | preferencesFile | serverFile, each: (*exam).checkReadable,
		Findings: "A dangling link, a folder, an unreadable or oversized file, " +
			"a root that is not an object; a `.mcp.json` in UTF-16",
	}, {
		ID: "keybinding", once: (*survey).checkKeybindings,
		Findings: "A `keybindings.json` of the wrong shape; a misspelt context, action or key",
		Notes:    "An unknown context or action, which may be newer than ccdial",
	}, {
		ID: "syntax", files: anyFile &^ (strayFile | itemFile), each: (*exam).checkSyntax,
		Findings: "Stray and missing commas, comments, wrong quotes, bare backslashes, " +
			"invisible characters, unpaired brackets, a second object, conflict markers, " +
			"an encoding that Claude Code cannot read; in `.mcp.json`, `.claude.json` and " +
			"`keybindings.json` too",
	}, {
		ID: "stray-file", once: (*survey).checkStrayFiles,
		Findings: "`setting.json`, `settings.jsonc`, `hooks.json`, " +
			"`~/.claude/settings.local.json`, a parent folder's project file, " +
			"a drop-in not ending in `.json`, `.claude/mcp.json`, `.claudeignore`",
		Notes: "A parent folder's project file, where this folder has its own " +
			"and lacks none of its protections",
	}, {
		ID: "secret", files: settingsFile | serverFile, each: (*exam).checkSecrets,
		Findings: "A key, token or password in the project file, in `.mcp.json`, " +
			"or in any file that git tracks, also through a link",
		Notes: "One in a file that git does not ignore",
	}, {
		ID: "repeated-key", files: settingsFile, each: (*exam).checkRepeatedKeys,
		Findings: "A copy that a later one replaces",
		Notes:    "A copy that says the same",
	}, {
		ID: "value", files: settingsFile, each: (*exam).checkValues,
		Findings: "A wrong type, choice or range, whether it costs the value or the whole file",
		Notes:    "A `null` that is read as absent",
	}, {
		ID: "key", files: settingsFile | stateFile, each: (*exam).checkKeys,
		Findings: "A key that is near a real one, belongs elsewhere or poses as a protection; " +
			"an unknown hook event",
		Notes: "Any other unknown key, which may be newer than ccdial",
	}, {
		ID: "scope", files: settingsFile, each: (*exam).checkScopes,
		Findings: "A value that its file may not set",
	}, {
		ID: "trust", files: settingsFile, each: (*exam).checkTrust,
		Findings: "A value that does not count because the folder is not trusted",
		Notes:    "The same in CI, and where Claude Code has not been run yet",
	}, {
		ID: "lock", files: settingsFile, each: (*exam).checkLocks,
		Findings: "A value that managed settings, or another setting, rule out, such as a model",
		Notes:    "Hooks that you switched off",
	}, {
		ID: "overridden", files: settingsFile, each: (*exam).checkOverrides,
		Findings: "A `model` or `effortLevel` that a variable in the same file beats",
		Notes:    "One that the shell or another file beats",
	}, {
		ID: "inactive", files: settingsFile, each: (*exam).checkInactive,
		Notes: "A setting that needs another, that another stops, or that nothing reads any more",
	}, {
		ID: "rule", files: settingsFile, each: (*exam).checkRules,
		Findings: "Malformed rules; unknown tools; `Write(path)` and others that are never " +
			"consulted; regular expressions and lists; a `:*` that is misplaced or follows half " +
			"a word; `/abs`, `$HOME` and " +
			"`../` paths; drives and backslashes where the system does not read them; " +
			"an allow for a protected path; a server under nearly its name; " +
			"a retired tool denied without its successor",
		Notes: "Other retired tools, scraps of scripts, an allow for any command",
	}, {
		ID: "shadowed", once: (*survey).checkShadowedRules,
		Findings: "An allow or ask rule that a stronger list covers, in any file",
		Notes:    "Your own rule under a stricter project",
	}, {
		ID: "powershell", once: (*survey).checkTwins,
		Findings: "Where the PowerShell tool is on, a `Bash` deny rule or guard hook " +
			"with nothing like it for PowerShell",
		Notes: "A deny for all of `Bash`",
	}, {
		ID: "hook-shape", files: settingsFile, each: (*exam).checkHookShapes,
		Findings: "A malformed group or handler, or one outside its event",
	}, {
		ID: "hook-matcher", files: settingsFile, each: (*exam).checkHookMatchers,
		Findings: "A matcher or `if` that nothing fits, or on an event that takes none",
		Notes:    "A matcher that may fit a value newer than ccdial",
	}, {
		ID: "hook", files: settingsFile, each: (*exam).checkHookHandlers,
		Findings: "A type that the event does not run; `$CLAUDE_FILE_PATHS` and other variables " +
			"that nothing sets; a header's variable that `allowedEnvVars` lacks",
		Notes: "Milliseconds given as seconds, `/dev/tty`, a guard in the background, " +
			"an `onFailure` that is ignored",
	}, {
		ID: "defused", once: (*survey).checkDefusedHooks,
		Findings: "A repeated hook, `disableAllHooks`, `allowedHttpHookUrls` or a project's " +
			"`CLAUDE_CODE_SHELL_PREFIX` that keeps a guard or the gate from stopping anything",
		Notes: "A shorter timeout of your own; `disableAllHooks` in the Local file",
	}, {
		ID: "script", files: settingsFile, each: (*exam).checkScripts,
		Findings: "A hook, status line or helper script that is missing, not executable, " +
			"or has a broken `#!` line; a quotation mark that is never closed; on Windows, " +
			"backslashes that Git Bash drops, a quoted program in PowerShell, and `npx` with `args`",
		Notes: "A program that is not on ccdial's `PATH`",
	}, {
		ID: "relative-script", files: settingsFile, each: (*exam).checkRelativeScripts,
		Findings: "A guard, or a hook that would block, whose script is not found after a `cd`",
		Notes:    "Any other hook with a relative path",
	}, {
		ID: "sandbox", files: settingsFile, each: (*exam).checkSandbox,
		Findings: "Limits for a sandbox that nothing turns on",
		Notes:    "The same where a file turns it off; a sandbox that lacks `bwrap` or `socat`, or cannot start",
	}, {
		ID: "list", files: settingsFile, each: (*exam).checkLists,
		Findings: "A pattern in `additionalDirectories`, a rule or an address in a sandbox list, " +
			"an excluded command without ` *`, a plugin without its marketplace",
		Notes: "A folder that does not exist",
	}, {
		ID: "variable", files: settingsFile, each: (*exam).checkVariables,
		Findings: "An object or a misspelt variable in `env`",
		Notes:    "`$HOME` or `~` in a value",
	}, {
		ID: "api", files: settingsFile, each: (*exam).checkAPIVariables,
		Findings: "An `ANTHROPIC_BASE_URL` that ends in `/v1`",
		Notes:    "An API key beside a token",
	}, {
		ID: "name", files: settingsFile, each: (*exam).checkNames,
		Findings: "A model, agent or output style that does not exist",
		Notes:    "A model that only a gateway could know; your own default that other projects may have",
	}, {
		ID: "unloaded", files: settingsFile, each: (*exam).checkUnloadingRules,
		Findings: "A `Read` deny rule that keeps a `CLAUDE.md` or a rule from loading",
		Notes:    "One that keeps out an import",
	}, {
		ID: "switch", files: settingsFile, each: (*exam).checkItemSwitches,
		Findings: "A relative pattern in `claudeMdExcludes`; a skill or a project's server that is " +
			"turned on or off under nearly its name; `skillOverrides` for a plugin's skill",
		Notes: "A server's name that may be meant for another project",
	}, {
		ID: "instructions", once: itemsOf(items.Memory),
		Findings: "An instruction file with the wrong name or place; an import that finds nothing; " +
			"`globs` for `paths`; a pattern that no file fits; an `AGENTS.md` that a private file switches off",
		Notes: "An `AGENTS.md` beside a shared `CLAUDE.md`, an import from outside, auto memory that is cut",
	}, {
		ID: "skill", once: itemsOf(items.Skill),
		Findings: "A skill or command with the wrong name or place; a header that is lost; " +
			"a misspelt switch or allowed tool; " +
			"a hook that is malformed, fits nothing or lacks its script",
		Notes: "One that another hides; descriptions that are cut or left out",
	}, {
		ID: "agent", once: itemsOf(items.Agent),
		Findings: "An agent that does not load; `allowed-tools` for `tools`; " +
			"a misspelt tool, skill, model or mode; a faulty hook",
		Notes: "A tool that ccdial does not know; other files among the agents",
	}, {
		ID: "style", once: itemsOf(items.OutputStyle),
		Findings: "An output style with the wrong name or place, or whose header is lost",
	}, {
		ID: "server", once: (*survey).checkServers,
		Findings: "An MCP server that is skipped, such as a `url` without a `type`; " +
			"a command that does not exist; `~` and `${env:NAME}`; a `disabled` field",
		Notes: "A variable that is not set; a program that is not on ccdial's `PATH`",
	}, {
		ID: "plugin", once: itemsOf(items.PluginKind),
		Findings: "An enabled plugin that does not load: its marketplace, folder, manifest or a dependency; " +
			"a guard of its own whose script cannot run",
		Notes: "One that a project asks for and you have not installed; parts that its author has to mend",
	}, {
		ID: "preference", files: preferencesFile, each: (*exam).checkPreferences,
		Findings: "A wrong value in ccdial's own file",
		Notes:    "An unknown key there",
	}, {
		ID: "gate-rule", files: preferencesFile, each: (*exam).checkGateRules,
		Findings: "A gate rule that cannot be read, or can never match",
		Notes:    "One that can never match and is switched off",
	}, {
		ID: "gate-order", files: preferencesFile, each: (*exam).checkGateOrder,
		Findings: "A gate deny or ask that a wider allow, or ask, comes before",
	}, {
		ID: "gate-hook", files: preferencesFile, each: (*exam).checkGateHook,
		Notes: "Gate rules whose hook is not set up, has moved or reads other folders",
	}, {
		ID: "release", files: settingsFile, each: (*exam).checkRelease,
		Findings: "A value that the installed Claude Code rejects or leaves out, where the " +
			"catalogue does not say so",
	}, {
		ID: "start", once: (*survey).checkStart,
		Findings: "Anything else over which Claude Code refuses to start: a release, provider or " +
			"sign-in that the policy forbids, a required sandbox that cannot run",
		Notes: "With `--file`, those that depend on the machine",
	}, {
		ID: "policy", once: (*survey).checkPolicySources,
		Notes: "A managed file that a profile, the registry or the server outranks; " +
			"a `policyHelper` or WSL inheritance, behind which ccdial cannot see",
	}, {
		ID: "silence", files: anyFile, each: (*exam).checkSilences,
		Notes: "A list of silenced checks that names no check, or does not count here",
	}}
}

package doctor

import "ccdial/config/items"

// A check is one kind of fault that the doctor looks for.
type check struct {
	// id names the check in reports and in a file's list of silenced checks. It never changes.
	id string

	files fileKind      // the files that each is run on
	each  func(*exam)   // looks at one file
	once  func(*survey) // looks across files, or for further ones, which it includes

	ofHook bool // each can judge a hook without the rest of its file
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

// checks returns the checks, in the order in which they run. docs/doctor.md says what each reports.
func checks() []check {
	return []check{
		{id: "file", files: settingsFile | preferencesFile | serverFile, each: (*exam).checkReadable},
		{id: "keybinding", once: (*survey).checkKeybindings},
		{id: "syntax", files: anyFile &^ (strayFile | itemFile), each: (*exam).checkSyntax},
		{id: "stray-file", once: (*survey).checkStrayFiles},
		{id: "secret", files: settingsFile | serverFile, each: (*exam).checkSecrets},
		{id: "repeated-key", files: settingsFile, each: (*exam).checkRepeatedKeys},
		{id: "value", files: settingsFile, each: (*exam).checkValues},
		{id: "key", files: settingsFile | stateFile, each: (*exam).checkKeys},
		{id: "scope", files: settingsFile, each: (*exam).checkScopes},
		{id: "trust", files: settingsFile, each: (*exam).checkTrust},
		{id: "lock", files: settingsFile, each: (*exam).checkLocks, once: (*survey).checkForbiddenItems},
		{id: "overridden", files: settingsFile, each: (*exam).checkOverrides},
		{id: "inactive", files: settingsFile, each: (*exam).checkInactive},
		{id: "rule", files: settingsFile, each: (*exam).checkRules},
		{id: "shadowed", once: (*survey).checkShadowedRules},
		{id: "powershell", once: (*survey).checkTwins},
		{id: "hook-shape", files: settingsFile, each: (*exam).checkHookShapes},
		{id: "hook-matcher", files: settingsFile, each: (*exam).checkHookMatchers, ofHook: true},
		{id: "hook", files: settingsFile, each: (*exam).checkHookHandlers, ofHook: true},
		{id: "defused", once: (*survey).checkDefusedHooks},
		{id: "script", files: settingsFile, each: (*exam).checkScripts, ofHook: true},
		{id: "relative-script", files: settingsFile, each: (*exam).checkRelativeScripts, ofHook: true},
		{id: "sandbox", files: settingsFile, each: (*exam).checkSandbox},
		{id: "list", files: settingsFile, each: (*exam).checkLists},
		{id: "variable", files: settingsFile, each: (*exam).checkVariables},
		{id: "api", files: settingsFile, each: (*exam).checkAPIVariables},
		{id: "cost", files: settingsFile, each: (*exam).checkCost},
		{id: "name", files: settingsFile, each: (*exam).checkNames},
		{id: "unloaded", files: settingsFile, each: (*exam).checkUnloadingRules},
		{id: "switch", files: settingsFile, each: (*exam).checkItemSwitches},
		{id: "instructions", once: itemsOf(items.Memory)},
		{id: "skill", once: itemsOf(items.Skill)},
		{id: "agent", once: itemsOf(items.Agent)},
		{id: "style", once: itemsOf(items.OutputStyle)},
		{id: "server", once: (*survey).checkServers},
		{id: "plugin", once: itemsOf(items.PluginKind)},
		{id: "preference", files: preferencesFile, each: (*exam).checkPreferences},
		{id: "gate-rule", files: preferencesFile, each: (*exam).checkGateRules},
		{id: "gate-order", files: preferencesFile, each: (*exam).checkGateOrder},
		{id: "gate-hook", files: preferencesFile, each: (*exam).checkGateHook},
		{id: "release", files: settingsFile, each: (*exam).checkRelease},
		{id: "start", once: (*survey).checkStart},
		{id: "policy", once: (*survey).checkPolicySources},
		{id: "silence", files: anyFile, each: (*exam).checkSilences},
	}
}

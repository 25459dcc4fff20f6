package items

import (
	"path/filepath"
	"strings"

	"ccdial/internal/jsonedit"
)

// A Reason says why an item does not simply load, or does not work as it was meant.
// Logic goes by the Reason; only [Cause.Words] makes a sentence of it.
type Reason uint8

const (
	NoReason Reason = iota

	// MCP servers.
	MissingType
	UnknownType
	MissingCommand
	MissingURL
	NotText
	BadTimeout
	BadOption
	OptionUnset
	NotHTTPS
	ReservedName
	ManagedFileOnly
	PluginsOnly
	Denied
	NotAllowed
	NameNotEnough
	Rejected
	SameName
	SameURL
	SwitchedOff
	Unapproved
	NoProgram // a flaw

	// Plugins. Other is the file to change, and Line is in that.
	PluginOff
	PluginTurnedOff
	UnknownMarketplace
	MarketplaceForbidden
	MarketplaceUnreadable
	Delisted
	NotInstalled
	PluginGone
	BrokenRecord
	NeedsTrust
	MissingDependency
	BadPluginName // Meant is the name without its spaces, if it has one
	BadPartPath   // Meant is the path with its ./
	AgentsFolder
	BadManifestField
	TwoManifests
	MissingPart    // a flaw
	NoHooksWrapper // a flaw
	HooksOff

	// Any file.
	Unreadable
	BrokenLink
	WrongEncoding
	TooLarge
	PastLimit
	Misnamed  // Meant is the right path
	Misplaced // Meant is the right path
	WrongFormat
	TurnedOff // Subject is a variable or a setting
	Replaced
	SameFile
	ReadItself
	WaitsForPaths
	WaitsForFolder

	// Instruction files.
	Blank
	Excluded
	ReadDenied
	Displaced     // an AGENTS.md
	ImportMissing // Meant is the import that would find one
	ImportFolder
	ImportEnding
	ImportTooDeep
	Outside
	OutsideFromSubfolder

	// Headers. A skill or rule has these as flaws; an agent is lost to them.
	NoHeader
	HeaderNotFirst
	HeaderNotClosed
	BrokenHeader // Meant is the line in quotes, if that mends it
	StrayCharacter
	MissingField
	NotAString
	BadName
	BrokenHooks

	// Skills, agents and styles.
	SkillOff
	AgentDenied

	// Flaws: the item loads, but not as it was meant.
	Garbled
	HeaderCutShort
	TextAsHeader
	CommentInValue // Meant is the line in quotes
	IgnoredField
	IgnoredValue // Meant is the nearest one, if any
	NoTools
	UnknownTool // Meant is the nearest one, if any
	HookIgnored
	NeverMatches // Meant is one that would
	NotInMenu
	StandsIn // Other is the skill of its name that is hidden from the model
	NoDescription
	DescriptionCut
	OverBudget
	MemoryCut

	// Key bindings.
	BrokenJSON
	BadBindings
	UnknownContext // Meant is the nearest one, if any
	UnknownAction  // Meant is the nearest one, if any
	BadKey         // Meant is the right spelling, if it is clear
	ReservedKey
	CommandOutsideChat
)

// A Cause is a Reason with its particulars. The zero Cause is for none.
type Cause struct {
	Reason  Reason
	Line    int    // in the file that [Item.Place] names; 0 for the whole file
	Field   string // of the header or manifest, where the Subject is about its value
	Subject string // the field, value, pattern or rule that it is about
	Other   string // the path of another file or folder that has a part in it
	Meant   string // what would be right in place of the Subject, where that is clear

	// Setting is the value in the settings that turns the item off, if there is one.
	Setting *jsonedit.Value
}

// Words puts the cause as the end of a sentence about the item. Paths go through short.
// It may quote a secret.
func (c Cause) Words(short func(path string) string) string {
	words := reasons[c.Reason].words
	if !strings.Contains(words, "{") {
		return words
	}
	meant := c.Meant
	switch c.Reason {
	case Misnamed:
		meant = filepath.Base(meant)
	case Misplaced:
		meant = short(meant)
	}
	other := c.Other
	if other != "" {
		other = short(other)
	}
	particulars := []string{"{field}", c.Field, "{subject}", c.Subject, "{other}", other, "{meant}", meant}
	return strings.NewReplacer(particulars...).Replace(words)
}

// String words a reason that has no particulars, as those of servers have none.
func (r Reason) String() string { return reasons[r].words }

// ID returns the reason's name for programs, such as "import-missing".
func (r Reason) ID() string { return reasons[r].id }

func (r Reason) state() State { return reasons[r].state }

var reasons = [...]struct {
	id         string
	state      State // of an item that has it as its Cause
	inImporter bool  // the line to change is the one that imports the file
	words      string
}{
	NoReason: {state: Loaded},

	MissingType: {id: "missing-type", state: NotLoaded,
		words: `it has a "url" and no "type"`},
	UnknownType: {id: "unknown-type", state: NotLoaded,
		words: `its "type" is none of stdio, http, streamable-http, sse and ws`},
	MissingCommand: {id: "missing-command", state: NotLoaded,
		words: `it has no "command"`},
	MissingURL: {id: "missing-url", state: NotLoaded,
		words: `it has no "url"`},
	NotText: {id: "not-text", state: NotLoaded,
		words: `"args", "env" and "headers" may hold only text`},
	BadTimeout: {id: "bad-timeout", state: NotLoaded,
		words: `its "timeout" is not a whole number above 0`},
	BadOption: {id: "bad-option", state: NotLoaded,
		words: `"oauth", "tools", "alwaysLoad" or "headersHelper" has a value that Claude Code refuses`},
	OptionUnset: {id: "option-unset", state: NotLoaded,
		words: "it needs an option of its plugin that is not set; /plugin in Claude Code sets it"},
	NotHTTPS: {id: "not-https", state: NotLoaded,
		words: "managedMcpServers takes only https addresses"},
	ReservedName: {id: "reserved-name", state: NotLoaded,
		words: "Claude Code keeps that name for itself"},
	ManagedFileOnly: {id: "managed-file-only", state: NotLoaded,
		words: "managed-mcp.json exists, so only its servers start"},
	PluginsOnly: {id: "plugins-only", state: NotLoaded,
		words: "managed settings set strictPluginOnlyCustomization"},
	Denied: {id: "denied", state: NotLoaded,
		words: "deniedMcpServers lists it"},
	NotAllowed: {id: "not-allowed", state: NotLoaded,
		words: "allowedMcpServers does not list it"},
	NameNotEnough: {id: "not-allowed", state: NotLoaded,
		words: "allowedMcpServers has only its name, and lists others by command or URL"},
	Rejected: {id: "rejected", state: NotLoaded,
		words: "disabledMcpjsonServers turns it down"},
	SameName: {id: "same-name", state: Shadowed,
		words: "another server of that name comes first"},
	SameURL: {id: "same-url", state: Shadowed,
		words: "another server has its URL or command"},
	SwitchedOff: {id: "switched-off", state: Disabled,
		words: "it is switched off in this project"},
	Unapproved: {id: "unapproved", state: NeedsApproval,
		words: "it has not been approved"},
	NoProgram: {id: "no-program", state: Loaded,
		words: "its program {subject} is not found from here"},

	PluginOff: {id: "plugin-off", state: Disabled,
		words: "enabledPlugins does not turn it on"},
	PluginTurnedOff: {id: "plugin-off", state: Disabled,
		words: "enabledPlugins in {subject} turns it off"},
	UnknownMarketplace: {id: "unknown-marketplace", state: NotLoaded,
		words: "the marketplace {subject} has not been added"},
	MarketplaceForbidden: {id: "marketplace-forbidden", state: NotLoaded,
		words: "{subject} rules out where it comes from"},
	MarketplaceUnreadable: {id: "marketplace-unreadable", state: NotLoaded,
		words: "the list of the marketplace {subject} is missing or broken"},
	Delisted: {id: "delisted", state: NotLoaded,
		words: "the marketplace {subject} does not list it"},
	NotInstalled: {id: "not-installed", state: NotLoaded,
		words: "it is enabled, but not installed for this project"},
	PluginGone: {id: "plugin-gone", state: NotLoaded,
		words: "its folder is gone"},
	BrokenRecord: {id: "broken-record", state: NotLoaded,
		words: "Claude Code's record {other} is lost, as {subject}"},
	NeedsTrust: {id: "needs-trust", state: NotLoaded,
		words: "it lies in a project that is not trusted"},
	MissingDependency: {id: "missing-dependency", state: NotLoaded,
		words: "it needs {subject}, which does not load"},
	BadPluginName: {id: "bad-plugin-name", state: NotLoaded,
		words: `its manifest needs a "name" without spaces`},
	BadPartPath: {id: "bad-part-path", state: NotLoaded,
		words: "the path {subject} in its manifest has to start with ./"},
	AgentsFolder: {id: "agents-folder", state: NotLoaded,
		words: `"agents" in its manifest has to name .md files, and not {subject}`},
	BadManifestField: {id: "bad-manifest-field", state: NotLoaded,
		words: `"{field}" in its manifest has to be {subject}`},
	TwoManifests: {id: "two-manifests", state: NotLoaded,
		words: `it has a manifest, and its marketplace lists its parts with "strict": false`},
	MissingPart: {id: "missing-part", state: Loaded,
		words: "it lists {subject}, which is not in its folder"},
	NoHooksWrapper: {id: "no-hooks-wrapper", state: Loaded,
		words: `{other} needs its events inside "hooks", so none of them runs`},
	HooksOff: {id: "hooks-off", state: Disabled,
		words: "{subject} turns it off"},

	Unreadable: {id: "unreadable", state: NotLoaded,
		words: "it cannot be read: {subject}"},
	BrokenLink: {id: "broken-link", state: NotLoaded,
		words: "it is a link that leads nowhere"},
	WrongEncoding: {id: "wrong-encoding", state: NotLoaded,
		words: "it is saved {subject}, which Claude Code does not read in such a file"},
	TooLarge: {id: "too-large", state: NotLoaded,
		words: "it is larger than {subject}"},
	PastLimit: {id: "past-limit", state: NotLoaded,
		words: "ccdial stopped reading here, after {subject}"},
	Misnamed: {id: "misnamed", state: NotLoaded,
		words: "it has to be named {meant}"},
	Misplaced: {id: "misplaced", state: NotLoaded,
		words: "it has to be at {meant}"},
	WrongFormat: {id: "wrong-format", state: NotLoaded,
		words: "only Markdown files that end in .md are read here"},
	TurnedOff: {id: "turned-off", state: NotLoaded,
		words: "{subject} turns it off"},
	Replaced: {id: "replaced", state: Shadowed,
		words: "{other} has the same name and comes first"},
	SameFile: {id: "same-file", state: Shadowed,
		words: "it is the same file as {other}"},
	ReadItself: {id: "read-itself", state: Shadowed,
		words: "the model has read the file itself, so it is not sent again"},
	WaitsForPaths: {id: "waits-for-paths", state: OnDemand,
		words: "when {subject} is read"},
	WaitsForFolder: {id: "waits-for-folder", state: OnDemand,
		words: "when a file in {other} is read"},

	Blank: {id: "blank", state: NotLoaded,
		words: "it has no text"},
	Excluded: {id: "excluded", state: NotLoaded,
		words: "claudeMdExcludes has {subject}"},
	ReadDenied: {id: "read-denied", state: NotLoaded,
		words: "the deny rule {subject} covers it"},
	Displaced: {id: "displaced", state: NotLoaded,
		words: "it is switched off by {other}"},
	ImportMissing: {id: "import-missing", state: NotLoaded, inImporter: true,
		words: "there is no such file"},
	ImportFolder: {id: "import-folder", state: NotLoaded, inImporter: true,
		words: "a folder cannot be imported"},
	ImportEnding: {id: "import-ending", state: NotLoaded, inImporter: true,
		words: "files that end in {subject} cannot be imported"},
	ImportTooDeep: {id: "import-too-deep", state: NotLoaded, inImporter: true,
		words: "it is more than four imports away"},
	OutsideFromSubfolder: {id: "outside-from-subfolder", state: NotLoaded, inImporter: true,
		words: "it lies outside the starting folder, where a subfolder's files cannot reach"},
	Outside: {id: "outside", state: NotLoaded, inImporter: true,
		words: "it lies outside the starting folder, and such imports have not been approved"},

	NoHeader: {id: "no-header", state: NotLoaded,
		words: "it has no header between --- lines"},
	HeaderNotFirst: {id: "header-not-first", state: NotLoaded,
		words: "its header does not start on the first line"},
	HeaderNotClosed: {id: "header-not-closed", state: NotLoaded,
		words: "its header has no closing ---"},
	BrokenHeader: {id: "broken-header", state: NotLoaded,
		words: "its header is not valid YAML: {subject}"},
	StrayCharacter: {id: "stray-character", state: NotLoaded,
		words: "{subject} keeps its header from being read"},
	MissingField: {id: "missing-field", state: NotLoaded,
		words: "its header has no {subject}"},
	NotAString: {id: "not-a-string", state: NotLoaded,
		words: "its {subject} is not text"},
	BadName: {id: "bad-name", state: NotLoaded,
		words: "its name may not hold a colon or start with a dash"},
	BrokenHooks: {id: "broken-hooks", state: NotLoaded,
		words: "its hooks are malformed: {subject}"},

	SkillOff: {id: "skill-off", state: Disabled,
		words: "skillOverrides turns it off"},
	AgentDenied: {id: "agent-denied", state: Disabled,
		words: "the deny rule {subject} hides it"},

	Garbled: {id: "garbled", state: Loaded,
		words: "it is not UTF-8 text, so it arrives garbled"},
	HeaderCutShort: {id: "header-cut-short", state: Loaded,
		words: "the --- in this line ends the header, and the rest is lost"},
	TextAsHeader: {id: "text-as-header", state: Loaded,
		words: "the text between the --- lines counts as a header, and is not sent"},
	CommentInValue: {id: "comment-in-value", state: Loaded,
		words: "{subject} ends at the #, which starts a comment"},
	IgnoredField: {id: "ignored-field", state: Loaded,
		words: "{subject} is ignored; the field is called {meant}"},
	IgnoredValue: {id: "ignored-value", state: Loaded,
		words: "{subject} is not a value that {field} can have"},
	NoTools: {id: "no-tools", state: Loaded,
		words: "its tools field is empty, so it gets none"},
	UnknownTool: {id: "unknown-tool", state: Loaded,
		words: "there is no tool {subject}"},
	HookIgnored: {id: "hook-ignored", state: Loaded,
		words: "a hook is ignored: {subject}"},
	NeverMatches: {id: "never-matches", state: Loaded,
		words: "the pattern {subject} matches no file"},
	StandsIn: {id: "stands-in", state: Loaded,
		words: "the model gets this one, while typing its name runs {other}, which is hidden from the model"},
	NotInMenu: {id: "not-in-menu", state: Loaded,
		words: "a name with a space is missing from the menu"},
	NoDescription: {id: "no-description", state: Loaded,
		words: "it has no description, so the model is not told of it"},
	DescriptionCut: {id: "description-cut", state: Loaded,
		words: "its description is cut at {subject} characters"},
	OverBudget: {id: "over-budget", state: Loaded,
		words: "the list of skills is full, so the model gets only its name"},
	MemoryCut: {id: "memory-cut", state: Loaded,
		words: "only its first {subject} lines are sent"},

	BrokenJSON: {id: "broken-json", state: NotLoaded,
		words: "it is not valid JSON: {subject}"},
	BadBindings: {id: "bad-bindings", state: NotLoaded,
		words: "{subject}"},
	UnknownContext: {id: "unknown-context", state: Loaded,
		words: "there is no context {subject}"},
	UnknownAction: {id: "unknown-action", state: Loaded,
		words: "there is no action {subject}"},
	BadKey: {id: "bad-key", state: Loaded,
		words: "no key press is written {subject}"},
	ReservedKey: {id: "reserved-key", state: Loaded,
		words: "{subject} cannot be bound"},
	CommandOutsideChat: {id: "command-outside-chat", state: Loaded,
		words: "{subject} works only in the Chat context"},
}

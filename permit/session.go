package permit

import (
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// A Mode is a permission mode, by its name in the settings.
type Mode string

const (
	Default     Mode = "default"
	AcceptEdits Mode = "acceptEdits"
	Plan        Mode = "plan"
	Auto        Mode = "auto"
	DontAsk     Mode = "dontAsk"
	Bypass      Mode = "bypassPermissions"
)

// Modes lists the modes, from the one that asks most.
var Modes = [...]Mode{Default, AcceptEdits, Plan, Auto, DontAsk, Bypass}

// manual is another name for the default mode.
const manual = "manual"

// ModeNamed returns the mode that a name in the settings stands for.
func ModeNamed(name string) (Mode, bool) {
	if name == manual {
		return Default, true
	}
	if slices.Contains(Modes[:], Mode(name)) {
		return Mode(name), true
	}
	return "", false
}

// ModeNames lists the names that [ModeNamed] knows.
func ModeNames() []string {
	var names []string
	for _, mode := range Modes {
		names = append(names, string(mode))
	}
	return append(names, manual)
}

// A Session is everything but the call that a decision depends on.
type Session struct {
	Catalogue *schema.Catalogue // nil for the newest release's
	Platform  paths.Platform    // the system whose paths the session and its calls have

	Rules []Entry // those in force
	Mode  Mode

	Start       string   // the start directory
	Home        string   // the user's home
	ClaudeDir   string   // Claude Code's own folder
	Directories []string // further working directories: absolute, ~/… or from Start

	// SharedDirectories are those that a repository adds. They do not lift BlockReads or BlockWrites.
	SharedDirectories []string

	// SettingsFiles are protected wherever their links lead.
	SettingsFiles []string

	NeverAsk       bool // denyInsteadOfPrompting
	BlockReads     bool // blockReadsOutsideWorkingDirectories
	BlockWrites    bool // blockWritesOutsideWorkingDirectories
	ClassifiesPlan bool // plan mode hands open calls to auto mode's classifier
	Sandboxed      bool // commands that the sandbox can hold need no approval

	// FetchAllowSkipsAsk is webFetchAllowRulesSkipAsk: a managed allow rule for a
	// site beats a managed ask rule for all of WebFetch.
	FetchAllowSkipsAsk bool

	// Resolve follows the symbolic links in an absolute path. It may be nil.
	Resolve func(path string) string
	// Skill returns the skill that answers to a name, or the zero value. It may be nil.
	Skill func(name string) Skill
	// HasAgent reports whether an agent has exactly this name. It may be nil.
	HasAgent func(name string) bool
}

// A Skill is what decisions need to know of a skill or command.
type Skill struct {
	Name        string
	Aliases     []string
	GrantsTools bool // it has allowed-tools
}

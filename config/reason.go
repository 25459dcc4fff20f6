package config

import (
	"strings"

	"ccdial/config/schema"
)

// A Standing is what becomes of one file's value.
type Standing string

const (
	InForce       Standing = "in-force"
	Overridden    Standing = "overridden"
	Rejected      Standing = "not-loaded" // the value, or its whole file
	Ignored       Standing = "ignored"    // it loads, but its scope or a lock keeps it from counting
	WaitsForTrust Standing = "waits-for-trust"
	// Inactive is for a value that wins, and still does nothing until something else changes.
	Inactive Standing = "inactive"
)

// Words returns the standing as a sentence would have it.
func (s Standing) Words() string { return strings.ReplaceAll(string(s), "-", " ") }

// A Reason is why a value has its standing, or a remark on one that is in force.
// Logic goes by its kind; only String words it. The zero Reason is for none.
type Reason struct {
	Kind  ReasonKind
	Scope schema.Scope  // of the other file that it speaks of
	Name  string        // the other setting, or the program, system, model or release
	By    Origin        // for Beaten
	Issue *schema.Issue // for OutOfScope and Faulty
	Text  string        // for FileDropped: the problem, with its file and line; for HooksStopped: a source
}

// A ReasonKind tells reasons apart.
type ReasonKind uint8

const (
	FileDropped ReasonKind = iota + 1
	LeftOut                // loading drops the value, with no issue of its own
	Faulty                 // loading drops or replaces it, for the Issue
	OutOfScope             // the Issue says where it would work

	HigherFile    // that of Scope replaces it
	StricterFile  // that of Scope holds against it
	RefusedAbove  // the mode in Scope is refused, and takes this one with it
	HigherPolicy  // the one at the path Name takes the place of its file
	Beaten        // by something that is no file's value of this setting
	Locked        // by the managed setting Name
	Mandated      // the setting Name in Scope seals the sandbox
	HooksDisabled // in Scope
	HooksStopped  // by the variable Name, which is set in Text
	NotTrusted
	ModelRuledOut // by the setting Name in Scope

	NoSuchSetting  // in the release Name
	Obsolete       // nothing reads it
	NeedsSetting   // Name is off, or not set
	StoppedBy      // the setting Name
	OtherSystem    // it works only on the system Name
	MissingProgram // the sandbox lacks Name
	LeavesProject  // a folder that has to lie in the project
	NotAbsolute    // a folder that has to be given in full

	AsksForTrust   // a remark: only a session without a terminal uses it at once
	AgentDecides   // a remark: Text says what
	AliasRedefined // a remark or a limit: the variable Name has it stand for Text
	MissesModel    // a limit: the model Name takes no notice of it
	MissesCommands // a limit: Text says what Claude's commands get instead
	MissesDefault  // a limit: without the setting Name, the default model Text stays in use
	SkipsModels    // a limit: the setting Name in Scope rules out those in Text
	SkipsPaths     // a limit: the managed setting Name keeps a repository from opening those in Text
	ModelRemapped  // a limit: sessions get the model of the alias Name
	ModelRetired   // a limit: on the day Text
	LiteralTilde   // a limit: a folder's ~ is not expanded
	EffortCeiling  // a limit: maxEffortLevel is Name
)

// String words the reason. It may quote a secret.
func (r Reason) String() string {
	switch r.Kind {
	case FileDropped:
		return "Claude Code drops the whole file: " + r.Text
	case LeftOut:
		return "Claude Code leaves it out"
	case Faulty:
		return r.Issue.Error()
	case OutOfScope:
		return r.Issue.Cause.String()
	case HigherFile:
		return "by " + r.Scope.Title()
	case StricterFile:
		return "the stricter value in " + r.Scope.Title() + " holds"
	case RefusedAbove:
		return "Claude Code refuses the mode in " + r.Scope.Title() + ", and does not go back to this one"
	case HigherPolicy:
		return "the policy in " + r.Name + " takes the place of this file"
	case Beaten:
		return "by " + r.By.String()
	case Locked:
		return "managed settings set " + r.Name
	case Mandated:
		return r.Name + " in " + JoinScopes(r.Scope) + " keeps a repository from loosening the sandbox"
	case HooksDisabled:
		return "disableAllHooks is on in " + r.Scope.Title()
	case HooksStopped:
		return r.Name + " is on in " + r.Text
	case NotTrusted:
		return "Claude Code has not been told to trust this folder"
	case ModelRuledOut:
		return r.Name + " in " + JoinScopes(r.Scope) + " rules this model out"
	case NoSuchSetting:
		return "Claude Code " + r.Name + " has no such setting"
	case Obsolete:
		return "Claude Code no longer uses it"
	case NeedsSetting:
		return "it needs " + r.Name
	case StoppedBy:
		return r.Name + " is set"
	case OtherSystem:
		return "it works only on " + systemName(r.Name)
	case MissingProgram:
		return "the sandbox cannot start without " + r.Name + ", which is not installed"
	case AsksForTrust:
		return "an interactive session asks you to trust this folder first"
	case AgentDecides:
		return "a session " + r.Text
	case LeavesProject:
		return "Claude Code takes only a folder inside the project"
	case NotAbsolute:
		return "Claude Code takes only a path that starts with / or ~/"
	case ModelRemapped:
		return "gives sessions the newest " + r.Name + " in its place"
	case ModelRetired:
		return "names a model that Anthropic retired on " + r.Text
	case LiteralTilde:
		return "makes a folder called ~ in the project, as ~ is not expanded in it"
	case AliasRedefined:
		return "$" + r.Name + " makes it " + r.Text
	case MissesCommands:
		return "does not reach Claude's commands, where " + r.Text
	case MissesModel:
		return "does not reach " + r.Name + " or the other newest models, " +
			"which need modelSettings." + r.Name + ".effortLevel"
	case MissesDefault:
		return "leaves the Default choice, which can be " + r.Text + ", open until " + r.Name + " is true"
	case SkipsModels:
		return "passes over " + r.Text + ", which " + r.Name + " in " + JoinScopes(r.Scope) + " rules out"
	case SkipsPaths:
		return "passes over " + r.Text + ", which " + r.Name + " in Managed keeps a repository from opening"
	case EffortCeiling:
		return "is held down to " + r.Name + " by maxEffortLevel"
	}
	return ""
}

func systemName(goos string) string {
	switch goos {
	case "darwin":
		return "macOS"
	case "windows":
		return "Windows"
	}
	return "Linux"
}

// An Origin is what decides a setting, where that is none of its own layers.
// The zero Origin is for none.
type Origin struct {
	Kind  OriginKind
	Name  string       // of the variable or the agent, or the other setting's key
	Scope schema.Scope // of that setting's file, where that is what counts
	Place string       // the agent's file and line
}

// An OriginKind tells origins apart.
type OriginKind uint8

const (
	FromVariable OriginKind = iota + 1
	FromSetting
	FromGlobalFile
	FromAgent
)

func (o Origin) String() string {
	switch {
	case o.Kind == FromVariable:
		return "$" + o.Name
	case o.Kind == FromGlobalFile:
		return ".claude.json"
	case o.Kind == FromAgent:
		return "the agent " + o.Name
	case o.Scope != 0:
		return o.Name + " in " + o.Scope.Title()
	}
	return o.Name
}

// Verdict says in a few words what becomes of the layer: "overridden by Project".
func (l Layer) Verdict() string { return l.verdictAfter(l.Standing.Words()) }

// Predicate is the [Layer.Verdict] as it goes on from "the User value is".
func (l Layer) Predicate() string {
	if l.Standing == WaitsForTrust {
		return l.verdictAfter("waiting for trust")
	}
	return l.Verdict()
}

func (l Layer) verdictAfter(standing string) string {
	switch {
	case l.Limit.Kind != 0:
		return standing + ", but " + l.Limit.String()
	case l.Reason.Kind == 0:
		return standing
	case l.Reason.Kind == HigherFile, l.Reason.Kind == Beaten:
		return standing + " " + l.Reason.String()
	}
	return standing + ": " + l.Reason.String()
}

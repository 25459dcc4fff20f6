// Package items reads what Claude Code loads besides settings, as it lies on disk.
// It starts nothing and writes nothing.
//
// Every item is listed, with its file, its line and its [State], so that a caller
// can also say why one does not load.
package items

import (
	"cmp"
	"strings"

	"ccdial/internal/jsonedit"
)

// MaxFileSize is the size past which a JSON file is not read.
const MaxFileSize = 4 << 20

// A Scope says who an item belongs to.
type Scope string

const (
	Managed Scope = "managed"
	Local   Scope = "local"
	Project Scope = "project"
	User    Scope = "user"
	Plugin  Scope = "plugin"
	Auto    Scope = "auto" // what Claude writes down for itself
)

// A State is what an interactive session makes of an item.
type State string

const (
	Loaded        State = "loaded"
	Triggered     State = "triggered" // by one of Options.Reads
	OnDemand      State = "on-demand" // it waits for a file to be read
	NeedsApproval State = "needs-approval"
	Disabled      State = "disabled" // off, but still shown by Claude Code
	Shadowed      State = "shadowed" // another takes its place
	NotLoaded     State = "not-loaded"
)

// A Kind is what an item is for.
type Kind string

const (
	Memory      Kind = "memory" // CLAUDE.md, AGENTS.md, auto memory, or a file that is imported
	Rule        Kind = "rule"
	Skill       Kind = "skill"
	Command     Kind = "command"
	Agent       Kind = "agent"
	OutputStyle Kind = "output-style"
	MCPServer   Kind = "mcp"
	PluginKind  Kind = "plugin"
	PluginHook  Kind = "hook"
	Keybindings Kind = "keybindings"
)

// IsInstruction reports whether the whole text of such an item is sent to the model.
func (k Kind) IsInstruction() bool { return k == Memory || k == Rule }

// IsSkill reports whether it is a skill or a command, which are one kind once loaded.
func (k Kind) IsSkill() bool { return k == Skill || k == Command }

// An Item is one thing that Claude Code loads, or that was meant for it to load.
// Nothing in it is masked or sanitised.
type Item struct {
	Kind   Kind
	Name   string // an instruction file's is its path; a plugin's parts begin with its name
	Scope  Scope
	Path   string
	Line   int    // where it is declared in its file; 0 for a whole file
	Plugin string // NAME@MARKETPLACE of the plugin that brings it

	State State
	Cause Cause   // why it is not Loaded
	Flaws []Cause // what is wrong with it besides

	Markdown // the file's contents, if it is one and could be read

	// Sent is the text that the model gets once the item is loaded, and Tokens an estimate of it.
	Sent   string
	Tokens int

	// Importer is the instruction file whose line ImportLine brings this one.
	Importer   *Item
	ImportLine int

	// Paths are the patterns that a file has to match, when it is read, to bring the item.
	Paths []string

	plainName string // of a subfolder's skill whose Name begins with the folder

	Description string // of a skill, as far as the model gets it; of an agent or style, whole
	Listed      bool   // the model is told of the skill or agent
	Menu        bool   // the user can type the skill's name
	Model       string // of an agent
	Tools       string // of an agent, as the model is told them
	Active      bool   // the style is the one in use

	// AllowedTools is the value that lists what a skill may do unasked. See [ToolList].
	AllowedTools *jsonedit.Value

	// Hooks are those of a skill's or agent's header that load, shaped as in the settings.
	Hooks *jsonedit.Value

	Server     *Server     // for an MCPServer
	PluginInfo *PluginInfo // for a PluginKind
	Hook       *Hook       // for a PluginHook

	folder string   // the .claude or plugin folder that holds it
	tools  []string // that an agent is limited to, or nil
}

// Loads reports whether a session has the item, after the reads that were asked about.
func (item *Item) Loads() bool { return item.State == Loaded || item.State == Triggered }

// Folder returns the .claude or plugin folder that holds the item.
func (item *Item) Folder() string { return item.folder }

// Aliases returns the names that a skill has from its header, besides its own.
func (item *Item) Aliases() []string {
	alias := item.Header.Get("name").Str()
	switch {
	case alias == "":
		return nil
	case item.Scope == Plugin:
		plugin, _, _ := strings.Cut(item.Name, ":")
		return []string{alias, plugin + ":" + alias}
	case item.Kind == Skill:
		return []string{alias}
	}
	return nil
}

// Depth counts the imports that lead to an instruction file.
func (item *Item) Depth() int {
	if item.Importer == nil {
		return 0
	}
	return item.Importer.Depth() + 1
}

// Place returns the file and line that a person has to change for a cause of the item.
func (item *Item) Place(cause Cause) (path string, line int) {
	if item.Importer != nil && reasons[cause.Reason].inImporter {
		return item.Importer.Path, item.ImportLine
	}
	if item.Kind == PluginKind && cause.Other != "" {
		return cause.Other, max(cause.Line, 1)
	}
	return item.Path, cmp.Or(cause.Line, item.Line, 1)
}

// stop gives the item the state that goes with a cause, unless an earlier cause has stopped it.
func (item *Item) stop(cause Cause) {
	if item.State == Loaded || item.State == Triggered || item.State == OnDemand {
		item.Cause = cause
		item.State = cause.Reason.state()
	}
}

func (item *Item) flaw(cause Cause) { item.Flaws = append(item.Flaws, cause) }

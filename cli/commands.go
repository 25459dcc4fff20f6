package cli

import (
	"slices"
	"strings"
)

// A command is one row of the table that parsing, help and completion read.
type command struct {
	name     string // one word, or two for a subcommand: "config show"
	operands string // as help shows them, and as they are counted: "KEY [VALUE]", "KEY ITEM..."
	summary  string // one line, with no full stop
	details  string // for "help NAME": paragraphs, which it wraps, and indented examples
	flags    []flag
	run      func(*app) error

	// complete returns the candidates for the next operand, each "word" or "word\tdescription".
	complete func(*app) []string

	// misused, if there is one, runs in place of run when the command line is wrong.
	misused func(a *app, mistake error) error

	standalone bool // it needs no home folder, or finds its folders by itself
	lists      bool // it also answers to "NAME list"
	raw        bool // everything after the name is an operand, flags too
	neverFails bool // the exit status is always 0
	hidden     bool
}

// title returns the command as it is typed: "ccdial config show".
func (cmd command) title() string { return strings.TrimSpace("ccdial " + cmd.name) }

// usage returns the title and the operands.
func (cmd command) usage() string { return strings.TrimSpace(cmd.title() + " " + cmd.operands) }

// isWithin reports whether the command has this name, or is a subcommand of it.
func (cmd command) isWithin(name string) bool { return strings.HasPrefix(cmd.name+" ", name+" ") }

// flag returns the command's flag of that name, or nil.
func (cmd command) flag(name string) *flag {
	for _, flags := range [][]flag{cmd.flags, globalFlags} {
		if i := slices.IndexFunc(flags, func(f flag) bool { return f.name == name }); i >= 0 {
			return &flags[i]
		}
	}
	return nil
}

// takes reports whether the command lists a shared flag.
func (cmd command) takes(shared flag) bool { return cmd.flag(shared.name) != nil }

func (cmd command) allFlags() []flag { return slices.Concat(cmd.flags, globalFlags) }

// with returns the run of a command whose flags are bound to options.
func with[Options any](options *Options, run func(*app, *Options) error) func(*app) error {
	return func(a *app) error { return run(a, options) }
}

// A family is the commands whose names start with one word. They are built only when needed.
type family struct {
	name     string
	commands func() []command
}

// A group is a heading of the help, with its commands. Help leaves out the group with no title.
type group struct {
	title    string
	families []family
}

func groups() []group {
	return []group{
		{"See how things stand", []family{
			{"status", statusCommands},
			{"list", listCommands},
			{"why", whyCommands},
			{"context", contextCommands},
			{"hooks", hooksCommands},
			{"usage", usageCommands},
		}},
		{"Change a setting", []family{
			{"set", setCommands},
			{"unset", unsetCommands},
			{"add", addCommands},
			{"remove", removeCommands},
			{"history", historyCommands},
			{"undo", undoCommands},
		}},
		{"Find faults and risks", []family{
			{"doctor", doctorCommands},
			{"audit", auditCommands},
			{"review", reviewCommands},
		}},
		{"Work on permissions", []family{
			{"check", checkCommands},
			{"prompts", promptsCommands},
			{"preset", presetCommands},
			{"tidy", tidyCommands},
			{"gate", gateCommands},
		}},
		{"Reuse a set-up", []family{
			{"apply", applyCommands},
			{"sets", setsCommands},
			{"push", pushCommands},
			{"profile", profileCommands},
		}},
		{"Add to Claude Code", []family{
			{"setup", setupCommands},
			{"notify", notifyCommands},
			{"run", runCommands},
			{"plugins", pluginCommands},
			{"mcp", mcpCommands},
		}},
		{"For scripts and hooks", []family{
			{"get", getCommands},
			{"effective", effectiveCommands},
			{"config", fileCommands},
			{"footer", footerCommands},
			{"hook", hookCommands},
		}},
		{"ccdial itself", []family{
			{"update", updateCommands},
			{"uninstall", uninstallCommands},
			{"completion", completionCommands},
			{"version", versionCommands},
			{"help", helpCommands},
		}},
		{"", []family{
			{"permissions", paneCommands("permissions")},
			{"sandbox", paneCommands("sandbox")},
			{"memory", paneCommands("memory")},
			{monitorName, monitorCommands},
			{layerRemoverName, layerRemoverCommands},
			{completerName, completerCommands},
		}},
	}
}

// commandsFor builds only the family that the first word names, if it names one.
func commandsFor(words []string) []command {
	for _, g := range groups() {
		for _, f := range g.families {
			if len(words) > 0 && words[0] == f.name {
				return f.commands()
			}
		}
	}
	return allCommands()
}

func allCommands() []command {
	var commands []command
	for _, g := range groups() {
		for _, f := range g.families {
			commands = append(commands, f.commands()...)
		}
	}
	return commands
}

// subcommands returns the words that can follow a command's name, or with "" start one.
func subcommands(commands []command, parent string) []string {
	var words []string
	for _, cmd := range commands {
		rest, isChild := strings.CutPrefix(cmd.name, parent+" ")
		word, _, _ := strings.Cut(rest, " ")
		if (isChild || parent == "") && !cmd.hidden && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// subcommand returns the command that word names after parent. One that only leads to further
// subcommands has nothing but its name.
func subcommand(commands []command, parent, word string) (cmd command, found bool) {
	name := strings.TrimSpace(parent + " " + word)
	if i := slices.IndexFunc(commands, func(other command) bool { return other.name == name }); i >= 0 {
		return commands[i], true
	}
	return command{name: name}, len(subcommands(commands, name)) > 0
}

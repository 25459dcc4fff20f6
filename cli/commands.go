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
	details  string // further paragraphs and examples, for "help NAME"
	flags    []flag
	run      func(*app) error

	// complete returns the candidates for the next operand, each "word" or "word\tdescription".
	complete func(*app) []string

	// misused, if there is one, runs in place of run when the command line is wrong.
	misused func(a *app, mistake error) error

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

// shownFlags returns the flags that may be suggested for the command.
func (cmd command) shownFlags() []flag {
	return slices.DeleteFunc(slices.Concat(cmd.flags, globalFlags), func(f flag) bool { return f.hidden })
}

// with returns the run of a command whose flags are bound to options.
func with[Options any](options *Options, run func(*app, *Options) error) func(*app) error {
	return func(a *app) error { return run(a, options) }
}

// A group is a heading of the help, with its commands.
type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"See what is in force", slices.Concat(readCommands(), fileCommands(), contextCommands(), paneCommands())},
		{"Change it", slices.Concat(changeCommands(), presetCommands(), profileCommands(), hooksCommands(), historyCommands())},
		{"Find what does not work", slices.Concat(
			doctorCommands(), []command{reviewCommand(), auditCommand(), checkCommand(), tidyCommand()},
			promptsCommands())},
		{"Add to Claude Code", slices.Concat(setupCommands(), footerCommands(), gateCommands(), notifyCommands())},
		{"Sessions, plugins and servers", slices.Concat(statusCommands(), usageCommands(), pluginCommands(), mcpCommands())},
		{"ccdial itself", slices.Concat(updateCommands(), selfCommands())},
	}
}

// commandsFor spares the two commands that Claude Code runs all day the building of the whole table.
func commandsFor(words []string) []command {
	switch {
	case len(words) > 0 && words[0] == "footer":
		return footerCommands()
	case len(words) > 0 && words[0] == "hook":
		return []command{hookCommand()}
	}
	return allCommands()
}

func allCommands() []command {
	commands := make([]command, 0, 64)
	for _, g := range groups() {
		commands = append(commands, g.commands...)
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

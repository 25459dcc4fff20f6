package cli

import "slices"

// A command is one row of the table that parsing, help and completion read.
type command struct {
	name     string // one word, or two for a subcommand: "config show"
	operands string // as help shows them, and as they are counted: "KEY [VALUE]", "KEY ITEM..."
	summary  string // one line, with no full stop
	details  string // further paragraphs and examples, for "help NAME"
	flags    []flag
	run      func(*app) error
	complete func(*app) []string // candidates for the operand after the app's args, each "word" or "word\tdescription"

	// misused, if there is one, runs in place of run when the command line is wrong.
	misused func(a *app, mistake error) error

	raw        bool // everything after the name is an operand, flags too
	neverFails bool // the exit status is always 0
	hidden     bool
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
		{"See what is in force", slices.Concat(readCommands(), fileCommands())},
		{"Change it", slices.Concat(changeCommands(), presetCommands(), historyCommands())},
		{"Find what does not work", slices.Concat(doctorCommands(), checkCommands(), tidyCommands())},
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

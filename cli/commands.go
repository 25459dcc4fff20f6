package cli

import "slices"

// A command is one row of the table that parsing, help and completion read.
type command struct {
	name     string // one word, or two for a subcommand: "config show"
	operands string // as help shows them, and as they are counted: "KEY [VALUE]", "KEY ITEM..."
	summary  string // one line, with no full stop
	details  string // further paragraphs and examples, for "help NAME"
	flags    []flag
	run      func(*call) error
	complete func(*call) []string // candidates for the operand after c.args, each "word" or "word\tdescription"

	raw        bool // everything after the name is an operand, flags too
	neverFails bool // the exit status is always 0
	hidden     bool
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

// A flag is written --name, or -n if its name is one letter. It may stand anywhere on the line.
type flag struct {
	name    string
	value   string // what help calls its value; "" if it takes none
	help    string
	choices []string // if there are any, no other value is accepted
}

// The flags that every command takes.
var globalFlags = []flag{
	{name: "C", value: "DIR", help: "act as if started in DIR"},
	{name: "no-update-check", help: "do not look for a newer ccdial"},
	{name: "help", help: "show a command's help"},
}

// The flags that several commands share.
var (
	jsonFlag   = flag{name: "json", help: "print JSON"}
	revealFlag = flag{name: "reveal", help: "show secrets unmasked"}
	scopeFlag  = flag{name: "scope", value: "SCOPE", help: "user (the default), project or local",
		choices: []string{"user", "project", "local"}}
	fileFlag   = flag{name: "file", value: "PATH", help: "use this settings file in place of a scope's"}
	dryRunFlag = flag{name: "dry-run", help: "print the diff and write nothing"}
	yesFlag    = flag{name: "yes", help: "do not ask first"}
	forceFlag  = flag{name: "force", help: "write a key that is newer than ccdial, or a value that would do nothing"}
	followFlag = flag{name: "follow-symlink", help: "if the User file is a link, write to its target"}
)

// saveFlags returns the flags that [call.save] reads, and any others given.
func saveFlags(others ...flag) []flag {
	return append(others, dryRunFlag, followFlag, revealFlag, jsonFlag)
}
